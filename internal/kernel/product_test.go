package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

var precisions = []Precision{Float32, BFloat16}

// rounded is the Go twin of the rounding that a product applies to its operands.
func rounded(m Matrix, p Precision) Matrix {
	m = clone(m)
	if p == BFloat16 && active.pairs != nil {
		for i, v := range m.Data {
			bits := math.Float32bits(v)
			m.Data[i] = math.Float32frombits((bits + 0x7fff + bits>>16&1) &^ 0xffff)
		}
	}
	return m
}

// addProduct adds s·a·b to dst, by gonum.
func addProduct(dst Matrix, s float32, a, b Matrix, p Precision) {
	general := func(m Matrix) blas32.General {
		return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: max(m.Stride, 1), Data: m.Data}
	}
	if a.Cols > 0 {
		blas32.Gemm(blas.NoTrans, blas.NoTrans, s, general(rounded(a, p)), general(rounded(b, p)), 1, general(dst))
	}
}

func checkProducts(t *testing.T, rng *rand.Rand, rows, inner, cols int, p Precision) {
	t.Helper()
	master := fenced(t, rng, inner, cols, rng.IntN(3))
	x, dst := fenced(t, rng, rows, inner, rng.IntN(3)), fenced(t, rng, rows, cols, rng.IntN(3))
	adds := []Matrix{{}, Repeat(fenced(t, rng, 1, cols, 0).Data, rows), fenced(t, rng, rows, cols, 5), dst}
	for _, mul := range []func(dst, x, add Matrix){NewWeights(master, p, false).Mul, NewWeights(transposed(master), p, true).MulT} {
		add, want := adds[rng.IntN(len(adds))], NewMatrix(rows, cols)
		if add.Data != nil {
			Copy(want, add)
		}
		addProduct(want, 1, x, master, p)
		mul(dst, x, add)
		wantClose(t, "product", dst, want, 1e-5, math.Sqrt(float64(inner)))
	}
}

func TestProductsMatchGonum(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, p := range precisions {
			for rows := range 8 {
				for cols := range 67 {
					checkProducts(t, rng, rows, rng.IntN(40), cols, p)
				}
			}
			for cols := 67; cols < 330; cols += 7 { // one row takes panels two at a time
				checkProducts(t, rng, 1, 1+rng.IntN(9), cols, p)
			}
			for _, size := range [][3]int{{13, 131, 203}, {101, 1, 70}, {110, 2801, 5}, {1, 61, 601}} {
				checkProducts(t, rng, size[0], size[1], size[2], p)
			}
		}
	})
}

func TestProductOfOverlappingRows(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		frames, master := fenced(t, rng, 20, 7, 0), fenced(t, rng, 21, 19, 0)
		windows := Matrix{Rows: 18, Cols: 21, Stride: 7, Data: frames.Data}
		for _, p := range precisions {
			got, want := NewMatrix(18, 19), NewMatrix(18, 19)
			NewWeights(master, p, false).Mul(got, windows, Matrix{})
			addProduct(want, 1, windows, master, p)
			wantClose(t, "windows", got, want, 1e-5, 1)
		}
	})
}

func TestProductIgnoresRowBlocking(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		x, bias := fenced(t, rng, 23, 301, 0), fenced(t, rng, 23, 150, 0)
		Clamp(x, x, 0, 9) // half of it zero
		for _, p := range precisions {
			w := NewWeights(fenced(t, rng, 301, 150, 0), p, false)
			whole, pieces := NewMatrix(23, 150), NewMatrix(23, 150)
			w.Mul(whole, x, bias)
			for _, parts := range []int{2, 5, 12, 23} {
				for part := range parts {
					from, to := Split(23, part, parts)
					w.Mul(pieces.Slice(from, to), x.Slice(from, to), bias.Slice(from, to))
				}
				wantSame(t, "pieces", pieces, whole)
			}
		}
	})
}

func randomTerms(t *testing.T, rng *rand.Rand, cases, rows, cols int, p Precision) ([]Term, Matrix) {
	t.Helper()
	terms := []Term{
		{X: fenced(t, rng, cases, rows, 1), Y: fenced(t, rng, cases, cols, 0)},
		{X: fenced(t, rng, cases/2, rows, 0), Y: fenced(t, rng, cases/2, cols, 2), Negative: true},
	}
	sum := NewMatrix(rows, cols)
	addProduct(sum, 1, transposed(terms[0].X), terms[0].Y, p)
	addProduct(sum, -1, transposed(terms[1].X), terms[1].Y, p)
	return terms, sum
}

