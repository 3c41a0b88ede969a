package mocap

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A footing places one ankle of the target. Scaling the source's ankle is not
// enough: a foot of another shape rolls differently, so its toe would scrape.
type footing struct {
	offset    skeleton.Vec // from the source's scaled toe to the target's, for a foot that points along Z
	clearance float64      // the share by which a longer foot lifts higher as it swings

	// The source's foot, scaled, and how far its ends just moved over the ground.
	ankle, toe           skeleton.Vec
	ankleMoved, toeMoved float64

	apart, aside skeleton.Vec // from the source's ankle and toe to the target's, last frame and uncorrected
	correction   skeleton.Vec
}

// foot returns the line from an ankle to its toe. A leg with no toe stands on its ankle.
func (a *actor) foot(world skeleton.Pose, side int) skeleton.Vec {
	return world.Line(a.Legs[side].Ankle, Toe(a.Legs[side]))
}

// toeHeight returns the mean height of the toes in the stance. Unequal legs make
// the two differ there, but not when walking.
func (a *actor) toeHeight() (height float64) {
	for side, leg := range a.Legs {
		height += (a.standing[leg.Ankle].Pos.Y + a.foot(a.standing, side).Y) / 2
	}
	return height
}

// toeLength returns how far the foot goes on beyond a toe joint that can bend.
func (a *actor) toeLength(side int) (length float64) {
	toe := a.Legs[side].Toe
	if toe < 0 || a.Joints[toe].End {
		return 0
	}
	for j := toe; j < len(a.Joints) && a.Under(j, toe); j++ {
		length = max(length, a.standing.Line(toe, j).Z)
	}
	return max(length, 0.025*a.Height)
}

func (r *retargeter) measureFeet() {
	s, t := r.source, r.target
	for side := range r.feet {
		f := &r.feet[side]
		f.ankle.X = math.NaN() // There is no frame before the first.
		mismatch := r3.Sub(t.foot(t.standing, side), r3.Scale(r.scale, s.foot(s.standing, side)))
		f.offset.Y = t.toeHeight() - r.scale*s.toeHeight()
		// Wider hips need a wider track, but on a narrower one the feet would collide.
		outward := float64(1 - 2*side)
		f.offset.X = outward * max(0, outward*(t.standing[t.Legs[side].Hip].Pos.X-r.scale*s.standing[s.Legs[side].Hip].Pos.X))
		f.offset.Z = max(0, mismatch.Z) // A longer foot has its ankle where the source's is.

		// A foot longer than the source's would force the knee to bend, or dig in at the heel or tip.
		leg := t.Legs[side]
		r.links[leg.Ankle].level = excess(t.foot(t.standing, side).Z, r.scale*s.foot(s.standing, side).Z)
		if leg.Toe >= 0 {
			r.links[leg.Toe].level = excess(t.toeLength(side), r.scale*s.toeLength(side))
		}

		// On tiptoe, a short foot under a high ankle gives less reach than the source
		// had. A slight crouch throughout shows less than a sudden dip at each step.
		higher := f.offset.Y - mismatch.Y
		longer := skeleton.Length(t.foot(t.standing, side)) - r.scale*skeleton.Length(s.foot(s.standing, side))
		r.rise += (higher - 0.2*max(0, higher-longer)) / 2
		f.clearance = 2 * max(0, longer, higher) / t.leg // Twice, since the toe starts to move before it is well above the other.
	}
}

// excess returns the share of length that lies beyond limit.
func excess(length, limit float64) float64 {
	if length <= max(0, limit) {
		return 0
	}
	return 1 - max(0, limit)/length
}

// levelled takes a share of the pitch out of the turn of a foot or toe.
func levelled(turn skeleton.Quat, share float64) skeleton.Quat {
	// The series for the arcsine, cut short so that it is smooth through the vertical.
	sin := -turn.Rotate(skeleton.Vec{Z: 1}).Y
	return turn.Mul(skeleton.AxisAngle(skeleton.Vec{X: 1}, -share*(sin+sin*sin*sin/6)))
}

// track records where the source's foot has gone, scaled.
func (f *footing) track(ankle, toe skeleton.Vec) {
	f.ankleMoved, f.toeMoved = skeleton.Length(skeleton.Reject(r3.Sub(ankle, f.ankle), up)), skeleton.Length(skeleton.Reject(r3.Sub(toe, f.toe), up))
	f.ankle, f.toe = ankle, toe
}

