package gait

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	// mostClues bounds the known features that a limb follows.
	mostClues = 48
	// A clue's terms are its value now, so many frames before and after, and now
	// times the first two harmonics of the phase.
	clueTerms, clueLag = 7, 3
	// clueLimit softly bounds a clue, in units of the style's scale.
	clueLimit    = 3.0
	hipsEmphasis = 1.4
	// ownWeight is how many of the examples' frames one of the passage's is worth.
	ownWeight = 3
	// A leg is tied to the hips by the floor, so it follows its clues more closely.
	usualRidge, legRidge = 0.7, 0.3
)

// termGains set how far the ridge lets each of a clue's terms count.
var termGains = [clueTerms]float64{1, 0.7, 0.7, 1.5, 1.5, 0.9, 0.9}

// follow returns the departures of a limb's features that go with those of the
// known ones. It takes the two to be jointly Gaussian at each phase, with the
// moments that they have in the examples and in the passage's own known frames,
// and clamps the known ones: the result is the mean of the rest.
func (p *passage) follow(limb []int, examples []*passage) [][]float64 {
	expected, clues := newColumns(len(limb), p.frames), p.clues(limb)
	if len(clues) == 0 {
		return expected
	}
	n := clueTerms * len(clues)
	moments, part := mat.NewDense(n, n+len(limb), nil), kernel.NewMatrix(n, n+len(limb))
	total := 0.0
	add := func(q *passage, weight float64) {
		cases := q.cases(clues, limb, p)
		for from, to := range spans(q.frames, func(t int) bool { return !math.IsNaN(q.departures[limb[0]][t]) }) {
			some := cases.Slice(from, to)
			kernel.Gradient(part, kernel.Term{X: some.Columns(0, n), Y: some})
			for i, x := range part.Data {
				moments.RawMatrix().Data[i] += weight * float64(x)
			}
			total += weight * float64(some.Rows)
		}
	}
	for _, example := range examples {
		add(example, 1)
	}
	add(p, ownWeight)
	ridge := usualRidge
	if slices.ContainsFunc(limb, p.swingsLeg) {
		ridge = legRidge
	}
	normal := mat.NewSymDense(n, nil)
	for i := range n {
		for k := i; k < n; k++ {
			normal.SetSym(i, k, moments.At(i, k))
		}
		normal.SetSym(i, i, normal.At(i, i)+ridge*total)
	}
	var (
		factors mat.Cholesky
		weights mat.Dense
	)
	if !factors.Factorize(normal) || factors.SolveTo(&weights, moments.Slice(0, n, n, n+len(limb))) != nil {
		return expected
	}
	cases, sums := p.cases(clues, limb, p), make([]float64, len(limb))
	for t := range p.frames {
		clear(sums)
		for i, x := range cases.Row(t)[:n] {
			floats.AddScaled(sums, float64(x), weights.RawRowView(i))
		}
		for k, sum := range sums {
			expected[k][t] = sum
		}
	}
	return expected
}

// swingsLeg reports whether feature i turns a hip joint.
func (p *passage) swingsLeg(i int) bool {
	return i >= mocap.RootFeatures && slices.ContainsFunc(p.codec.Body.Legs, func(leg skeleton.Leg) bool { return leg.Hip == p.codec.Axes[i-mocap.RootFeatures].Joint })
}

// clues returns the features that show most, of those known through much of a limb's
// gaps, and then the guide's turn.
func (p *passage) clues(limb []int) (clues []int) {
	for i := range p.codec.Width() {
		known, gap := 0, 0
		for t, x := range p.departures[limb[0]] {
			if math.IsNaN(x) {
				if gap++; !math.IsNaN(p.departures[i][t]) {
					known++
				}
			}
		}
		if 4*known > gap {
			clues = append(clues, i)
		}
	}
	reach := p.codec.Reach()
	slices.SortStableFunc(clues, func(a, b int) int { return cmp.Compare(reach[b]*p.scales[b], reach[a]*p.scales[a]) })
	return append(clues[:min(len(clues), mostClues)], len(p.departures)-1)
}

// cases returns a row for each frame: the terms of each clue, and then the limb's
// departures, all measured as in another passage.
func (p *passage) cases(clues, limb []int, like *passage) kernel.Matrix {
	cases, waves := kernel.NewMatrix(p.frames, clueTerms*len(clues)+len(limb)), p.harmonics(2)
	for k, i := range clues {
		clue := joined(p.departures[i], 0)
		floats.AddConst(-like.own*knownMean(clue), clue)
		gain := clueLimit
		if i < mocap.RootFeatures {
			gain *= hipsEmphasis
		}
		for t, x := range clue {
			clue[t] = gain * math.Tanh(x/like.scales[i]/clueLimit)
		}
		for t, x := range clue {
			before, after := clue[max(t-clueLag, 0)], clue[min(t+clueLag, p.frames-1)]
			for n, term := range [clueTerms]float64{x, before, after, x * waves[0][t], x * waves[1][t], x * waves[2][t], x * waves[3][t]} {
				cases.Row(t)[clueTerms*k+n] = float32(termGains[n] * term)
			}
		}
	}
	for k, i := range limb {
		mean := like.own * knownMean(p.departures[i])
		for t, x := range p.departures[i] {
			cases.Row(t)[clueTerms*len(clues)+k] = float32(x - mean)
		}
	}
	return cases
}
