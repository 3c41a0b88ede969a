package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A bridge carries one series across its holes as a Gaussian process, by Kalman
// smoothing. The series is a quick, smooth wobble plus known terms whose weights
// drift. The wobble makes the edges seamless, and the terms carry what the known
// strides have in common.
type bridge struct {
	wobble float64 // its time constant, in frames; its variance is 1
	noise  float64 // the variance of what is new in every frame
	terms  []term
}

// A term is a known series times a weight, which has a variance and forgets its
// past over so many frames.
type term struct {
	values           []float64 // nil for all ones
	variance, memory float64
}

// cross fills the holes of y, and returns the log likelihood of its known values
// at the scale that suits them best.
func (b bridge) cross(y []float64) float64 {
	// The state is the wobble, its slope, and then the weights.
	n := 2 + len(b.terms)
	keep, fresh, state, cov := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n*n)
	keep[0], keep[1] = math.Exp(-1/b.wobble), math.Exp(-1/b.wobble)
	g := keep[0] * keep[0] / (1 - keep[0]*keep[0])
	slope := 1 / (g * (2*g + 1))
	cov[0], cov[1], cov[n], cov[n+1] = 1, g*slope, g*slope, slope
	for k, term := range b.terms {
		keep[2+k], cov[(2+k)*(n+1)] = math.Exp(-1/term.memory), term.variance
	}
	for i := 1; i < n; i++ {
		fresh[i] = cov[i*(n+1)] * (1 - keep[i]*keep[i])
	}
	seen := make([]float64, n)
	see := func(t int) {
		seen[0] = 1
		for k, term := range b.terms {
			if seen[2+k] = 1; term.values != nil {
				seen[2+k] = term.values[t]
			}
		}
	}

	gains, guesses, doubts := make([]float64, n*len(y)), make([]float64, len(y)), make([]float64, len(y))
	var count, surprise, logDoubt float64
	for t, value := range y {
		see(t)
		gain := gains[t*n:][:n]
		for i := range gain {
			gain[i] = floats.Dot(cov[i*n:][:n], seen)
		}
		guesses[t], doubts[t] = floats.Dot(state, seen), floats.Dot(gain, seen)+b.noise
		trust := 0.0
		if miss := value - guesses[t]; !math.IsNaN(value) {
			trust = 1 / doubts[t]
			floats.AddScaled(state, miss*trust, gain)
			count, surprise, logDoubt = count+1, surprise+miss*miss*trust, logDoubt+math.Log(doubts[t])
		}
		for i := range n {
			floats.AddScaled(cov[i*n:][:n], -gain[i]*trust, gain)
		}
		state[0] += state[1]
		floats.Mul(state, keep)
		floats.Add(cov[:n], cov[n:2*n])
		for i := range n {
			row := cov[i*n:][:n]
			row[0] += row[1]
			for k := range row {
				row[k] *= keep[i] * keep[k]
			}
			row[i] += fresh[i]
		}
	}

	pull := make([]float64, n) // of the later values on the state
	for t, value := range slices.Backward(y) {
		floats.Mul(pull, keep)
		pull[1] += pull[0]
		if smoothed := guesses[t] + floats.Dot(gains[t*n:][:n], pull); math.IsNaN(value) {
			y[t] = smoothed
		} else {
			see(t)
			floats.AddScaled(pull, (value-smoothed)/doubts[t], seen)
		}
	}
	return -(count*math.Log(surprise/max(count, 1)+1e-30) + logDoubt) / 2
}
