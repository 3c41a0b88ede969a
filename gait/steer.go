package gait

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// Requests beyond these limits are held at them.
const (
	MinSpeed = 0.5 // times the style's own
	MaxSpeed = 1.6
	MaxTurn  = 120 // degrees a second, either way
)

const (
	perFrame = math.Pi / 180 * FrameTime // from degrees a second to radians a frame
	// A walker heads for where its path points this many frames ahead, and takes
	// as long to get there.
	aimFrames = 7.0
	// chordSpan, in body heights, rounds the corners of a path.
	chordSpan = 0.12
	// pullRate is the share of its distance from the path that the body makes up
	// in a frame by stepping sideways, and maxPull caps that as a share of its speed.
	pullRate, maxPull = 0.1, 0.35
)

// A helm decides the guide's turn and the speed.
type helm struct {
	speed, turn           float64 // as asked: a multiple, and radians a frame
	holdsSpeed, holdsTurn bool
	path                  *Path   // being followed, or nil
	along                 float64 // distance covered on it
	line                  Path    // the path of a walker that holds a straight line
	strayed               float64 // the farthest that the body has been from a path

	pace, turning float64 // the speed and turn now, eased toward those wanted
}

func newHelm() helm {
	return helm{speed: 1, pace: 1, line: Path{points: make([]r2.Vec, 2), along: []float64{0, 1}}}
}

// steady reports whether the walk is steered, and so should not pause or hurry.
func (h *helm) steady() bool { return h.holdsSpeed || h.holdsTurn || h.path != nil }

// steer returns this frame's turn, and a sideways push toward the path. The body
// is at a place, staggers to its left by veer, and left alone would turn by whim.
func (h *helm) steer(at mocap.Place, facts styleFacts, veer, whim, height float64) (turn float64, nudge skeleton.Vec) {
	here, heading, speed := r2.Vec{X: at.X, Y: at.Z}, at.Yaw+facts.Course, facts.Speed
	if h.path == nil && h.holdsTurn && h.turn == 0 && math.Abs(h.turning) < 0.5*perFrame && speed > 0 {
		sin, cos := math.Sincos(heading)
		h.line.points[0], h.line.points[1] = here, r2.Add(here, r2.Vec{X: sin, Y: cos})
		h.path, h.along = &h.line, 0
	}
	wantTurn, wantPace, ease := whim, h.speed, 0.15
	switch {
	case h.path != nil:
		var off float64
		stagger := 0.8 * math.Atan2(veer*math.Cos(facts.Course), speed)
		wantTurn, off, nudge = h.pursue(here, heading+stagger, speed*h.pace, height)
		h.strayed, ease = max(h.strayed, math.Abs(off)), 0.4
		// Slow down for a bend that is too tight for this speed.
		bend := math.Remainder(h.path.course(h.along+0.4*height, chordSpan*height)-heading, 2*math.Pi) / (0.4 * height)
		wantPace = min(wantPace, max(MinSpeed, 0.85*MaxTurn*perFrame/(math.Abs(bend)*speed+1e-9)))
	case h.holdsTurn:
		wantTurn = h.turn
	}
	h.turning += ease * (series.Clamp(wantTurn, -MaxTurn*perFrame, MaxTurn*perFrame) - h.turning)
	h.pace += 0.12 * (wantPace - h.pace)
	return h.turning, nudge
}

// pursue advances along the path to the point beside here. It returns the turn
// that would follow the path, how far to the left of it the body is, and a push.
func (h *helm) pursue(here r2.Vec, heading, speed, height float64) (turn, off float64, nudge skeleton.Vec) {
	span := chordSpan * height
	beside := func() (frame mocap.Place, left, ahead float64) {
		frame, d := mocap.Place{Yaw: h.path.course(h.along, span)}, r2.Sub(here, h.path.at(h.along))
		left, ahead = frame.Local(d.X, d.Y)
		return frame, left, ahead
	}
	_, _, ahead := beside()
	h.along += series.Clamp(ahead, 0.1*speed, 4*speed) // Never backwards, so a hairpin cannot trap it.
	frame, off, _ := beside()
	aim := h.path.course(h.along+(aimFrames+1.5)*speed, span) - math.Atan(off/(0.6*height+10*speed))
	push := frame.Step(0, series.Clamp(-pullRate*off, -maxPull*speed, maxPull*speed), 0)
	return math.Remainder(aim-heading, 2*math.Pi) / aimFrames, off, skeleton.Vec{X: push.X, Z: push.Z}
}
