package mocap

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// The first features of a frame describe the hips. They are measured in upright
// space: the file's space turned so that +Y is up. At a yaw of 0 the body faces
// +Z with +X on its left. The features after these are a [Codec]'s Axes.
const (
	TiltX     = iota // rotation away from the mean posture, about the heading's X
	TiltZ            // and about its Z
	Height           // height of the hips
	YawDelta         // change of heading since the last frame, positive to the left
	VelocityX        // ground travelled since the last frame, in the heading's frame
	VelocityZ
	RootFeatures // the number of features that describe the hips
)

var up = skeleton.Vec{Y: 1}

// A Place is where a body stands on the ground and its heading, in upright space.
type Place struct{ X, Z, Yaw float64 }

// Step returns the place after a turn, and then a move in the new heading's frame.
func (p Place) Step(turn, x, z float64) Place {
	sin, cos := math.Sincos(p.Yaw + turn)
	return Place{p.X + cos*x + sin*z, p.Z + cos*z - sin*x, p.Yaw + turn}
}

// Local returns the ground vector (x, z) in the heading's frame.
func (p Place) Local(x, z float64) (left, ahead float64) {
	sin, cos := math.Sincos(p.Yaw)
	return cos*x - sin*z, sin*x + cos*z
}

// An Axis is one way in which a joint moves about its mean: a component of its
// exponential map, or of its position if Shift is set.
type Axis struct {
	Joint int
	Shift bool `json:",omitempty"`
	Dir   skeleton.Vec
}

// A Codec turns poses into features and back. Whatever stays constant in the
// clips that it was fitted to has no feature and is restored from Mean: a hinge
// has one feature, and a fixed joint none.
type Codec struct {
	Skeleton *skeleton.Skeleton `json:"-"`
	Body     skeleton.Body
	// Mean is the mean local pose, except that the hips hold their mean rotation
	// in the heading's frame.
	Mean skeleton.Pose
	Axes []Axis // in order of joint
}

// Width returns the number of features in a frame.
func (c *Codec) Width() int { return RootFeatures + len(c.Axes) }

// Check reports whether a codec that was read from a file fits its skeleton.
func (c *Codec) Check() error {
	joints := len(c.Skeleton.Joints)
	valid := func(lowest int, indices ...int) bool {
		for _, j := range indices {
			if j < lowest || j >= joints {
				return false
			}
		}
		return true
	}
	body := c.Body
	ok := len(c.Mean) == joints && len(body.Sides) == joints && valid(0, body.Hips) && valid(-1, body.Head) &&
		valid(0, body.Mirror...) && (body.Mirror == nil || len(body.Mirror) == joints) &&
		body.Height > 0 && body.Metres > 0 && len(body.Legs)&^2 == 0 && len(body.Arms)&^2 == 0 &&
		(!body.Biped || len(body.Legs) == 2 && len(body.Stance) == joints)
	limb := func(base, middle, end int) bool {
		return valid(0, base, middle, end) && base < middle && middle < end && c.Skeleton.Under(end, middle) && c.Skeleton.Under(middle, base)
	}
	for _, leg := range body.Legs {
		ok = ok && limb(leg.Hip, leg.Knee, leg.Ankle) && valid(-1, leg.Toe)
	}
	for _, arm := range body.Arms {
		ok = ok && limb(arm.Shoulder, arm.Elbow, arm.Wrist)
	}
	for _, axis := range c.Axes {
		ok = ok && valid(0, axis.Joint)
	}
	if !ok {
		return errors.New("the body and its features do not fit the skeleton")
	}
	return nil
}

// Encode sets features to those of a local pose, for a body that stood at from
// a frame earlier, and returns where it now stands.
func (c *Codec) Encode(features []float32, local skeleton.Pose, from Place) Place {
	hips := uprightHips(c.Skeleton, c.Body, local)
	q := hips.Rot.Mul(c.Mean[c.Body.Hips].Rot.Inverse())
	turn := math.Remainder(2*math.Atan2(q.Y, q.W)-from.Yaw, 2*math.Pi)
	to := Place{hips.Pos.X, hips.Pos.Z, from.Yaw + turn}
	tilt := skeleton.AxisAngle(up, -to.Yaw).Mul(q).Log()
	x, z := to.Local(to.X-from.X, to.Z-from.Z)
	for i, value := range [RootFeatures]float64{tilt.X, tilt.Z, hips.Pos.Y, turn, x, z} {
		features[i] = float32(value)
	}
	var spin skeleton.Vec
	last := -1
	for i, axis := range c.Axes {
		j := axis.Joint
		if axis.Shift {
			features[RootFeatures+i] = float32(r3.Dot(axis.Dir, r3.Sub(local[j].Pos, c.Mean[j].Pos)))
			continue
		}
		if j != last {
			spin, last = c.Mean[j].Rot.Inverse().Mul(local[j].Rot).Log(), j
		}
		features[RootFeatures+i] = float32(r3.Dot(axis.Dir, spin))
	}
	return to
}

