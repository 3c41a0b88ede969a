package gait

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
)

// A network that has seen only the captures does not know what to do once it has
// strayed from them, or has come to a take's end: it drifts into a rut. So it
// also trains on detours, which start off the captures and rejoin them, and on
// bridges, which lead from each take's end into an earlier moment.
const (
	detourFrames = 12   // frames to learn from in one detour
	detourDecay  = 0.93 // the share of a detour's distance that is left a frame later
	detourMost   = 0.6  // the farthest that it starts, as a share of the way to another stride
	phaseSlip    = 0.15 // the standard deviation of its error in phase, in radians
	slipBack     = 0.03 // the share of that error that is made up in a frame
	controlNoise = 0.4  // the error in the other controls, which the network would otherwise trust too well
	bridgeFrames = 20   // frames over which a bridge fades
	bridgeShare  = 0.3  // frames of bridges for each captured frame
	// mostDetours bounds the frames of detours in a style. One with more
	// captured frames than that strays little.
	mostDetours = 6000
)

// A spot is a frame of a sequence.
type spot struct {
	crbm.Sequence
	frame int
}

func (s spot) row(t int) []float32      { return s.Frames.Row(s.frame + t) }
func (s spot) controls(t int) []float32 { return s.Controls.Row(s.frame + t) }

// outOfStep returns the distance between two spots' clocks, t frames on.
func (s spot) outOfStep(other spot, t int) float64 {
	a, b := s.controls(t), other.controls(t)
	return math.Hypot(float64(a[cosControl]-b[cosControl]), float64(a[sinControl]-b[sinControl]))
}

// apart returns the root mean square difference of two spots' rows, t frames on.
func (s spot) apart(other spot, t int) float64 {
	var sum float32
	for i, x := range s.row(t) {
		d := x - other.row(t)[i]
		sum += d * d
	}
	return math.Sqrt(float64(sum) / float64(s.Frames.Cols))
}

// A detourist makes detours and bridges from one style's standardised sequences.
type detourist struct {
	*style
	*rand.Rand
	sequences []crbm.Sequence
	memory    int // frames of history that come before the ones to learn from
}

// all returns the sequences, as many frames of detours as they have, up to most,
// and bridges in proportion. A sequence with a bridge loses its last frames, or
// the network would follow them and never cross.
func (d detourist) all(most int) []crbm.Sequence {
	frames := 0
	for _, q := range d.sequences {
		frames += q.Frames.Rows
	}
	frames = min(frames, most)
	var bridges []crbm.Sequence
	kept, length := slices.Clone(d.sequences), d.memory+bridgeFrames
	if long := longer(kept, 2*length); long != nil {
		for i := range int(bridgeShare * float64(frames/bridgeFrames)) {
			k := long[i%len(long)]
			q, end := d.sequences[k], d.sequences[k].Frames.Rows-bridgeFrames*3/4
			bridges = append(bridges, d.bridge(long, spot{q, q.Frames.Rows - length}, length))
			kept[k].Frames, kept[k].Controls = q.Frames.Slice(0, end), q.Controls.Slice(0, end)
		}
	}
	d.sequences, length = kept, d.memory+detourFrames
	if long := longer(kept, length); long != nil {
		for range frames / detourFrames {
			kept = append(kept, d.detour(long, length))
		}
	}
	return append(kept, bridges...)
}

// longer returns the places of the sequences that have at least length frames.
func longer(sequences []crbm.Sequence, length int) (places []int) {
	for i, q := range sequences {
		if q.Frames.Rows >= length {
			places = append(places, i)
		}
	}
	return places
}

// best returns the cheapest of some random spots that have length frames after
// them and lie in the first share of their sequence.
func (d detourist) best(among []int, length, tries int, share float64, cost func(spot) float64) (best spot) {
	least := math.Inf(1)
	for i := range tries {
		q := d.sequences[among[d.IntN(len(among))]]
		s := spot{q, d.IntN(1 + int(share*float64(q.Frames.Rows-length)))}
		if c := cost(s); i == 0 || c < least {
			best, least = s, c
		}
	}
	return best
}

// detour starts toward or away from another stride at the same phase, with its
// clock and controls a little wrong.
func (d detourist) detour(among []int, length int) crbm.Sequence {
	to := d.best(among, length, 1, 1, func(spot) float64 { return 0 })
	from := d.best(among, length, 60, 1, func(s spot) float64 { return s.outOfStep(to, length/2) })
	start := detourMost * (1.4*d.Float64() - 0.4)
	q := mix(from, to, length, func(t int) float64 { return start * math.Pow(detourDecay, float64(t-d.memory)) })
	if d.Cadence > 0 {
		d.slip(q, phaseSlip*d.NormFloat64())
	}
	tempo, turn := float32(controlNoise*d.NormFloat64()), float32(controlNoise*d.NormFloat64())
	for t := range length {
		q.Controls.Row(t)[tempoControl] += tempo
		q.Controls.Row(t)[turnControl] += turn
	}
	return q
}

// slip puts a sequence's clock ahead by some radians and lets it fall back into
// step. The poses stay the same, so the departures make up the difference.
func (d detourist) slip(q crbm.Sequence, ahead float64) {
	right, wrong := make([]float32, q.Frames.Cols), make([]float32, q.Frames.Cols)
	column := q.Frames.Cols - extraColumns + nextTempo
	for t := range q.Frames.Rows {
		row, controls := q.Frames.Row(t), q.Controls.Row(t)
		b := beatOf(controls)
		d.expected(right, b)
		b.phase += ahead
		d.expected(wrong, b)
		b.controls(controls, false)
		for i := range row {
			row[i] += (right[i] - wrong[i]) / d.scale[i]
		}
		back := slipBack * ahead * max(0, b.tempo)
		row[column] -= float32(back/d.Cadence) / d.scale[column]
		ahead -= back
	}
}

// bridge fades from the end of a take into a like moment early in one.
func (d detourist) bridge(among []int, from spot, length int) crbm.Sequence {
	to := d.best(among, length, 100, 0.3, func(s spot) (cost float64) {
		for _, t := range []int{length / 4, 3 * length / 4} {
			cost += 2*s.outOfStep(from, t) + s.apart(from, t)/spread
		}
		return cost
	})
	return mix(from, to, length, func(t int) float64 { return series.Ramp(float64(t), float64(length), float64(d.memory)) })
}

// mix returns the frames after to, each moved some share of the way to those after from.
func mix(from, to spot, length int, share func(t int) float64) crbm.Sequence {
	q := crbm.Sequence{Label: to.Label, Frames: kernel.NewMatrix(length, to.Frames.Cols), Controls: kernel.NewMatrix(length, controlCount)}
	for t := range length {
		w := float32(share(t))
		lerp(q.Frames.Row(t), to.row(t), from.row(t), w)
		lerp(q.Controls.Row(t), to.controls(t), from.controls(t), w)
	}
	return q
}

// lerp sets dst to the values a share of the way from a to b.
func lerp(dst, a, b []float32, share float32) {
	for i := range dst {
		dst[i] = a[i] + share*(b[i]-a[i])
	}
}
