package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachPath runs a test on every path that this processor has.
func eachPath(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	t.Helper()
	for _, p := range paths() {
		t.Run(p.name, func(t *testing.T) { on(p, func() { test(t, rand.New(rand.NewPCG(1, 2))) }) })
	}
}

func on(p *path, f func()) {
	defer func(before *path) { active = before }(active)
	active = p
	f()
}

// sentinel is a NaN, so that reading it spoils a result, and one that no arithmetic makes.
const sentinel = 0x7f812345

// fenced returns normal numbers with gap sentinels between their rows and more
// at both ends. The test fails if any sentinel changes.
func fenced(t *testing.T, rng *rand.Rand, rows, cols, gap int) Matrix {
	t.Helper()
	const margin = 67
	all := slices.Repeat([]float32{math.Float32frombits(sentinel)}, 2*margin+rows*(cols+gap))
	m := Matrix{Rows: rows, Cols: cols, Stride: cols + gap, Data: all[margin : len(all)-margin]}
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	t.Cleanup(func() {
		for i, v := range all {
			inside := i >= margin && i < len(all)-margin && (i-margin)%m.Stride < cols
			if !inside && math.Float32bits(v) != sentinel {
				t.Errorf("%d×%d matrix: word %d was overwritten", rows, cols, i-margin)
				return
			}
		}
	})
	return m
}

func clone(m Matrix) Matrix {
	c := NewMatrix(m.Rows, m.Cols)
	Copy(c, m)
	return c
}

func transposed(m Matrix) Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Row(j)[i] = v
		}
	}
	return t
}

// wantClose allows an error of tolerance × (floor + |want|).
func wantClose(t *testing.T, what string, got, want Matrix, tolerance, floor float64) {
	t.Helper()
	for i := range want.Rows {
		for j, w := range want.Row(i) {
			g := got.Row(i)[j]
			if near := math.Abs(float64(g-w)) <= tolerance*(floor+math.Abs(float64(w))); g != w && !near {
				t.Fatalf("%s, %d×%d: element (%d, %d) is %g, want %g", what, want.Rows, want.Cols, i, j, g, w)
			}
		}
	}
}

func wantSame(t *testing.T, what string, got, want Matrix) {
	t.Helper()
	wantClose(t, what, got, want, 0, 0)
}
