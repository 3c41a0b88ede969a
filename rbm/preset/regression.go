package preset

import (
	"math"

	"gonum.org/v1/gonum/optimize"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// regression is multinomial logistic regression.
type regression struct {
	weights rbm.Matrix // (inputs + 1) × classes; the last row is the bias
}

// probabilities returns those of each class for each case.
func (r regression) probabilities(x rbm.Matrix) rbm.Matrix {
	p := rbm.NewMatrix(x.Rows, r.weights.Cols)
	kernel.NewWeights(r.weights.Slice(0, x.Cols), kernel.Float32, false).Mul(p, x, kernel.Repeat(r.weights.Row(x.Cols), x.Rows))
	rbm.Layer{{Kind: rbm.Softmax, Size: p.Cols}}.Mean(p, p)
	return p
}

// fitRegression minimises the cross-entropy with the rows of labels that are
// known, plus a penalty on the squared weights. The inputs are first centred and scaled
// together to variance 1, so that their units do not matter.
func fitRegression(x, labels rbm.Matrix) regression {
	n, mean := x.Cols, make([]float32, x.Cols)
	kernel.AddColumnSums(mean, 1/float32(x.Rows), x)
	standard := rbm.NewMatrix(x.Rows, n)
	kernel.Sub(standard, x, kernel.Repeat(mean, x.Rows))
	scale := float32(1 / math.Sqrt(kernel.Dot(standard.Data, standard.Data)/float64(len(standard.Data))+1e-20))
	kernel.Scale(standard, scale, standard)

	r, slope := regression{rbm.NewMatrix(n+1, labels.Cols)}, rbm.NewMatrix(n+1, labels.Cols)
	penalty := max(float32(n)/10, 1) // so that many inputs may move a logit no further than ten may
	loss := func(w []float64) (sum float64) {
		for i, v := range w {
			r.weights.Data[i] = float32(v)
		}
		miss := r.probabilities(standard)
		for i := range miss.Rows {
			if p, want := miss.Row(i), labels.Row(i); kernel.Finite(want) {
				sum -= math.Log(kernel.Dot(p, want))
				kernel.Sub(miss.Slice(i, i+1), miss.Slice(i, i+1), labels.Slice(i, i+1))
			} else {
				clear(p)
			}
		}
		weights := r.weights.Slice(0, n)
		kernel.Gradient(slope.Slice(0, n), kernel.Term{X: standard, Y: miss})
		kernel.AddScaled(slope.Slice(0, n), slope.Slice(0, n), penalty, weights)
		clear(slope.Row(n))
		kernel.AddColumnSums(slope.Row(n), 1, miss)
		return sum + float64(penalty)*kernel.Dot(r.weights.Data[:n*labels.Cols], r.weights.Data[:n*labels.Cols])/2
	}
	// L-BFGS asks for the gradient only where it has just asked for the loss. Its
	// one error here is a line search that has run out of float32's precision,
	// and the result is then still the best point that it found.
	best, _ := optimize.Minimize(optimize.Problem{Func: loss, Grad: func(dst, _ []float64) {
		for i, v := range slope.Data {
			dst[i] = float64(v)
		}
	}}, make([]float64, len(slope.Data)), &optimize.Settings{MajorIterations: 200}, &optimize.LBFGS{})
	loss(best.X)

	// Fold the centring and scaling into the weights.
	for j, m := range mean {
		row := r.weights.Slice(j, j+1)
		kernel.Scale(row, scale, row)
		kernel.AddColumnSums(r.weights.Row(n), -m, row)
	}
	return r
}
