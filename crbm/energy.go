package crbm

import (
	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// FreeEnergy returns the first layer's free energy of each frame from Order on,
// given those before it. With the dynamic biases a and b, and binary hidden
// units, that of a frame v is
//
//	|v − a|²/2 − Σ log(1 + exp(b + v·W))
//
// It lacks the log partition function, so it ranks only frames that share a
// history. frames must have no gaps between its rows. y has a row for each frame;
// the first layer of a stack ignores it.
func (m *Model) FreeEnergy(frames, y Matrix) []float64 {
	l := m.layers[0].pack(packing(true), false)
	if frames.Cols != l.visible.Size() || frames.Stride != frames.Cols {
		panic("crbm: frames have the wrong width, or gaps between them")
	}
	whole, inputs := newPass(l, chunkRows), rbm.NewMatrix(chunkRows, l.hidden.Size())
	var energies []float64
	for from := l.order; from < frames.Rows; from += chunkRows {
		to := min(from+chunkRows, frames.Rows)
		p, conditions := whole.slice(0, to-from), none
		if l.conditions > 0 {
			conditions = y.Slice(from, to)
		}
		past, v := l.split(l.windows(frames.Slice(from-l.order, to)))
		p.condition(past, conditions)
		p.Up(inputs.Slice(0, v.Rows), v)
		for i := range v.Rows {
			energies = append(energies, kernel.SquaredDistance(v.Row(i), p.visibleBiases.Row(i))/2-l.hidden.LogPartition(inputs.Row(i)))
		}
	}
	return energies
}
