package rbm

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/mocap/internal/kernel"
)

// maxWhitened limits the columns, as the time of whitening grows with their cube.
const maxWhitened = 4096

// Whitener removes the mean and the pairwise correlations of data, by the map
// that changes it least (ZCA), so that a whitened image still looks like one.
type Whitener struct {
	Mean              []float32
	Forward, Backward Matrix // columns × columns, each the other's inverse
}

// NewWhitener returns the whitener of data. Directions with under a millionth
// of the greatest variance are not raised to variance 1, being mostly rounding.
//
// faint, from 0 to below 1, is the share of directions to treat as mostly noise.
// The greatest variance among those is added to every variance, so that they end
// with under ½ where the strong ones end near 1.
func NewWhitener(data Matrix, faint float64) (*Whitener, error) {
	n := data.Cols
	if !(faint >= 0 && faint < 1) {
		return nil, fmt.Errorf("the share of faint directions must be at least 0 and below 1, not %v", faint)
	}
	if n > maxWhitened {
		return nil, fmt.Errorf("whitening takes up to %d columns, and the data has %d", maxWhitened, n)
	}
	w := &Whitener{Mean: make([]float32, n), Forward: NewMatrix(n, n), Backward: NewMatrix(n, n)}
	mean, _ := columnMoments(data, n)
	for j, v := range mean {
		w.Mean[j] = float32(v)
	}
	const block = 512 // rows summed in float32, before the sum goes on in float64
	covariance, centred, products := make([]float64, n*n), NewMatrix(block, n), NewMatrix(n, n)
	for from := 0; from < data.Rows; from += block {
		x := centred.Slice(0, min(block, data.Rows-from))
		kernel.Sub(x, data.Slice(from, from+x.Rows), kernel.Repeat(w.Mean, x.Rows))
		kernel.Gradient(products, Term{X: x, Y: x})
		if !kernel.Finite(products.Data) {
			return nil, errors.New("whitening needs data with no missing or enormous values")
		}
		for i, v := range products.Data {
			covariance[i] += float64(v) / float64(data.Rows)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, covariance), true) || !(eigen.RawValues()[n-1] > 0) {
		return nil, errors.New("whitening needs cases that differ from each other")
	}
	variances, axes := eigen.RawValues(), eigen.RawQ()
	var noise float64
	if count := int(faint * float64(n)); count > 0 {
		noise = variances[count-1]
	}
	power := func(dst Matrix, exponent float64) {
		scales := make([]float64, n)
		for j, v := range variances {
			scales[j] = math.Pow(max(v+noise, 1e-6*variances[n-1]), exponent)
		}
		var scaled, product mat.Dense
		scaled.Apply(func(_, j int, v float64) float64 { return v * scales[j] }, axes)
		product.Mul(&scaled, axes.T())
		for i, v := range product.RawMatrix().Data {
			dst.Data[i] = float32(v)
		}
	}
	power(w.Forward, -0.5)
	power(w.Backward, 0.5)
	return w, nil
}

// Whiten returns data with mean 0 and no correlation between directions.
func (w *Whitener) Whiten(data Matrix) Matrix {
	white, packed := NewMatrix(data.Rows, data.Cols), kernel.NewWeights(w.Forward, kernel.Float32, false)
	centred := NewMatrix(chunkRows, data.Cols)
	for from := 0; from < data.Rows; from += chunkRows {
		x := centred.Slice(0, min(chunkRows, data.Rows-from))
		kernel.Sub(x, data.Slice(from, from+x.Rows), kernel.Repeat(w.Mean, x.Rows))
		packed.Mul(white.Slice(from, from+x.Rows), x, Matrix{})
	}
	return white
}

// Restore reverses Whiten.
func (w *Whitener) Restore(white Matrix) Matrix {
	data := NewMatrix(white.Rows, white.Cols)
	kernel.NewWeights(w.Backward, kernel.Float32, false).Mul(data, white, kernel.Repeat(w.Mean, white.Rows))
	return data
}
