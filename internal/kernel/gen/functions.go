package main

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// These limits are those of package kernel's portable path.
const (
	logisticLimit = 40
	expLimit      = 87
	tiny          = 1e-30
)

const signBit = 1 << 31

// fit returns the polynomial that meets f at the Chebyshev nodes of an
// interval, which is nearly the best of its degree.
func fit(f func(float64) float64, low, high float64, degree int) []float64 {
	n := degree + 1
	powers, values := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for i := range n {
		x := (low+high)/2 + (high-low)/2*math.Cos(math.Pi*(float64(i)+0.5)/float64(n))
		values.SetVec(i, f(x))
		for j := range n {
			powers.Set(i, j, math.Pow(x, float64(j)))
		}
	}
	var coefficients mat.VecDense
	if err := coefficients.SolveVec(powers, values); err != nil {
		panic(err)
	}
	return coefficients.RawVector().Data
}

func (b *body) limit(x *value, limit float64) *value {
	return b.do(opMin, b.number(limit), b.do(opMax, b.number(-limit), x))
}

// exp returns exp(sign·x) as a product, of a number near 1 and a power of two.
func (b *body) exp(x *value, sign float64) (near1, power *value) {
	const (
		round  = 3<<22 + 127 // adding it leaves a biased exponent in the low bits
		ln2Top = 0.693359375 // has few enough bits for exact products
	)
	rounded := b.mulAdd(x, b.number(sign*math.Log2E), b.number(round))
	n := b.sub(rounded, b.number(round))
	rest := b.mulAdd(n, b.number(-sign*ln2Top), x)
	rest = b.mulAdd(n, b.number(sign*(ln2Top-math.Ln2)), rest)
	series := fit(func(r float64) float64 { return math.Exp(sign * r) }, -math.Ln2/2, math.Ln2/2, 5)
	return b.polynomial(rest, series), b.shift(opShiftLeft, rounded, 23)
}

func (b *body) logistic(x *value) *value {
	near1, power := b.exp(b.limit(x, logisticLimit), -1)
	divisor := b.mulAdd(near1, power, b.number(1))
	return b.do(opDiv, b.number(1), divisor)
}

func (b *body) softplus(x *value) *value {
	e := b.mul(b.exp(b.do(opMax, b.number(-logisticLimit), b.do(opOr, x, b.word(signBit))), 1))
	ratio := b.polynomial(e, fit(log1pOver, 0, 1, 8))
	return b.mulAdd(ratio, e, b.do(opMax, b.number(0), x))
}

func log1pOver(x float64) float64 { return math.Log1p(x) / x }

// minusLog returns −log(x), for a positive normal x.
func (b *body) minusLog(x *value) *value {
	exponent := b.shift(opShiftSigned, b.do(opIntSub, x, b.number(math.Sqrt2/2)), 23)
	f := b.sub(b.do(opIntSub, x, b.shift(opShiftLeft, exponent, 23)), b.number(1))
	series := fit(func(f float64) float64 { return -log1pOver(f) }, math.Sqrt2/2-1, math.Sqrt2-1, 5)
	return b.mulAdd(b.polynomial(f, series), f, b.mul(b.do(opToFloat, exponent), b.number(-math.Ln2)))
}

// uniform is package kernel's hash of the column, before its scaling by 2⁻²⁴.
func (b *body) uniform() *value {
	const stride = 0x9e3779b9
	step := b.word(uint32(b.loop.m.target().lanes) * stride)
	x := b.do(opIntAdd, b.get("start"), b.perLane("columns", func(lane uint32) uint32 { return lane * stride }))
	b.update(opIntAdd, "start", step)
	x = b.do(opIntMul, b.xor(x, b.shift(opShiftRight, x, 16)), b.word(0x21f0aaad))
	x = b.do(opIntMul, b.xor(b.xor(x, b.get("salt")), b.shift(opShiftRight, x, 15)), b.word(0x735a2d97))
	return b.do(opToFloat, b.do(opOr, b.shift(opShiftRight, x, 8), b.word(1)))
}

func (b *body) bernoulli(p *value) *value {
	return b.do(opKeepIfLess, b.mul(b.uniform(), b.number(0x1p-24)), p, b.number(1))
}

// normal inverts the normal distribution. For x in (−1, 1), erfinv(x)/x is a
// smooth function of √−log(1−x²), tails included.
func (b *body) normal() *value {
	const middle = 2
	x := b.mulAdd(b.uniform(), b.number(0x1p-23), b.number(-1))
	rest := b.mulAdd(b.xor(x, b.word(signBit)), x, b.number(1))
	s := b.sub(b.do(opSqrt, b.minusLog(rest)), b.number(middle))
	return b.mul(x, b.polynomial(s, fit(func(s float64) float64 {
		x := math.Sqrt(-math.Expm1(-(s + middle) * (s + middle)))
		return math.Sqrt2 * math.Erfinv(x) / x
	}, -middle, middle, 11)))
}

func (b *body) flush(x *value) *value {
	return b.do(opZeroIfLess, b.do(opAnd, x, b.word(signBit-1)), b.number(tiny), x)
}
