//go:build !race

package kernel

import (
	"math/rand/v2"
	"testing"
)

// The race detector makes sync.Pool forget at random, hence the build tag.
func TestAnUpdateAllocatesNothing(t *testing.T) {
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		for _, p := range precisions {
			w, v, h := NewWeights(noise(30, 50), p, true), noise(9, 30), noise(9, 50)
			m := Moments{First: make([]float32, 30*50)}
			update := func(part int) {
				w.Mul(h, v, Repeat(zeros[:50], 9))
				SampleLogistic(h, h, NewRand(1).Stream(2))
				w.MulT(v, h, v)
				Gate(v, v, v)
				w.Learn(part, 2, Step{}, m, Term{X: v, Y: h}, Term{X: v, Y: h, Negative: true})
			}
			if n := testing.AllocsPerRun(10, func() { crew.busy.Lock(); crew.run(1, 1, update) }); n > 0 {
				t.Errorf("%g allocations", n)
			}
		}
	})
}
