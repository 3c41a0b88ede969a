package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A gauge measures motion from the positions of a body's joints.
type gauge struct {
	body   skeleton.Body
	joints []int // those that count: no fingers, and nothing above the hips
	twins  []int // the place in joints of each one's mirror image; nil if there is none
}

func newGauge(s *skeleton.Skeleton, body skeleton.Body) *gauge {
	const most = 64 // joints: more add time and tell nothing new
	g := &gauge{body: body}
	for j, joint := range s.Joints {
		finger := slices.ContainsFunc(body.Arms, func(arm skeleton.Arm) bool {
			return j != arm.Wrist && s.Under(j, arm.Wrist) && (!joint.End || joint.Parent != arm.Wrist)
		})
		if s.Under(j, body.Hips) && !finger {
			g.joints = append(g.joints, j)
		}
	}
	g.joints = evenly(g.joints, most)
	for i := 0; i < len(g.joints) && body.Mirror != nil; i++ {
		twin := body.Mirror[g.joints[i]]
		if !slices.Contains(g.joints, twin) {
			g.joints = append(g.joints, twin)
		}
		g.twins = append(g.twins, slices.Index(g.joints, twin))
	}
	return g
}

// A trace is an unbroken motion as positions in upright space.
type trace struct {
	pelvis []skeleton.Vec
	feet   [][4]skeleton.Vec // the toes, then the ankles; nil without legs
	leg    float64           // the farthest that a toe is from its hip
	poses  kernel.Matrix     // the joints about the pelvis, in the heading's frame
	jerk   float64           // the mean third difference of the joints' positions
}

func (g *gauge) trace(stream skeleton.Stream) *trace {
	n, count := stream.Frames, len(g.joints)
	t := &trace{pelvis: make([]skeleton.Vec, n), poses: kernel.NewMatrix(n, 3*count)}
	points, sin, cos := make([]skeleton.Vec, n*count), make([]float64, n), make([]float64, n)
	world, upright := stream.Skeleton.Rest(), mocap.Upright(g.body)
	at := func(j int) skeleton.Vec { return upright.Rotate(world[j].Pos) }
	for frame := range n {
		stream.Next(world)
		stream.Skeleton.Forward(world, world)
		for i, j := range g.joints {
			points[frame*count+i] = at(j)
		}
		t.pelvis[frame] = at(g.body.Hips)
		facing := upright.Mul(world[g.body.Hips].Rot).Rotate(g.body.Forward)
		if legs := g.body.Legs; len(legs) == 2 {
			left, right := at(legs[0].Hip), at(legs[1].Hip)
			feet := [4]skeleton.Vec{at(mocap.Toe(legs[0])), at(mocap.Toe(legs[1])), at(legs[0].Ankle), at(legs[1].Ankle)}
			t.pelvis[frame], t.feet = skeleton.Lerp(left, right, 0.5), append(t.feet, feet)
			if t.leg = max(t.leg, distance(left, feet[0]), distance(right, feet[1])); left != right {
				facing = r3.Cross(r3.Sub(left, right), up)
			}
		}
		sin[frame], cos[frame] = facing.X, facing.Z
	}
	sin, cos = series.Smooth(sin, 0.1*FrameRate), series.Smooth(cos, 0.1*FrameRate)
	for frame := range n {
		s, c := math.Sincos(math.Atan2(sin[frame], cos[frame]))
		row := t.poses.Row(frame)
		for i, p := range points[frame*count:][:count] {
			d := r3.Sub(p, t.pelvis[frame])
			row[3*i], row[3*i+1], row[3*i+2] = float32(c*d.X-s*d.Z), float32(d.Y), float32(s*d.X+c*d.Z)
		}
	}
	for i := 3 * count; i < len(points); i++ {
		outer, inner := r3.Sub(points[i], points[i-3*count]), r3.Sub(points[i-count], points[i-2*count])
		t.jerk += distance(outer, r3.Scale(3, inner)) / float64(len(points)-3*count)
	}
	return t
}

// capturedJerk returns the jerk of a clip's own frames, taken at about
// [FrameRate] with no filter, over a share of its length.
func (g *gauge) capturedJerk(clip *skeleton.Clip, share float64) float64 {
	rate := mocap.Rate(clip.FrameTime) / FrameRate
	step := max(1, int(rate+0.5))
	all := (clip.Frames()-1)/step + 1
	frames := min(all, max(minFrames, int(share*float64(all))))
	frame := (all - frames) / 2 * step
	picked := skeleton.Stream{Skeleton: clip.Skeleton, Frames: frames, Next: func(local skeleton.Pose) {
		clip.Pose(local, frame)
		frame += step
	}}
	return g.trace(picked).jerk * math.Pow(rate/float64(step), 3)
}

