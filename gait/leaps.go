package gait

import (
	"math"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// unbroken is [mocap.Stretches], also cut wherever a biped's hips leap farther
// than a body can move in a frame: where takes were joined end to end, or a
// tracker wrote zeros. One such frame would swamp the scale of every velocity.
func unbroken(clip *skeleton.Clip, body skeleton.Body) []*skeleton.Clip {
	const (
		jitter, sprint = 0.1, 8 // body heights, and body heights a second
		unusual        = 4      // times the clip's own long steps, whose frame time may be wrong
	)
	if !body.Biped {
		return mocap.Stretches(clip)
	}
	var parts []*skeleton.Clip
	for _, part := range mocap.Stretches(clip) {
		steps, start := hipSteps(part, body.Hips), 0
		limit := max((jitter+sprint*clip.FrameTime)*body.Height, unusual*series.Quantile(steps, 0.9))
		for t, step := range steps {
			if step > limit {
				parts, start = append(parts, part.Slice(start, t)), t
			}
		}
		parts = append(parts, part.Slice(start, part.Frames()))
	}
	return parts
}

// hipSteps returns how far the position channels of the hips and their ancestors
// move into each frame.
func hipSteps(clip *skeleton.Clip, hips int) []float64 {
	s, steps := clip.Skeleton, make([]float64, clip.Frames())
	for j := hips; j >= 0; j = s.Joints[j].Parent {
		for i, channel := range s.Joints[j].Channels {
			for t := 1; channel.IsPosition() && t < len(steps); t++ {
				steps[t] = math.Hypot(steps[t], clip.Row(t)[s.Column(j)+i]-clip.Row(t - 1)[s.Column(j)+i])
			}
		}
	}
	return steps
}
