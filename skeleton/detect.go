package skeleton

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"
)

// Detect finds the parts of a clip's body, and its up axis and unit, from the
// lengths of its bones and the way they move. It reads a fixed number of frames,
// or the rest pose if there are none. Any skeleton gets a usable Body, so the
// only errors are hints that do not fit.
func Detect(clip *Clip, hints Hints) (Body, error) {
	if err := hints.check(clip.Skeleton); err != nil {
		return Body{}, err
	}
	s := newSurvey(clip)
	twins := s.twinBranches()
	f := figure{survey: s}
	if err := f.findLimbs(twins, hints.Feet); err != nil {
		return Body{}, err
	}
	body := Body{Up: Unit(hints.Up), Forward: Unit(hints.Forward), Metres: hints.Metres, Hips: f.hips()}
	if hints.Hips != "" {
		body.Hips = s.Find(hints.Hips)
		if f.legs != nil && !s.Under(f.legs.fork(s), body.Hips) {
			return Body{}, fmt.Errorf("joint %q cannot be the hips: it does not carry both legs", hints.Hips)
		}
	}
	if body.Up == (Vec{}) {
		body.Up = f.up(body.Hips)
	}
	f.putLeftFirst(&body, len(hints.Feet) > 0)
	if body.Forward == (Vec{}) {
		body.Forward = f.forward(&body)
	}
	s.findSides(&body, f.pairs(), twins)
	f.describeLimbs(&body)
	body.Head = f.head(body.Sides)
	body.Height = f.height(&body)
	if body.Metres == 0 {
		body.Metres = f.metres(body.Height)
	}
	body.Biped = f.biped(&body)
	body.Stance = f.stance(&body)
	return body, nil
}

func (h Hints) check(s *Skeleton) error {
	up := Unit(h.Up)
	switch {
	case h.Up != (Vec{}) && !(max(math.Abs(up.X), math.Abs(up.Y), math.Abs(up.Z)) > 1-1e-12):
		return fmt.Errorf("up must be along X, Y or Z, not %v", h.Up)
	case !(Length(h.Forward) < math.Inf(1)):
		return fmt.Errorf("forward must be a direction, not %v", h.Forward)
	case !(h.Metres >= 0 && h.Metres < math.Inf(1)):
		return fmt.Errorf("a unit must be a positive number of metres, not %v", h.Metres)
	case len(h.Feet) != 0 && len(h.Feet) != 2:
		return errors.New("name two feet: the left ankle, then the right")
	}
	for i, name := range append([]string{h.Hips}, h.Feet...) {
		if (i > 0 || name != "") && s.Find(name) < 0 {
			return fmt.Errorf("the skeleton has no joint named %q", name)
		}
	}
	return nil
}

// A figure is a survey whose limbs are known.
type figure struct {
	*survey
	legs, arms *limbPair // nil if there are none
}

func (f *figure) pairs() []*limbPair {
	return slices.DeleteFunc([]*limbPair{f.legs, f.arms}, func(p *limbPair) bool { return p == nil })
}

func (f *figure) findLimbs(twins [][2]int, feet []string) error {
	pairs := f.limbPairs(twins)
	if len(feet) == 0 {
		f.legs, f.arms = f.legsAndArms(pairs)
		return nil
	}
	ankles := [2]int{f.Find(feet[0]), f.Find(feet[1])}
	fork := f.Common(ankles[0], ankles[1])
	if fork < 0 || fork == ankles[0] || fork == ankles[1] {
		return fmt.Errorf("joints %q and %q cannot be the feet: they are not on two legs of one body", feet[0], feet[1])
	}
	var paths [2][]int
	for i, ankle := range ankles {
		paths[i] = append(f.Path(fork, ankle), f.descend(ankle)[1:]...)
	}
	legs, ok := f.divide(paths, ankles)
	if !ok {
		return fmt.Errorf("joints %q and %q cannot be the ankles: each needs a thigh and a shin above it", feet[0], feet[1])
	}
	f.legs = f.newLimbPair(legs)
	for _, p := range pairs {
		if !p.within(f.survey, legs[0].root) && !p.within(f.survey, legs[1].root) && f.belongTogether(f.legs, p) {
			f.arms = p
			break
		}
	}
	return nil
}

