package skeleton

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// The axes of upright space, in which a stance is built.
var leftward, upward, downward, ahead = Vec{X: 1}, Vec{Y: 1}, Vec{Y: -1}, Vec{Z: 1}

// Aim returns the rotation that turns the Y axis to y, and the X axis as near
// to x as it then can.
func Aim(y, x Vec) Quat {
	y = Unit(y)
	if x = Unit(Reject(x, y)); Length(r3.Cross(x, y)) < 0.5 {
		return Between(upward, y)
	}
	return Basis(x, y, r3.Cross(x, y))
}

// biped reports whether the body shows that it stands on its legs alone. A rest
// pose that is nonsense, with no motion to correct it, does not.
func (f *figure) biped(body *Body) bool {
	switch {
	case f.legs == nil:
		return false
	case f.standsUp(f.restWorld(), body):
		return true
	case !slices.ContainsFunc(f.meanPose()[body.Hips+1:], func(t Transform) bool { return math.Abs(t.Rot.W) < 1-1e-9 }):
		return false
	case f.arms == nil:
		return true
	}
	wrists := f.mean(func(world Pose) float64 {
		return r3.Dot(body.Up, r3.Add(world.Line(body.Legs[0].Ankle, body.Arms[0].Wrist), world.Line(body.Legs[1].Ankle, body.Arms[1].Wrist))) / 2
	})
	trunk := f.mean(func(world Pose) float64 { return r3.Dot(body.Up, f.trunk(world, body.Hips)) })
	return wrists > 0.15*f.legs.length || trunk > 0.5
}

func (f *figure) restWorld() Pose {
	world := f.Rest()
	f.Forward(world, world)
	return world
}

// meanPose returns the mean of the local poses.
func (f *figure) meanPose() Pose {
	sum := make(Pose, len(f.Joints))
	for _, world := range f.poses {
		for j, t := range world {
			if parent := f.Joints[j].Parent; parent >= 0 {
				t = world[parent].Inverse().Mul(t)
			}
			sum[j] = Transform{sum[j].Rot.Add(t.Rot, 1), r3.Add(sum[j].Pos, t.Pos)}
		}
	}
	for j, t := range sum {
		sum[j] = Transform{Identity, f.Joints[j].Offset}
		positions, rotations := f.Joints[j].Freedom()
		if positions > 0 {
			sum[j].Pos = r3.Scale(1/float64(len(f.poses)), t.Pos)
		}
		if rotations > 0 {
			sum[j].Rot = t.Rot.Unit()
		}
	}
	return sum
}

// standsUp reports whether a world pose is that of a symmetric body standing
// straight, whichever way up. Many rest poses are not: their bones share an axis.
func (f *figure) standsUp(world Pose, body *Body) bool {
	across, rise := f.legs.across(world), f.legs.rise(world)
	ok := math.Abs(r3.Dot(across, rise)) < 0.2
	for _, leg := range body.Legs {
		ok = ok && r3.Dot(Unit(world.Line(leg.Knee, leg.Hip)), rise) > 0.8 && r3.Dot(Unit(world.Line(leg.Ankle, leg.Knee)), rise) > 0.8 &&
			(leg.Toe < 0 || r3.Dot(Unit(world.Line(leg.Ankle, leg.Toe)), r3.Cross(across, rise)) > 0.2)
	}
	if f.arms != nil {
		left, right := Unit(world.Line(body.Arms[0].Shoulder, body.Arms[0].Wrist)), Unit(world.Line(body.Arms[1].Shoulder, body.Arms[1].Wrist))
		ok = ok && r3.Dot(f.trunk(world, body.Hips), rise) > 0.85 && r3.Dot(f.arms.across(world), across) > 0.9 &&
			Length(Reject(r3.Sub(left, right), across)) < 0.3 && math.Abs(r3.Dot(r3.Add(left, right), across)) < 0.3
	}
	return ok
}

// A poser turns joints of a pose, in upright space.
type poser struct {
	*figure
	body         *Body
	local, world Pose
}

