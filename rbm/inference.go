package rbm

import (
	"math"

	"example.com/mocap/internal/kernel"
)

// chunkRows is how many cases a thread works on at once: few enough for its cache.
const chunkRows = 96

// chunks shares the rows of data among the threads. It calls do with each
// chunk's first row, its states, and a chain whose V is those states with the
// missing ones at zero, which cuts them off.
func (m *Machine) chunks(data Matrix, do func(first int, states Matrix, c *Chain)) {
	d, deviations := m.pack(kernel.Float32), m.Deviations()
	parts := min(kernel.Threads(), (data.Rows+chunkRows-1)/chunkRows)
	kernel.Parallel(parts, func(part int) {
		from, to := kernel.Split(data.Rows, part, parts)
		rows := min(chunkRows, to-from)
		states, v, h := NewMatrix(rows, m.Visible.Size()), NewMatrix(rows, m.Visible.Size()), NewMatrix(rows, m.Hidden.Size())
		c := d.chain()
		for ; from < to; from += rows {
			n := min(rows, to-from)
			c.V, c.H = v.Slice(0, n), h.Slice(0, n)
			m.encode(states.Slice(0, n), data.Slice(from, from+n), deviations)
			kernel.Copy(c.V, states.Slice(0, n))
			zeroMissing(c.V.Data)
			do(from, states.Slice(0, n), c)
		}
	})
}

func zeroMissing(v []float32) {
	if kernel.Finite(v) {
		return
	}
	for j, x := range v {
		if missing(x) {
			v[j] = 0
		}
	}
}

// HiddenMeans returns the mean of each hidden unit for each case: its features.
func (m *Machine) HiddenMeans(data Matrix) Matrix {
	means := NewMatrix(data.Rows, m.Hidden.Size())
	m.chunks(data, func(first int, _ Matrix, c *Chain) { c.Infer(means.Slice(first, first+c.V.Rows)) })
	return means
}

// Reconstruct returns the visible means after one mean-field pass up and down.
// This also predicts the missing values, from the units that are present.
func (m *Machine) Reconstruct(data Matrix) Matrix {
	out := NewMatrix(data.Rows, data.Cols)
	m.chunks(data, func(first int, _ Matrix, c *Chain) {
		c.Infer(c.H)
		c.Down(false)
		m.Decode(out.Slice(first, first+c.V.Rows), c.V)
	})
	return out
}

// FreeEnergy returns each case's F, where its probability, or density in the
// data's units, is exp(−F)/Z. A case with missing values is scored by the
// machine that lacks those units, whose Z is another.
func (m *Machine) FreeEnergy(data Matrix) []float64 {
	return m.energies(data, func(_ int, input []float32) float64 { return m.Hidden.LogPartition(input) })
}

// Energy returns the energy of each case together with its row of hidden states.
func (m *Machine) Energy(data, hidden Matrix) []float64 {
	return m.energies(data, func(row int, input []float32) float64 {
		return kernel.Dot(input, hidden.Row(row)) + m.Hidden.LogBase(hidden.Row(row))
	})
}

// energies subtracts, from the energy of the visible units alone, the hidden
// units' share, which depends on their input.
func (m *Machine) energies(data Matrix, hidden func(row int, input []float32) float64) []float64 {
	out := make([]float64, data.Rows)
	logDeviation := make([]float64, data.Cols)
	for j, d := range m.Deviations() {
		logDeviation[j] = math.Log(float64(d))
	}
	m.chunks(data, func(first int, states Matrix, c *Chain) {
		c.Coupling.Up(c.H, c.V)
		var sideways Matrix
		if c.lateral != nil {
			sideways = NewMatrix(c.V.Rows, c.V.Cols)
			c.lateral.packed.Mul(sideways, c.V, Matrix{})
		}
		for i := range states.Rows {
			v := c.V.Row(i)
			e := -kernel.Dot(v, m.VisibleBias) - m.Visible.LogBase(states.Row(i)) - hidden(first+i, c.H.Row(i))
			if c.lateral != nil {
				e -= kernel.Dot(v, sideways.Row(i)) / 2
			}
			for j, s := range states.Row(i) {
				if !missing(s) {
					e += logDeviation[j]
				}
			}
			out[first+i] = e
		}
	})
	return out
}
