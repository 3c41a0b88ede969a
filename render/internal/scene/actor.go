package scene

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// Memory is for how many seconds an actor shows its trail and footprints. An
// actor that has seen this much of a motion looks as if it had seen it all.
const Memory = 6.0

const (
	trailSpacing = 0.09
	// A footprint follows its foot for this long, while the foot rolls flat.
	// After that it stays, so that sliding shows. A shorter lift is no step.
	settleTime = 0.15
)

// An Actor is a figure on a stage, with the camera that follows it. It is shown
// a motion one frame at a time, and can be viewed between the last two.
type Actor struct {
	figure    *figure
	upright   skeleton.Quat // from the file's axes to the stage's
	scale     float64
	floor     float64 // in the file's units
	frameTime float64

	world      skeleton.Pose
	last, next []vec // joints on the stage, in the last two frames
	was, is    follower
	frames     int
	trail      []trace
	prints     [2][]trace
	touched    [2]float64 // when each foot was last planted

	between []vec
	limbs   []limb
}

// A trace is something left on the floor.
type trace struct {
	a, b vec
	time float64
}

// Check reports why a motion cannot be given to an actor.
func Check(stream skeleton.Stream, body skeleton.Body) error {
	const day = 24 * 60 * 60
	switch {
	case stream.Skeleton == nil || stream.Next == nil || body.Up == vec{}:
		return errors.New("it needs a motion and a body")
	case stream.Frames < 1:
		return errors.New("it has no frames to draw")
	case !(stream.FrameTime > 0 && float64(stream.Frames)*stream.FrameTime <= day):
		return fmt.Errorf("%d frames of %g s each cannot be drawn: the limit is a day; check the frame time", stream.Frames, stream.FrameTime)
	}
	return nil
}

// NewActor returns an actor for motions of s on a floor at a height along the
// body's up, in the file's units.
func NewActor(s *skeleton.Skeleton, body skeleton.Body, floor, frameTime float64) *Actor {
	n := len(s.Joints)
	a := &Actor{
		figure: newFigure(s, &body), upright: mocap.Upright(body), scale: 1, floor: floor, frameTime: frameTime,
		world: s.Rest(), last: make([]vec, n), next: make([]vec, n), between: make([]vec, n),
	}
	if body.Height > 0 {
		a.scale = stageHeight / body.Height
	}
	if len(body.Legs) == 0 { // Its longest extent may lie across the view.
		a.scale *= 0.8
	}
	return a
}

// Reset forgets the frames seen so far.
func (a *Actor) Reset() {
	a.frames, a.is = 0, follower{}
	a.trail, a.prints = a.trail[:0], [2][]trace{}
}

// Show gives the actor its next frame, and which of its feet are on the floor.
func (a *Actor) Show(local skeleton.Pose, planted [2]bool) {
	body := a.figure.body
	a.figure.skeleton.Forward(a.world, local)
	a.last, a.next, a.was = a.next, a.last, a.is
	for j, joint := range a.world {
		p := r3.Scale(a.scale, a.upright.Rotate(joint.Pos))
		p.Y -= a.scale * a.floor
		a.next[j] = p
	}
	hips := a.next[body.Hips]
	facing := a.upright.Mul(a.world[body.Hips].Rot).Rotate(body.Forward)
	if centre := a.centre(); finite(centre) && finite(facing) {
		if cut := a.is.follow(centre, facing, a.frameTime); cut {
			copy(a.last, a.next)
			a.was = a.is
		}
		a.leaveTrail(hips)
		a.leavePrints(planted)
	}
	if a.frames == 0 {
		copy(a.last, a.next)
	}
	a.frames++
}

