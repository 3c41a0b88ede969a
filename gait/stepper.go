package gait

import (
	"math"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
)

const (
	// lookAhead is how many frames the network runs ahead of the pose, for smoothing.
	lookAhead = 3
	window    = 2*lookAhead + 1
)

// smoothing is a Gaussian, one frame wide, over the window.
var smoothing = func() (weights [window]float32) {
	series.BellTo(weights[:], 1)
	return weights
}()

// A stepper makes one walker's rows. It tells one row of a sampler the style and
// the beat, and adds what that samples to the cycle.
type stepper struct {
	clock
	model   *Model
	sampler *crbm.Sampler
	index   int // the sampler's row
	mind    mind
	fade    fade

	// Those of the blend now.
	facts            styleFacts
	scale, low, high []float32

	cycles, departures kernel.Matrix // the last window of frames, in a ring
	made               int
	stir               float64 // as in styleFacts, lately
	veer               float64 // the sideways velocity beyond the cycle's, lately
}

func newStepper(m *Model, sampler *crbm.Sampler, index int, options WalkOptions) stepper {
	width := m.width()
	s := stepper{
		model: m, sampler: sampler, index: index, mind: newMind(width, options.Seed), fade: newFade(len(m.styles)),
		scale: make([]float32, width), low: make([]float32, width), high: make([]float32, width),
		cycles: kernel.NewMatrix(window, width), departures: kernel.NewMatrix(window, width),
	}
	sampler.Seed(index, options.Seed)
	s.phase, s.whimTempo = 2*math.Pi*s.mind.Float64(), 1
	if s.fade.target[0] = 1; options.Style != nil {
		s.fade.aim(options.Style)
	}
	s.fade.jump()
	s.restyle()
	return s
}

// restyle works out all that depends on the blend alone.
func (s *stepper) restyle() {
	s.facts = s.model.mix(s.fade.now)
	clear(s.scale)
	clear(s.low)
	clear(s.high)
	y := s.sampler.Y().Row(s.index)
	for k, weight := range s.fade.now {
		if y[k] = float32(weight); weight > 0 {
			style := s.model.styles[k]
			addScaled(s.scale, style.scale, weight)
			addScaled(s.low, style.low, weight)
			addScaled(s.high, style.high, weight)
		}
	}
}

// prompt advances the clock, and readies the sampler's row for its next frame.
func (s *stepper) prompt(h *helm) {
	if !s.fade.settled {
		s.fade.step()
		s.restyle()
	}
	rate, stride := s.tick(s.facts, h)
	s.controls(s.sampler.Y().Row(s.index)[len(s.model.styles):], false)

	var w waves
	w.at(s.phase, stride)
	row := s.cycles.Row(s.made % window)
	clear(row)
	for k, weight := range s.fade.now {
		if weight > 0 {
			s.model.styles[k].addCycle(row, &w, float32(weight))
		}
	}
	travel(row, rate*stride)
}

// accept takes the sampler's new frame. It amends the frame, which the network
// goes on from, to stay within the range of the captures and the leeway of steering.
func (s *stepper) accept(frame []float32, h *helm) {
	mood, keep := s.facts.Mood, float32(1)
	if s.made < warmUp/2 {
		mood = restless
	} else if !s.clocked {
		mood += restless * s.stalled()
	}
	if s.hurry > hurryFrames/2 {
		keep = 0.93 // Fading the pose of a pause leads back to the cycle.
	}
	s.mind.push(frame, s.model.styles, s.fade.now, mood)
	row, vigour := s.departures.Row(s.made%window), float32(s.facts.Vigour)
	for i, x := range frame {
		if x *= keep; !(x > s.low[i]) {
			x = s.low[i]
		} else if x > s.high[i] {
			x = s.high[i]
		}
		frame[i] = x
		row[i] = vigour * x * s.scale[i]
	}
	s.mind.remember(frame)
	s.veer += 0.3 * (float64(vigour*frame[mocap.VelocityX]*s.scale[mocap.VelocityX]) - s.veer)

	tempo, turn := len(frame)-extraColumns+nextTempo, len(frame)-extraColumns+nextTurn
	wanted := max(0, 1+float64(frame[tempo]*s.scale[tempo]))
	s.whimTempo, s.whimTurn = wanted*series.Ramp(wanted, 0, creeping), float64(frame[turn]*s.scale[turn])
	allowedTempo, allowedTurn := s.allowed(s.facts, h)
	frame[tempo] = min(max(frame[tempo]+float32(allowedTempo-s.whimTempo)/s.scale[tempo], s.low[tempo]), s.high[tempo])
	frame[turn] = min(max(float32(allowedTurn)/s.scale[turn], s.low[turn]), s.high[turn])
	s.made++
}

// stalled returns, from 0 to 1, how much stiller than the captures the frames have lately been.
func (s *stepper) stalled() float64 {
	newest, oldest := s.departures.Row((s.made+window-1)%window), s.departures.Row(s.made%window)
	var sum float32
	for i, scale := range s.scale {
		d := (newest[i] - oldest[i]) / scale
		sum += d * d
	}
	s.stir += 0.04 * (math.Sqrt(float64(sum)) - s.stir)
	return series.Ramp(s.stir/(s.facts.Stir+1e-9), 0.8, 0.4)
}

// row sets dst to the frame that is lookAhead behind the newest. The cycle has no
// noise, so beyond its contacts it is smoothed only as far as the style asks.
func (s *stepper) row(dst []float32, smooth bool) {
	now := (s.made + lookAhead) % window
	if copy(dst, s.cycles.Row(now)); !smooth {
		addScaled(dst, s.departures.Row(now), 1)
		return
	}
	extra := len(dst) - extraColumns
	clear(dst[extra:])
	addScaled(dst, dst, -s.facts.Blur)
	for k, weight := range smoothing {
		cycle := s.cycles.Row((s.made + k) % window)
		addScaled(dst, s.departures.Row((s.made+k)%window), float64(weight))
		addScaled(dst[:extra], cycle, s.facts.Blur*float64(weight))
		addScaled(dst[extra:], cycle[extra:], float64(weight))
	}
}
