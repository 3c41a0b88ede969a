package mocap

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// A footing places one ankle of the target. Scaling the source's ankle is not
// enough: a foot of another shape rolls differently, so its toe would scrape.
type footing struct {
	// In the stance: the target's line from ankle to toe less the scaled source's,
	// and where its ankle is from the scaled source's.
	mismatch, offset skeleton.Vec

	// What the last frame was like.
	seen        bool
	ankle, toe  skeleton.Vec // the source's, scaled
	roll, usual skeleton.Vec // see [retargeter.aimFoot]
	correction  skeleton.Vec
}

func (r *retargeter) measureFeet() {
	s, t := r.source, r.target
	for side := range r.feet {
		from, to := s.Legs[side], t.Legs[side]
		f := &r.feet[side]
		f.mismatch = r3.Sub(t.standing.Line(to.Ankle, Toe(to)), r3.Scale(r.scale, s.standing.Line(from.Ankle, Toe(from))))
		f.offset = r3.Sub(t.standing[to.Ankle].Pos, r3.Scale(r.scale, s.standing[from.Ankle].Pos))
		// Wider hips need a wider track, but on a narrower one the feet would collide.
		outward := float64(1 - 2*side)
		f.offset.X, f.offset.Z = outward*max(0, outward*f.offset.X), 0
	}
}

// aimFoot returns where the target's ankle belongs in this frame.
func (r *retargeter) aimFoot(side int) skeleton.Vec {
	const (
		heelUp = 0.08 // the sine of the pitch from which a foot stands on its toe alone
		forget = 0.15 // the share of a leg that a foot travels while a correction fades to 1/e
	)
	s, t, f := r.source, r.target, &r.feet[side]
	from, to := s.Legs[side], t.Legs[side]
	ankle, toe := r3.Scale(r.scale, s.world[from.Ankle].Pos), r3.Scale(r.scale, s.world[Toe(from)].Pos)
	turn := s.turned(from.Ankle)
	heading := skeleton.Aim(up, turn.Rotate(skeleton.Vec{X: 1}))

	// With the ankle on the source's ankle, the toe would be roll away from the
	// source's toe. The usual place, which depends on this frame alone, pivots on
	// the toe when the heel is up and otherwise on the ankle.
	roll := r3.Sub(t.world.Line(to.Ankle, Toe(to)), r3.Sub(toe, ankle))
	onToe := series.Clamp(-turn.Rotate(skeleton.Vec{Z: 1}).Y/heelUp, 0, 1)
	usual := r3.Add(heading.Rotate(f.offset), r3.Scale(onToe, r3.Sub(heading.Rotate(f.mismatch), roll)))

	// The correction makes whichever end of the foot was stiller move over the
	// ground just as the source's did. It fades as the foot swings, so it never
	// builds up, and a loop stays a loop.
	if f.seen {
		ankleMoved, toeMoved := r3.Norm2(skeleton.Reject(r3.Sub(ankle, f.ankle), up)), r3.Norm2(skeleton.Reject(r3.Sub(toe, f.toe), up))
		pivot := (ankleMoved + 1e-12*t.leg*t.leg) / (ankleMoved + toeMoved + 1e-12*t.leg*t.leg)
		change := r3.Add(r3.Scale(pivot, r3.Sub(roll, f.roll)), r3.Sub(usual, f.usual))
		fade := math.Exp(-math.Sqrt(min(ankleMoved, toeMoved)) / (forget * t.leg))
		f.correction = r3.Scale(fade, skeleton.Reject(r3.Sub(f.correction, change), up))
	}
	f.seen, f.ankle, f.toe, f.roll, f.usual = true, ankle, toe, roll, usual
	if math.IsNaN(f.correction.X) { // A gap.
		f.correction = skeleton.Vec{}
	}
	return r3.Add(ankle, r3.Add(usual, f.correction))
}

// plantFeet moves the hips to the source's, as much lower as the legs need, and
// bends the legs to put the feet in place.
func (r *retargeter) plantFeet() {
	s, t := r.source, r.target
	aims := [2]skeleton.Vec{r.aimFoot(0), r.aimFoot(1)}
	seat := r3.Scale(r.scale, s.seat(s.world))
	seat.Y += (r.feet[0].offset.Y + r.feet[1].offset.Y) / 2
	shift := r3.Sub(seat, t.seat(t.world))

	// A smooth maximum of no drop and each leg's, so that the hips do not jerk.
	soft, sum := 0.002*t.leg, 1.0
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
	span := max(0.99*full, skeleton.Length(world.Line(leg.Hip, leg.Ankle)))
	need := rise.Y - math.Sqrt(max(0, span*span-rise.X*rise.X-rise.Z*rise.Z))
	return min(need, 0.3*full*(min(rise.Y/full, 0.9)-0.5))
}
