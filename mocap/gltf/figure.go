package gltf

import (
	"math"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A figure has a surface for each [skeleton.Side], then one for its trim.
const trim = 3

var materials = [...]material{
	skeleton.Centre: {"Trunk", finish{Color: [4]float32{0.42, 0.45, 0.5, 1}, Roughness: 0.55}},
	skeleton.Left:   {"Left", finish{Color: [4]float32{1, 0.25, 0.03, 1}, Roughness: 0.5}},
	skeleton.Right:  {"Right", finish{Color: [4]float32{0.025, 0.26, 0.87, 1}, Roughness: 0.5}},
	trim:            {"Trim", finish{Color: [4]float32{0.02, 0.025, 0.035, 1}, Roughness: 0.3}},
}

// Sides around a tube.
const smooth, coarse = 20, 8

// A figure is flesh on a stance: a mannequin for a biped, and a plain bone for
// every joint that the mannequin does not hide. Its sizes are written in metres
// for an adult, and multiplied by scale.
type figure struct {
	skeleton *skeleton.Skeleton
	body     *skeleton.Body
	world    skeleton.Pose
	scale    float64
	hidden   []bool // joints whose bone from the parent needs no drawing
	surfaces [len(materials)]surface
}

func newFigure(s *skeleton.Skeleton, body *skeleton.Body, world skeleton.Pose) *figure {
	f := &figure{skeleton: s, body: body, world: world, scale: body.Height * body.Metres / 1.75, hidden: make([]bool, len(world))}
	thickest := 0.045
	if body.Biped && len(body.Arms) == 2 {
		thickest = 0.01
		for j := range f.hidden { // Leave out a rig's controls, but keep a tail.
			f.hidden[j] = body.Sides[j] != skeleton.Centre || !s.Under(j, body.Hips)
		}
		f.addTrunk()
		f.addHead()
		for side := range 2 {
			f.addLeg(&f.surfaces[1+side], body.Legs[side])
			f.addArm(&f.surfaces[1+side], body.Arms[side])
		}
	}
	for j, joint := range s.Joints {
		// A joint above the hips stays behind as they travel: it is no part of the body.
		parent := joint.Parent
		if parent < 0 || f.hidden[j] || parent != body.Hips && s.Under(body.Hips, parent) {
			continue
		}
		if length := skeleton.Length(world.Line(parent, j)) / f.scale; length > 1e-3 {
			radius := min(thickest, max(0.008, 0.25*length))
			f.addSpindle(&f.surfaces[body.Sides[j]], parent, world[parent].Pos, world[j].Pos, coarse, 1, radius, 0.8*radius)
		}
	}
	if len(f.surfaces[skeleton.Centre].points) == 0 {
		f.addBall(&f.surfaces[skeleton.Centre], body.Hips, 0.05)
	}
	return f
}

// hide marks the bones down to joint j, and if below is set those under it too.
func (f *figure) hide(j int, below bool) {
	for k := range f.hidden {
		f.hidden[k] = f.hidden[k] || f.skeleton.Under(j, k) || below && f.skeleton.Under(k, j)
	}
}

// curve returns a smooth function on 0 to 1 through evenly spaced values.
func curve(values ...float64) func(float64) float64 {
	at := make([]float64, len(values))
	for i := range at {
		at[i] = float64(i) / float64(len(at)-1)
	}
	var spline interp.FritschButland
	_ = spline.Fit(at, values) // It always returns nil.
	return spline.Predict
}

// addSpindle adds a rigid tube from a to b whose radius follows radii. Its width,
// along the level direction, is flat times its depth.
func (f *figure) addSpindle(s *surface, joint int, a, b vec, sides int, flat float64, radii ...float64) {
	along, level := skeleton.Unit(r3.Sub(b, a)), vec{X: 1}
	if math.Abs(along.X) > 0.7 {
		level = vec{Z: 1}
	}
	radius, rings := curve(radii...), make([]ring, 3*len(radii)-4)
	for i := range rings {
		t := float64(i) / float64(len(rings)-1)
		r := f.scale * radius(t)
		rings[i] = ring{skeleton.Lerp(a, b, t), flat * r, r, rigid(joint)}
	}
	s.addTube(skeleton.Aim(along, level), sides, rings)
}

func (f *figure) addBall(s *surface, joint int, radius float64) {
	s.addTube(skeleton.Identity, smooth, []ring{{f.world[joint].Pos, f.scale * radius, f.scale * radius, rigid(joint)}})
}

// shift returns p moved by an adult's metres.
func (f *figure) shift(p, by vec) vec { return r3.Add(p, r3.Scale(f.scale, by)) }

// addSegment adds a limb's segment between two joints, short enough to show the
// balls at its ends.
func (f *figure) addSegment(s *surface, from, to int, radii ...float64) {
	a, b := f.world[from].Pos, f.world[to].Pos
	along := skeleton.Unit(r3.Sub(b, a))
	room := min(1, 0.2*skeleton.Length(r3.Sub(b, a))/f.scale/radii[0])
	a, b = f.shift(a, r3.Scale(0.45*room*radii[0], along)), f.shift(b, r3.Scale(-0.9*room*radii[len(radii)-1], along))
	f.addSpindle(s, from, a, b, smooth, 1, radii...)
}

// spineGrip ties a point at some height to the joints of spine that are there.
func (f *figure) spineGrip(spine []int, height, top float64) grip {
	var last int
	lastMiddle := math.Inf(-1)
	for i, j := range spine {
		end := top
		if i+1 < len(spine) {
			end = f.world[spine[i+1]].Pos.Y
		}
		start := f.world[j].Pos.Y
		if i > 0 && i+1 < len(spine) && end-start < 0.01*f.scale {
			continue
		}
		middle := (start + end) / 2
		switch {
		case height < middle && i == 0:
			return rigid(j)
		case height < middle:
			return grip{last, j, (height - lastMiddle) / (middle - lastMiddle)}
		}
		last, lastMiddle = j, middle
	}
	return rigid(last)
}

func (f *figure) addTrunk() {
	legs, arms := f.body.Legs, f.body.Arms
	pelvis, chest := f.skeleton.Common(legs[0].Hip, legs[1].Hip), f.skeleton.Common(arms[0].Shoulder, arms[1].Shoulder)
	spine := append([]int{pelvis}, f.skeleton.Path(f.skeleton.Common(pelvis, chest), chest)...)
	seat, yoke := f.world.Midpoint(legs[0].Hip, legs[1].Hip), f.world.Midpoint(arms[0].Shoulder, arms[1].Shoulder)
	hips := skeleton.Length(f.world.Line(legs[0].Hip, legs[1].Hip))/2/f.scale + 0.058
	ribs := min(0.2, max(0.11, skeleton.Length(f.world.Line(arms[0].Shoulder, arms[1].Shoulder))/2/f.scale-0.03))
	waist := 0.39 * (hips + ribs)
	wide, deep := curve(hips, 0.93*hips, waist, (waist+ribs)/2, ribs, ribs), curve(0.095, 0.095, 0.083, 0.098, 0.108, 0.085)
	bottom, top := f.shift(seat, vec{Y: 0.02}), f.shift(yoke, vec{Y: -0.035})
	rings := make([]ring, 21)
	for i := range rings {
		t := float64(i) / float64(len(rings)-1)
		centre := skeleton.Lerp(bottom, top, t)
		rings[i] = ring{centre, f.scale * wide(t), f.scale * deep(t), f.spineGrip(spine, centre.Y, yoke.Y)}
	}
	f.surfaces[skeleton.Centre].addTube(skeleton.Identity, smooth+8, rings)
	for _, arm := range arms {
		collar := f.skeleton.Joints[arm.Shoulder].Parent
		f.addSpindle(&f.surfaces[skeleton.Centre], collar, yoke, f.world[arm.Shoulder].Pos, smooth, 1.15, 0.068, 0.056, 0.038)
	}
}

func (f *figure) addHead() {
	arms := f.body.Arms
	yoke, chest := f.world.Midpoint(arms[0].Shoulder, arms[1].Shoulder), f.skeleton.Common(arms[0].Shoulder, arms[1].Shoulder)
	head, base := chest, f.shift(yoke, vec{Y: 0.13})
	if f.body.Head >= 0 {
		// Rigs put the head's joint anywhere from the neck's base to the crown.
		head = f.body.Head
		base.Y = yoke.Y + min(0.17*f.scale, max(0.125*f.scale, f.world[head].Pos.Y-yoke.Y))
		base.Z = (base.Z + f.world[head].Pos.Z) / 2
		f.hide(head, true)
	}
	neck := make([]ring, 5)
	for i := range neck {
		t := float64(i) / float64(len(neck)-1)
		neck[i] = ring{skeleton.Lerp(yoke, base, t), 0.04 * f.scale, 0.042 * f.scale, grip{chest, head, t}}
	}
	f.surfaces[trim].addTube(skeleton.Identity, smooth, neck)
	f.addSpindle(&f.surfaces[skeleton.Centre], head, f.shift(base, vec{Y: 0.015, Z: 0.03}), f.shift(base, vec{Y: 0.095, Z: 0.012}), smooth+8, 0.84, 0.07, 0.087, 0.094)
	eyes := f.shift(base, vec{Y: 0.075, Z: 0.078})
	f.addSpindle(&f.surfaces[trim], head, f.shift(eyes, vec{X: -0.036}), f.shift(eyes, vec{X: 0.036}), smooth, 1.6, 0.018, 0.022, 0.018)
}

// tip returns the descendant of root that is farthest from it, or root itself,
// and the number of descendants.
func (f *figure) tip(root int) (tip, count int) {
	tip = root
	for j := root + 1; j < len(f.world) && f.skeleton.Under(j, root); j++ {
		if count++; r3.Norm2(f.world.Line(root, j)) > r3.Norm2(f.world.Line(root, tip)) {
			tip = j
		}
	}
	return tip, count
}

func (f *figure) addLeg(s *surface, leg skeleton.Leg) {
	f.addSegment(s, leg.Hip, leg.Knee, 0.074, 0.078, 0.066, 0.05)
	f.addSegment(s, leg.Knee, leg.Ankle, 0.046, 0.055, 0.041, 0.031)
	f.addBall(&f.surfaces[trim], leg.Knee, 0.044)
	f.addBall(&f.surfaces[trim], leg.Ankle, 0.031)

	// The shoe is a tube along Z whose underside is the sole.
	ankle := f.world[leg.Ankle].Pos
	tip, _ := f.tip(leg.Ankle)
	sole := ankle.Y - 0.035*1.75*f.scale
	toe, ball, length := leg.Ankle, 0.0, max(0.17*f.scale, f.world[tip].Pos.Z-ankle.Z)
	if leg.Toe >= 0 {
		toe, ball = leg.Toe, f.world[leg.Toe].Pos.Z-ankle.Z
		sole = min(sole, f.world[toe].Pos.Y-0.012*1.75*f.scale)
		if tip == toe && !f.skeleton.Joints[toe].End {
			length = max(length, 1.3*ball)
		}
	}
	instep := min(0.05, (ankle.Y-sole)/f.scale/2+0.004)
	wide, deep := curve(0.033, 0.038, 0.044, 0.046, 0.037), curve(instep, instep, 0.75*instep, 0.023, 0.018)
	rings := make([]ring, 13)
	for i := range rings {
		t := float64(i) / float64(len(rings)-1)
		z := (t-1)*0.02*f.scale + t*(length-0.01*f.scale)
		centre := vec{X: ankle.X, Y: sole + f.scale*deep(t), Z: ankle.Z + z}
		rings[i] = ring{centre, f.scale * wide(t), f.scale * deep(t), grip{leg.Ankle, toe, 0.5 + (z-ball)/(0.05*f.scale)}}
	}
	s.addTube(skeleton.Aim(vec{Z: 1}, vec{X: 1}), smooth, rings)
}

func (f *figure) addArm(s *surface, arm skeleton.Arm) {
	const mittenJoints = 8 // A hand with more has fingers worth drawing.
	tip, count := f.tip(arm.Wrist)
	for j := arm.Shoulder; j < len(f.hidden) && f.skeleton.Under(j, arm.Shoulder); j++ {
		f.hidden[j] = count <= mittenJoints || !f.skeleton.Under(j, arm.Wrist)
	}
	f.hide(arm.Wrist, false) // The spine and the arm itself.
	f.addSegment(s, arm.Shoulder, arm.Elbow, 0.049, 0.046, 0.041, 0.034)
	f.addSegment(s, arm.Elbow, arm.Wrist, 0.034, 0.038, 0.03, 0.024)
	f.addBall(s, arm.Shoulder, 0.051)
	f.addBall(&f.surfaces[trim], arm.Elbow, 0.031)
	f.addBall(&f.surfaces[trim], arm.Wrist, 0.022)

	wrist, out := f.world[arm.Wrist].Pos, skeleton.Unit(f.world.Line(arm.Elbow, arm.Wrist))
	if count > mittenJoints {
		palm := skeleton.Lerp(wrist, f.world[tip].Pos, 0.42)
		f.addSpindle(s, arm.Wrist, skeleton.Lerp(wrist, palm, 0.3), palm, smooth, 2.2, 0.014, 0.018, 0.016)
		return
	}
	at := func(along, forward float64) vec { return f.shift(wrist, r3.Add(r3.Scale(along, out), vec{Z: forward})) }
	f.addSpindle(s, arm.Wrist, at(0.028, 0), at(0.15, 0), smooth, 2.2, 0.014, 0.019, 0.018, 0.013)
	f.addSpindle(s, arm.Wrist, at(0.04, 0.022), at(0.095, 0.058), coarse+4, 1, 0.015, 0.011)
}
