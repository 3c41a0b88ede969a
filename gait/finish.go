package gait

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// Lengths here are in body heights and rates are shares a frame.
const (
	clearance  = 0.011 // how far a swinging toe stays above the floor
	maxOffset  = 0.16  // how far a lock may hold a foot from where the model put it
	maxSwivel  = 0.6   // and how far it may twist the leg, in radians
	maxHeelUp  = 0.6   // the most that a heel rises to keep its toe planted, in radians
	easedBelow = 0.002 // the width over which a limit takes hold

	followRate  = 0.15 // how quickly the body goes after its planted feet
	landingRate = 0.55 // how quickly a foot that has stopped settles on the floor
	releaseRate = 0.25 // how quickly a lifted foot returns to the model's
)

var up = skeleton.Vec{Y: 1}

// A finisher turns rows into poses, and plants their feet. It works in upright
// space, a frame at a time, with no look ahead.
type finisher struct {
	model   *Model
	raw     bool
	place   mocap.Place // the hips on the ground, and the guide
	world   skeleton.Pose
	feet    [2]foot
	follow  skeleton.Vec // the body's extra velocity on the ground, and its extra height
	started bool
}

// A foot is the state of one foot's lock.
type foot struct {
	lock    float64            // how firmly it is held in its place, from 0 to 1
	press   float64            // and how firmly against the floor
	last    skeleton.Transform // the model's foot rotation and toe position a frame ago
	offset  skeleton.Vec       // from the model's toe to the locked one, along the ground
	swivel  float64            // from the model's foot to the locked one, about the vertical
	tooHigh float64            // how much lower the hip had to be to reach the toe
}

// pose sets local to a row's pose after the guide has turned, and after the
// body has been pushed along the ground by nudge.
func (f *finisher) pose(local skeleton.Pose, row []float32, turn float64, nudge skeleton.Vec) {
	codec := f.model.codec
	f.place = f.place.Step(turn, float64(row[mocap.VelocityX]), float64(row[mocap.VelocityZ]))
	codec.Stand(local, row, mocap.Place{X: f.place.X, Z: f.place.Z, Yaw: f.place.Yaw + float64(row[twist])})
	for side := range codec.Body.Legs {
		// A foot stops before it touches down, and lifts before it moves on.
		foot, contact := &f.feet[side], float64(row[codec.Width()+leftContact+side])
		press := series.Ramp(contact, 0.5, 1)
		foot.lock, foot.press = series.Ramp(contact, 0.4, 0.98), min(press, foot.press+landingRate*(press-foot.press))
	}
	if f.raw || len(codec.Body.Legs) == 0 {
		f.shift(local, nudge)
	} else {
		f.plant(local, nudge)
	}
	codec.Restore(local)
}

func (f *finisher) shift(local skeleton.Pose, by skeleton.Vec) {
	f.model.codec.Move(local, by)
	f.place.X += by.X
	f.place.Z += by.Z
}

// plant moves the body so that its planted feet nearly stay still, and then
// bends the legs so that they do.
func (f *finisher) plant(local skeleton.Pose, nudge skeleton.Vec) {
	s, body := f.model.Skeleton, &f.model.Body
	s.Forward(f.world, local)
	var pull skeleton.Vec
	var support float64
	for side, leg := range body.Legs {
		foot, toe := &f.feet[side], f.world[mocap.Toe(leg)].Pos
		if !f.started {
			foot.last = skeleton.Transform{Rot: f.world[leg.Ankle].Rot, Pos: toe}
		}
		back := r3.Sub(foot.last.Pos, toe)
		back.Y = mocap.Sole*body.Height - toe.Y - foot.tooHigh
		weight := foot.lock * foot.lock
		pull, support = r3.Add(pull, r3.Scale(weight, back)), support+weight
	}
	f.started = true
	f.follow = skeleton.Lerp(f.follow, r3.Scale(1/max(1, support), pull), followRate)
	by := r3.Add(f.follow, nudge)
	f.shift(local, by)
	for j := range f.world {
		f.world[j].Pos = r3.Add(f.world[j].Pos, by)
	}
	for side, leg := range body.Legs {
		f.bend(local, leg, side, f.hold(&f.feet[side], leg))
	}
}

