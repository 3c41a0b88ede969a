package kernel

// sumChunk is how many terms are summed in float32 before they join a float64 total.
const sumChunk = 1024

// AddColumnSums adds s times the sum of x's rows to dst.
func AddColumnSums(dst []float32, s float32, x Matrix) {
	x.mustBe(x.Rows, len(dst))
	for i := range x.Rows {
		active.addScaled(dst, dst, x.Row(i), s)
	}
}

// SoftplusSum returns the sum of log(1+exp(x)).
func SoftplusSum(x []float32) float64 {
	var sum float64
	for i := 0; i < len(x); i += sumChunk {
		sum += float64(active.softplusSum(x[i:min(i+sumChunk, len(x))]))
	}
	return sum
}

// Dot returns the sum of a ∘ b.
func Dot(a, b []float32) float64 { return sumPairs(active.dot, a, b) }

// SquaredDistance returns the sum of (a − b)².
func SquaredDistance(a, b []float32) float64 { return sumPairs(active.squaredDistance, a, b) }

func sumPairs(f func(a, b []float32) float32, a, b []float32) float64 {
	if len(a) != len(b) {
		panic("kernel: lengths disagree")
	}
	var sum float64
	for i := 0; i < len(a); i += sumChunk {
		end := min(i+sumChunk, len(a))
		sum += float64(f(a[i:end], b[i:end]))
	}
	return sum
}

// Finite reports whether x is free of NaN and infinities.
func Finite(x []float32) bool { return active.sumTimesZero(x) == 0 }
