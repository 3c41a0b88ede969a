package crbm

import (
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// fold is the factored symmetric link multiplied out for one setting of its
// gains. It is an [rbm.Coupling] for the rows that share them.
type fold struct {
	layer          *packedLayer
	gains          []float32 // that product was made for; empty at first
	gated, product Matrix
	weights        *rbm.Weights

	visibleBiases, hiddenBiases Matrix
}

// worthFolding reports whether a frame of this many Gibbs steps gains by folding
// even if its y is new. The choice must not depend on other rows or frames,
// since it changes the rounding.
func (l *layer) worthFolding(steps int) bool {
	const advantage = 3 // in speed, of a product of matrices over that of a vector and a matrix
	v, h, f := float64(l.visible.Size()), float64(l.hidden.Size()), float64(l.factors)
	return f > 0 && 2*float64(steps+1)*(f*(v+h)-v*h) > v*f*h/advantage
}

func newFold(l *packedLayer, p packer) *fold {
	f := &fold{
		layer: l, gains: make([]float32, 0, l.factors),
		gated:   rbm.NewMatrix(l.visible.Size(), l.factors),
		product: rbm.NewMatrix(l.visible.Size(), l.hidden.Size()),
	}
	f.weights = p(f.product, true)
	return f
}

// take makes f the coupling of p's rows from first on, for as long as their
// gains are the same, and returns how many that is.
func (f *fold) take(p *pass, first int) int {
	gains := p.w.gains
	if !slices.Equal(f.gains, gains.Row(first)) {
		f.gains = append(f.gains[:0], gains.Row(first)...)
		kernel.Gate(f.gated, f.layer.symmetric.in, kernel.Repeat(f.gains, f.gated.Rows))
		f.layer.packedSymmetric.out.Mul(f.product, f.gated, none)
		f.weights.Pack()
	}
	end := first + 1
	for end < gains.Rows && slices.Equal(f.gains, gains.Row(end)) {
		end++
	}
	f.visibleBiases, f.hiddenBiases = p.visibleBiases.Slice(first, end), p.hiddenBiases.Slice(first, end)
	return end - first
}

func (f *fold) Up(input, visible Matrix) { f.weights.Mul(input, visible, f.hiddenBiases) }

func (f *fold) Down(input, hidden Matrix) { f.weights.MulT(input, hidden, f.visibleBiases) }
