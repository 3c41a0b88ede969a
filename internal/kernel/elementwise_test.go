package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

var oddWidths = []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 50, 64, 77, 1100}

func TestElementwiseMatchesPortable(t *testing.T) {
	r := NewRand(5)
	cases := []struct {
		name             string
		tolerance, floor float64
		call             func(dst, a, b Matrix)
	}{
		{"add", 0, 0, Add},
		{"sub", 0, 0, Sub},
		{"gate", 0, 0, Gate},
		{"scale", 0, 0, func(dst, a, _ Matrix) { Scale(dst, 0.3, a) }},
		{"clamp", 0, 0, func(dst, a, _ Matrix) { Clamp(dst, a, -1, 2) }},
		{"add scaled", 1e-6, 1, func(dst, a, b Matrix) { AddScaled(dst, a, 0.3, b) }},
		{"add gated", 1e-6, 1, func(dst, a, b Matrix) { AddGated(dst, -0.3, a, b) }},
		{"column sums", 1e-6, 1, func(dst, _, b Matrix) { AddColumnSums(dst.Row(1), 0.3, b) }},
		{"logistic", 1e-6, 0, func(dst, a, _ Matrix) { Logistic(dst, a) }},
		{"softplus", 1e-6, 0, func(dst, a, _ Matrix) { Softplus(dst, a) }},
		{"exp", 1e-6, 0, func(dst, a, _ Matrix) { Exp(dst, a) }},
		{"bernoulli", 0, 0, func(dst, _, b Matrix) { Bernoulli(dst, b, r) }},
		{"sample logistic", 0, 0, func(dst, _, b Matrix) { SampleLogistic(dst, b, r) }},
		{"gaussian", 1e-4, 1, func(dst, _, b Matrix) { Gaussian(dst, b, 0.5, r) }},
	}
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, c := range cases {
			for i, cols := range oddWidths {
				got, a, b := fenced(t, rng, 3, cols, i%2), fenced(t, rng, 3, cols, 0), fenced(t, rng, 3, cols, i%3)
				Scale(a, 40, a)
				want := clone(got)
				c.call(got, a, b)
				on(&portable, func() { c.call(want, a, b) })
				wantClose(t, c.name, got, want, c.tolerance, c.floor)
			}
		}
	})
}

func TestActivationsAtTheExtremes(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		for _, c := range []struct {
			name string
			f    func(dst, x Matrix)
			want []float32
		}{
			{"logistic", Logistic, []float32{4.248354e-18, 4.248354e-18, 0.5, 0.7310586, 1}},
			{"softplus", Softplus, []float32{4.248354e-18, 4.248354e-18, math.Ln2, 1.3132617, 1e30}},
			{"exp", Exp, []float32{1.6458114e-38, 1.6458114e-38, 1, math.E, 6.0760303e37}},
		} {
			x := View(1, 6, []float32{-inf, -200, 0, 1, 1e30, nan})
			c.f(x, x)
			wantClose(t, c.name, x, View(1, 5, c.want), 1e-6, 0)
			if Finite(x.Data[5:]) {
				t.Errorf("%s hides NaN", c.name)
			}
		}
	})
}

func TestSums(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range oddWidths {
			a, b := fenced(t, rng, 1, n, 0).Data, fenced(t, rng, 1, n, 0).Data
			var want [3]float64
			for i := range a {
				x, y := float64(a[i]), float64(b[i])
				want[0] += x * y
				want[1] += (x - y) * (x - y)
				want[2] += math.Log1p(math.Exp(x))
			}
			for i, got := range []float64{Dot(a, b), SquaredDistance(a, b), SoftplusSum(a)} {
				if near := math.Abs(got-want[i]) <= 2e-6*float64(n); !near {
					t.Errorf("sum %d of %d values is %g, want %g", i, n, got, want[i])
				}
			}
		}
	})
}

func TestFiniteLooksEverywhere(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		x := fenced(t, rng, 1, 37, 0).Data
		for i := range x {
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				if x[i] = float32(bad); Finite(x) {
					t.Fatalf("missed %g at %d", bad, i)
				}
			}
			if x[i] = math.MaxFloat32; !Finite(x) {
				t.Fatal("refused large finite values")
			}
		}
	})
}

func TestStepsFollowTheirDefinitions(t *testing.T) {
	const rate, scale, keep, decay, keep2, epsilon = 0.01, 0.5, 0.9, 0.2, 0.99, 1e-3
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for i, n := range append(oddWidths, oddWidths[1:]...) {
			w, m, v := fenced(t, rng, 1, n, 0), fenced(t, rng, 1, n, 0), fenced(t, rng, 1, n, 0)
			Gate(v, v, v)
			g, want, wantM, wantV := fenced(t, rng, 1, n, 0), clone(w), clone(m), clone(v)
			step := Step{rate, scale, keep, decay, i >= len(oddWidths), keep2, epsilon, 1 + i}
			for j := range n {
				g, w, m, v := scale*float64(g.Data[j]), float64(w.Data[j]), float64(m.Data[j]), float64(v.Data[j])
				if count := float64(step.Count); step.Adam {
					m, v = keep*m+(1-keep)*g, keep2*v+(1-keep2)*g*g
					w += rate * (m/(1-math.Pow(keep, count))/(math.Sqrt(v/(1-math.Pow(keep2, count)))+epsilon) - decay*w)
				} else {
					m = keep*m + rate*(g-decay*w)
					w += m
				}
				want.Data[j], wantM.Data[j], wantV.Data[j] = float32(w), float32(m), float32(v)
			}
			step.Apply(w.Data, g.Data, Moments{m.Data, v.Data})
			wantClose(t, "weights", w, want, 1e-6, 1)
			wantClose(t, "first moment", m, wantM, 1e-6, 1)
			wantClose(t, "second moment", v, wantV, 1e-6, 1)
		}
	})
}

func TestIdleMomentsReachZeroAndDivergenceShows(t *testing.T) {
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		for _, adam := range []bool{false, true} {
			w, g, m := []float32{1, 1}, []float32{0, float32(math.NaN())}, Moments{[]float32{1, 1}, []float32{1, 1}}
			for i := range 110 { // 2⁻¹¹⁰ is still a normal number
				Step{Rate: 0.01, Scale: 1, Momentum: 0.5, Adam: adam, Beta2: 0.5, Count: i + 1}.Apply(w, g, m)
			}
			if m.First[0] != 0 || adam && m.Second[0] != 0 || !Finite(w[:1]) || Finite(w[1:]) {
				t.Errorf("adam %t: weights %v, moments %v", adam, w, m)
			}
		}
	})
}
