package mocap

import (
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// RetargetGround returns the inverse of what [Retarget] does to the ground: a map
// from the new skeleton's space to that of the motion's own. Both bodies must be
// bipeds.
func RetargetGround(own *skeleton.Skeleton, from skeleton.Body, onto *skeleton.Skeleton, to skeleton.Body) func(skeleton.Vec) skeleton.Vec {
	scale, turn := newActor(own, from).leg/newActor(onto, to).leg, Upright(from).Inverse().Mul(Upright(to))
	return func(point skeleton.Vec) skeleton.Vec { return turn.Rotate(r3.Scale(scale, point)) }
}
