package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// strideMemory is how many frames the shape of a stride lasts.
	strideMemory = 5 * FrameRate
	// evidenceShare discounts a bridge's likelihood, since no kind is exactly right.
	evidenceShare = 0.3
)

// bridgeKinds are noisy and then smooth, each with little and with much that
// repeats from stride to stride. Rough and repeats are variances.
var bridgeKinds = []struct{ wobble, rough, repeats float64 }{{1.5, 0.7, 0.9}, {1.5, 0.7, 5}, {5, 0.05, 0.08}, {5, 0.05, 3}}

// infer fills the features. Each is the cycle, plus the departure from it that
// goes with the known features' departures, plus a bridge over what is left.
func (p *passage) infer(examples []*passage) {
	waves := p.harmonics(4)
	for _, limb := range p.limbs() {
		expected := p.follow(limb, examples)
		for k, i := range limb {
			left := floats.SubTo(make([]float64, p.frames), p.departures[i], expected[k])
			p.cross(left, i, waves)
			floats.Add(floats.AddTo(p.columns[i], p.cycle[i], expected[k]), left)
		}
	}
	for i, departure := range p.departures[:p.codec.Width()] { // Those with no gap have only the padding to fill.
		if floats.HasNaN(p.columns[i]) {
			floats.AddTo(p.columns[i], p.cycle[i], joined(departure, 0))
		}
	}
}

// limbs groups the features that have gaps by the frames in which they have them.
func (p *passage) limbs() (limbs [][]int) {
	alike := func(a, b float64) bool { return math.IsNaN(a) == math.IsNaN(b) }
	for i, column := range p.columns[:p.codec.Width()] {
		if !floats.HasNaN(column[:p.frames-padding-1]) {
			continue
		}
		k := slices.IndexFunc(limbs, func(limb []int) bool { return slices.EqualFunc(column, p.columns[limb[0]], alike) })
		if k < 0 {
			k, limbs = len(limbs), append(limbs, nil)
		}
		limbs[k] = append(limbs[k], i)
	}
	return limbs
}

// harmonics returns the cosine and then the sine of the first few multiples of the phase.
func (p *passage) harmonics(count int) [][]float64 {
	waves := newColumns(2*count, p.frames)
	for k := range count {
		for t, phase := range p.phase {
			sin, cos := math.Sincos(float64(k+1) * phase)
			waves[2*k][t], waves[2*k+1][t] = p.vigour[t]*cos, p.vigour[t]*sin
		}
	}
	return waves
}

// cross fills the holes in what is left of feature i. A joint may be noisy or
// smooth, and repeat itself or not, so it weighs a bridge of each kind by how well
// that accounts for the known values.
func (p *passage) cross(left []float64, i int, waves [][]float64) {
	if allUnknown(left) {
		clear(left)
		return
	}
	// A posture that stays far from the style's is the performer's own, and lasts.
	offset := knownMean(left) * knownMean(left)
	posture := 0.5 + 2*min(1e4, offset/max(meanSquare(left)-offset, 1e-20))
	stride := swing(p.cycle[i], make([]float64, p.frames))
	floats.Scale(1/math.Sqrt(meanSquare(stride)+1e-20), stride)
	var (
		crossings [][]float64
		evidence  []float64
	)
	for _, kind := range bridgeKinds {
		b := bridge{wobble: kind.wobble, noise: 0.003 * kind.rough, terms: []term{
			{nil, posture, math.MaxInt32}, {nil, 0.3, 2 * FrameRate}, {nil, kind.rough, 4}, {stride, 0.1, strideMemory},
		}}
		for k, wave := range waves {
			harmonic := float64(1 + k/2)
			b.terms = append(b.terms, term{wave, kind.repeats / (harmonic * harmonic), strideMemory})
		}
		y := slices.Clone(left)
		crossings, evidence = append(crossings, y), append(evidence, evidenceShare*b.cross(y))
	}
	clear(left)
	total := floats.LogSumExp(evidence)
	for k, y := range crossings {
		floats.AddScaled(left, math.Exp(evidence[k]-total), y)
	}
}
