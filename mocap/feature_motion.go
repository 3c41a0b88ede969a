package mocap

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A Motion is a clip as features, with the track that it leaves on the ground.
type Motion struct {
	Track
	Width    int
	Features []float32 // Width a frame; the first frame has no travel
	Places   []Place
}

// Row returns a view of one frame's features.
func (m *Motion) Row(frame int) []float32 { return m.Features[frame*m.Width : (frame+1)*m.Width] }

// Slice returns a view of the frames from start up to end.
func (m *Motion) Slice(start, end int) *Motion {
	return &Motion{m.slice(start, end), m.Width, m.Features[start*m.Width : end*m.Width], m.Places[start:end]}
}

// Motion reads a stream whose skeleton has the codec's joints. Its bones may
// differ in length.
func (c *Codec) Motion(stream skeleton.Stream) *Motion {
	m := &Motion{
		Track: newTrack(stream, c.Body), Width: c.Width(),
		Features: make([]float32, stream.Frames*c.Width()), Places: make([]Place, stream.Frames),
	}
	own := *c
	own.Mean = append(skeleton.Pose(nil), c.Mean...)
	for j, joint := range stream.Skeleton.Joints {
		own.Mean[j].Pos = r3.Add(c.Mean[j].Pos, r3.Sub(joint.Offset, c.Skeleton.Joints[j].Offset))
	}
	local := stream.Skeleton.Rest()
	for frame := range stream.Frames {
		stream.Next(local)
		if frame == 0 {
			m.Places[0] = own.Encode(m.Row(0), local, Place{})
		}
		m.Places[frame] = own.Encode(m.Row(frame), local, m.Places[max(0, frame-1)])
		stream.Skeleton.Forward(local, local)
		m.record(frame, local)
	}
	return m
}

// Stream returns the poses of a motion, from its features and its first place.
func (c *Codec) Stream(m *Motion) skeleton.Stream {
	frame := 0
	var at Place
	return skeleton.Stream{Skeleton: c.Skeleton, FrameTime: m.FrameTime, Frames: m.Frames(), Next: func(local skeleton.Pose) {
		if frame == 0 {
			at = m.Places[0]
			c.Stand(local, m.Row(0), at)
			c.Restore(local)
		} else {
			at = c.Decode(local, m.Row(frame), at)
		}
		frame++
	}}
}

// meanWorld returns the world pose of features at the origin of upright space.
func (c *Codec) meanWorld(features []float32) skeleton.Pose {
	pose := c.Skeleton.Rest()
	c.Stand(pose, features, Place{})
	c.Skeleton.Forward(pose, pose)
	return pose
}

// Reach returns, for each feature, how much a unit of it shows: the root mean
// square distance that it moves the bones of the mean pose, in body heights.
// The features of travel count as the movement of one frame.
func (c *Codec) Reach() []float64 {
	const (
		nudge = 1e-2
		girth = 0.01 // a bone that only spins about its length still shows
	)
	features, reach := make([]float32, c.Width()), make([]float64, c.Width())
	rest := c.meanWorld(features)
	for i := range features {
		if i < RootFeatures && i > TiltZ && i != YawDelta || i >= RootFeatures && c.Axes[i-RootFeatures].Shift {
			reach[i] = 1 / c.Body.Height
			continue
		}
		features[i] = nudge
		var moved, bones float64
		for j, t := range c.meanWorld(features) {
			if !c.Skeleton.Under(c.Body.Hips, j) {
				bone := skeleton.Length(c.Mean[j].Pos)
				moved += bone * r3.Norm2(r3.Sub(t.Pos, rest[j].Pos))
				bones += bone
			}
		}
		features[i] = 0
		reach[i] = math.Hypot(math.Sqrt(moved/max(bones, 1e-300))/nudge/c.Body.Height, girth)
	}
	reach[YawDelta] = reach[TiltZ] / 2
	return reach
}
