package ratings

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/mocap/internal/kernel"
)

// rank is the most features that the factorisation uses.
const rank = 16

// factors is the lecture's matrix factorisation: a rating is the user's bias
// and the item's, plus the product of their feature vectors. Each side has a row
// for each member, of its bias and then its features.
type factors [2]kernel.Matrix

func newFactors(members [2]int) factors {
	return factors{kernel.NewMatrix(members[users], 1+rank), kernel.NewMatrix(members[items], 1+rank)}
}

func (f factors) predict(at [2]int32) (value float32) {
	for side, member := range at {
		if member != unknown {
			value += f[side].Row(int(member))[0]
		}
	}
	if at[users] != unknown && at[items] != unknown {
		value += float32(kernel.Dot(f[users].Row(int(at[users]))[1:], f[items].Row(int(at[items]))[1:]))
	}
	return value
}

// sampler draws factors from their posterior by Gibbs sampling. It also draws
// the noise of the ratings and the spread of each column, so how far to trust a
// few ratings is learnt from each data set, and unneeded features fade.
type sampler struct {
	factors
	cases   [2][][]entry
	entries []entry
}

// precision draws 1/variance of count normal values with this sum of squares,
// under a prior as weak as one more value, of the given variance.
func precision(squares float64, count int, variance float64, random *rand.Rand) float64 {
	return distuv.Gamma{Alpha: float64(count+1) / 2, Beta: (squares + variance) / 2, Src: random}.Rand()
}

// sweep draws every value once. Early sweeps hold the features' spreads at a
// guess: drawn from features that mean nothing yet, they would shrink, and be
// slow to grow back.
func (s sampler) sweep(early bool, random *rand.Rand) {
	var squares float64
	for _, e := range s.entries {
		miss := float64(e.value - s.predict(e.at))
		squares += miss * miss
	}
	noise := precision(squares, len(s.entries), 1, random)
	for side := range s.factors {
		s.drawSide(side, s.drawPriors(side, early, random), noise, random)
	}
}

// drawPriors returns the precision of each of a side's columns.
func (s sampler) drawPriors(side int, early bool, random *rand.Rand) (priors [1 + rank]float64) {
	own := s.factors[side]
	for member := range own.Rows {
		for j, v := range own.Row(member) {
			priors[j] += float64(v) * float64(v)
		}
	}
	for j, squares := range priors {
		if priors[j] = precision(squares, own.Rows, 0.1, random); early && j > 0 {
			priors[j] = 3 * math.Pow(float64(j), 0.7) // a few strong features, and many weak
		}
	}
	return priors
}

// drawSide draws one side's values in turn, given the other's and the precisions.
func (s sampler) drawSide(side int, priors [1 + rank]float64, noise float64, random *rand.Rand) {
	own, other := s.factors[side], s.factors[1-side]
	var scratch []float32
	for member, rated := range s.cases[side] {
		// Row j of inputs is what value j multiplies in each rating. The last row is their misses.
		n := len(rated)
		scratch = slices.Grow(scratch[:0], (2+rank)*n)
		inputs := kernel.View(2+rank, n, scratch[:(2+rank)*n])
		misses := inputs.Row(1 + rank)
		for i, e := range rated {
			for j, v := range other.Row(int(e.at[1-side])) {
				inputs.Data[j*n+i] = v
			}
			inputs.Data[i], misses[i] = 1, e.value-s.predict(e.at)
		}
		values := own.Row(member)
		for j, old := range values {
			x := inputs.Row(j)
			evidence := noise * kernel.Dot(x, x)
			total := evidence + priors[j]
			mean := (noise*kernel.Dot(x, misses) + evidence*float64(old)) / total
			values[j] = float32(mean + random.NormFloat64()/math.Sqrt(total))
			addScaled(misses, old-values[j], x)
		}
	}
}

// absorb makes f the mean of count samples, given that of the earlier ones.
func (f factors) absorb(sample factors, count int) {
	for side, mean := range f {
		kernel.Scale(mean, 1-1/float32(count), mean)
		kernel.AddScaled(mean, mean, 1/float32(count), sample[side])
	}
}
