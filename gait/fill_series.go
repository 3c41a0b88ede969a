package gait

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"example.com/mocap/internal/series"
)

// The series here have NaN where a value is not known.

func unknowns(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func allUnknown(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !math.IsNaN(v) })
}

func newColumns(width, frames int) [][]float64 {
	columns := make([][]float64, width)
	for i := range columns {
		columns[i] = make([]float64, frames)
	}
	return columns
}

// spans yields the start and end of each run of the indices below n that are in it.
func spans(n int, in func(i int) bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from++ {
			to := from
			for to < n && in(to) {
				to++
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to
		}
	}
}

func holes(x []float64) iter.Seq2[int, int] {
	return spans(len(x), func(i int) bool { return math.IsNaN(x[i]) })
}

// joined returns x with straight lines across its holes and level ones at its
// ends, or the fallback throughout if none of it is known.
func joined(x []float64, fallback float64) []float64 {
	x = slices.Clone(x)
	for from, to := range holes(x) {
		before, after := fallback, fallback
		if to < len(x) {
			before, after = x[to], x[to]
		}
		if from > 0 {
			if before = x[from-1]; to == len(x) {
				after = before
			}
		}
		for i := from; i < to; i++ {
			x[i] = before + (after-before)*float64(i-from+1)/float64(to-from+1)
		}
	}
	return x
}

// localMean smooths the known values of x, and is NaN where x is.
func localMean(x []float64, sigma float64) []float64 {
	sums, counts := make([]float64, len(x)), make([]float64, len(x))
	for i, value := range x {
		if !math.IsNaN(value) {
			sums[i], counts[i] = value, 1
		}
	}
	sums, counts = series.Smooth(sums, sigma), series.Smooth(counts, sigma)
	for i, value := range x {
		if sums[i] /= counts[i]; math.IsNaN(value) {
			sums[i] = value
		}
	}
	return sums
}

// knownMean is 0 if nothing is known.
func knownMean(x []float64) float64 {
	var sum, count float64
	for _, value := range x {
		if !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	return sum / max(count, 1)
}

func meanSquare(x []float64) float64 {
	return knownMean(floats.MulTo(make([]float64, len(x)), x, x))
}

// A curveFit finds the series that best meets wishes about its values, slopes
// and bends, by least squares in linear time.
type curveFit struct {
	normal *mat.SymBandDense
	target *mat.VecDense
}

// newCurveFit takes a length of at least 3.
func newCurveFit(n int) curveFit {
	return curveFit{mat.NewSymBandDense(n, 2, nil), mat.NewVecDense(n, nil)}
}

// wish asks that the values from first on, times the taps, sum to a target.
func (c curveFit) wish(weight, target float64, first int, taps ...float64) {
	for i, a := range taps {
		c.target.SetVec(first+i, c.target.AtVec(first+i)+weight*a*target)
		for k := i; k < len(taps); k++ {
			c.normal.SetSymBand(first+i, first+k, c.normal.At(first+i, first+k)+weight*a*taps[k])
		}
	}
}

// solve returns zeros if the wishes do not settle the series.
func (c curveFit) solve() []float64 {
	normal, x := c.normal.RawSymBand(), c.target.RawVector().Data
	factor, ok := lapack64.Pbtrf(normal)
	if !ok {
		return make([]float64, len(x))
	}
	lapack64.Pbtrs(factor, blas64.General{Rows: len(x), Cols: 1, Stride: 1, Data: x})
	return x
}
