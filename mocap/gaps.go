package mocap

import (
	"math"
	"slices"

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
