package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A canvas is a clip that is being filled, beside the same frames with their gaps.
type canvas struct {
	*skeleton.Clip
	given *skeleton.Clip
	row   []float64
}

func newCanvas(clip, given *skeleton.Clip) canvas {
	return canvas{clip, given, make([]float64, clip.Skeleton.Width())}
}

// lacks reports whether a joint's position, or else its rotation, is a gap in a frame.
func (c canvas) lacks(frame, j int, position bool) bool {
	values := c.given.Row(frame)[c.Skeleton.Column(j):]
	for i, channel := range c.Skeleton.Joints[j].Channels {
		if math.IsNaN(values[i]) && (position && channel.IsPosition() || !position && channel.IsRotation()) {
			return true
		}
	}
	return false
}

// paint writes a pose to a frame's gaps, in the Euler angles nearest to those
// that the frame, or else the one before, holds.
func (c canvas) paint(frame int, local skeleton.Pose) {
	row := c.Row(frame)
	for i, x := range row {
		if c.row[i] = x; math.IsNaN(x) && frame > 0 {
			c.row[i] = c.Row(frame - 1)[i]
		}
	}
	c.Skeleton.Encode(c.row, local)
	for i, x := range c.given.Row(frame) {
		if math.IsNaN(x) {
			row[i] = c.row[i]
		}
	}
}

// carrier returns the joint whose position moves the body.
func carrier(s *skeleton.Skeleton, hips int) int {
	for s.Joints[hips].Parent >= 0 && !slices.ContainsFunc(s.Joints[hips].Channels, skeleton.Channel.IsPosition) {
		hips = s.Joints[hips].Parent
	}
	return hips
}

// joinChannels draws straight lines across the gaps of the channels chosen. One
// that is never known gets its value at rest.
func joinChannels(clip *skeleton.Clip, chosen func(j int, channel skeleton.Channel) bool) {
	s, column := clip.Skeleton, make([]float64, clip.Frames())
	rest := make([]float64, s.Width())
	s.Encode(rest, s.Rest())
	for j, joint := range s.Joints {
		for k, channel := range joint.Channels {
			if !chosen(j, channel) {
				continue
			}
			i := s.Column(j) + k
			for frame := range column {
				column[frame] = clip.Row(frame)[i]
			}
			for frame, x := range joined(column, rest[i]) {
				clip.Row(frame)[i] = x
			}
		}
	}
}

// A writer puts a passage's poses into a clip at the clip's own rate. What the
// passage misses of the frames beside a gap, it carries across, so that each
// joint leaves and rejoins its known motion at the right place and speed.
type writer struct {
	canvas
	passage       *passage
	step          float64 // the passage's frames in one of the clip's
	features      []float32
	known, spare  skeleton.Pose
	seams         [][]seam // those yet to end: of each joint's rotation, then its position
	missed        map[int][]skeleton.Vec
	mover, joints int
}

// A seam is a gap in one joint's rotation or position, and the passage's miss and
// its change from frame to frame at either end.
type seam struct {
	from, to    int
	miss, slope [2]skeleton.Vec
}

func (p *passage) write(c canvas) {
	s := c.Skeleton
	w := writer{
		canvas: c, passage: p, step: FrameRate / mocap.Rate(c.FrameTime), features: make([]float32, p.codec.Width()),
		known: s.Rest(), spare: s.Rest(), missed: map[int][]skeleton.Vec{}, mover: carrier(s, p.codec.Body.Hips), joints: len(s.Joints),
	}
	w.seams = make([][]seam, 2*w.joints)
	for part := range w.seams {
		for from, to := range spans(c.Frames(), func(frame int) bool { return w.open(frame, part) }) {
			w.seams[part] = append(w.seams[part], w.seam(part, from, to))
		}
	}
	local := s.Rest()
	for frame := range c.Frames() {
		if !slices.ContainsFunc(c.Row(frame), math.IsNaN) {
			continue
		}
		w.predict(local, frame)
		for part, seams := range w.seams {
			if len(seams) > 0 && seams[0].to <= frame {
				seams = seams[1:]
				w.seams[part] = seams
			}
			if len(seams) == 0 || seams[0].from > frame {
				continue
			}
			if miss, joint := seams[0].at(frame, 1/w.step), &local[part%w.joints]; part < w.joints {
				joint.Rot = joint.Rot.Mul(skeleton.Exp(miss))
			} else {
				joint.Pos = r3.Add(joint.Pos, miss)
			}
		}
		if frame == 0 {
			w.start(local)
		} else {
			c.paint(frame, local)
		}
	}
}