// gradientSizes are cases, rows and columns.
var gradientSizes = [][3]int{{0, 3, 4}, {1, 1, 1}, {3, 17, 5}, {7, 5, 83}, {20, 70, 33}, {11, 49, 131}, {1031, 18, 150}}

func TestGradientMatchesGonum(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, size := range gradientSizes {
			terms, want := randomTerms(t, rng, size[0], size[1], size[2], Float32)
			got := fenced(t, rng, size[1], size[2], 3)
			Gradient(got, terms...)
			wantClose(t, "gradient", got, want, 1e-5, math.Sqrt(float64(size[0])))
		}
	})
}

// unpacked returns what w's two copies hold.
func unpacked(w *Weights) (plain, flipped Matrix) {
	identity := func(n int) Matrix {
		m := NewMatrix(n, n)
		for i := range n {
			m.Row(i)[i] = 1
		}
		return m
	}
	plain, flipped = NewMatrix(w.w.Rows, w.w.Cols), NewMatrix(w.w.Cols, w.w.Rows)
	w.Mul(plain, identity(w.w.Rows), Matrix{})
	w.MulT(flipped, identity(w.w.Cols), Matrix{})
	return plain, transposed(flipped)
}

func TestLearnStepsAndRepacksInAnyShares(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for i, size := range gradientSizes {
			for _, p := range precisions {
				step := Step{Rate: 0.1, Scale: 0.5, Momentum: 0.9, Decay: 0.1, Adam: i%2 == 1, Beta2: 0.99, Epsilon: 1, Count: 3}
				checkLearn(t, rng, size[0], size[1], size[2], p, step)
			}
		}
	})
}

func checkLearn(t *testing.T, rng *rand.Rand, cases, rows, cols int, p Precision, step Step) {
	t.Helper()
	terms, g := randomTerms(t, rng, cases, rows, cols, p)
	start := fenced(t, rng, rows, cols, 0)
	moments := func() Moments { return Moments{clone(start).Data, make([]float32, rows*cols)} }
	want := clone(start)
	step.Apply(want.Data, g.Data, moments())
	var whole Matrix
	for _, parts := range []int{1, 2, 7} {
		master, m := fenced(t, rng, rows, cols, parts-1), moments()
		Copy(master, start)
		w := NewWeights(master, p, true)
		Parallel(parts, func(part int) { w.Learn(part, parts, step, m, terms...) })
		if parts == 1 {
			whole = master
		}
		wantClose(t, "learnt", master, want, 2e-5, 1)
		wantSame(t, "shares", master, whole)
		plain, flipped := unpacked(w)
		wantSame(t, "plain copy", plain, rounded(master, p))
		wantSame(t, "transposed copy", flipped, rounded(master, p))
	}
}

func TestWrongShapesPanic(t *testing.T) {
	w := NewWeights(NewMatrix(3, 4), Float32, false)
	short := Matrix{Rows: 2, Cols: 3, Stride: 3, Data: make([]float32, 5, 6)}
	for name, call := range map[string]func(){
		"inner":      func() { w.Mul(NewMatrix(2, 4), NewMatrix(2, 4), Matrix{}) },
		"result":     func() { w.Mul(NewMatrix(2, 3), NewMatrix(2, 3), Matrix{}) },
		"bias":       func() { w.Mul(NewMatrix(2, 4), NewMatrix(2, 3), NewMatrix(1, 4)) },
		"short data": func() { w.Mul(NewMatrix(2, 4), short, Matrix{}) },
		"not packed": func() { w.MulT(NewMatrix(2, 3), NewMatrix(2, 4), Matrix{}) },
		"term":       func() { Gradient(NewMatrix(3, 4), Term{X: NewMatrix(2, 3), Y: NewMatrix(1, 4)}) },
		"moments":    func() { w.Learn(0, 1, Step{}, Moments{}) },
		"gate":       func() { Gate(NewMatrix(2, 3), NewMatrix(2, 3), NewMatrix(3, 2)) },
		"draw":       func() { Bernoulli(NewMatrix(2, 3), short, Rand{}) },
		"dot":        func() { Dot(zeros[:2], zeros[:1]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