// set gives joint j a world rotation, if it has the channels for that.
func (p *poser) set(j int, rot Quat) {
	if _, free := p.Joints[j].Freedom(); free > 0 || j == p.body.Hips {
		p.local[j].Rot = p.local[j].Rot.Mul(p.world[j].Rot.Inverse().Mul(rot)).Unit()
		p.ForwardFrom(p.world, p.local, j)
	}
}

func (p *poser) turn(j int, by Quat) { p.set(j, by.Mul(p.world[j].Rot)) }

// point turns joint j so that the line from it to joint tip runs along direction.
func (p *poser) point(j, tip int, direction Vec) { p.turn(j, Between(p.world.Line(j, tip), direction)) }

// stance returns the body's T-pose. It starts from the rest pose if that stands
// up, and otherwise from the mean of the motion.
func (f *figure) stance(body *Body) Pose {
	p := poser{f, body, f.meanPose(), f.Rest()}
	if !body.Biped {
		return p.local
	}
	hips, upright := body.Hips, Between(body.Up, upward)
	fromRest := f.standsUp(f.restWorld(), body)
	for j := range p.local {
		switch {
		case f.Under(hips, j):
			p.local[j].Pos = f.Joints[j].Offset
			if j != hips && f.turning[j] > 0 { // A root that follows the hips over the ground.
				p.local[j].Rot = Identity
			}
		case fromRest && f.Under(j, hips):
			p.local[j].Rot = Identity
		}
	}
	root := f.Path(-1, hips)[0]
	p.local[root] = Transform{Rot: upright}.Mul(p.local[root])
	f.Forward(p.world, p.local)

	p.set(hips, p.hipsFrame(fromRest).Inverse())
	if !fromRest && f.arms != nil {
		p.straightenSpine()
	}
	for side, arm := range body.Arms {
		out := r3.Scale(float64(1-2*side), leftward)
		p.straighten([3]int{arm.Shoulder, arm.Elbow, arm.Wrist}, arm.Hinge, out, r3.Cross(out, ahead), fromRest)
	}
	for side, leg := range body.Legs {
		foot := p.world[leg.Ankle].Rot
		p.straighten([3]int{leg.Hip, leg.Knee, leg.Ankle}, leg.Hinge, downward, leftward, fromRest)
		p.flattenFoot(side, foot, fromRest)
	}
	p.standAtOrigin()
	p.local[root] = Transform{Rot: upright.Inverse()}.Mul(p.local[root])
	return p.local
}

// hipsFrame returns the body's upright axes in the frame of the hips.
func (p *poser) hipsFrame(fromRest bool) Quat {
	hips := p.body.Hips
	back := p.world[hips].Rot.Inverse()
	up := p.meanVec(func(world Pose) Vec { return world[hips].Rot.Inverse().Rotate(p.body.Up) })
	if fromRest {
		up = back.Rotate(p.legs.rise(p.world))
		for _, axis := range []Vec{leftward, upward, ahead} {
			if along := r3.Dot(up, axis); math.Abs(along) > 0.95 {
				up = r3.Scale(along, axis)
			}
		}
	}
	return Aim(up, back.Rotate(p.legs.across(p.world)))
}

// straightenSpine squares the shoulders, and takes the stoop out of a mean pose.
// One that is nearly upright keeps its natural curves.
func (p *poser) straightenSpine() {
	const stooping = 0.985 // the cosine of 10°
	top := p.arms.fork(p.survey)
	if p.body.Head >= 0 {
		top = p.body.Head
	}
	spine := p.Path(p.body.Hips, top)
	if len(spine) == 0 {
		return
	}
	if p.trunk(p.world, p.body.Hips).Y < stooping {
		for i, j := range spine[1:] {
			if p.bone[j] > 0.02*p.legs.length {
				p.point(spine[i], j, upward)
			}
		}
	}
	if chest := p.arms.fork(p.survey); chest != p.body.Hips {
		for range 3 { // The spine's base is above the seat, so each pass leaves a little lean.
			p.turn(spine[0], Between(p.trunk(p.world, p.body.Hips), upward))
		}
		p.turn(chest, Between(p.arms.across(p.world), leftward))
	}
}