// hips returns the lowest joint that carries the whole body and can travel.
func (f *figure) hips() int {
	top := 0
	if pairs := f.pairs(); len(pairs) > 0 {
		top = f.Common(pairs[0].fork(f.survey), pairs[len(pairs)-1].fork(f.survey))
	} else {
		for j, joint := range f.Joints {
			if joint.Parent < 0 && f.size[j] > f.size[top] {
				top = j
			}
		}
		// Step down from a still root to the joint that moves.
		for j := top; len(f.children[j]) == 1 && !f.travels(j) && f.turning[j] == 0; {
			j = f.children[j][0]
			if positions, _ := f.Joints[j].Freedom(); positions > 0 && (f.travels(j) || f.turning[j] > 0) {
				return j
			}
		}
		return top
	}
	for j := top; j >= 0; j = f.Joints[j].Parent {
		// Some files give every joint position channels: without legs, a chest is not the hips.
		positions, _ := f.Joints[j].Freedom()
		if positions > 0 && (f.legs != nil || f.Joints[j].Parent < 0 || f.slides(j)) {
			return j
		}
	}
	return top
}

// travels reports whether joint j ever moves in the world.
func (f *figure) travels(j int) bool {
	return f.mean(func(world Pose) float64 { return Length(r3.Sub(world[j].Pos, f.poses[0][j].Pos)) }) > 1e-6*f.span[j]
}

// slides reports whether joint j's distance from its parent ever changes.
func (f *figure) slides(j int) bool {
	change := f.mean(func(world Pose) float64 { return math.Abs(Length(world.Line(f.Joints[j].Parent, j)) - f.bone[j]) })
	return change > 1e-3*f.span[j]
}

// trunk returns the direction from the hips to the chest, or to the bulk of the
// body if it has no arms.
func (f *figure) trunk(world Pose, hips int) Vec {
	switch {
	case f.arms != nil && f.legs != nil:
		return Unit(r3.Sub(f.arms.centre(world), f.legs.centre(world)))
	case f.arms != nil:
		return Unit(r3.Sub(f.arms.centre(world), world[hips].Pos))
	case f.legs != nil:
		return f.legs.rise(world)
	}
	return Unit(r3.Sub(f.centroid(world, hips), world[hips].Pos))
}

// up returns the axis along which the body stands, and along which its lowest
// point moves least. When in doubt it prefers Y, then Z.
func (f *figure) up(hips int) Vec {
	standing, habit := r3.Scale(0.7, f.meanVec(func(world Pose) Vec { return f.trunk(world, hips) })), 0.1
	switch {
	case f.legs != nil:
		standing = r3.Add(standing, f.meanVec(f.legs.rise))
	case f.arms == nil:
		habit = 0.9
	}
	best, highest := Vec{}, math.Inf(-1)
	lowest := make([]float64, len(f.poses))
	for i, axis := range []Vec{{Y: 1}, {Z: 1}, {X: 1}, {Y: -1}, {Z: -1}, {X: -1}} {
		for k, world := range f.poses {
			lowest[k] = math.Inf(1)
			for _, t := range world[hips : hips+f.size[hips]] {
				lowest[k] = min(lowest[k], r3.Dot(t.Pos, axis))
			}
		}
		score := r3.Dot(standing, axis) + [6]float64{habit, 0.05}[i]
		if f.span[hips] > 0 {
			score -= min(0.7, 4*stat.PopStdDev(lowest, nil)/f.span[hips])
		}
		if score > highest || i == 0 {
			best, highest = axis, score
		}
	}
	return best
}

var leftName = regexp.MustCompile(`(?i:left|^l[^eo]|[^a-z]l($|[^a-z]))`)