// centre returns the point that the camera should look at.
func (a *Actor) centre() vec {
	body := a.figure.body
	hips := a.next[body.Hips]
	low, high := hips, hips
	for j := body.Hips; j < len(a.next) && (j == body.Hips || a.figure.skeleton.Joints[j].Parent >= body.Hips); j++ {
		if p := a.next[j]; finite(p) {
			low, high = vec{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}, vec{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
		}
	}
	centre := skeleton.Lerp(low, high, 0.5)
	if len(body.Legs) == 0 {
		return centre
	}
	// The hips are steadier than the box, which swings with the limbs.
	hips = skeleton.Lerp(hips, centre, 0.5)
	return vec{X: hips.X, Y: max(centre.Y, stageHeight/2), Z: hips.Z}
}

func (a *Actor) now() float64 { return float64(a.frames) * a.frameTime }

func (a *Actor) forget(traces []trace) []trace {
	return slices.DeleteFunc(traces, func(t trace) bool { return t.time < a.now()-Memory })
}

func (a *Actor) leaveTrail(hips vec) {
	hips.Y = 0
	a.trail = a.forget(a.trail)
	for finite(hips) {
		p := hips
		if n := len(a.trail); n > 0 {
			from := a.trail[n-1].a
			gap := skeleton.Length(r3.Sub(hips, from))
			if gap < trailSpacing {
				return
			}
			if gap < 10*trailSpacing { // Anything more is a cut, not a step.
				p = skeleton.Lerp(from, hips, trailSpacing/gap)
			}
		}
		a.trail = append(a.trail, trace{p, p, a.now()})
	}
}

func (a *Actor) leavePrints(planted [2]bool) {
	for side := range a.figure.body.Legs {
		prints := a.forget(a.prints[side])
		if planted[side] {
			if len(prints) == 0 || a.now()-a.touched[side] > settleTime+a.frameTime {
				prints = append(prints, trace{time: a.now()})
			}
			a.touched[side] = a.now()
		}
		if n := len(prints) - 1; planted[side] && n >= 0 && a.now()-prints[n].time <= settleTime {
			prints[n].a, prints[n].b = a.figure.sole(a.next, side)
		}
		a.prints[side] = prints
	}
}

// View returns the stage a fraction t of the way from the last frame but one to
// the last, as seen in rect.
func (a *Actor) View(rect image.Rectangle, orbit Orbit, t float64) View {
	for j := range a.between {
		a.between[j] = a.next[j]
		if finite(a.last[j]) && t < 1 {
			a.between[j] = skeleton.Lerp(a.last[j], a.next[j], t)
		}
	}
	cam := newCamera(rect, orbit, skeleton.Lerp(a.was.focus, a.is.focus, t), lerp(a.was.heading, a.is.heading, t))
	view := cam.view()
	now := a.now() - (2-t)*a.frameTime
	fade := func(t trace) float64 { return series.Ramp(now-t.time, Memory, Memory/3) }
	for _, dot := range a.trail {
		view.Marks = cam.decal(view.Marks, dot.a, dot.b, [2]float64{0.014, 0.014}, [2]float64{}, Fade(Trunk, 0.75*fade(dot)))
	}
	for side, prints := range a.prints {
		for _, p := range prints {
			c := Fade(SideColor(skeleton.Left+skeleton.Side(side)), 0.55*fade(p))
			view.Marks = cam.decal(view.Marks, p.a, p.b, [2]float64{0.04, 0.054}, [2]float64{}, c)
		}
	}
	a.limbs = a.figure.limbs(a.limbs[:0], a.between)
	for _, l := range a.limbs {
		if finite(l.a) && finite(l.b) && finite(l.wide) {
			view.Shadows = cam.shadow(view.Shadows, l)
			view.Solids = cam.solid(view.Solids, l)
		}
	}
	slices.SortStableFunc(view.Solids, func(a, b Solid) int { return cmp.Compare(a.middle, b.middle) })
	return view
}

// Floor returns the height, along the body's up, of the floor that a clip stands
// on: a sole below its lowest joints, but for the frames in which they dip lower.
func Floor(clip *skeleton.Clip, body skeleton.Body) float64 {
	world := clip.Skeleton.Rest()
	var lows []float64
	for frame := 0; frame < clip.Frames(); frame += 1 + clip.Frames()/2000 {
		clip.World(world, frame)
		low := math.Inf(1)
		for j := body.Hips; j < len(world) && clip.Skeleton.Under(j, body.Hips); j++ {
			if !clip.Skeleton.Joints[j].End || len(body.Legs) == 0 || j == body.Legs[0].Toe || j == body.Legs[1].Toe {
				low = min(low, r3.Dot(world[j].Pos, body.Up))
			}
		}
		if !math.IsNaN(low) {
			lows = append(lows, low)
		}
	}
	return series.Quantile(lows, 0.35) - mocap.Sole*body.Height
}
