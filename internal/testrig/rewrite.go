package testrig

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// rewrite returns the clip on other joints, with edit applied to every pose.
// Joints beyond the clip's own count come first, and stay at rest.
func rewrite(clip *skeleton.Clip, joints []skeleton.Joint, edit func(local skeleton.Pose)) *skeleton.Clip {
	s, stream := must(skeleton.New(joints)), clip.Stream()
	next, added := stream.Next, len(joints)-len(clip.Skeleton.Joints)
	stream.Skeleton = s
	stream.Next = func(local skeleton.Pose) {
		next(local[added:])
		if edit != nil {
			edit(local)
		}
	}
	return stream.Clip()
}

// withOrder returns channels whose rotations, if there are any, are those of order.
func withOrder(joint skeleton.Joint, order []skeleton.Channel) []skeleton.Channel {
	if _, rotations := joint.Freedom(); rotations == 0 {
		return joint.Channels
	}
	return append(slices.DeleteFunc(slices.Clone(joint.Channels), skeleton.Channel.IsRotation), order...)
}

// reframe turns the world by world, and the axes of each joint j by frames[j].
func reframe(clip *skeleton.Clip, world skeleton.Quat, frames []skeleton.Quat) *skeleton.Clip {
	joints := slices.Clone(clip.Skeleton.Joints)
	outer := func(j int) skeleton.Quat {
		if parent := joints[j].Parent; parent >= 0 {
			return frames[parent]
		}
		return world
	}
	for j, joint := range joints {
		joints[j].Offset = outer(j).Rotate(joint.Offset)
		positions, rotations := joint.Freedom()
		switch {
		case joint.End:
		case positions > 0:
			joints[j].Channels = append(positionChannels(), rotationChannels()...)
		case rotations > 0 || frames[j] != outer(j):
			joints[j].Channels = rotationChannels()
		}
	}
	return rewrite(clip, joints, func(local skeleton.Pose) {
		for j, t := range local {
			local[j] = skeleton.Transform{Rot: outer(j).Mul(t.Rot).Mul(frames[j].Inverse()), Pos: outer(j).Rotate(t.Pos)}
		}
	})
}

// ZUp rewrites a Y-up clip with Z up: the point (x, y, z) becomes (x, −z, y).
func ZUp(clip *skeleton.Clip) *skeleton.Clip {
	turn := about(vec{X: 1}, math.Pi/2)
	return reframe(clip, turn, slices.Repeat([]skeleton.Quat{turn}, len(clip.Skeleton.Joints)))
}

// AlongX turns each joint's axes so that its first bone lies along X, and rolls
// them about it. World positions stay as they were; the rest pose becomes nonsense.
func AlongX(clip *skeleton.Clip) *skeleton.Clip {
	joints := clip.Skeleton.Joints
	frames := slices.Repeat([]skeleton.Quat{skeleton.Identity}, len(joints))
	for j := len(joints) - 1; j > 0; j-- {
		if parent := joints[j].Parent; parent >= 0 {
			frames[parent] = about(vec{X: 1}, float64(parent)).Mul(skeleton.Between(joints[j].Offset, vec{X: 1}))
		}
	}
	return reframe(clip, skeleton.Identity, frames)
}

// Scaled multiplies every length by factor.
func Scaled(clip *skeleton.Clip, factor float64) *skeleton.Clip {
	joints := slices.Clone(clip.Skeleton.Joints)
	for j := range joints {
		joints[j].Offset = r3.Scale(factor, joints[j].Offset)
	}
	return rewrite(clip, joints, func(local skeleton.Pose) {
		for j := range local {
			local[j].Pos = r3.Scale(factor, local[j].Pos)
		}
	})
}

// Reordered gives every joint that rotates the rotation order named, such as "XYZ".
func Reordered(clip *skeleton.Clip, order string) *skeleton.Clip {
	var channels []skeleton.Channel
	for _, axis := range []byte(order) {
		channels = append(channels, skeleton.XRotation+skeleton.Channel(axis-'X'))
	}
	joints := slices.Clone(clip.Skeleton.Joints)
	for j := range joints {
		joints[j].Channels = withOrder(joints[j], channels)
	}
	return rewrite(clip, joints, nil)
}

// UnderRoot hangs the skeleton from a still joint named Root, at the origin.
func UnderRoot(clip *skeleton.Clip) *skeleton.Clip {
	joints := []skeleton.Joint{{Name: "Root", Parent: -1, Channels: append(positionChannels(), rotationChannels()...)}}
	for _, joint := range clip.Skeleton.Joints {
		joint.Parent++
		joints = append(joints, joint)
	}
	return rewrite(clip, joints, nil)
}

// Renamed gives the joints names that mean nothing: n0, n1 and so on, by index.
func Renamed(clip *skeleton.Clip) *skeleton.Clip {
	joints := slices.Clone(clip.Skeleton.Joints)
	for j := range joints {
		if !joints[j].End {
			joints[j].Name = fmt.Sprint("n", j)
		}
	}
	return &skeleton.Clip{Skeleton: must(skeleton.New(joints)), FrameTime: clip.FrameTime, Values: slices.Clone(clip.Values)}
}

// Moved turns a Y-up clip to the left by degrees, then shifts it. Its first joint
// must have all six channels.
func Moved(clip *skeleton.Clip, degrees float64, shift skeleton.Vec) *skeleton.Clip {
	move := skeleton.Transform{Rot: about(vec{Y: 1}, degrees*degree), Pos: shift}
	return rewrite(clip, clip.Skeleton.Joints, func(local skeleton.Pose) { local[0] = move.Mul(local[0]) })
}

// Without cuts off the joints named, and all below them.
func Without(clip *skeleton.Clip, names ...string) *skeleton.Clip {
	var joints []skeleton.Joint
	index := map[int]int{-1: -1}
	var kept []int
	for j, joint := range clip.Skeleton.Joints {
		if parent, ok := index[joint.Parent]; ok && !slices.Contains(names, joint.Name) {
			joint.Parent, index[j] = parent, len(joints)
			joints, kept = append(joints, joint), append(kept, j)
		}
	}
	cut := &skeleton.Clip{Skeleton: must(skeleton.New(joints)), FrameTime: clip.FrameTime}
	for frame := range clip.Frames() {
		for _, j := range kept {
			cut.Values = append(cut.Values, clip.Row(frame)[clip.Skeleton.Column(j):clip.Skeleton.Column(j+1)]...)
		}
	}
	return cut
}
