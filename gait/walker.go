package gait

import (
	"math"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// warmUp is how many frames the network makes unseen, starting from an empty
// history, before a walk begins.
const warmUp = 2 * FrameRate

// WalkOptions say how a walk starts. The zero value is the first style, unsteered.
type WalkOptions struct {
	Style Blend
	Seed  uint64 // the same seed and requests give the same walk
	Raw   bool   // the network's output as it is, with no smoothing or planting
}

// A Walker makes an endless walk, a frame at a time. Requests made before its
// first frame hold from the start. Later ones ease in, and begin to show within
// 0.1 s. Until it is steered, it varies its pace and direction as the captures do.
type Walker struct {
	stepper  stepper
	helm     helm
	finisher finisher
	row      []float32
	cues     []Cue
	frame    int
	crowded  bool
}

// NewWalker returns a walker at the origin.
func (m *Model) NewWalker(options WalkOptions) *Walker {
	return m.newWalker(options, m.network.NewSampler(1, crbm.Sampling{}), 0)
}

func (m *Model) newWalker(options WalkOptions, sampler *crbm.Sampler, index int) *Walker {
	return &Walker{
		stepper: newStepper(m, sampler, index, options), helm: newHelm(), row: make([]float32, m.width()),
		finisher: finisher{model: m, raw: options.Raw, world: m.Skeleton.Rest()},
	}
}

// SetStyle changes to a style or blend, over about a second. It ignores a blend
// with a negative weight or none above 0, and panics if its length is wrong.
func (w *Walker) SetStyle(blend Blend) {
	if w.stepper.fade.aim(blend); w.frame == 0 {
		w.stepper.fade.jump()
		w.stepper.restyle()
	}
}

// Schedule replaces the changes of style that are to come. Cues are in order,
// and their times count from the walker's first frame.
func (w *Walker) Schedule(cues []Cue) {
	w.cues = cues
	w.takeCues()
}

func (w *Walker) takeCues() {
	for len(w.cues) > 0 && w.cues[0].Seconds*FrameRate < float64(w.frame)+0.5 {
		w.SetStyle(w.cues[0].Blend)
		w.cues = w.cues[1:]
	}
}

// Style returns the blend now, which sums to 1. It is for reading only.
func (w *Walker) Style() Blend { return w.stepper.fade.now }

// SetSpeed holds a multiple of the style's own speed, and returns the one held,
// which is from [MinSpeed] to [MaxSpeed]. A style with no regular stride keeps
// its own speed.
func (w *Walker) SetSpeed(multiple float64) float64 {
	if !math.IsNaN(multiple) {
		w.helm.speed, w.helm.holdsSpeed = series.Clamp(multiple, MinSpeed, MaxSpeed), true
	}
	return w.helm.speed
}

// SetTurn holds a turn in degrees a second, positive to the left, and returns
// the one held, which is within [MaxTurn]. A turn of 0 holds a straight line.
func (w *Walker) SetTurn(degrees float64) float64 {
	if math.IsNaN(degrees) {
		degrees = 0
	}
	degrees = series.Clamp(degrees, -MaxTurn, MaxTurn)
	if degrees != 0 || w.helm.path != &w.helm.line {
		w.helm.path = nil
	}
	w.helm.turn, w.helm.holdsTurn = degrees*perFrame, true
	return degrees
}

// Follow walks a path from its start. Before the first frame, it also puts the
// walker there.
func (w *Walker) Follow(path *Path) {
	w.helm.path, w.helm.along, w.helm.strayed, w.helm.holdsTurn = path, 0, 0, false
}

// Followed returns how far the walker has gone along its path, and the farthest
// that it has been from it, in the skeleton's units.
func (w *Walker) Followed() (along, strayed float64) { return w.helm.along, w.helm.strayed }

// Finish walks to the end of the path being followed, or for at most limit
// seconds, and returns how long that took. A second walker with the same seed and
// requests then takes just as long.
func (w *Walker) Finish(limit float64) (seconds float64) {
	pose := w.stepper.model.Skeleton.Rest()
	for h := &w.helm; h.path != nil && h.path != &h.line && h.along < h.path.Length() && seconds < limit; seconds += FrameTime {
		w.Next(pose)
	}
	return seconds
}

// Wander lets go of the speed, the turn and the path.
func (w *Walker) Wander() {
	w.helm.speed, w.helm.holdsSpeed, w.helm.holdsTurn, w.helm.path = 1, false, false, nil
}

// Planted returns whether the left and right feet are planted in the last pose.
func (w *Walker) Planted() [2]bool {
	return [2]bool{w.finisher.feet[0].lock > 0.5, w.finisher.feet[1].lock > 0.5}
}

// Hidden returns the mean activity of the network's top layer. It is for reading
// only, until the next frame.
func (w *Walker) Hidden() []float32 { return w.stepper.sampler.Hidden().Row(w.stepper.index) }

// Next sets pose to the next frame, without allocating. It panics for a walker
// in a [Crowd], which moves with the rest.
func (w *Walker) Next(pose skeleton.Pose) {
	if w.crowded {
		panic("gait: Next on a walker that is in a Crowd")
	}
	walkers, poses := [1]*Walker{w}, [1]skeleton.Pose{pose}
	advance(walkers[:], poses[:])
}

// Stream returns the next so many frames.
func (w *Walker) Stream(frames int) skeleton.Stream {
	return skeleton.Stream{Skeleton: w.stepper.model.Skeleton, FrameTime: FrameTime, Frames: frames, Next: w.Next}
}

// advance poses all the walkers of one sampler.
func advance(walkers []*Walker, poses []skeleton.Pose) {
	if walkers[0].frame == 0 {
		for _, w := range walkers {
			w.begin()
		}
		for range warmUp {
			sample(walkers)
		}
	}
	for _, w := range walkers {
		w.takeCues()
	}
	sample(walkers)
	for i, w := range walkers {
		w.finish(poses[i])
	}
}

// sample has the network make a frame for all the walkers of one sampler.
func sample(walkers []*Walker) {
	for _, w := range walkers {
		w.stepper.prompt(&w.helm)
	}
	frames := walkers[0].stepper.sampler.Next()
	for i, w := range walkers {
		w.stepper.accept(frames.Row(i), &w.helm)
	}
}

// begin puts the requests made so far into effect at once.
func (w *Walker) begin() {
	h := &w.helm
	h.pace = h.speed
	start := mocap.Place{Yaw: -w.stepper.facts.Course}
	switch {
	case h.path != nil:
		at := h.path.at(0)
		start = mocap.Place{X: at.X, Z: at.Y, Yaw: start.Yaw + h.path.course(0, chordSpan*w.stepper.model.Body.Height)}
	case h.holdsTurn:
		h.turning = h.turn
	}
	w.finisher.place = start
	if h.steady() {
		w.stepper.steadiness = 1
	}
}

func (w *Walker) finish(pose skeleton.Pose) {
	s, f := &w.stepper, &w.finisher
	s.row(w.row, !f.raw)
	from := f.place
	// Left to itself, a body that has paused does not turn on the spot.
	whim := s.whimTurn * min(1, 0.2+s.tempo)
	turn, nudge := w.helm.steer(from, s.facts, s.veer, whim, s.model.Body.Height)
	if w.frame == 0 {
		travel(w.row, 0)
		turn, nudge = 0, skeleton.Vec{}
	}
	f.pose(pose, w.row, turn, nudge)
	if s.facts.Speed > 0 {
		s.keepPace(math.Hypot(f.place.X-from.X, f.place.Z-from.Z) / (w.helm.pace * s.facts.Speed))
	}
	w.frame++
}
