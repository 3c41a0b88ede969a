package marker

import (
	"math"
	"slices"
)

// A system is the normal equations of one pose. Parameters on different
// branches of the body share no marker, so row i of the matrix is zero outside
// tree.chain[i], and only those entries are stored. Eliminating from the leaves
// inwards keeps it so, at a tenth of the cost of a dense factorisation.
type system struct {
	rows  [][]float64
	right []float64
}

func newSystem() *system {
	s := &system{right: make([]float64, len(tree.chain))}
	for _, chain := range tree.chain {
		s.rows = append(s.rows, make([]float64, len(chain)))
	}
	return s
}

func (s *system) clear() {
	clear(s.right)
	for _, row := range s.rows {
		clear(row)
	}
}

// pull adds a spring of the given stiffness that wants parameter i to change by distance.
func (s *system) pull(i int, stiffness, distance float64) {
	s.rows[i][len(s.rows[i])-1] += stiffness
	s.right[i] += stiffness * distance
}

// factor replaces the matrix H by the lower triangle L for which H = LᵀL, and
// the right side g by L⁻ᵀg.
func (s *system) factor() {
	for i, row := range slices.Backward(s.rows) {
		last := len(row) - 1
		inverse := 1 / math.Sqrt(row[last])
		for k := range row {
			row[k] *= inverse
		}
		s.right[i] *= inverse
		for k, j := range tree.chain[i][:last] {
			above, factor := s.rows[j], row[k]
			for m, value := range row[:len(above)] {
				above[m] -= factor * value
			}
			s.right[j] -= factor * s.right[i]
		}
	}
}

// solve replaces the right side y by L⁻¹y, which after factor is the solution.
func (s *system) solve() []float64 {
	for i, row := range s.rows {
		last, sum := len(row)-1, s.right[i]
		for k, j := range tree.chain[i][:last] {
			sum -= row[k] * s.right[j]
		}
		s.right[i] = sum / row[last]
	}
	return s.right
}