// aimFoot returns where the target's ankle belongs in this frame. As a rule that
// is wherever puts its toe on the source's, which depends on this frame alone.
//
// While the source stands on a heel, a correction holds the target's ankle as
// still as the source's instead. It fades as the foot swings, so it never builds
// up, and a loop stays a loop.
func (r *retargeter) aimFoot(side int) skeleton.Vec {
	const (
		still  = 1e-5 // the share of a leg that a point may move in a frame by rounding alone
		forget = 0.15 // the share of a leg that a foot travels while a correction fades to 1/e
	)
	s, t, f, other := r.source, r.target, &r.feet[side], &r.feet[1-side]
	heading := skeleton.Aim(up, s.turned(s.Legs[side].Ankle).Rotate(skeleton.Vec{X: 1}))
	toe := r3.Add(f.toe, heading.Rotate(f.offset))
	toe.Y += f.clearance * max(0, f.toe.Y-other.toe.Y)
	ankle := r3.Sub(toe, t.foot(t.world, side))

	apart := r3.Sub(ankle, f.ankle)
	odds := math.Pow(min(f.toeMoved, other.toeMoved, other.ankleMoved)/(f.ankleMoved+still*t.leg), 16)
	onHeel := odds / (1 + odds)
	change := r3.Add(r3.Scale(onHeel, r3.Sub(apart, f.apart)), r3.Scale(1-onHeel, r3.Sub(heading.Rotate(f.offset), f.aside)))
	fade := math.Exp(-min(f.ankleMoved, f.toeMoved) / (forget * t.leg))
	f.correction = r3.Scale(fade, skeleton.Reject(r3.Sub(f.correction, change), up))
	f.apart, f.aside = apart, heading.Rotate(f.offset)
	if math.IsNaN(f.correction.X) { // The first frame, or a gap.
		f.correction = skeleton.Vec{}
	}
	return r3.Add(ankle, f.correction)
}

// plantFeet moves the hips to the source's, as much lower as the legs need, and
// bends the legs to put the feet in place.
func (r *retargeter) plantFeet() {
	s, t := r.source, r.target
	for side, leg := range s.Legs {
		ankle := s.world[leg.Ankle].Pos
		r.feet[side].track(r3.Scale(r.scale, ankle), r3.Scale(r.scale, r3.Add(ankle, s.foot(s.world, side))))
	}
	aims := [2]skeleton.Vec{r.aimFoot(0), r.aimFoot(1)}
	seat := r3.Scale(r.scale, s.seat(s.world))
	seat.Y += r.rise
	shift := r3.Sub(seat, t.seat(t.world))

	// A smooth maximum of no drop and each leg's, so that the hips do not jerk.
	soft, sum := 0.005*t.leg, 1.0
	for side, leg := range t.Legs {
		if need := r.drop(leg, r3.Sub(r3.Add(t.world[leg.Hip].Pos, shift), aims[side])); !math.IsNaN(need) {
			sum += math.Exp(need / soft)
		}
	}
	shift.Y -= soft * math.Log(sum)
	if parent := t.Joints[t.Hips].Parent; parent >= 0 {
		shift = t.world[parent].Rot.Inverse().Rotate(shift)
	}
	t.local[t.Hips].Pos = r3.Add(t.local[t.Hips].Pos, shift)
	t.ForwardFrom(t.world, t.local, t.Hips)
	for side, leg := range t.Legs {
		t.ReachLeg(t.local, t.world, leg, aims[side])
	}
}

// drop returns how far the hip must sink for a leg of the target to span rise,
// from ankle to hip, without being straighter than the source's was or than IK
// reaches exactly. A leg that is far from upright asks for nothing.
func (r *retargeter) drop(leg skeleton.Leg, rise skeleton.Vec) float64 {
	world := r.target.world
	full := skeleton.Length(world.Line(leg.Hip, leg.Knee)) + skeleton.Length(world.Line(leg.Knee, leg.Ankle))
	span := max(0.988*full, skeleton.Length(world.Line(leg.Hip, leg.Ankle)))
	need := rise.Y - math.Sqrt(max(0, span*span-rise.X*rise.X-rise.Z*rise.Z))
	return min(need, 0.3*full*(min(rise.Y/full, 0.9)-0.5))
}
