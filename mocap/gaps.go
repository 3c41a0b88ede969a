package mocap

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/skeleton"
)

// A Gap is a run of frames in each of which some channel is NaN.
type Gap struct {
	Start, End int
	Joints     []int // those with a NaN in any of the frames, in order
}

// Gaps returns a clip's gaps, in order.
func Gaps(clip *skeleton.Clip) []Gap {
	var gaps []Gap
	for frame := range clip.Frames() {
		row := clip.Row(frame)
		if !slices.ContainsFunc(row, math.IsNaN) {
			continue
		}
		if len(gaps) == 0 || gaps[len(gaps)-1].End < frame {
			gaps = append(gaps, Gap{Start: frame})
		}
		gap := &gaps[len(gaps)-1]
		gap.End = frame + 1
		for j, joint := range clip.Skeleton.Joints {
			if slices.ContainsFunc(row[clip.Skeleton.Column(j):][:len(joint.Channels)], math.IsNaN) {
				if at, found := slices.BinarySearch(gap.Joints, j); !found {
					gap.Joints = slices.Insert(gap.Joints, at, j)
				}
			}
		}
	}
	return gaps
}

// bridgeDropouts returns the clip, or a copy with straight lines across the
// moments in which a few of its channels are NaN. Some converters leave one in
// nearly every frame, where rounding took a cosine past 1.
func bridgeDropouts(clip *skeleton.Clip) *skeleton.Clip {
	const (
		longest = 0.25 // seconds
		widest  = 30   // degrees, past which Euler angles do not interpolate well
	)
	if !floats.HasNaN(clip.Values) {
		return clip
	}
	bridged := *clip
	bridged.Values = slices.Clone(clip.Values)
	var channels []skeleton.Channel
	for _, joint := range clip.Skeleton.Joints {
		channels = append(channels, joint.Channels...)
	}
	seen := slices.Repeat([]int{-1}, len(channels)) // each channel's latest frame with a value
	for frame := range clip.Frames() {
		row := clip.Row(frame)
		lost := 4*floats.Count(math.IsNaN, row) > len(row)
		for i, value := range row {
			if math.IsNaN(value) {
				if lost {
					seen[i] = -1
				}
				continue
			}
			last := seen[i]
			if seen[i] = frame; last < 0 || last == frame-1 || float64(frame-last-1)*clip.FrameTime > longest {
				continue
			}
			change := value - clip.Row(last)[i]
			if channels[i].IsRotation() {
				if change = math.Remainder(change, 360); math.Abs(change) > widest {
					continue
				}
			}
			for between := last + 1; between < frame; between++ {
				bridged.Row(between)[i] = clip.Row(last)[i] + change*float64(between-last)/float64(frame-last)
			}
		}
	}
	return &bridged
}
