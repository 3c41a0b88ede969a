package mocap

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// Retarget returns the motion of in, whose body is from, performed by another
// skeleton, whose body is to. Both must be bipeds; their names, proportions,
// joint counts, rest poses, units and up axes may all differ.
//
// Each part of the body turns from its stance as the source's does, distances
// scale with the legs, and a foot that was planted stays planted. Fingers and
// other joints with no counterpart keep their stance. There is no delay, and
// memory is constant.
func Retarget(in skeleton.Stream, from skeleton.Body, onto *skeleton.Skeleton, to skeleton.Body) (skeleton.Stream, error) {
	switch positions, rotations := onto.Joints[to.Hips].Freedom(); {
	case !from.Biped:
		return skeleton.Stream{}, errors.New("cannot retarget: the motion's skeleton does not stand on two legs; if it should, name its feet")
	case !to.Biped:
		return skeleton.Stream{}, errors.New("cannot retarget: the new skeleton does not stand on two legs; choose a humanoid, with a frame in which it stands")
	case positions < 3 || rotations < 3:
		return skeleton.Stream{}, errors.New("cannot retarget: the new skeleton's hips need three position and three rotation channels")
	}
	r := &retargeter{source: newActor(in.Skeleton, from), target: newActor(onto, to), row: make([]float64, onto.Width())}
	r.scale = legRatio(r.source, r.target)
	r.linkJoints()
	r.measureFeet()
	next := func(local skeleton.Pose) {
		in.Next(r.source.local)
		r.source.place()
		r.pose()
		copy(local, r.target.local)
		turnRoots(onto, local, Upright(to).Inverse())
	}
	return skeleton.Stream{Skeleton: onto, FrameTime: in.FrameTime, Frames: in.Frames, Next: next}, nil
}

// RetargetGround returns how [Retarget] turns and scales travel over the ground,
// from the motion's own space to the new skeleton's. Both bodies must be bipeds.
func RetargetGround(own *skeleton.Skeleton, from skeleton.Body, onto *skeleton.Skeleton, to skeleton.Body) (turn skeleton.Quat, scale float64) {
	return Upright(to).Inverse().Mul(Upright(from)), legRatio(newActor(own, from), newActor(onto, to))
}

// An actor is one of the two bodies, in upright space.
type actor struct {
	*skeleton.Skeleton
	skeleton.Body
	local, world   skeleton.Pose
	home, standing skeleton.Pose // the stance, local and world
	leg            float64       // the mean length from hip to ankle
}

func newActor(s *skeleton.Skeleton, body skeleton.Body) *actor {
	a := &actor{Skeleton: s, Body: body, local: slices.Clone(body.Stance), world: s.Rest()}
	a.place()
	a.home, a.standing = slices.Clone(a.local), slices.Clone(a.world)
	a.leg = (a.legLength(0) + a.legLength(1)) / 2
	return a
}

func (a *actor) legLength(side int) float64 {
	return skeleton.Length(a.standing.Line(a.Legs[side].Hip, a.Legs[side].Ankle))
}

// legRatio returns the largest scale at which both of the target's legs can take
// the source's steps.
func legRatio(source, target *actor) float64 {
	return min(target.legLength(0)/source.legLength(0), target.legLength(1)/source.legLength(1))
}

// place turns a local pose in the file's axes upright, and updates world.
func (a *actor) place() {
	turnRoots(a.Skeleton, a.local, Upright(a.Body))
	a.Skeleton.Forward(a.world, a.local)
}

// turned returns how joint j has turned in the world from its stance.
func (a *actor) turned(j int) skeleton.Quat { return a.world[j].Rot.Mul(a.standing[j].Rot.Inverse()) }

// seat returns the point between the tops of the legs.
func (a *actor) seat(world skeleton.Pose) skeleton.Vec {
	return world.Midpoint(a.Legs[0].Hip, a.Legs[1].Hip)
}

func (a *actor) pelvis() int { return a.Common(a.Legs[0].Hip, a.Legs[1].Hip) }

func (a *actor) chest() int { return a.Common(a.Arms[0].Shoulder, a.Arms[1].Shoulder) }

// A bone is a joint of a chain such as the spine, and how far along the chain,
// from 0 to 1, the middle of its bone lies.
type bone struct {
	joint int
	along float64
}

// chain returns the bones from joint first, which counts as 0, through last to tip.
func (a *actor) chain(first, last int, tip skeleton.Vec) []bone {
	path := a.Path(a.Common(first, last), last)
	bones, total := []bone{{joint: first}}, 0.0
	for i, j := range path {
		end := tip
		if i+1 < len(path) {
			end = a.standing[path[i+1]].Pos
		}
		length := skeleton.Length(r3.Sub(end, a.standing[j].Pos))
		bones = append(bones, bone{j, total + length/2})
		total += length
	}
	for i := range bones {
		bones[i].along /= total + 1e-9*a.leg
	}
	return bones
}