// straighten lays a limb along direction, with its hinge along axis. A hand or
// foot from a rest pose is taken to have the right roll already.
func (p *poser) straighten(joints [3]int, hinge, direction, axis Vec, fromRest bool) {
	base, middle, end := joints[0], joints[1], joints[2]
	p.point(base, middle, direction)
	p.point(middle, end, direction)
	tip := p.world[end].Rot
	hinge = p.world[p.Joints[middle].Parent].Rot.Rotate(hinge)
	p.turn(base, Aim(direction, axis).Mul(Aim(direction, hinge).Inverse()))
	if fromRest {
		p.set(end, tip)
	}
}

// flattenFoot puts a sole on the floor with its toes ahead. Began is the foot's
// rotation before the leg was straightened.
func (p *poser) flattenFoot(side int, began Quat, fromRest bool) {
	const trusted = 0.95 // the cosine of the most by which motion may correct a rest pose
	leg := p.body.Legs[side]
	up := began.Inverse().Rotate(upward)
	if seen, enough := p.soleUp(side, leg.Ankle); !fromRest || enough && r3.Dot(seen, p.world[leg.Ankle].Rot.Inverse().Rotate(upward)) > trusted {
		up = seen
	} else if splay := p.world[leg.Ankle].Rot.Rotate(up); math.Abs(splay.X) > 0.25 {
		// The leg was splayed at rest, and its foot with it.
		up = p.world[leg.Ankle].Rot.Inverse().Rotate(upward)
	}
	p.turn(leg.Ankle, Between(p.world[leg.Ankle].Rot.Rotate(up), upward))
	if leg.Toe >= 0 {
		if toes := Reject(p.world.Line(leg.Ankle, leg.Toe), upward); Length(toes) > 0.03*p.legs.length {
			p.turn(leg.Ankle, AxisAngle(upward, -math.Atan2(toes.X, toes.Z)))
		}
		if !fromRest { // In a mean pose the toes are curled up.
			up, _ = p.soleUp(side, leg.Toe)
			p.turn(leg.Toe, Between(p.world[leg.Toe].Rot.Rotate(up), upward))
		}
	}
}

// soleUp returns where up typically lies in the frame of a foot's joint j while
// that foot is the lower one, and whether there were enough frames to be sure.
func (p *poser) soleUp(side, j int) (up Vec, enough bool) {
	ankle, other := p.body.Legs[side].Ankle, p.body.Legs[1-side].Ankle
	var all, lower []Vec
	for _, world := range p.poses {
		all = append(all, world[j].Rot.Inverse().Rotate(p.body.Up))
		if r3.Dot(world.Line(other, ankle), p.body.Up) < 0.01*p.legs.length {
			lower = append(lower, all[len(all)-1])
		}
	}
	if len(lower) == 0 {
		lower = all
	}
	spread := func(v Vec) (sum float64) {
		for _, w := range lower {
			sum += min(0.2, Length(r3.Sub(v, w)))
		}
		return sum
	}
	return slices.MinFunc(lower, func(a, b Vec) int { return compareRoughly(spread(a), spread(b)) }), len(lower) >= 8
}

// standAtOrigin moves the hips over the origin, and the soles to height 0.
func (p *poser) standAtOrigin() {
	floor := 0.0
	for _, leg := range p.body.Legs {
		sole := p.world[leg.Ankle].Pos.Y - 0.035*p.body.Height
		if leg.Toe >= 0 {
			sole = min(sole, p.world[leg.Toe].Pos.Y-0.012*p.body.Height)
		}
		floor += sole / 2
	}
	hips := p.body.Hips
	shift := r3.Scale(-1, p.legs.centre(p.world))
	shift.Y = -floor
	if parent := p.Joints[hips].Parent; parent >= 0 {
		shift = p.world[parent].Rot.Inverse().Rotate(shift)
	}
	p.local[hips].Pos = r3.Add(p.local[hips].Pos, shift)
}
