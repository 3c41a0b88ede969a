package crbm

import (
	"testing"

	"example.com/mocap/rbm"
)

func TestFreeEnergyAndItsGradient(t *testing.T) {
	for name, c := range shapes {
		m := busy(c)
		frames, y := noise(chunkRows+9, 3, 1, 1), noise(chunkRows+9, c.Conditions(), 0.5, 2)
		for _, steps := range []int{0, 200} {
			// With steps, each frame is measured against the mode nearest to it.
			modes := m.NewScorer(steps)
			want := func() float64 {
				sum := 0.0
				for i := c.Order; i < frames.Rows; i++ {
					sum += naive{m.layers[0], frames.Slice(i-c.Order, i).Data, y.Row(i)}.freeEnergy(frames.Row(i))
				}
				return sum
			}
			if steps > 0 {
				frames, y = frames.Slice(0, 6), y.Slice(0, 6)
				want = func() float64 { return modes.FreeEnergy(none, frames, y) }
			}
			gradient := rbm.NewMatrix(frames.Rows, 3)
			if got := m.NewScorer(steps).FreeEnergy(gradient, frames, y); !near(got, want(), 1e-4) || steps > 0 && got < 0 {
				t.Errorf("%s, %d steps: free energy %v, want %v", name, steps, got, want())
			}
			for i, got := range gradient.Data {
				if d := slope(&frames.Data[i], want); !near(float64(got), d, 5e-3) {
					t.Fatalf("%s, %d steps: gradient %d is %v, finite difference %v", name, steps, i, got, d)
				}
			}
		}
	}
}
