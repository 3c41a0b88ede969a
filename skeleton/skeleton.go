package skeleton

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// MaxJoints is the most joints that a skeleton may have, End Sites included.
const MaxJoints = 10000

// A Channel is one number that a clip stores for a joint in every frame.
type Channel uint8

// Position channels replace that coordinate of the joint's offset. Rotations
// multiply in the order listed: Z, X, Y means Rz·Rx·Ry. Scales are carried
// through files and have no effect on a pose.
const (
	XPosition Channel = iota
	YPosition
	ZPosition
	XRotation
	YRotation
	ZRotation
	XScale
	YScale
	ZScale
)

// Axis returns 0, 1 or 2 for X, Y or Z.
func (c Channel) Axis() int { return int(c % 3) }

// IsPosition reports whether c is a position channel.
func (c Channel) IsPosition() bool { return c < XRotation }

// IsRotation reports whether c is a rotation channel.
func (c Channel) IsRotation() bool { return c >= XRotation && c < XScale }

// String returns the channel's name in a BVH file.
func (c Channel) String() string {
	return string("XYZ"[c.Axis()]) + [...]string{"position", "rotation", "scale"}[c/3]
}

// A Joint is one node of a skeleton.
type Joint struct {
	Name     string
	Parent   int // an earlier joint, or -1 for a root
	Offset   Vec // rest position in the parent's frame
	Channels []Channel
	End      bool // an End Site: it has no channels and no children
}

// A Skeleton is a forest of joints in depth-first order. It is read-only once
// [New] has returned it.
type Skeleton struct {
	Joints []Joint
	column []int // each joint's first column in a row, then the row's width
}

// New checks joints and returns their skeleton.
func New(joints []Joint) (*Skeleton, error) {
	if len(joints) == 0 || len(joints) > MaxJoints {
		return nil, fmt.Errorf("a skeleton needs 1 to %d joints, not %d", MaxJoints, len(joints))
	}
	s := &Skeleton{Joints: joints, column: make([]int, len(joints)+1)}
	for j, joint := range joints {
		if err := s.check(j); err != nil {
			return nil, fmt.Errorf("joint %q: %w", joint.Name, err)
		}
		s.column[j+1] = s.column[j] + len(joint.Channels)
	}
	return s, nil
}

func (s *Skeleton) check(j int) error {
	joint := s.Joints[j]
	open := j - 1
	for open > joint.Parent && open >= 0 {
		open = s.Joints[open].Parent
	}
	switch size := r3.Norm2(joint.Offset); {
	case open != joint.Parent:
		return errors.New("it does not follow its parent in depth-first order")
	case open >= 0 && s.Joints[open].End:
		return errors.New("its parent is an End Site")
	case joint.End && (open < 0 || len(joint.Channels) > 0):
		return errors.New("an End Site needs a parent and has no channels")
	case math.IsNaN(size) || math.IsInf(size, 0):
		return errors.New("its offset is not finite")
	}
	var seen [ZScale + 1]bool
	for _, c := range joint.Channels {
		if c > ZScale {
			return fmt.Errorf("unknown channel %d", uint8(c))
		}
		if seen[c] {
			return fmt.Errorf("channel %v is listed twice", c)
		}
		seen[c] = true
	}
	return nil
}

// Width returns the number of channels in one frame.
func (s *Skeleton) Width() int { return s.column[len(s.Joints)] }

// Column returns where joint j's channels start in a frame's row.
func (s *Skeleton) Column(j int) int { return s.column[j] }

// Find returns the first joint with the given name, or -1. It skips End Sites.
func (s *Skeleton) Find(name string) int {
	for j, joint := range s.Joints {
		if joint.Name == name && !joint.End {
			return j
		}
	}
	return -1
}

// Under reports whether joint j is ancestor or one of its descendants.
func (s *Skeleton) Under(j, ancestor int) bool {
	for j > ancestor {
		j = s.Joints[j].Parent
	}
	return j == ancestor
}
