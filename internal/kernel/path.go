package kernel

// path is one processor's set of kernels. Each takes its length from its first
// slice; portable.go says what each computes.
type path struct {
	name string

	addScaled func(dst, a, b []float32, s float32)
	scale     func(dst, x []float32, s float32)
	gate      func(dst, a, b []float32)
	addGated  func(dst, a, b []float32, s float32)
	clamp     func(dst, x []float32, low, high float32)

	logistic, softplus, exp func(dst, x []float32)

	softplusSum, sumTimesZero func(x []float32) float32
	dot, squaredDistance      func(a, b []float32) float32

	bernoulli, sampleLogistic func(dst, x []float32, start, salt uint32)
	gaussian                  func(dst, mean []float32, start, salt uint32, deviation float32)

	momentum func(w, g, m []float32, keep, gain, shrink float32)
	adam     func(w, g, m, v []float32, keep, gain, shrink, keep2, gain2, rate, ep float32)
}

var active = &portable

// Path names the kernels in use: "avx512", "avx2", "neon" or "go".
func Path() string { return active.name }
