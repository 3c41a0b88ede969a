package crbm

import "testing"

func TestFreeEnergy(t *testing.T) {
	for name, c := range shapes {
		m := busy(c)
		frames, y := noise(chunkRows+9, 3, 1, 1), noise(chunkRows+9, c.Conditions(), 0.5, 2)
		energies := m.FreeEnergy(frames, y)
		if len(energies) != frames.Rows-c.Order {
			t.Fatalf("%s: %d energies for %d frames", name, len(energies), frames.Rows)
		}
		for i, got := range energies {
			at := i + c.Order
			if want := (naive{m.layers[0], frames.Slice(i, at).Data, y.Row(at)}).freeEnergy(frames.Row(at)); !near(got, want, 1e-4) {
				t.Errorf("%s: frame %d has the free energy %v, want %v", name, at, got, want)
			}
		}
	}
}
