package scene

import (
	"image/color"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// A limb is the hull of two balls in stage space. It is stretched along wide,
// by a factor of 1 plus wide's length.
type limb struct {
	a, b   vec
	ra, rb float64
	wide   vec
	color  color.NRGBA
}

const (
	stageHeight = 1.75
	// A wrist with more joints than this below it has fingers worth drawing.
	mittenJoints = 8
)

// A figure puts flesh on a skeleton: a mannequin where the body's parts are
// known, and a plain bone for every other joint.
type figure struct {
	skeleton *skeleton.Skeleton
	body     *skeleton.Body
	spine    []int  // from the head down to the hips; nil if there is no mannequin
	crown    int    // the joint that the head points to, or -1
	hands    [2]int // the joint that each mitten points to, or -1
	bones    []int  // joints drawn as a plain bone from their parent
}

func newFigure(s *skeleton.Skeleton, body *skeleton.Body) *figure {
	f := &figure{skeleton: s, body: body, crown: -1, hands: [2]int{-1, -1}}
	covered := make([]bool, len(s.Joints))
	if len(body.Legs) == 2 && len(body.Arms) == 2 && body.Head > body.Hips && s.Under(body.Head, body.Hips) {
		f.dress(covered)
	}
	for j, joint := range s.Joints {
		// A joint above the hips stays behind as they travel: it is no part of the body.
		if p := joint.Parent; p >= 0 && !covered[j] && (p == body.Hips || !s.Under(body.Hips, p)) {
			f.bones = append(f.bones, j)
		}
	}
	return f
}

// dress finds the mannequin's joints, and marks the bones that it hides.
func (f *figure) dress(covered []bool) {
	s, body := f.skeleton, f.body
	cover := func(tip int, below bool) {
		for j := range covered {
			covered[j] = covered[j] || s.Under(tip, j) || below && s.Under(j, tip)
		}
	}
	for j := body.Head; j >= body.Hips; j = s.Joints[j].Parent {
		f.spine = append(f.spine, j)
	}
	f.crown, _ = f.farthest(body.Head)
	cover(body.Head, true)
	for side, arm := range body.Arms {
		cover(body.Legs[side].Hip, true)
		tip, count := f.farthest(arm.Wrist)
		if count <= mittenJoints {
			f.hands[side] = max(tip, arm.Wrist)
		}
		cover(arm.Wrist, count <= mittenJoints)
	}
}

// farthest returns the descendant of root that is farthest from it at rest, or
// -1, and the number of descendants. It passes over those that are well off the
// line of root's own bone, as a jaw or a thumb is.
func (f *figure) farthest(root int) (tip, count int) {
	rest := f.skeleton.Rest()
	f.skeleton.Forward(rest, rest)
	tip, longest, line := -1, 0.0, skeleton.Unit(f.skeleton.Joints[root].Offset)
	for j := root + 1; j < len(rest) && f.skeleton.Under(j, root); j++ {
		count++
		reach := r3.Sub(rest[j].Pos, rest[root].Pos)
		if d := skeleton.Length(reach); d > longest && r3.Dot(reach, line) >= 0.75*d*r3.Norm2(line) {
			tip, longest = j, d
		}
	}
	return tip, count
}

// limbs appends the figure whose joints are at the given points.
func (f *figure) limbs(out []limb, at []vec) []limb {
	if f.spine != nil {
		out = f.trunk(out, at)
		for side, c := range [...]color.NRGBA{Left, Right} {
			out = f.arm(f.leg(out, at, side, c), at, side, c)
		}
	}
	thickest := 0.045
	if f.spine != nil {
		thickest = 0.011
	}
	for _, j := range f.bones {
		a, b := at[f.skeleton.Joints[j].Parent], at[j]
		c := Trunk
		if j < len(f.body.Sides) {
			c = SideColor(f.body.Sides[j])
		}
		if length := skeleton.Length(r3.Sub(b, a)); length > 1e-4 {
			r := series.Clamp(0.3*length, 0.008, thickest)
			out = append(out, limb{a: a, b: b, ra: r, rb: 0.75 * r, color: c})
		}
	}
	if len(out) == 0 { // A skeleton with no bones is its joints.
		for _, p := range at {
			out = append(out, limb{a: p, b: p, ra: 0.05, rb: 0.05, color: Trunk})
		}
	}
	return out
}

func (f *figure) trunk(out []limb, at []vec) []limb {
	legs, arms := f.body.Legs, f.body.Arms
	hipL, hipR := at[legs[0].Hip], at[legs[1].Hip]
	armL, armR := at[arms[0].Shoulder], at[arms[1].Shoulder]
	seat, yoke := skeleton.Lerp(hipL, hipR, 0.5), skeleton.Lerp(armL, armR, 0.5)

	// The waist bends part of the way to the spine, which many rigs put at the back.
	waist := skeleton.Lerp(seat, yoke, 0.42)
	waist = skeleton.Lerp(waist, f.nearestOnSpine(at, waist), 0.6)
	pelvis, chest := along(seat, 0.035, towards(seat, waist)), along(yoke, 0.06, towards(yoke, waist))

	head := at[f.body.Head]
	up := towards(chest, head)
	if f.crown >= 0 {
		up = towards(head, at[f.crown])
	}
	// Rigs put the head's joint anywhere from the neck's base to the crown.
	head = along(yoke, series.Clamp(skeleton.Length(r3.Sub(head, yoke)), 0.12, 0.15), towards(yoke, head))
	broad := r3.Scale(series.Clamp(skeleton.Length(r3.Sub(armL, armR))/0.26-1, 0.2, 0.7), towards(armL, armR))
	collar := along(yoke, 0.025, towards(yoke, chest))
	return append(out,
		limb{pelvis, waist, 0.098, 0.078, r3.Scale(0.42, towards(hipL, hipR)), Trunk},
		limb{waist, chest, 0.076, 0.102, broad, Trunk},
		limb{a: collar, b: armL, ra: 0.074, rb: 0.046, color: Trunk},
		limb{a: collar, b: armR, ra: 0.074, rb: 0.046, color: Trunk},
		limb{a: yoke, b: head, ra: 0.05, rb: 0.04, color: Trunk},
		limb{a: along(head, 0.03, up), b: along(head, 0.085, up), ra: 0.074, rb: 0.09, color: Trunk},
	)
}

func (f *figure) nearestOnSpine(at []vec, p vec) vec {
	best := at[f.spine[0]]
	for i, j := range f.spine[1:] {
		a, d := at[j], r3.Sub(at[f.spine[i]], at[j])
		q := along(a, series.Clamp(r3.Dot(r3.Sub(p, a), d)/max(r3.Norm2(d), 1e-12), 0, 1), d)
		if r3.Norm2(r3.Sub(q, p)) < r3.Norm2(r3.Sub(best, p)) {
			best = q
		}
	}
	return best
}

func (f *figure) leg(out []limb, at []vec, side int, c color.NRGBA) []limb {
	leg := f.body.Legs[side]
	hip, knee, ankle := at[leg.Hip], at[leg.Knee], at[leg.Ankle]
	calf := skeleton.Lerp(knee, ankle, 0.3)
	out = append(out,
		limb{a: hip, b: knee, ra: 0.076, rb: 0.05, color: c},
		limb{a: knee, b: calf, ra: 0.05, rb: 0.053, color: c},
		limb{a: calf, b: ankle, ra: 0.053, rb: 0.033, color: c})
	if leg.Toe < 0 {
		return out
	}
	heel, toe := f.sole(at, side)
	wide := r3.Scale(0.35, skeleton.Unit(r3.Cross(r3.Sub(toe, ankle), r3.Sub(knee, ankle))))
	return append(out,
		limb{a: ankle, b: heel, ra: 0.033, rb: 0.035, color: c},
		limb{a: ankle, b: at[leg.Toe], ra: 0.033, rb: 0.028, color: c},
		limb{heel, toe, 0.031, 0.027, wide, c})
}

// sole returns the two ends of a foot. Skeletons have no heel, so it is put
// below the ankle, in the plane of the shin and the foot.
func (f *figure) sole(at []vec, side int) (heel, toe vec) {
	leg := f.body.Legs[side]
	ankle := at[leg.Ankle]
	if leg.Toe < 0 {
		return ankle, ankle
	}
	ahead, shin := towards(ankle, at[leg.Toe]), towards(at[leg.Knee], ankle)
	down := skeleton.Reject(shin, ahead)
	heel = along(along(ankle, 0.038, down), -0.012, ahead)
	return heel, along(at[leg.Toe], 0.035, towards(heel, at[leg.Toe]))
}

func (f *figure) arm(out []limb, at []vec, side int, c color.NRGBA) []limb {
	arm := f.body.Arms[side]
	shoulder, elbow, wrist := at[arm.Shoulder], at[arm.Elbow], at[arm.Wrist]
	out = append(out,
		limb{a: shoulder, b: elbow, ra: 0.055, rb: 0.038, color: c},
		limb{a: elbow, b: wrist, ra: 0.038, rb: 0.025, color: c})
	tip := f.hands[side]
	if tip < 0 {
		return out
	}
	ahead := towards(wrist, at[tip])
	if tip == arm.Wrist {
		ahead = towards(elbow, wrist)
	}
	return append(out, limb{a: along(wrist, 0.035, ahead), b: along(wrist, 0.1, ahead), ra: 0.034, rb: 0.026, color: c})
}
