package gait

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// contextSeconds is how much of a clip on either side of a gap bears on it.
const contextSeconds = 5

// Erase makes a gap in a clip, from frame start up to end. It covers the joints
// named and all that hangs from them, or whole frames if none is named.
func Erase(clip *skeleton.Clip, start, end int, joints ...string) error {
	s := clip.Skeleton
	if start < 0 || start > end || end > clip.Frames() {
		return fmt.Errorf("frames %d:%d are not within the clip's 0:%d", start, end, clip.Frames())
	}
	gone := slices.Repeat([]bool{len(joints) == 0}, len(s.Joints))
	for _, name := range joints {
		j, err := findJoint(s, name)
		if err != nil {
			return err
		}
		gone[j] = true
	}
	for j, joint := range s.Joints {
		if gone[j] = gone[j] || joint.Parent >= 0 && gone[joint.Parent]; !gone[j] {
			continue
		}
		for frame := start; frame < end; frame++ {
			for i := range joint.Channels {
				clip.Row(frame)[s.Column(j)+i] = math.NaN()
			}
		}
	}
	return nil
}

// findJoint returns the joint of that name, or else the only one that differs
// from it in case or by a prefix such as "mixamorig:".
func findJoint(s *skeleton.Skeleton, name string) (int, error) {
	if j := s.Find(name); j >= 0 {
		return j, nil
	}
	name = strings.TrimSpace(name)
	var alike []int
	var names []string
	for j, joint := range s.Joints {
		if joint.End {
			continue
		}
		names = append(names, joint.Name)
		if strings.EqualFold(joint.Name, name) || strings.EqualFold(joint.Name[strings.LastIndexByte(joint.Name, ':')+1:], name) {
			alike = append(alike, j)
		}
	}
	if len(alike) != 1 {
		return 0, fmt.Errorf("there is no joint %q; the joints are %s", name, strings.Join(names, ", "))
	}
	return alike[0], nil
}

// A Filled is a clip with no gaps left.
type Filled struct {
	*skeleton.Clip
	// Styles are those that the motion around the gaps was taken for, the most used first.
	Styles []string
	// Own says that some of it was taken for a style learnt from the clip itself.
	Own bool
}

// Fill returns a copy of a clip in which every NaN is replaced by the likeliest
// value, given all that is known before, during and after it. The other values
// stay as they are. The clip may have any frame rate. If its skeleton is not the
// model's, it is filled from its own sound frames and, if both are bipeds, from the
// model's styles as that skeleton performs them. With neither, it gets straight lines.
func (m *Model) Fill(clip *skeleton.Clip, hints skeleton.Hints) (Filled, error) {
	if err := checkFillable(clip); err != nil {
		return Filled{}, err
	}
	if !floats.HasNaN(clip.Values) {
		return Filled{Clip: copyClip(clip)}, nil
	}
	const sparse = 0.3 // seconds between frames, which is too long to tell one step from the next
	from, err := m.sourceFor(clip, hints)
	if (errors.Is(err, errNoSource) || clip.FrameTime > sparse) && !lacksAChannel(clip) {
		out := copyClip(clip)
		joinChannels(out, func(int, skeleton.Channel) bool { return true })
		return Filled{Clip: out, Own: true}, nil
	} else if err != nil {
		return Filled{}, err
	}
	return from.fill(clip)
}

func (s *source) fill(clip *skeleton.Clip) (Filled, error) {
	m, out := s.model, copyClip(clip)
	mover := carrier(clip.Skeleton, m.Body.Hips)
	joinChannels(out, func(j int, channel skeleton.Channel) bool { // those that the model knows nothing of
		return channel >= skeleton.XScale || j != m.Body.Hips && clip.Skeleton.Under(m.Body.Hips, j) && (j != mover || channel.IsRotation())
	})
	ranges := passageRanges(clip)
	passages := make([]map[int]float64, len(ranges))
	_ = each(len(ranges), func(i int) error {
		from, to := ranges[i][0], ranges[i][1]
		passages[i] = s.fillPassage(out.Slice(from, to))
		return nil
	})
	if slices.ContainsFunc(out.Values, func(x float64) bool { return math.IsNaN(x - x) }) {
		return Filled{}, errors.New("its values are too large to be motion")
	}
	used := map[int]float64{}
	for _, shares := range passages {
		for style, frames := range shares {
			used[style] += frames
		}
	}
	filled, styles := Filled{Clip: out}, slices.Sorted(maps.Keys(used))
	slices.SortStableFunc(styles, func(a, b int) int { return cmp.Compare(used[b], used[a]) })
	for _, style := range styles {
		if m.names[style] == ownStyle {
			filled.Own = true
		} else {
			filled.Styles = append(filled.Styles, m.names[style])
		}
	}
	return filled, nil
}

// lacksAChannel reports whether some channel is a gap in every frame.
func lacksAChannel(clip *skeleton.Clip) bool {
	known := make([]bool, clip.Skeleton.Width())
	for i, x := range clip.Values {
		known[i%len(known)] = known[i%len(known)] || !math.IsNaN(x)
	}
	return slices.Contains(known, false)
}

func checkFillable(clip *skeleton.Clip) error {
	if allUnknown(clip.Values) {
		return errors.New("nothing of the clip is known, so there is nothing to go by")
	}
	return checkFrameTime(clip)
}

// passageRanges returns the gaps with their context, joined where they overlap.
func passageRanges(clip *skeleton.Clip) [][2]int {
	var ranges [][2]int
	context, first := int(math.Ceil(min(contextSeconds/clip.FrameTime, float64(clip.Frames())))), 0
	if mocap.StartsWithPose(clip) && !floats.HasNaN(clip.Row(0)) {
		first = 1
	}
	for from, to := range spans(clip.Frames(), func(frame int) bool { return floats.HasNaN(clip.Row(frame)) }) {
		from, to = max(first, from-context), min(clip.Frames(), to+context)
		if last := len(ranges) - 1; last >= 0 && from < ranges[last][1] {
			ranges[last][1] = to
		} else {
			ranges = append(ranges, [2]int{from, to})
		}
	}
	return ranges
}

// fillPassage fills a clip in place, and returns how many frames it took for each style.
func (s *source) fillPassage(clip *skeleton.Clip) map[int]float64 {
	c := newCanvas(clip, copyClip(clip))
	p := s.model.newPassage(clip.Stream())
	p.align(s.styles)
	p.own = 0.4
	if s.borrowed {
		p.own = 1
	}
	p.infer(s.examples[p.mainStyle()]())
	p.travel()
	p.write(c)
	plantFilled(c, p.codec)
	used := map[int]float64{}
	for k, style := range p.styles {
		used[style] = floats.Sum(p.shares[k])
	}
	return used
}
