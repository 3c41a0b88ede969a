package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestDrawsIgnoreRowBlocking(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		x, r := fenced(t, rng, 9, 41, 0), NewRand(3)
		gaussian := func(dst, x Matrix, r Rand) { Gaussian(dst, x, 1, r) }
		for _, f := range []func(dst, x Matrix, r Rand){Bernoulli, SampleLogistic, gaussian} {
			whole, pieces := NewMatrix(9, 41), NewMatrix(9, 41)
			f(whole, x, r.Stream(7))
			f(pieces.Slice(0, 4), x.Slice(0, 4), r.Stream(7))
			f(pieces.Slice(4, 9), x.Slice(4, 9), r.From(4).Stream(7))
			wantSame(t, "pieces", pieces, whole)
		}
	})
}

func TestBernoulliComparesWithUniform(t *testing.T) {
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		p, got, r := NewMatrix(2, 1000), NewMatrix(2, 1000), NewRand(4)
		for j := range p.Cols {
			p.Row(0)[j] = r.Uniform(0, j)
			p.Row(1)[j] = math.Nextafter32(r.Uniform(1, j), 1)
		}
		Bernoulli(got, p, r)
		if never, always := Dot(got.Row(0), got.Row(0)), Dot(got.Row(1), got.Row(1)); never != 0 || always != 1000 {
			t.Errorf("%g ones at the threshold and %g just above, want 0 and 1000", never, always)
		}
	})
}

func TestGaussianIsTheNormalQuantileOfUniform(t *testing.T) {
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		x, r := NewMatrix(1, 1<<19), NewRand(6)
		Gaussian(x, x, 1, r)
		var farthest float64
		for j, got := range x.Data {
			want := distuv.UnitNormal.Quantile(float64(r.Uniform(0, j)))
			if near := math.Abs(float64(got)-want) <= 2e-4*math.Abs(want); !near {
				t.Fatalf("got %g, want %g", got, want)
			}
			farthest = max(farthest, math.Abs(want))
		}
		if farthest < 4.3 {
			t.Errorf("the tails reach only %g", farthest)
		}
	})
}

// Pairs of numbers that sit next to each other, in any direction of the table,
// should fill a grid evenly.
func TestNeighboursAreIndependent(t *testing.T) {
	const side, n = 32, 1 << 17
	r := NewRand(0)
	for name, pair := range map[string]func(i int) (a, b float32){
		"columns": func(i int) (a, b float32) { return r.Uniform(0, 2*i), r.Uniform(0, 2*i+1) },
		"lanes":   func(i int) (a, b float32) { return r.Uniform(i/16, i%16), r.Uniform(i/16, i%16+16) },
		"rows":    func(i int) (a, b float32) { return r.Uniform(0, i), r.Uniform(1, i) },
		"down":    func(i int) (a, b float32) { return r.Uniform(2*i, 0), r.Uniform(2*i+1, 0) },
		"seeds":   func(i int) (a, b float32) { return r.Uniform(i, 0), NewRand(1).Uniform(i, 0) },
		"streams": func(i int) (a, b float32) { return r.Stream(0).Uniform(i, 0), r.Uniform(i, 0) },
		"nesting": func(i int) (a, b float32) {
			return r.Stream(uint64(i+1)).Stream(0).Uniform(0, 0), r.Stream(0).Stream(uint64(i+1)).Uniform(0, 0)
		},
	} {
		counts, even := make([]float64, side*side), make([]float64, side*side)
		for i := range n {
			a, b := pair(i)
			counts[int(a*side)*side+int(b*side)]++
			even[i%len(even)]++
		}
		if p := (distuv.ChiSquared{K: side*side - 1}).CDF(stat.ChiSquare(counts, even)); p < 1e-4 || p > 1-1e-4 {
			t.Errorf("%s: χ² is at quantile %g", name, p)
		}
	}
}
