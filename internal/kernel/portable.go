package kernel

import "math"

const (
	logisticLimit = 40
	expLimit      = 87
	tiny          = 1e-30
)

// portable is the plain Go twin of every vector kernel.
var portable = path{
	name: "go", lanes: 4, tileRows: 2, tileVectors: 1,

	copyRows: func(dst, x []float32, dstStride, xStride, rows, cols int, sign uint32) {
		for i := range rows {
			row := dst[i*dstStride:]
			for j, v := range x[i*xStride:][:cols] {
				row[j] = math.Float32frombits(math.Float32bits(v) ^ sign)
			}
		}
	},
	transpose: func(dst, src []float32, dstStride, srcStride, quads int) {
		for i := range 4 {
			for j, v := range src[i*srcStride:][:4*quads] {
				dst[j*dstStride+i] = v
			}
		}
	},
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

func tilePortable(t *tile) {
	var s00, s01, s02, s03, s10, s11, s12, s13 float32
	upper, lower := t.a, t.a[(t.rows-1)*t.aStride:]
	k := 0
	for b := t.b[:4*t.depth]; len(b) >= 4; b = b[4:] {
		x, y := upper[k], lower[k]
		s00, s10 = s00+x*b[0], s10+y*b[0]
		s01, s11 = s01+x*b[1], s11+y*b[1]
		s02, s12 = s02+x*b[2], s12+y*b[2]
		s03, s13 = s03+x*b[3], s13+y*b[3]
		k += t.aStep
	}
	sums := [2][4]float32{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
	for i := range t.rows {
		for j := range t.cols {
			t.dst[i*t.dstStride+j] = sums[i][j] + t.add[i*t.addStride+j]
		}
	}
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
