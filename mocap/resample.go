package mocap

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// Rate returns the frames a second that a file's frame time stands for. Files
// round it, so 0.0083 and 0.008333 both give exactly 120.
func Rate(frameTime float64) float64 {
	rate := 1 / frameTime
	_, decimals, _ := strings.Cut(strconv.FormatFloat(frameTime, 'f', -1, 64), ".")
	lastDigit := math.Pow10(-len(decimals))
	for _, usual := range []float64{15, 24, 30, 48, 60, 72, 90, 120, 150, 180, 240, 300, 360, 480} {
		if math.Abs(1/usual-frameTime) < lastDigit && math.Abs(rate/usual-1) < 0.025 {
			return usual
		}
	}
	if whole := math.Round(rate); math.Abs(rate-whole) < 1e-4*rate {
		return whole
	}
	return rate
}

// Resample returns in at rate frames a second, which must be positive. It
// starts at in's first frame and stops at or before its last.
//
// Rotations and positions are filtered with a cubic kernel, which removes what
// a lower rate cannot hold. The kernel narrows near the ends, a gap or a leading
// T-pose, so that it stays centred and reads only real motion. A joint is a gap
// where either neighbouring frame of in is. Memory does not grow with length.
func Resample(in skeleton.Stream, rate float64) skeleton.Stream {
	if !(rate > 0) || math.IsInf(rate, 0) {
		panic("mocap: the frame rate must be positive and finite")
	}
	out, step := in, Rate(in.FrameTime)/rate
	out.FrameTime = 1 / rate
	if math.Abs(step-1) < 1e-9 || in.Frames == 0 {
		return out
	}
	out.Frames = int(float64(in.Frames-1)/step+1e-6) + 1
	r := &resampler{in: in, reach: min(2*max(1, step), float64(in.Frames))}
	r.ring = make([]bufferedPose, min(in.Frames, 2*int(r.reach)+4))
	frame := 0
	out.Next = func(local skeleton.Pose) {
		t := min(float64(frame)*step, float64(in.Frames-1))
		if math.Abs(t-math.Round(t)) < 1e-6 {
			t = math.Round(t)
		}
		r.sample(local, t)
		frame++
	}
	return out
}

// A resampler holds the input frames around the current time. Its times and
// distances are in input frames.
type resampler struct {
	in    skeleton.Stream
	reach float64 // the kernel's half-width
	ring  []bufferedPose
	read  int // frames read so far
	first int // 1 if frame 0 is a pose apart from the motion
	taps  []tap
}

type bufferedPose struct {
	pose skeleton.Pose
	gaps bool
}

type tap struct {
	pose   skeleton.Pose
	weight float64
}

func (r *resampler) at(frame int) *bufferedPose { return &r.ring[frame%len(r.ring)] }

func (r *resampler) readThrough(last int) {
	for ; r.read <= last; r.read++ {
		slot := r.at(r.read)
		if slot.pose == nil {
			slot.pose = r.in.Skeleton.Rest()
		}
		r.in.Next(slot.pose)
		slot.gaps = false
		before := r.at(max(0, r.read-1)).pose
		for j, joint := range slot.pose {
			slot.gaps = slot.gaps || isGap(joint)
			if q := joint.Rot; q.Dot(before[j].Rot) < 0 { // Keep q and −q from cancelling.
				slot.pose[j].Rot = skeleton.Quat{W: -q.W, X: -q.X, Y: -q.Y, Z: -q.Z}
			}
		}
		if r.read == 2 && poseDistance(r.at(0).pose, r.at(1).pose) > 0.3+5*poseDistance(r.at(1).pose, r.at(2).pose) {
			r.first = 1
		}
	}
}

func isGap(t skeleton.Transform) bool { return math.IsNaN(t.Rot.W + t.Pos.X + t.Pos.Y + t.Pos.Z) }

// poseDistance sums the angles between two poses' joints.
func poseDistance(a, b skeleton.Pose) (sum float64) {
	for j := range a {
		if angle := 2 * math.Acos(min(1, math.Abs(a[j].Rot.Dot(b[j].Rot)))); !math.IsNaN(angle) {
			sum += angle
		}
	}
	return sum
}

func (r *resampler) sample(local skeleton.Pose, t float64) {
	high := min(r.in.Frames-1, int(t+r.reach))
	r.readThrough(high)
	if t < float64(r.first) {
		copy(local, r.at(int(math.Round(t))).pose)
		return
	}
	low := max(r.first, int(math.Ceil(t-r.reach)))
	gaps := false
	for frame := low; frame <= high; frame++ {
		gaps = gaps || r.at(frame).gaps
	}
	if !gaps {
		r.weigh(t, low, high)
	}
	for j := range local {
		if gaps {
			from, to := int(t), int(math.Ceil(t))
			whole := !isGap(r.at(from).pose[j]) && !isGap(r.at(to).pose[j])
			for whole && from > low && !isGap(r.at(from - 1).pose[j]) {
				from--
			}
			for whole && to < high && !isGap(r.at(to + 1).pose[j]) {
				to++
			}
			r.weigh(t, from, to)
		}
		local[j] = r.mean(j)
	}
}

// weigh sets the taps for time t, using only frames from low to high inclusive.
func (r *resampler) weigh(t float64, low, high int) {
	r.taps = r.taps[:0]
	reach := min(r.reach, t-float64(low-1), float64(high+1)-t)
	if reach < 2 {
		fraction := t - math.Floor(t)
		r.taps = append(r.taps, tap{r.at(int(t)).pose, 1 - fraction}, tap{r.at(int(math.Ceil(t))).pose, fraction})
		return
	}
	low, high = max(low, int(math.Ceil(t-reach))), min(high, int(t+reach))
	var total, moment, spread float64
	for frame := low; frame <= high; frame++ {
		d := float64(frame) - t
		weight := catmullRom(2 * math.Abs(d) / reach)
		r.taps = append(r.taps, tap{r.at(frame).pose, weight})
		total, moment, spread = total+weight, moment+weight*d, spread+math.Abs(weight)*d
	}
	// A stretched kernel's taps are not quite centred on t. Tilting them makes
	// steady motion come out exactly.
	var inertia float64
	for i, tap := range r.taps {
		d := float64(low+i) - t
		inertia += math.Abs(tap.weight) * d * d
	}
	tilt := moment / max(inertia, 1e-12)
	total -= tilt * spread
	for i := range r.taps {
		weight := r.taps[i].weight
		r.taps[i].weight = (weight - tilt*math.Abs(weight)*(float64(low+i)-t)) / total
	}
}

func catmullRom(x float64) float64 {
	if x < 1 {
		return 1 + x*x*(1.5*x-2.5)
	}
	return -0.5 * (x - 1) * (x - 2) * (x - 2)
}

// mean returns joint j's weighted mean. A position that is constant stays exact.
func (r *resampler) mean(j int) skeleton.Transform {
	var q skeleton.Quat
	var shift skeleton.Vec
	origin := r.taps[0].pose[j].Pos
	for _, tap := range r.taps {
		t, w := &tap.pose[j], tap.weight
		q = skeleton.Quat{W: q.W + w*t.Rot.W, X: q.X + w*t.Rot.X, Y: q.Y + w*t.Rot.Y, Z: q.Z + w*t.Rot.Z}
		shift = r3.Add(shift, r3.Scale(w, r3.Sub(t.Pos, origin)))
	}
	return skeleton.Transform{Rot: q.Unit(), Pos: r3.Add(origin, shift)}
}
