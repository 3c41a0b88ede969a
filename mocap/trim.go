package mocap

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// travelling is the ground speed, in body heights a second, above which a body
// is going somewhere rather than swaying.
const travelling = 0.08

// Stretches returns the unbroken parts of a clip: without its gaps, and without
// a first frame that is a T-pose or other pose unrelated to the next. A few
// channels that drop out for a moment make no gap: they are interpolated. The
// parts may share memory with the clip.
func Stretches(clip *skeleton.Clip) []*skeleton.Clip {
	clip = bridgeDropouts(clip)
	var parts []*skeleton.Clip
	start := 0
	if StartsWithPose(clip) {
		start = 1
	}
	for frame := start; frame <= clip.Frames(); frame++ {
		if frame == clip.Frames() || floats.HasNaN(clip.Row(frame)) {
			if frame > start {
				parts = append(parts, clip.Slice(start, frame))
			}
			start = frame + 1
		}
	}
	return parts
}

// StartsWithPose reports whether the joints jump between the first two frames
// by far more than they move between the next few, as they do after a T-pose.
func StartsWithPose(clip *skeleton.Clip) bool {
	var steps []float64
	before, now := clip.Skeleton.Rest(), clip.Skeleton.Rest()
	for frame := range min(clip.Frames(), 12) {
		before, now = now, before
		clip.Pose(now, frame)
		step := 0.0
		for j := range now {
			step += skeleton.Length(before[j].Rot.Inverse().Mul(now[j].Rot).Log())
		}
		steps = append(steps, step)
	}
	return len(steps) > 2 && steps[1] > max(0.5, 4*series.Quantile(steps[2:], 0.5))
}

// Moving returns the range of frames between the standing at a motion's two
// ends. It goes by ground speed, or by the joints if the body stays in place.
func (m *Motion) Moving() (start, end int) {
	const width = 0.27 // seconds: enough to even out a step
	activity := series.Smooth(m.hipSpeeds(), width/m.FrameTime)
	share := 0.6
	if series.Quantile(activity, 0.9) < travelling {
		for frame := range activity {
			now, before := m.Row(frame), m.Row(max(frame, 1)-1)
			activity[frame] = 0
			for i := RootFeatures; i < m.Width; i++ {
				activity[frame] += math.Abs(float64(now[i] - before[i]))
			}
		}
		activity, share = series.Smooth(activity, width/m.FrameTime), 0.3
	}
	// The second term holds when most of the take is standing.
	threshold := share * max(series.Quantile(activity, 0.7), 0.6*series.Quantile(activity, 0.95))
	end = len(activity)
	for start < end && activity[start] < threshold {
		start++
	}
	for start < end && activity[end-1] < threshold {
		end--
	}
	return start, end
}
