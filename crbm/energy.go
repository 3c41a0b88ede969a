package crbm

import (
	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Scorer measures how well sequences suit a model's first layer. It is for one
// goroutine at a time.
type Scorer struct {
	steps  int
	layer  *packedLayer
	whole  pass
	v, h   Matrix // at the end of the chain
	dv, dh Matrix
	dPast  Matrix
}

// NewScorer returns a scorer of the free energy, which for a frame v with the
// dynamic biases a and b is
//
//	|v − a|²/2 − Σ log(1 + exp(b + v·W))
//
// for binary hidden units. That lacks the log partition function, which also
// depends on the history. With steps above zero it is estimated: the scorer
// subtracts the free energy of the frame that so many mean-field steps reach
// from v. The gradient takes that frame as fixed, which is exact once it settles.
func (m *Model) NewScorer(steps int) *Scorer {
	l := m.layers[0].pack(func(w Matrix, _ bool) *rbm.Weights { return packing(true)(w, true) }, true)
	visible, hidden := l.visible.Size(), l.hidden.Size()
	return &Scorer{
		steps: steps, layer: l, whole: newPass(l, chunkRows),
		v: rbm.NewMatrix(chunkRows, visible), dv: rbm.NewMatrix(chunkRows, visible),
		h: rbm.NewMatrix(chunkRows, hidden), dh: rbm.NewMatrix(chunkRows, hidden),
		dPast: rbm.NewMatrix(chunkRows, l.order*visible),
	}
}

// FreeEnergy returns the sum over all frames that have a whole history, which
// are those from Order on. frames must have no gaps between its rows. y has a
// row for each frame; the first layer of a stack ignores it. If gradient has
// rows, it gets the sum's derivative by every value of frames, in its roles as
// both frame and history.
func (s *Scorer) FreeEnergy(gradient, frames, y Matrix) float64 {
	if frames.Cols != s.v.Cols || frames.Stride != frames.Cols {
		panic("crbm: frames have the wrong width, or gaps between them")
	}
	kernel.Zero(gradient)
	order, sum := s.layer.order, 0.0
	for from := order; from < frames.Rows; from += chunkRows {
		to := min(from+chunkRows, frames.Rows)
		p := s.whole.slice(0, to-from)
		past, v := p.split(p.windows(frames.Slice(from-order, to)))
		conditions := none
		if p.conditions > 0 {
			conditions = y.Slice(from, to)
		}
		p.condition(past, conditions)
		sum += s.chunk(&p, v, gradient, from)
	}
	return sum
}

// chunk scores the frames v, of which the first is the row first of gradient.
func (s *Scorer) chunk(p *pass, v, gradient Matrix, first int) float64 {
	n := v.Rows
	dv, dh, vk, hk, dPast := s.dv.Slice(0, n), s.dh.Slice(0, n), s.v.Slice(0, n), s.h.Slice(0, n), s.dPast.Slice(0, n)
	sum := p.freeEnergy(dh, v)
	if gradient.Rows > 0 { // as a frame: v − a − W·h
		p.Down(dv, dh)
		kernel.Sub(gradient.Slice(first, first+n), v, dv)
	}

	// dv and dh become the derivatives by the dynamic biases.
	if s.steps > 0 {
		c := rbm.Chain{Visible: p.visible, Hidden: p.hidden, Coupling: p, V: vk, H: hk}
		kernel.Copy(hk, dh)
		c.Down(false)
		for range s.steps - 1 {
			c.Infer(hk)
			c.Down(false)
		}
		sum -= p.freeEnergy(hk, vk)
		kernel.Sub(dv, vk, v)
		kernel.Sub(dh, hk, dh)
	} else {
		kernel.Sub(dv, p.visibleBiases, v)
		kernel.Scale(dh, -1, dh)
	}

	if gradient.Rows > 0 { // as history
		p.a.backward(dPast, dv, none)
		p.b.backward(dPast, dh, dPast)
		for lag := range p.order {
			g := gradient.Slice(first-p.order+lag, first-p.order+lag+n)
			kernel.Add(g, g, dPast.Columns(lag*v.Cols, (lag+1)*v.Cols))
		}
	}
	return sum
}

// freeEnergy returns the sum for the frames v, and sets means to their hidden means.
func (p *pass) freeEnergy(means, v Matrix) float64 {
	p.Up(means, v)
	sum := 0.0
	for i := range v.Rows {
		sum += kernel.SquaredDistance(v.Row(i), p.visibleBiases.Row(i))/2 - p.hidden.LogPartition(means.Row(i))
	}
	p.hidden.Mean(means, means)
	return sum
}
