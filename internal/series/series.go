// Package series smooths and summarises evenly sampled signals. Widths are in
// samples.
package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// BellTo sets weights, of odd length, to a centred Gaussian that sums to 1.
func BellTo[F float32 | float64](weights []F, sigma float64) {
	var sum F
	for i := range weights {
		z := float64(i-len(weights)/2) / sigma
		weights[i] = F(math.Exp(-z * z / 2))
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
	}
}

// Smooth returns x under a Gaussian of the given width. Near the ends it
// averages the samples that exist.
func Smooth(x []float64, sigma float64) []float64 {
	radius := min(int(math.Ceil(3*sigma)), len(x))
	weights, out := make([]float64, 2*radius+1), make([]float64, len(x))
	BellTo(weights, sigma)
	for i := range x {
		from, to := max(0, i-radius), min(len(x), i+radius+1)
		w := weights[from-i+radius : to-i+radius]
		out[i] = floats.Dot(w, x[from:to])
		if len(w) < len(weights) {
			out[i] /= floats.Sum(w)
		}
	}
	return out
}

// Quantile returns the value that a share p of x lies below, or 0 if x is empty.
func Quantile(x []float64, p float64) float64 {
	if len(x) == 0 {
		return 0
	}
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(x)), nil)
}

// Clamp returns x held between low and high.
func Clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// Ramp rises smoothly from 0, where x is at from, to 1, where it is at to.
func Ramp(x, from, to float64) float64 {
	t := Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}