// putLeftFirst orders each pair of limbs. Toes and knees point forwards and
// elbows backwards, whichever way the body travels.
func (f *figure) putLeftFirst(body *Body, known bool) {
	pairs := f.pairs()
	if len(pairs) == 0 {
		return
	}
	lead, last := pairs[0], pairs[len(pairs)-1]
	aligned := func(world Pose) float64 { return r3.Dot(lead.across(world), last.across(world)) }
	rest, seen := f.restWorld(), f.mean(aligned)
	if math.Abs(seen) < 0.9 && seen*aligned(rest) < 0.5 && math.Abs(aligned(rest)) > 0.9 && r3.Dot(f.trunk(rest, body.Hips), lead.rise(rest)) > 0.85 {
		// The pelvis is askew throughout, as with a suit's slipped sensor, but the rest pose stands straight.
		atRest := *f.survey
		atRest.poses = []Pose{rest}
		f = &figure{&atRest, f.legs, f.arms}
	}
	if f.mean(aligned) < 0 {
		last.swap()
	}
	if known {
		return
	}
	score := 0.0
	for i, pair := range pairs {
		score += f.leftness(body, pair) / float64(1+2*i) // Arms say less than legs.
	}
	if score < 0 {
		for _, pair := range pairs {
			pair.swap()
		}
	}
}

// leftness is positive if the pair's first limb is the left one.
func (f *figure) leftness(body *Body, pair *limbPair) float64 {
	if body.Forward != (Vec{}) {
		return f.mean(func(world Pose) float64 {
			return r3.Dot(r3.Cross(pair.across(world), body.Up), world[body.Hips].Rot.Rotate(body.Forward))
		})
	}
	score := 0.0
	for i, l := range pair.limbs {
		toe := f.toe(l)
		score += f.mean(func(world Pose) float64 {
			upper, lower := Unit(world.Line(l.base, l.middle)), Unit(world.Line(l.middle, l.end))
			bend := r3.Dot(r3.Cross(upper, lower), pair.across(world))
			if pair == f.arms {
				return r3.Dot(r3.Cross(pair.across(world), body.Up), lower) - bend
			}
			if toe >= 0 {
				bend -= 2 * r3.Dot(r3.Cross(lower, Unit(world.Line(l.end, toe))), pair.across(world))
			}
			return bend
		})
		if leftName.MatchString(f.Joints[l.middle].Name) {
			score += 0.15 * float64(1-2*i)
		}
	}
	// With nothing else to go by, left is +X.
	return score + 0.01*f.meanVec(pair.across).X
}

// forward returns the level direction that the body faces on average, in the
// hips' frame. A body with no limbs faces the way it travels.
func (f *figure) forward(body *Body) Vec {
	inHips := func(measure func(world Pose) Vec) Vec {
		return f.meanVec(func(world Pose) Vec { return world[body.Hips].Rot.Inverse().Rotate(measure(world)) })
	}
	up := Unit(inHips(func(Pose) Vec { return body.Up }))
	var facing Vec
	if pairs := f.pairs(); len(pairs) > 0 {
		facing = r3.Cross(inHips(pairs[0].across), up)
	} else {
		last := f.poses[0][body.Hips].Pos
		facing = inHips(func(world Pose) Vec {
			step := r3.Sub(world[body.Hips].Pos, last)
			last = world[body.Hips].Pos
			return step
		})
		if Length(facing)*float64(len(f.poses)) < f.span[body.Hips] {
			facing = Vec{}
		}
	}
	for _, v := range []Vec{Unit(facing), {Z: 1}} {
		if level := Reject(v, up); Length(level) > 0.5 {
			return Unit(level)
		}
	}
	return Unit(Reject(Vec{Y: -1}, up))
}

func (f *figure) describeLimbs(body *Body) {
	const overbentKnee = 0.7 // Depth cameras bend a straight knee backwards; birds do so by more than 45°.
	for i := range 2 {
		if f.legs != nil {
			l := f.legs.limbs[i]
			body.Legs = append(body.Legs, Leg{l.base, l.middle, l.end, f.toe(l), f.hinge(l, f.legs.across, overbentKnee)})
		}
		if f.arms != nil {
			l := f.arms.limbs[i]
			forwards := func(world Pose) Vec {
				return r3.Cross(Unit(world.Line(l.base, l.middle)), world[body.Hips].Rot.Rotate(body.Forward))
			}
			body.Arms = append(body.Arms, Arm{l.base, l.middle, l.end, f.hinge(l, forwards, 0)})
		}
	}
}
