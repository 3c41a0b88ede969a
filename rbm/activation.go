package rbm

import (
	"math"
	"slices"
	"sync"

	"example.com/mocap/internal/kernel"
)

func (u Units) mean(dst, x Matrix) {
	switch u.Kind {
	case Binary:
		kernel.Logistic(dst, x)
	case Gaussian:
		if dst.Rows > 0 && &dst.Data[0] != &x.Data[0] {
			kernel.Copy(dst, x)
		}
	case Binomial:
		kernel.Logistic(dst, x)
		kernel.Scale(dst, float32(u.Levels), dst)
	case Stepped:
		u.sumCopies(dst, x, func(copies, x Matrix, _, n int) { kernel.Logistic(copies, stepDown(copies, x, n)) })
	case Softplus:
		kernel.Softplus(dst, x)
	case ReLU:
		rectify(dst, x)
	case Softmax:
		softmax(dst, x, u.group())
	}
}

func (u Units) sample(dst, x Matrix, r Rand) {
	switch u.Kind {
	case Binary:
		kernel.SampleLogistic(dst, x, r)
	case Gaussian:
		kernel.Gaussian(dst, x, 1, r)
	case Binomial:
		kernel.Logistic(dst, x)
		u.sumCopies(dst, dst, func(copies, p Matrix, row, n int) {
			kernel.Bernoulli(copies, p, r.Stream(uint64(n)).From(row))
		})
	case Stepped:
		u.sumCopies(dst, x, func(copies, x Matrix, row, n int) {
			kernel.SampleLogistic(copies, stepDown(copies, x, n), r.Stream(uint64(n)).From(row))
		})
	case Softplus, ReLU:
		u.sampleRectified(dst, x, r)
	case Softmax:
		sampleSoftmax(dst, x, u.group(), r)
	}
}

func rectify(dst, x Matrix) { kernel.Clamp(dst, x, 0, math.MaxFloat32) }

// spareRows lends two rows of working space to the kinds that need it.
var spareRows = sync.Pool{New: func() any { return new([]float32) }}

func borrow(cols int) (loan *[]float32, a, b Matrix) {
	loan, _ = spareRows.Get().(*[]float32)
	if len(*loan) < 2*cols {
		*loan = make([]float32, 2*cols)
	}
	return loan, vector((*loan)[:cols]), vector((*loan)[cols : 2*cols])
}

// sumCopies sets dst to the sum of the Levels binary units that make each count.
// value sets the n'th copies in a row, given that row of x.
func (u Units) sumCopies(dst, x Matrix, value func(copies, x Matrix, row, n int)) {
	loan, input, copies := borrow(x.Cols)
	defer spareRows.Put(loan)
	for i := range x.Rows {
		sum := dst.Slice(i, i+1)
		copy(input.Data, x.Row(i))
		clear(sum.Data)
		for n := range u.Levels {
			value(copies, input, i, n)
			kernel.Add(sum, sum, copies)
		}
	}
}

// stepDown sets dst to the inputs of the n'th copies of stepped units, and returns it.
func stepDown(dst, x Matrix, n int) Matrix {
	offset := float32(n) + 0.5
	kernel.Clamp(dst, x, offset, offset) // a vector fill
	kernel.Sub(dst, x, dst)
	return dst
}

func (u Units) sampleRectified(dst, x Matrix, r Rand) {
	loan, deviation, noise := borrow(x.Cols)
	defer spareRows.Put(loan)
	for i := range x.Rows {
		in, out := x.Slice(i, i+1), dst.Slice(i, i+1)
		// √σ(x) = exp(−softplus(−x)/2), which the vector kernels can do.
		kernel.Scale(deviation, -1, in)
		kernel.Softplus(deviation, deviation)
		kernel.Scale(deviation, -0.5, deviation)
		kernel.Exp(deviation, deviation)
		clear(noise.Data)
		kernel.Gaussian(noise, noise, 1, r.From(i))
		if u.Kind == Softplus {
			kernel.Softplus(out, in)
			kernel.AddGated(out, 1, deviation, noise)
		} else {
			kernel.Gate(noise, noise, deviation)
			kernel.Add(out, in, noise)
			rectify(out, out)
		}
	}
}

