package gait

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// padding is the number of unknown frames that end a passage, since a clip's last
// frames may fall after the last at [FrameRate].
const padding = 2

// A passage is some gaps of a clip and the frames around them, as a model sees
// them: at [FrameRate], with a series for each column of a row.
type passage struct {
	model  *Model
	codec  *mocap.Codec // the model's, on the clip's own bones
	frames int
	own    float64 // the share of its mean posture that is the performer's own, and no clue to the rest

	columns     [][]float64 // NaN where unknown
	x, z, guide []float64   // the hips on the ground, NaN where unknown, and the guide

	// What align finds.
	weights                []float64 // of the features, in comparing poses
	blind                  []bool    // frames that show nothing of the pose
	styles                 []int
	shares                 [][]float64 // of each of those styles in each frame
	phase, cadence, vigour []float64
	cycle, departures      [][]float64
	scales                 []float64 // of the departures
}

func (m *Model) newPassage(stream skeleton.Stream) *passage {
	codec := *m.codec
	codec.Skeleton, codec.Mean = stream.Skeleton, slices.Clone(codec.Mean)
	for j, joint := range stream.Skeleton.Joints {
		codec.Mean[j].Pos = r3.Add(codec.Mean[j].Pos, r3.Sub(joint.Offset, m.Skeleton.Joints[j].Offset))
	}
	stream = mocap.Resample(stream, FrameRate)
	n := stream.Frames + padding
	p := &passage{model: m, codec: &codec, frames: n, x: unknowns(n), z: unknowns(n)}
	for range m.width() {
		p.columns = append(p.columns, unknowns(n))
	}
	local, row, yaw := stream.Skeleton.Rest(), make([]float32, codec.Width()), unknowns(n)
	for t := range stream.Frames {
		stream.Next(local)
		at := codec.Encode(row, local, mocap.Place{})
		p.x[t], p.z[t], yaw[t] = at.X, at.Z, at.Yaw
		if math.IsNaN(at.X + at.Z) {
			p.x[t], p.z[t] = math.NaN(), math.NaN()
		}
		for i, x := range row {
			p.columns[i][t] = float64(x)
		}
	}
	p.findGuide(yaw)
	for t := range n {
		from := max(t, 1) - 1
		p.columns[twist][t] = yaw[t] - p.guide[t]
		p.columns[mocap.VelocityX][t], p.columns[mocap.VelocityZ][t] = mocap.Place{Yaw: p.guide[t]}.Local(p.x[from+1]-p.x[from], p.z[from+1]-p.z[from])
	}
	p.dropLeaps()
	return p
}

// dropLeaps forgets travel that no body could do, as at a cut or a glitch, so that
// it is not repeated in a gap.
func (p *passage) dropLeaps() {
	height, heights := p.codec.Body.Height, p.columns[mocap.Height]
	usual := series.Quantile(slices.DeleteFunc(slices.Clone(heights), math.IsNaN), 0.5)
	for t := range p.frames {
		if x, z := p.columns[mocap.VelocityX], p.columns[mocap.VelocityZ]; math.Hypot(x[t], z[t]) > height/3 {
			x[t], z[t] = math.NaN(), math.NaN()
		}
		if math.Abs(heights[t]-usual) > 20*height {
			heights[t] = math.NaN()
		}
	}
}

// findGuide unwraps the heading and smooths it. Across a gap, the body turns the
// way that it was turning.
func (p *passage) findGuide(yaw []float64) {
	turns := unknowns(p.frames)
	for t := 1; t < p.frames; t++ {
		turns[t] = math.Remainder(yaw[t]-yaw[t-1], 2*math.Pi)
	}
	turns = joined(localMean(turns, guideWidth), 0)
	last, turned := -1, 0.0
	for t := range yaw {
		if turned += turns[t]; math.IsNaN(yaw[t]) {
			continue
		}
		if last >= 0 {
			expected := yaw[last] + series.Clamp(turned/2, -math.Pi/2, math.Pi/2)
			yaw[t] = expected + math.Remainder(yaw[t]-expected, 2*math.Pi)
		}
		last, turned = t, 0
	}
	course := 0.0
	if x, z := joined(p.x, 0), joined(p.z, 0); last < 0 {
		course = math.Atan2(x[p.frames-1]-x[0], z[p.frames-1]-z[0])
	}
	places := make([]mocap.Place, p.frames)
	for t, heading := range joined(yaw, course) {
		places[t].Yaw = heading
	}
	p.guide = guideOf(places)
}

// travel walks the hips through their gaps at the filled velocities. Where both
// ends are known, the way bends and stretches to join them.
func (p *passage) travel() {
	step := func(t int) (x, z float64) {
		to := mocap.Place{Yaw: p.guide[t]}.Step(0, p.columns[mocap.VelocityX][t], p.columns[mocap.VelocityZ][t])
		return to.X, to.Z
	}
	walk := func(from, to int) {
		for t := from; t < to; t++ {
			x, z := step(t)
			p.x[t], p.z[t] = p.x[t-1]+x, p.z[t-1]+z
		}
	}
	if allUnknown(p.x) {
		p.x[0], p.z[0] = 0, 0
	}
	for from, to := range holes(p.x) {
		switch {
		case from == 0:
			for t := to; t > 0; t-- {
				x, z := step(t)
				p.x[t-1], p.z[t-1] = p.x[t]-x, p.z[t]-z
			}
		case to == p.frames:
			walk(from, to)
		default:
			x, z, n := p.x[to], p.z[to], float64(to-from+1)
			walk(from, to+1)
			went, wanted := complex(p.z[to]-p.z[from-1], p.x[to]-p.x[from-1]), complex(z-p.z[from-1], x-p.x[from-1])
			if height := p.codec.Body.Height; !p.headed(from, to) {
				veer := cmplx.Phase(wanted*cmplx.Conj(went)) * series.Ramp(min(cmplx.Abs(went), cmplx.Abs(wanted))/height, 0.2, 0.6)
				for t := from; t < to; t++ {
					p.guide[t] += series.Clamp(veer, -1, 1) * (1 - math.Cos(2*math.Pi*float64(t-from+1)/n))
				}
				walk(from, to+1)
			}
			missX, missZ := x-p.x[to], z-p.z[to]
			for t := from; t <= to; t++ {
				share := series.Ramp(float64(t-from+1), 0, n)
				p.x[t], p.z[t] = p.x[t]+share*missX, p.z[t]+share*missZ
			}
		}
	}
}

// headed reports whether any of some frames showed the pose, and so its heading.
func (p *passage) headed(from, to int) bool { return slices.Contains(p.blind[from:to], false) }

// pose sets local to the filled pose at a time, in frames, in the file's space.
func (p *passage) pose(local skeleton.Pose, row []float32, at float64) {
	t := min(int(at), p.frames-2)
	u := at - float64(t)
	taps := []float64{u * (-0.5 + u*(1-0.5*u)), 1 + u*u*(1.5*u-2.5), u * (0.5 + u*(2-1.5*u)), u * u * (0.5*u - 0.5)}
	spline := func(x []float64) float64 {
		before, after := 2*x[t]-x[t+1], 2*x[t+1]-x[t]
		if t > 0 {
			before = x[t-1]
		}
		if t+2 < len(x) {
			after = x[t+2]
		}
		return floats.Dot(taps, []float64{before, x[t], x[t+1], after})
	}
	for i := range row {
		row[i] = float32(spline(p.columns[i]))
	}
	p.codec.Stand(local, row, mocap.Place{X: spline(p.x), Z: spline(p.z), Yaw: spline(p.guide) + float64(row[twist])})
	p.codec.Restore(local)
}
