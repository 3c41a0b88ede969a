package kernel

import "math"

const (
	logisticLimit = 40
	expLimit      = 87
	tiny          = 1e-30
)

// portable is the plain Go twin of every vector kernel.
var portable = path{
	name: "go",

	addScaled: func(dst, a, b []float32, s float32) {
		for i := range dst {
			dst[i] = a[i] + s*b[i]
		}
	},
	scale: func(dst, x []float32, s float32) {
		for i := range dst {
			dst[i] = s * x[i]
		}
	},
	gate: func(dst, a, b []float32) {
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	},
	addGated: func(dst, a, b []float32, s float32) {
		for i := range dst {
			dst[i] += s * (a[i] * b[i])
		}
	},
	clamp: func(dst, x []float32, low, high float32) {
		for i := range dst {
			dst[i] = min(max(x[i], low), high)
		}
	},
	logistic: func(dst, x []float32) {
		for i := range dst {
			dst[i] = logistic(x[i])
		}
	},
	softplus: func(dst, x []float32) {
		for i := range dst {
			dst[i] = softplus(x[i])
		}
	},
	exp: func(dst, x []float32) {
		for i := range dst {
			dst[i] = float32(exp(x[i], expLimit))
		}
	},
	softplusSum: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += softplus(v)
		}
		return sum
	},
	sumTimesZero: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += v - v
		}
		return sum
	},
	dot: func(a, b []float32) (sum float32) {
		for i := range a {
			sum += a[i] * b[i]
		}
		return sum
	},
	squaredDistance: func(a, b []float32) (sum float32) {
		for i := range a {
			d := a[i] - b[i]
			sum += d * d
		}
		return sum
	},
	bernoulli: func(dst, p []float32, start, salt uint32) {
		for i := range dst {
			dst[i] = indicator(uniform(start, salt, i) < p[i])
		}
	},
	sampleLogistic: func(dst, x []float32, start, salt uint32) {
		for i := range dst {
			dst[i] = indicator(uniform(start, salt, i) < logistic(x[i]))
		}
	},
	gaussian: func(dst, mean []float32, start, salt uint32, deviation float32) {
		for i := range dst {
			u := float64(uniform(start, salt, i))
			dst[i] = mean[i] + deviation*float32(math.Sqrt2*math.Erfinv(2*u-1))
		}
	},
	momentum: func(w, g, m []float32, keep, gain, shrink float32) {
		for i := range w {
			m[i] = flush(keep*m[i] + gain*g[i] + shrink*w[i])
			w[i] += m[i]
		}
	},
	adam: func(w, g, m, v []float32, keep, gain, shrink, keep2, gain2, rate, ep float32) {
		for i := range w {
			m[i] = flush(keep*m[i] + gain*g[i])
			v[i] = flush(keep2*v[i] + gain2*g[i]*g[i])
			w[i] = flush(w[i] + shrink*w[i] + rate*m[i]/(float32(math.Sqrt(float64(v[i])))+ep))
		}
	},
}

func exp(x, limit float32) float64 { return math.Exp(float64(min(max(x, -limit), limit))) }

func logistic(x float32) float32 { return float32(1 / (1 + exp(-x, logisticLimit))) }

func softplus(x float32) float32 {
	return max(x, 0) + float32(math.Log1p(exp(min(x, -x), logisticLimit)))
}

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func flush(x float32) float32 {
	if max(x, -x) < tiny {
		return 0
	}
	return x
}
