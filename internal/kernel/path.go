package kernel

//go:generate go run ./gen

// path is one processor's set of kernels. Each takes its length from its first
// slice, or is given at least one row; portable.go says what each computes.
type path struct {
	name string

	lanes                 int // float32 values in a vector
	tileRows, tileVectors int // the largest tile
	pairs                 *pairKernels

	peak func(depth int) // the limit that benchmarks compare with; nil in plain Go

	copyRows  func(dst, x []float32, dstStride, xStride, rows, cols int, sign uint32)
	transpose func(dst, src []float32, dstStride, srcStride, quads int)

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

// pairKernels round to bfloat16, and keep two such numbers in each word of dst.
type pairKernels struct {
	// columns pairs neighbours in a row. It pads dst's rows with zeros to a multiple of eight words.
	columns func(dst, x []float32, dstStride, xStride, rows, cols int)
	// rows pairs the same elements of two matrices, and flips the bits in signs.
	rows func(dst, even, odd []float32, dstStride, evenStride, oddStride, rows, cols int, signs uint32)
}

var active = paths()[0]