// chains returns the spine, the two collars and, if there is a head, the neck.
func (a *actor) chains() [][]bone {
	if len(a.Arms) == 0 {
		return nil
	}
	chains := [][]bone{a.chain(a.pelvis(), a.chest(), a.standing.Midpoint(a.Arms[0].Shoulder, a.Arms[1].Shoulder))}
	for _, arm := range a.Arms {
		chains = append(chains, a.chain(a.chest(), a.Joints[arm.Shoulder].Parent, a.standing[arm.Shoulder].Pos))
	}
	if a.Head >= 0 {
		chains = append(chains, a.chain(a.chest(), a.Head, a.standing[a.Head].Pos))
	}
	return chains
}

// A link makes a joint of the target turn as a mix of two joints of the source.
type link struct {
	a, b   int
	share  float64 // of b
	level  float64 // the share of its pitch that a foot or toe loses
	linked bool
}

type retargeter struct {
	source, target *actor
	scale          float64 // target units for one of the source
	rise           float64 // how far the target's hips are above the scaled source's
	links          []link  // for each joint of the target
	feet           [2]footing
	hinged         bool      // whether some linked joint of the target lacks a rotation channel
	row            []float64 // room for the target's channels
}

func (r *retargeter) link(to, a, b int, share float64) {
	if _, rotations := r.target.Joints[to].Freedom(); rotations > 0 {
		r.links[to] = link{a: a, b: b, share: share, linked: true}
		r.hinged = r.hinged || rotations < 3
	}
}

func (r *retargeter) linkJoints() {
	s, t := r.source, r.target
	r.links = make([]link, len(t.Joints))
	follow := func(to, from int) { r.link(to, from, from, 0) }
	for _, leg := range t.Legs {
		for _, j := range t.Path(t.Joints[t.Hips].Parent, t.Joints[leg.Hip].Parent) {
			follow(j, s.pelvis())
		}
	}
	from, to := s.chains(), t.chains()
	for i := range min(len(from), len(to)) {
		for _, b := range to[i][1:] {
			r.linkAlong(b, from[i])
		}
	}
	if s.Head >= 0 && t.Head >= 0 {
		follow(t.Head, s.Head)
	}
	// A twist joint may lie within the upper segment; the hinge is in its frame.
	for side := range min(len(s.Arms), len(t.Arms)) {
		from, to := s.Arms[side], t.Arms[side]
		follow(to.Shoulder, s.Joints[from.Elbow].Parent)
		follow(to.Elbow, from.Elbow)
		follow(to.Wrist, from.Wrist)
	}
	for side, to := range t.Legs {
		from := s.Legs[side]
		follow(to.Hip, s.Joints[from.Knee].Parent)
		follow(to.Knee, from.Knee)
		follow(to.Ankle, from.Ankle)
		if to.Toe >= 0 {
			follow(to.Toe, Toe(from))
		}
	}
}

// linkAlong links a bone to the two bones of chain on either side of its place.
func (r *retargeter) linkAlong(b bone, chain []bone) {
	next := slices.IndexFunc(chain, func(c bone) bool { return c.along > b.along+1e-6 })
	if next < 0 {
		last := chain[len(chain)-1].joint
		r.link(b.joint, last, last, 0)
		return
	}
	before, after := chain[next-1], chain[next]
	r.link(b.joint, before.joint, after.joint, (b.along-before.along)/(after.along-before.along))
}

// pose sets the target's poses from the source's.
func (r *retargeter) pose() {
	s, t := r.source, r.target
	for j, l := range r.links {
		parent := skeleton.Transform{Rot: skeleton.Identity}
		if p := t.Joints[j].Parent; p >= 0 {
			parent = t.world[p]
		}
		t.local[j] = t.home[j]
		if l.linked {
			turn := s.turned(l.a)
			if l.share > 0 {
				turn = turn.Slerp(s.turned(l.b), l.share)
			}
			if l.level > 0 {
				turn = levelled(turn, l.level)
			}
			t.local[j].Rot = parent.Rot.Inverse().Mul(turn).Mul(t.standing[j].Rot).Unit()
		}
		t.world[j] = parent.Mul(t.local[j])
	}
	if r.hinged { // Drop what the channels cannot hold now, so that the feet are placed after it.
		turnRoots(t.Skeleton, t.local, Upright(t.Body).Inverse())
		t.Encode(r.row, t.local)
		t.Decode(t.local, r.row)
		t.place()
	}
	r.plantFeet()
}