// start paints the first frame in the Euler angles nearest to the first known.
func (w *writer) start(local skeleton.Pose) {
	first := w.Row(0)
	for i := range first {
		for frame := 1; frame < w.Frames() && math.IsNaN(first[i]); frame++ {
			first[i] = w.Row(frame)[i]
		}
	}
	w.paint(0, local)
}

func (w *writer) open(frame, part int) bool { return w.lacks(frame, part%w.joints, part >= w.joints) }

// predict sets local to the passage's pose, hung from the clip's own joints above the hips.
func (w *writer) predict(local skeleton.Pose, frame int) {
	s, codec, hips := w.Skeleton, w.passage.codec, w.passage.codec.Body.Hips
	w.passage.pose(local, w.features, float64(frame)*w.step)
	w.Pose(w.known, frame)
	if s.Joints[hips].Parent < 0 {
		return
	}
	s.Forward(w.spare, local)
	wanted := w.spare[hips]
	for j := s.Joints[hips].Parent; j >= 0; j = s.Joints[j].Parent {
		if local[j].Rot = w.known[j].Rot; j != w.mover {
			local[j].Pos = w.known[j].Pos
		}
	}
	s.Forward(w.spare, local)
	local[hips].Rot = w.spare[s.Joints[hips].Parent].Rot.Inverse().Mul(wanted.Rot)
	codec.Move(local, r3.Sub(wanted.Pos, w.spare[hips].Pos))
}

// misses returns how a frame's known rotations and positions differ from the passage's.
func (w *writer) misses(frame int) []skeleton.Vec {
	if w.missed[frame] == nil {
		local, misses := w.Skeleton.Rest(), make([]skeleton.Vec, 2*w.joints)
		w.predict(local, frame)
		for j, known := range w.known {
			misses[j], misses[w.joints+j] = local[j].Rot.Inverse().Mul(known.Rot).Log(), r3.Sub(known.Pos, local[j].Pos)
		}
		w.missed[frame] = misses
	}
	return w.missed[frame]
}

func (w *writer) seam(part, from, to int) seam {
	s := seam{from: from, to: to}
	known := func(frame int) bool { return frame >= 0 && frame < w.Frames() && !w.open(frame, part) }
	for side, edge := range [2]int{from - 1, to} {
		if known(edge) {
			s.miss[side] = w.misses(edge)[part]
		}
		if outer := edge + 2*side - 1; known(outer) {
			s.slope[side] = r3.Sub(s.miss[side], w.misses(outer)[part])
		}
	}
	if from == 0 {
		s.miss[0] = s.miss[1]
	} else if to == w.Frames() {
		s.miss[1] = s.miss[0]
	}
	return s
}

// at returns the miss at a frame: a cubic from one end's to the other's, in which
// the slopes die away over about so many frames.
func (s seam) at(frame int, settle float64) skeleton.Vec {
	n := float64(s.to - s.from + 1)
	u := float64(frame-s.from+1) / n
	miss := skeleton.Lerp(s.miss[0], s.miss[1], u*u*(3-2*u))
	for side, v := range [2]float64{u, 1 - u} {
		miss = r3.Add(miss, r3.Scale(v*n*(1-v)*(1-v)*math.Exp(-v*n/settle), s.slope[side]))
	}
	return miss
}
