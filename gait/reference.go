package gait

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A reference is the take whose skeleton the others must share.
type reference struct {
	take     mocap.Take
	skeleton *skeleton.Skeleton
	body     skeleton.Body
}

// reference returns the first take of those that agree most among a few, so that
// an odd one is blamed rather than all the rest. If there is none to be had, the
// error has the faults of every take.
func (s *shelf) reference(hints skeleton.Hints) (reference, error) {
	found := make([]reference, len(s.takes))
	detect := func(i int, clip *skeleton.Clip) error {
		if err := checkLength(clip, mocap.Stretches(clip)); err != nil {
			return err
		}
		body, err := skeleton.Detect(clip, mocap.HintsFor(s.takes[i].Path, hints))
		if err == nil {
			found[i] = reference{s.takes[i], clip.Skeleton, body}
		}
		return err
	}
	sound := func(r reference) bool { return r.skeleton != nil }
	last := len(s.takes) - 1
	err := s.some(slices.Compact([]int{0, last / 2, last}), false, detect)
	if !slices.ContainsFunc(found, sound) {
		err = s.some(s.places(), false, detect)
	}
	found = slices.DeleteFunc(found, func(r reference) bool { return !sound(r) })
	if len(found) == 0 {
		return reference{}, err
	}
	for i, r := range found[:min(3, len(found))] {
		if slices.ContainsFunc(found[i+1:], func(other reference) bool { return sameSkeleton(r.skeleton, other.skeleton, r.body) == nil }) {
			return r, nil
		}
	}
	return found[0], nil
}

// parts returns a clip's unbroken parts, or why it cannot be learnt beside the reference.
func (r reference) parts(clip *skeleton.Clip) ([]*skeleton.Clip, error) {
	if err := sameSkeleton(r.skeleton, clip.Skeleton, r.body); err != nil {
		return nil, fmt.Errorf("its skeleton is not that of %v: %w; retarget it, or train it apart", r.take, err)
	}
	parts := unbroken(clip, r.body)
	return parts, checkLength(clip, parts)
}

func checkFrameTime(clip *skeleton.Clip) error {
	if !(clip.FrameTime > 0) || clip.Seconds()*FrameRate > maxFrames {
		return fmt.Errorf("a frame time of %g s is not that of a take of up to a day; mend the file", clip.FrameTime)
	}
	return nil
}

// checkLength says why none of a clip's unbroken parts can be learnt from.
func checkLength(clip *skeleton.Clip, parts []*skeleton.Clip) error {
	if err := checkFrameTime(clip); err != nil {
		return err
	}
	longest := 0
	for _, part := range parts {
		longest = max(longest, part.Frames())
	}
	if seconds := float64(max(0, longest-1)) / mocap.Rate(clip.FrameTime); seconds < minFrames*FrameTime {
		return fmt.Errorf("too short to learn from: it has %.2f s of unbroken motion, and %.1f s is the least; leave it out", seconds, minFrames*FrameTime)
	}
	return nil
}

// sameSkeleton says how b differs from a. Rotation orders may differ, and bones
// by as much as two fittings to one performer do.
func sameSkeleton(a, b *skeleton.Skeleton, body skeleton.Body) error {
	const tolerance = 0.15
	var length, difference float64
	for j := range min(len(a.Joints), len(b.Joints)) {
		x, y := a.Joints[j], b.Joints[j]
		switch {
		case x.End != y.End:
			return fmt.Errorf("the joints after %q differ", a.Joints[max(0, j-1)].Name)
		case x.Name != y.Name && !x.End:
			return fmt.Errorf("it has joint %q in place of %q", y.Name, x.Name)
		case x.Parent != y.Parent:
			return fmt.Errorf("joint %q has another parent", y.Name)
		case !a.Under(body.Hips, j):
			length += skeleton.Length(x.Offset)
			difference += skeleton.Length(r3.Sub(x.Offset, y.Offset))
		}
	}
	switch {
	case len(a.Joints) != len(b.Joints):
		return fmt.Errorf("it has %d joints and End Sites, not %d", len(b.Joints), len(a.Joints))
	case difference > tolerance*length:
		return fmt.Errorf("its bones differ by %.0f%%, as with another performer, unit or rest pose", math.Min(100*difference/length, 1e6))
	}
	return nil
}