// hold updates a foot's lock and returns where its toe should be.
func (f *finisher) hold(foot *foot, leg skeleton.Leg) skeleton.Vec {
	height := f.model.Body.Height
	now := skeleton.Transform{Rot: f.world[leg.Ankle].Rot, Pos: f.world[mocap.Toe(leg)].Pos}
	slip, spin := r3.Sub(now.Pos, foot.last.Pos), now.Rot.Mul(foot.last.Rot.Inverse()).Log().Y
	slip.Y, foot.last = 0, now
	keep := 1 - releaseRate*(1-foot.lock)
	foot.offset = r3.Scale(keep, r3.Sub(foot.offset, r3.Scale(foot.lock, slip)))
	if length := skeleton.Length(foot.offset); length > maxOffset*height {
		foot.offset = r3.Scale(maxOffset*height/length, foot.offset)
	}
	// A foot may swivel on its toe, so the hold on its direction gives way gradually.
	grip := foot.lock * series.Ramp(math.Abs(foot.swivel), maxSwivel, maxSwivel/3)
	foot.swivel = keep * (foot.swivel - grip*spin)

	toe := r3.Add(now.Pos, foot.offset)
	lift := atLeast(toe.Y/height-mocap.Sole, clearance, 3*easedBelow)
	toe.Y = (mocap.Sole + (1-foot.press)*lift) * height
	return toe
}

// bend poses a leg so that its toe is at the target and no part of its foot is
// under the floor.
func (f *finisher) bend(local skeleton.Pose, leg skeleton.Leg, side int, toe skeleton.Vec) {
	s, world, foot := f.model.Skeleton, f.world, &f.feet[side]
	height := f.model.Body.Height
	hip, knee, ankle := world[leg.Hip].Pos, world[leg.Knee].Pos, world[leg.Ankle].Pos
	full, span := distance(hip, knee)+distance(knee, ankle), distance(hip, ankle)
	ahead := r3.Cross(world[leg.Hip].Rot.Rotate(leg.Hinge), up)
	swivel := skeleton.AxisAngle(up, foot.swivel)
	heel := swivel.Rotate(r3.Sub(ankle, world[mocap.Toe(leg)].Pos))

	// The heel rises about the toe: out of the floor, and toward a hip that is too far.
	pitch := raise(heel, skeleton.Vec{}, atLeast(heel.Y, f.model.heels[side]-toe.Y, easedBelow*height))
	reach := r3.Sub(hip, r3.Add(toe, pitch.Rotate(heel)))
	excess := atLeast(skeleton.Length(reach)-max(0.99*full, span), 0, easedBelow*height)
	foot.tooHigh = excess
	lever := r3.Cross(pitch.Rotate(heel), skeleton.Unit(reach))
	angle := maxHeelUp * math.Tanh(foot.lock*excess/(skeleton.Length(lever)+0.01*height)/maxHeelUp)
	pitch = skeleton.Exp(r3.Scale(angle, skeleton.Unit(lever))).Mul(pitch)

	// A foot that is letting go gives way before its leg is pulled straight, or
	// the knee would snap back to where the model has it.
	reach = r3.Sub(r3.Add(toe, pitch.Rotate(heel)), hip)
	if most := full - 0.65*(1-foot.lock)*(full-span); skeleton.Length(reach) > most {
		reach = r3.Scale(most, skeleton.Unit(reach))
	}
	turnJoint(local, world, leg.Hip, swivel)
	s.ForwardFrom(world, local, leg.Hip)
	s.ReachLeg(local, world, leg, r3.Add(hip, reach))
	turnJoint(local, world, leg.Ankle, pitch)
	if tip := leg.Toe + 1; leg.Toe >= 0 && tip < len(s.Joints) && s.Joints[tip].Parent == leg.Toe {
		digit := r3.Sub(world[tip].Pos, world[leg.Toe].Pos)
		s.ForwardFrom(world, local, leg.Ankle)
		lifted := raise(digit, ahead, atLeast(digit.Y, -world[leg.Toe].Pos.Y, easedBelow*height))
		turnJoint(local, world, leg.Toe, lifted.Mul(pitch.Inverse()))
	}
}

// turnJoint turns joint j by a rotation in world space. It leaves world as it is.
func turnJoint(local, world skeleton.Pose, j int, by skeleton.Quat) {
	local[j].Rot = local[j].Rot.Mul(world[j].Rot.Inverse().Mul(by).Mul(world[j].Rot))
}

// raise returns the rotation that brings the end of v up to height y, or as near
// as it can. A v that points straight down goes toward lean.
func raise(v, lean skeleton.Vec, y float64) skeleton.Quat {
	length := skeleton.Length(v)
	flat := r3.Add(skeleton.Vec{X: v.X, Z: v.Z}, r3.Scale(y-v.Y, lean))
	if y = min(y, 0.95*length); y <= v.Y || flat == (skeleton.Vec{}) {
		return skeleton.Identity
	}
	to := r3.Scale(math.Sqrt(max(0, length*length-y*y)), skeleton.Unit(flat))
	to.Y = y
	return skeleton.Between(v, to)
}

// atLeast is max(x, floor) with its corner rounded over the given width.
func atLeast(x, floor, width float64) float64 {
	overlap := max(0, width-math.Abs(x-floor))
	return max(x, floor) + overlap*overlap/(4*width)
}

func distance(a, b skeleton.Vec) float64 { return skeleton.Length(r3.Sub(a, b)) }