func softmax(dst, x Matrix, n int) {
	for i := range x.Rows {
		out := dst.Row(i)
		oddsToBest(out, x.Row(i), n)
		for group := range slices.Chunk(out, n) {
			share := 1 / addUp(group)
			for k := range group {
				group[k] *= share
			}
		}
	}
}

func sampleSoftmax(dst, x Matrix, n int, r Rand) {
	for i := range x.Rows {
		out := dst.Row(i)
		oddsToBest(out, x.Row(i), n)
		for j := 0; j < len(out); j += n {
			group := out[j : j+n]
			// The unit to turn on is the number of running totals that fall short.
			target, sum, on := r.Uniform(i, j)*addUp(group), float32(0), 0
			for _, odds := range group[:n-1] {
				if sum += odds; sum < target {
					on++
				}
			}
			clear(group)
			group[on] = 1
		}
	}
}

// oddsToBest sets dst to each unit's probability over the greatest in its group of n.
func oddsToBest(dst, x []float32, n int) {
	for j := 0; j < len(x); j += n {
		in, out := x[j:j+n], dst[j:j+n]
		top := slices.Max(in)
		for k, v := range in {
			out[k] = v - top
		}
	}
	const floor = -40 // keeps probabilities and their products clear of denormal numbers
	kernel.Clamp(vector(dst), vector(dst), floor, 0)
	kernel.Exp(vector(dst), vector(dst))
}

func addUp(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func (u Units) logPartition(x []float32) float64 {
	sum := 0.0
	switch u.Kind {
	case Binary:
		sum = kernel.SoftplusSum(x)
	case Gaussian:
		sum = kernel.Dot(x, x) / 2
	case Binomial:
		sum = float64(u.Levels) * kernel.SoftplusSum(x)
	case Stepped:
		loan, copies, _ := borrow(len(x))
		defer spareRows.Put(loan)
		for n := range u.Levels {
			sum += kernel.SoftplusSum(stepDown(copies, vector(x), n).Data)
		}
	case Softplus:
		for _, v := range x {
			sum += softplusIntegral(float64(v))
		}
	case ReLU:
		for _, v := range x {
			on := float64(max(v, 0))
			sum += on * on / 2
		}
	case Softmax:
		for group := range slices.Chunk(x, u.group()) {
			top, total := slices.Max(group), 0.0
			for _, v := range group {
				total += math.Exp(float64(v - top))
			}
			sum += float64(top) + math.Log(total)
		}
	}
	return sum
}

// softplusIntegral returns the integral of log(1+eᵗ) up to x, which is
// −Li₂(−eˣ), by the dilogarithm's series in Bernoulli numbers.
func softplusIntegral(x float64) float64 {
	if x > 0 {
		return x*x/2 + math.Pi*math.Pi/6 - softplusIntegral(-x)
	}
	s := math.Log1p(math.Exp(x))
	q := s * s
	return s + q/4 + s*q*(1.0/36-q*(1.0/3600-q/211680))
}

var logTwoPi = math.Log(2 * math.Pi)

func (u Units) logBase(v float64) float64 {
	n := float64(u.Levels)
	switch u.Kind {
	case Gaussian:
		return -(v*v + logTwoPi) / 2
	case Binomial:
		all, _ := math.Lgamma(n + 1)
		on, _ := math.Lgamma(v + 1)
		off, _ := math.Lgamma(n - v + 1)
		return all - on - off
	case Stepped: // the offsets make the ways to reach v a Gaussian binomial coefficient
		sum := -v * v / 2
		for k := 1.0; k <= v; k++ {
			sum += math.Log(math.Expm1(k-n-1) / math.Expm1(-k))
		}
		return sum
	default:
		return -v * v / 2
	}
}
