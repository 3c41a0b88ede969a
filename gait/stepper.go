package gait

import (
	"math"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
)

const (
	// lookAhead is how many frames the network runs ahead of the pose, for smoothing.
	lookAhead = 3
	window    = 2*lookAhead + 1
	// strideShare is the part of a change in speed that comes from the stride's
	// length. The rest comes from its cadence.
	strideShare = 0.45
)

var (
	habitRate, habitLeak = float32(knob("HABIT", 0.001)), float32(knob("LEAK", 0.005))
	leeway = knob("LEEWAY", 0.3)
	deadK = knob("DEAD", 0.25)
	gainK                = knob("GAIN", 1)
	// A walk that has paused for about patience frames is hurried on.
	patience = knob("PATIENCE", 40)
	// The share by which the tempo rises for each frame that the walk is behind.
	urgeSteered, urgeFree = 0.02, knob("URGE", 0.002)
)

// A stepper makes one walker's rows. It keeps the clock, tells one row of a
// sampler the style and the beat, and adds what that samples to the cycle.
type stepper struct {
	model   *Model
	sampler *crbm.Sampler
	index   int // the sampler's row
	fade    fade
	facts   styleFacts // of the blend now

	beat                 beat
	cadence              float64 // if not 0, the phase's exact advance, for a loop
	whimTempo            float64 // the tempo and turn that the network would choose next
	whimTurn             float64
	behind, idle         float64 // frames behind the wanted distance, and lately spent pausing
	steadiness           float64 // from 0, free to pause and hurry, to 1
	scale, bounds, habit []float32
	rows                 kernel.Matrix // the last window of frames, in a ring
	made, hurry          int
	smoothing            [window]float32
}

func newStepper(m *Model, sampler *crbm.Sampler, index int) stepper {
	width := m.width()
	return stepper{
		model: m, sampler: sampler, index: index, fade: newFade(len(m.styles)), whimTempo: 1,
		scale: make([]float32, width), habit: make([]float32, width), bounds: make([]float32, 2*width),
		rows: kernel.NewMatrix(window, width),
	}
}

// restyle works out all that depends on the blend alone.
func (s *stepper) restyle() {
	s.facts = s.model.mix(s.fade.now)
	clear(s.scale)
	clear(s.bounds)
	low, high := s.bounds[:len(s.scale)], s.bounds[len(s.scale):]
	y := s.sampler.Y().Row(s.index)
	for k, style := range s.model.styles {
		weight := float32(s.fade.now[k])
		if y[k] = weight; weight == 0 {
			continue
		}
		for i := range s.scale {
			s.scale[i] += weight * style.scale[i]
			low[i] += weight * style.low[i]
			high[i] += weight * style.high[i]
		}
	}
	series.BellTo(s.smoothing[:], s.facts.Smoothing)
}

// prompt advances the clock, and readies the sampler's row for its next frame.
func (s *stepper) prompt(h *helm) {
	if !s.fade.settled {
		s.fade.step()
		s.restyle()
	}
	steady := 0.0
	if s.hurry--; h.steady() || s.hurry > 0 {
		steady = 1
	}
	s.steadiness += 0.1 * (steady - s.steadiness)
	b := &s.beat
	b.clocked, b.turn, b.tempo = s.facts.Cadence > 0, h.turning, 1
	if !h.holdsTurn && h.path == nil {
		b.turn = s.whimTurn
	}
	stride, rate := 1.0, 1.0
	if b.clocked {
		b.tempo = s.whimTempo + s.steadiness*(series.Clamp(s.whimTempo, 1-leeway, 1+leeway)-s.whimTempo)
		if s.idle = 0.995*s.idle + max(0, 0.8-b.tempo) - 0.3*max(0, b.tempo-0.8); s.idle > patience {
			s.idle, s.hurry = patience/2, 45
		}
		s.idle = max(0, s.idle)
		stride = math.Pow(h.pace, strideShare)
		rate = b.tempo * h.pace / stride * math.Exp(s.behind*(urgeFree+s.steadiness*(urgeSteered-urgeFree)))
		if s.cadence > 0 {
			rate = s.cadence / s.facts.Cadence
		}
		b.phase = math.Mod(b.phase+rate*s.facts.Cadence, 2*math.Pi)
	}
	b.controls(s.sampler.Y().Row(s.index)[len(s.model.styles):], false)

	var w waves
	w.at(b.phase, stride)
	row := s.rows.Row(s.made % window)
	clear(row)
	for k, weight := range s.fade.now {
		if weight > 0 {
			s.model.styles[k].addCycle(row, &w, float32(weight))
		}
	}
	travel(row, rate*stride)
}

// keepPace notes how far the body went in a frame, against the speed wanted.
func (s *stepper) keepPace(went, pace float64) {
	if s.facts.Speed > 0 {
		limit := (0.2 + 0.3*s.steadiness) / (urgeFree + s.steadiness*(urgeSteered-urgeFree))
		s.behind = series.Clamp(s.behind+1-went/(pace*s.facts.Speed), -limit, limit)
	}
}

// accept takes the sampler's new frame, which it amends to stay within the
// range of the captures and to tell the truth about the tempo and the turn.
func (s *stepper) accept(frame []float32, h *helm) {
	row := s.rows.Row(s.made % window)
	low, high := s.bounds[:len(frame)], s.bounds[len(frame):]
	for i, x := range frame {
		x -= s.habit[i]
		if s.hurry > 25 {
			x *= 0.93
		}
		if !(x > low[i]) {
			x = low[i]
		} else if x > high[i] {
			x = high[i]
		}
		frame[i] = x
		s.habit[i] += habitRate*x - habitLeak*s.habit[i]
		if i < len(frame)-2 {
 x *= float32(gainK)
}
		row[i] += x * s.scale[i]
	}
	extra := len(frame) - extraColumns
	s.whimTempo, s.whimTurn = max(0, 1+float64(row[extra+nextTempo])), float64(row[extra+nextTurn])
	s.whimTempo *= series.Ramp(s.whimTempo, -1e-9, deadK)
	most := float32(leeway) / s.scale[extra+nextTempo]
	frame[extra+nextTempo] += float32(s.steadiness) * (min(max(frame[extra+nextTempo], -most), most) - frame[extra+nextTempo])
	if i := extra + nextTurn; h.holdsTurn || h.path != nil {
		frame[i] = min(max(float32(h.turning)/s.scale[i], low[i]), high[i])
	}
	s.made++
}

// row sets dst to the frame that is lookAhead behind the newest.
func (s *stepper) row(dst []float32, smooth bool) {
	if !smooth {
		copy(dst, s.rows.Row((s.made+lookAhead)%window))
		return
	}
	clear(dst)
	for k, weight := range s.smoothing {
		for i, x := range s.rows.Row((s.made + k) % window)[:len(dst)] {
			dst[i] += weight * x
		}
	}
}