// Decode is the inverse of [Codec.Encode].
func (c *Codec) Decode(local skeleton.Pose, features []float32, from Place) Place {
	to := from.Step(float64(features[YawDelta]), float64(features[VelocityX]), float64(features[VelocityZ]))
	c.Stand(local, features, to)
	c.Restore(local)
	return to
}

// Stand sets local to the pose that features describe, standing at a place in
// upright space. It ignores the features of travel.
func (c *Codec) Stand(local skeleton.Pose, features []float32, at Place) {
	copy(local, c.Mean)
	var spin skeleton.Vec
	for i, axis := range c.Axes {
		j, move := axis.Joint, r3.Scale(float64(features[RootFeatures+i]), axis.Dir)
		if axis.Shift {
			local[j].Pos = r3.Add(local[j].Pos, move)
			continue
		}
		spin = r3.Add(spin, move)
		if i+1 == len(c.Axes) || c.Axes[i+1].Joint != j || c.Axes[i+1].Shift {
			local[j].Rot, spin = local[j].Rot.Mul(skeleton.Exp(spin)), skeleton.Vec{}
		}
	}
	turnRoots(c.Skeleton, local, Upright(c.Body))
	hips := c.Body.Hips
	tilt := skeleton.Exp(skeleton.Vec{X: float64(features[TiltX]), Z: float64(features[TiltZ])})
	rot := skeleton.AxisAngle(up, at.Yaw).Mul(tilt).Mul(c.Mean[hips].Rot)
	local[hips].Rot = above(c.Skeleton, local, hips).Rot.Inverse().Mul(rot)
	now := above(c.Skeleton, local, hips).Apply(local[hips].Pos)
	c.Move(local, r3.Sub(skeleton.Vec{X: at.X, Y: float64(features[Height]), Z: at.Z}, now))
}

// Move shifts the whole body by a vector in the space that the pose is in,
// through the nearest joint at or above the hips that has position channels.
func (c *Codec) Move(local skeleton.Pose, by skeleton.Vec) {
	j := c.Body.Hips
	for c.Skeleton.Joints[j].Parent >= 0 && !translates(c.Skeleton.Joints[j]) {
		j = c.Skeleton.Joints[j].Parent
	}
	local[j].Pos = r3.Add(local[j].Pos, above(c.Skeleton, local, j).Rot.Inverse().Rotate(by))
}

// Restore takes a local pose from upright space to the file's.
func (c *Codec) Restore(local skeleton.Pose) { turnRoots(c.Skeleton, local, Upright(c.Body).Inverse()) }

// Upright returns the rotation from a body's file space to upright space.
func Upright(body skeleton.Body) skeleton.Quat { return skeleton.Between(body.Up, up) }

func translates(joint skeleton.Joint) bool {
	for _, c := range joint.Channels {
		if c.IsPosition() {
			return true
		}
	}
	return false
}

func turnRoots(s *skeleton.Skeleton, local skeleton.Pose, by skeleton.Quat) {
	if by == skeleton.Identity {
		return
	}
	for j := range s.Joints {
		if s.Joints[j].Parent < 0 {
			local[j] = skeleton.Transform{Rot: by}.Mul(local[j])
		}
	}
}

// above returns the world transform of joint j's parent.
func above(s *skeleton.Skeleton, local skeleton.Pose, j int) skeleton.Transform {
	world := skeleton.Transform{Rot: skeleton.Identity}
	for j = s.Joints[j].Parent; j >= 0; j = s.Joints[j].Parent {
		world = local[j].Mul(world)
	}
	return world
}

// uprightHips returns the hips' transform in upright space.
func uprightHips(s *skeleton.Skeleton, body skeleton.Body, local skeleton.Pose) skeleton.Transform {
	return skeleton.Transform{Rot: Upright(body)}.Mul(above(s, local, body.Hips)).Mul(local[body.Hips])
}
