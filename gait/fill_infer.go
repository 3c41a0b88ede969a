package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// strideMemory is how many frames the shape of a stride lasts.
	strideMemory = 15 * FrameRate
	// evidenceShare discounts a bridge's likelihood, since no kind is exactly right.
	evidenceShare = 0.3
	// modelLead is the evidence that it takes to leave the model out.
	modelLead = 4.0
)

// bridgeKinds are noisy and then smooth, each with little and with much that
// repeats from stride to stride. Rough, drift and repeats are variances. The
// last two repeat nothing, and leave the model out.
var bridgeKinds = []struct{ wobble, rough, drift, repeats float64 }{
	{1.5, 0.7, 0.3, 0.9}, {1.5, 0.7, 0.3, 5}, {5, 0.05, 0.3, 0.08}, {5, 0.05, 0.3, 3},
	{2, 0.1, 20, 0}, {10, 0.002, 0.05, 0},
}

// infer fills the features. Each is the cycle, plus the departure from it that
// goes with the known features' departures, plus a bridge over what is left.
func (p *passage) infer(examples []*passage) {
	waves := p.harmonics(4)
	for _, limb := range p.limbs() {
		expected := p.follow(limb, examples)
		for k, i := range limb {
			p.columns[i] = p.cross(i, floats.AddTo(expected[k], expected[k], p.cycle[i]), waves)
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

// cross returns feature i with its holes filled, given what the model expects of
// it. A joint may be noisy or smooth, repeat itself or not, or do nothing like the
// model, so it weighs a bridge of each kind by how well that accounts for the known values.
func (p *passage) cross(i int, expected []float64, waves [][]float64) []float64 {
	if allUnknown(p.columns[i]) {
		return expected
	}
	stride := swing(p.cycle[i], make([]float64, p.frames))
	floats.Scale(1/math.Sqrt(meanSquare(stride)+1e-20), stride)
	var (
		crossings [][]float64
		evidence  []float64
	)
	for _, kind := range bridgeKinds {
		base, terms := expected, []term{{stride, 0.1, strideMemory}}
		for k, wave := range waves {
			harmonic := float64(1 + k/2)
			terms = append(terms, term{wave, kind.repeats / (harmonic * harmonic), strideMemory})
		}
		doubt := 0.0
		if kind.repeats == 0 {
			base, terms, doubt = make([]float64, p.frames), nil, modelLead
		}
		left := floats.SubTo(make([]float64, p.frames), p.columns[i], base)
		// A posture that stays far from the style's is the performer's own, and lasts.
		offset := knownMean(left) * knownMean(left)
		posture := 0.5 + 2*min(1e6, offset/max(meanSquare(left)-offset, 1e-20))
		terms = append(terms, term{nil, posture, math.MaxInt32}, term{nil, kind.drift, 2 * FrameRate}, term{nil, kind.rough, 4})
		evidence = append(evidence, evidenceShare*bridge{kind.wobble, 0.003 * kind.rough, terms}.cross(left)-doubt)
		crossings = append(crossings, floats.AddTo(left, left, base))
	}
	filled, total := make([]float64, p.frames), floats.LogSumExp(evidence)
	for k, y := range crossings {
		floats.AddScaled(filled, math.Exp(evidence[k]-total), y)
	}
	return filled
}
