package skeleton

import "gonum.org/v1/gonum/spatial/r3"

// A Transform is a rotation followed by a translation.
type Transform struct {
	Rot Quat
	Pos Vec
}

// Apply returns the point p moved by t.
func (t Transform) Apply(p Vec) Vec { return r3.Add(t.Pos, t.Rot.Rotate(p)) }

// Mul returns the transform u followed by t.
func (t Transform) Mul(u Transform) Transform { return Transform{t.Rot.Mul(u.Rot), t.Apply(u.Pos)} }

// Inverse returns the transform that undoes t.
func (t Transform) Inverse() Transform {
	back := t.Rot.Inverse()
	return Transform{back, back.Rotate(r3.Scale(-1, t.Pos))}
}

// A Pose has one transform for each joint of a skeleton.
type Pose []Transform

// Rest returns a new pose with every joint at its offset, unrotated.
func (s *Skeleton) Rest() Pose {
	pose := make(Pose, len(s.Joints))
	for j, joint := range s.Joints {
		pose[j] = Transform{Identity, joint.Offset}
	}
	return pose
}

// Forward sets world to the world transforms of local. They may be one slice.
func (s *Skeleton) Forward(world, local Pose) {
	for j := range s.Joints {
		if parent := s.Joints[j].Parent; parent >= 0 {
			world[j] = world[parent].Mul(local[j])
		} else {
			world[j] = local[j]
		}
	}
}

// Blend sets p to the pose a fraction t of the way from a to b.
func (p Pose) Blend(a, b Pose, t float64) {
	for j := range p {
		p[j] = Transform{a[j].Rot.Slerp(b[j].Rot, t), Lerp(a[j].Pos, b[j].Pos, t)}
	}
}
