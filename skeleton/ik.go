package skeleton

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	easeFrom     = 0.99 // share of full stretch beyond which a limb straightens ever more slowly
	reachedBelow = 1e-3 // the largest miss that counts as reaching, as a share of the limb's length
)

// ReachLeg turns the hip and knee so that the ankle goes to target, a world
// position, and reports whether it got there. It updates local and world, which
// must be the same pose in separate slices, and does not allocate.
//
// The knee stays in its plane and the foot keeps its world rotation. Near full
// stretch the leg falls a little short, so that the knee does not snap
// straight. A target where the ankle already is changes nothing.
func (s *Skeleton) ReachLeg(local, world Pose, leg Leg, target Vec) bool {
	base, middle, end := leg.Hip, leg.Knee, leg.Ankle
	if target == world[end].Pos {
		return true
	}
	upper, lower := r3.Sub(world[middle].Pos, world[base].Pos), r3.Sub(world[end].Pos, world[middle].Pos)
	aim := r3.Sub(target, world[base].Pos)
	axis := bendAxis(upper, lower, world[s.Joints[middle].Parent].Rot.Rotate(leg.Hinge))
	bend := AxisAngle(axis, extraBend(upper, lower, axis, Length(aim)))
	swing := Between(r3.Add(upper, bend.Rotate(lower)), aim)

	// A world rotation r of joint j is the local rotation j⁻¹·r·j after j's own.
	for i, turn := range [3]Quat{swing, bend, swing.Mul(bend).Inverse()} {
		if j := [3]int{base, middle, end}[i]; !s.Joints[j].End {
			local[j].Rot = local[j].Rot.Mul(world[j].Rot.Inverse().Mul(turn).Mul(world[j].Rot)).Unit()
		}
	}
	s.ForwardFrom(world, local, base)
	return Length(r3.Sub(world[end].Pos, target)) <= reachedBelow*(Length(upper)+Length(lower))
}

// bendAxis returns the normal of a limb's plane. A limb that is nearly straight
// does not show its plane, so hinge takes over.
func bendAxis(upper, lower, hinge Vec) Vec {
	const trustFrom, trustFully = 0.15, 0.35 // sines of the bend
	normal := r3.Cross(Unit(upper), Unit(lower))
	doubt := min(1, max(0, (trustFully-Length(normal))/(trustFully-trustFrom)))
	return Unit(r3.Add(normal, r3.Scale(doubt, hinge)))
}

// extraBend returns the angle by which to turn lower about axis so that the
// limb spans distance, or as nearly as it comfortably can.
func extraBend(upper, lower, axis Vec, distance float64) float64 {
	u, l := Reject(upper, axis), Reject(lower, axis)
	// The span's square is fixed + swept·cos(bend).
	swept := 2 * Length(u) * Length(l)
	fixed := r3.Norm2(upper) + r3.Norm2(lower) + 2*r3.Dot(upper, axis)*r3.Dot(lower, axis)
	if swept == 0 || axis == (Vec{}) {
		return 0
	}
	full := math.Sqrt(fixed + swept)
	if easy := max(easeFrom*full, Length(r3.Add(upper, lower))); distance > easy {
		room := max(full-easy, 1e-12*full)
		distance = easy + room*math.Tanh((distance-easy)/room)
	}
	now := math.Atan2(r3.Dot(r3.Cross(u, l), axis), r3.Dot(u, l))
	want := math.Acos(min(1, max(-1, (distance*distance-fixed)/swept)))
	if now < 0 { // Bent backwards: pass through straight quickly, but without a jump.
		want = min(want, max(-want, now+4*(want+now)))
	}
	return want - now
}

// ForwardFrom is [Skeleton.Forward] for joint j and its descendants alone. The
// rest of world must be up to date.
func (s *Skeleton) ForwardFrom(world, local Pose, j int) {
	world[j] = local[j]
	if parent := s.Joints[j].Parent; parent >= 0 {
		world[j] = world[parent].Mul(local[j])
	}
	for k := j + 1; k < len(s.Joints) && s.Joints[k].Parent >= j; k++ {
		world[k] = world[s.Joints[k].Parent].Mul(local[k])
	}
}

// Unit returns v scaled to length 1, or the zero vector if v has no length.
func Unit(v Vec) Vec {
	if length := Length(v); length > 0 {
		return r3.Scale(1/length, v)
	}
	return Vec{}
}

// Reject returns the part of v that is perpendicular to the unit vector axis.
func Reject(v, axis Vec) Vec { return r3.Sub(v, r3.Scale(r3.Dot(v, axis), axis)) }
