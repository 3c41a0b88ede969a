package gait

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
)

const (
	linearOrder = 3
	// linearColumns bounds the features that an autoregression moves. It holds the rest.
	linearColumns = 64
)

// An autoregression foretells the change in some features from their last few
// values, each weighed by how much it shows.
type autoregression struct {
	columns         []int
	mean, reach     []float64
	low, high       []float64 // of the weighed values
	normal          mat.SymDense
	target, weights mat.Dense
	common          *mat.Dense
}

// byAutoregressions foretells each half of the takes from the other, once for each ridge.
func (f *forecast) byAutoregressions() (methods [][]kernel.Matrix) {
	reach := f.model.codec.Reach()
	fits := [2]*autoregression{newAutoregression(f.halves[1], reach), newAutoregression(f.halves[0], reach)}
	for _, ridge := range []float64{1e-4, 1e-3, 1e-2, 1e-1, 10} {
		fits[0].solve(ridge)
		fits[1].solve(ridge)
		rows := f.newRows()
		for i, at := range f.starts {
			fits[at.half].run(rows[i], at)
		}
		methods = append(methods, rows)
	}
	return methods
}

func newAutoregression(parts []excerpt, reach []float64) *autoregression {
	a := &autoregression{reach: reach}
	sizes := make([]float64, len(reach))
	var values []float64
	for i := range reach {
		values = values[:0]
		for _, e := range parts {
			for t := e.from; t < e.to; t++ {
				values = append(values, float64(e.rows.Row(t)[i]))
			}
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		a.columns, a.mean, sizes[i] = append(a.columns, i), append(a.mean, mean), reach[i]*deviation
		low, high := floats.Min(values)-2*deviation, floats.Max(values)+2*deviation
		a.low, a.high = append(a.low, reach[i]*(low-mean)), append(a.high, reach[i]*(high-mean))
	}
	slices.SortStableFunc(a.columns, func(i, k int) int { return cmp.Compare(sizes[k], sizes[i]) })
	a.columns = a.columns[:min(len(a.columns), linearColumns)]

	n := len(a.columns)
	var pasts, changes []float64
	for _, e := range parts {
		for t := e.from + linearOrder; t < e.to; t++ {
			window := a.weigh(e.rows.Slice(t-linearOrder, t+1))
			floats.Sub(window[linearOrder*n:], window[(linearOrder-1)*n:][:n])
			pasts, changes = append(pasts, window[:linearOrder*n]...), append(changes, window[linearOrder*n:]...)
		}
	}
	x := mat.NewDense(len(changes)/n, linearOrder*n, pasts)
	a.normal.SymOuterK(1, x.T())
	a.target.Mul(x.T(), mat.NewDense(len(changes)/n, n, changes))
	a.fitCommon()
	return a
}

// fitCommon finds the one set of weights on its own past that best suits every
// column. The ridge pulls toward that, which makes the most of short takes.
func (a *autoregression) fitCommon() {
	n := len(a.columns)
	normal, target := mat.NewDense(linearOrder, linearOrder, nil), mat.NewVecDense(linearOrder, nil)
	for i := range n {
		for lag := range linearOrder {
			target.SetVec(lag, target.AtVec(lag)+a.target.At(lag*n+i, i))
			for other := range linearOrder {
				normal.Set(lag, other, normal.At(lag, other)+a.normal.At(lag*n+i, other*n+i))
			}
		}
	}
	a.common = mat.NewDense(linearOrder*n, n, nil)
	if target.SolveVec(normal, target) == nil {
		for i := range linearOrder * n {
			a.common.Set(i, i%n, target.AtVec(i/n))
		}
	}
}

// solve sets the weights for a ridge, which is a share of the inputs' mean variance.
func (a *autoregression) solve(ridge float64) {
	n := a.normal.SymmetricDim()
	normal := mat.NewSymDense(n, nil)
	normal.CopySym(&a.normal)
	ridge *= normal.Trace()/float64(n) + 1e-12
	for i := range n {
		normal.SetSym(i, i, normal.At(i, i)+ridge)
	}
	var (
		factors mat.Cholesky
		target  mat.Dense
	)
	target.Scale(ridge, a.common)
	target.Add(&target, &a.target)
	if !factors.Factorize(normal) || factors.SolveTo(&a.weights, &target) != nil {
		a.weights = *mat.DenseCopyOf(a.common)
	}
}

// weigh returns the weighed columns of some rows, end to end.
func (a *autoregression) weigh(rows kernel.Matrix) []float64 {
	values := make([]float64, 0, rows.Rows*len(a.columns))
	for t := range rows.Rows {
		for _, i := range a.columns {
			values = append(values, a.reach[i]*(float64(rows.Row(t)[i])-a.mean[i]))
		}
	}
	return values
}

// run sets dst to the rows after a start. It keeps near the range that it was
// fitted to, so that an unstable fit does not run away.
func (a *autoregression) run(dst kernel.Matrix, at start) {
	n, past := len(a.columns), a.weigh(at.rows.Slice(at.frame+1-linearOrder, at.frame+1))
	for ahead := range dst.Rows {
		past = append(past, past[len(past)-n:]...)
		next, row := past[len(past)-n:], dst.Row(ahead)
		for k, x := range past[ahead*n:][:linearOrder*n] {
			floats.AddScaled(next, x, a.weights.RawRowView(k))
		}
		copy(row, at.rows.Row(at.frame))
		for k, i := range a.columns {
			next[k] = min(max(next[k], a.low[i]), a.high[i])
			row[i] = float32(a.mean[i] + next[k]/a.reach[i])
		}
	}
}