// stream returns the poses of an excerpt, starting at the origin.
func (e excerpt) stream(codec *mocap.Codec) skeleton.Stream {
	frame := e.from
	var at mocap.Place
	return skeleton.Stream{Skeleton: codec.Skeleton, FrameTime: FrameTime, Frames: e.to - e.from, Next: func(local skeleton.Pose) {
		row := e.rows.Row(frame)
		at = at.Step(e.guide[frame]-at.Yaw, float64(row[mocap.VelocityX]), float64(row[mocap.VelocityZ]))
		codec.Stand(local, row, mocap.Place{X: at.X, Z: at.Z, Yaw: at.Yaw + float64(row[twist])})
		codec.Restore(local)
		frame++
	}}
}

func groundStep(a, b skeleton.Vec) float64 {
	return skeleton.Length(skeleton.Vec{X: a.X - b.X, Z: a.Z - b.Z})
}

// liveliness returns the mean speed of the joints about the pelvis, between each
// frame and the next.
func (t *trace) liveliness() []float64 {
	speeds := make([]float64, t.poses.Rows-1)
	for frame := range speeds {
		a, b := t.poses.Row(frame), t.poses.Row(frame+1)
		for i := 0; i < len(a); i += 3 {
			x, y, z := a[i]-b[i], a[i+1]-b[i+1], a[i+2]-b[i+2]
			speeds[frame] += math.Sqrt(float64(x*x+y*y+z*z)) / float64(len(a)/3)
		}
	}
	return speeds
}

// measures returns the scores that need only one motion, before they are divided
// by those of the captures.
func (t *trace) measures() (v [scoreCount]float64) {
	steps := float64(len(t.pelvis) - 1)
	for frame := 1; frame < len(t.pelvis); frame++ {
		v[speedScore] += groundStep(t.pelvis[frame], t.pelvis[frame-1]) / steps
	}
	v[livelyScore], v[jerkScore] = stat.Mean(t.liveliness(), nil), t.jerk
	if t.feet == nil {
		return v
	}
	underToes, underFeet := t.floor(2), t.floor(4)
	var nearness float64
	for frame := 1; frame < len(t.feet); frame++ {
		stillest, lowest := math.Inf(1), math.Inf(1)
		for i, p := range t.feet[frame] {
			step := groundStep(p, t.feet[frame-1][i])
			stillest, lowest = min(stillest, step), min(lowest, p.Y)
			if i < 2 {
				weight := series.Clamp(2-math.Exp2((p.Y-underToes[frame])/(0.02*t.leg)), 0, 1)
				v[skateScore], nearness = v[skateScore]+weight*step, nearness+weight
			}
		}
		v[slideScore] += stillest / steps / v[speedScore]
		v[hoverScore] += math.Abs(lowest-underFeet[frame]) / steps
	}
	v[skateScore] /= nearness * v[speedScore]
	return v
}

// floor returns the height under the pelvis, at each frame, of the plane that best
// fits the lowest of the first so many foot joints. Captured floors tilt.
func (t *trace) floor(joints int) []float64 {
	n := len(t.pelvis)
	ground, lowest := mat.NewDense(n, 3, nil), mat.NewVecDense(n, nil)
	for frame, p := range t.pelvis {
		ground.SetRow(frame, []float64{(p.X - t.pelvis[0].X) / t.leg, (p.Z - t.pelvis[0].Z) / t.leg, 1})
		y := math.Inf(1)
		for _, foot := range t.feet[frame][:joints] {
			y = min(y, foot.Y)
		}
		lowest.SetVec(frame, y)
	}
	var (
		normal      mat.Dense
		rise, plane mat.VecDense
	)
	normal.Mul(ground.T(), ground)
	normal.Add(&normal, mat.NewDiagDense(3, []float64{1e-4, 1e-4, 0})) // A straight walk leaves one slope free.
	rise.MulVec(ground.T(), lowest)
	if plane.SolveVec(&normal, &rise) != nil {
		return slices.Repeat([]float64{mat.Sum(lowest) / float64(n)}, n)
	}
	lowest.MulVec(ground, &plane)
	return lowest.RawVector().Data
}
