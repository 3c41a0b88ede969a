package crbm

import (
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// none is the absent matrix: nothing to add, or nothing wanted.
var none Matrix

// packer lays a matrix out for products, and for transposed ones too if asked.
type packer func(w Matrix, transposed bool) *rbm.Weights

// packing returns the packer for float32 products if exact, or else the fastest.
func packing(exact bool) packer {
	precision := kernel.BFloat16
	if exact {
		precision = kernel.Float32
	}
	return func(w Matrix, transposed bool) *rbm.Weights { return kernel.NewWeights(w, precision, transposed) }
}

func packAll(layers []*layer, exact bool) []*packedLayer {
	packed := make([]*packedLayer, len(layers))
	for i, l := range layers {
		packed[i] = l.pack(packing(exact), false)
	}
	return packed
}

// packedLayer is a layer ready for products. Weights that it lacks are nil.
type packedLayer struct {
	*layer
	packedSymmetric, packedAutoregressive, packedHistory packedLink
	packedVisibleY, packedHiddenY                        *rbm.Weights
}

type packedLink struct {
	in, gain, out *rbm.Weights
	ones          []float32 // one for each factor
}

// pack readies the layer. With learning set, errors can also flow back from
// the biases as far as the factors.
func (l *layer) pack(p packer, learning bool) *packedLayer {
	return &packedLayer{
		layer:                l,
		packedSymmetric:      l.symmetric.pack(p, true, true),
		packedAutoregressive: l.autoregressive.pack(p, false, learning),
		packedHistory:        l.history.pack(p, false, learning),
		packedVisibleY:       p.optional(l.visibleY, false),
		packedHiddenY:        p.optional(l.hiddenY, false),
	}
}

func (k link) pack(p packer, backIn, backOut bool) packedLink {
	return packedLink{
		in: p(k.in, backIn), gain: p.optional(k.gain, false), out: p.optional(k.out, backOut),
		ones: slices.Repeat([]float32{1}, k.out.Rows),
	}
}

func (p packer) optional(w Matrix, transposed bool) *rbm.Weights {
	if w.Rows == 0 {
		return nil
	}
	return p(w, transposed)
}

// flow is a link together with its factors' values for some cases. The matrices
// of a plain link have no columns.
type flow struct {
	*packedLink
	gains                 Matrix
	fromIn, fromInGated   Matrix // x·in, and that times the gains
	fromOut, fromOutGated Matrix // d·outᵀ, and that times the gains
	dGains                Matrix // fromIn ∘ fromOut
}

func newFlow(k *packedLink, rows int) flow {
	f := flow{packedLink: k}
	for _, m := range f.matrices() {
		*m = rbm.NewMatrix(rows, len(k.ones))
	}
	kernel.Copy(f.gains, kernel.Repeat(k.ones, rows))
	return f
}

func (f *flow) matrices() [6]*Matrix {
	return [...]*Matrix{&f.gains, &f.fromIn, &f.fromInGated, &f.fromOut, &f.fromOutGated, &f.dGains}
}

func (f flow) slice(from, to int) flow {
	for _, m := range f.matrices() {
		*m = m.Slice(from, to)
	}
	return f
}

func (f *flow) setGains(y Matrix) {
	if f.gain != nil {
		f.gain.Mul(f.gains, y, kernel.Repeat(f.ones, y.Rows))
	}
}

// forward sets dst to add plus the link's output for x.
func (f *flow) forward(dst, x, add Matrix) {
	if f.out == nil {
		f.in.Mul(dst, x, add)
		return
	}
	f.in.Mul(f.fromIn, x, none)
	kernel.Gate(f.fromInGated, f.fromIn, f.gains)
	f.out.Mul(dst, f.fromInGated, add)
}

// backward sets dst to add plus the transposed link's output for d.
func (f *flow) backward(dst, d, add Matrix) {
	if f.out != nil {
		f.toFactors(d)
		d = f.fromOutGated
	}
	f.in.MulT(dst, d, add)
}

func (f *flow) toFactors(d Matrix) {
	f.out.MulT(f.fromOut, d, none)
	kernel.Gate(f.fromOutGated, f.fromOut, f.gains)
}

// pass is a layer conditioned on the history and y of some cases, which makes
// it a plain RBM for each. It is an [rbm.Coupling].
type pass struct {
	*packedLayer
	w, a, b flow // the symmetric, autoregressive and history links

	visibleBiases, hiddenBiases Matrix
}

func newPass(l *packedLayer, rows int) pass {
	return pass{
		packedLayer:   l,
		w:             newFlow(&l.packedSymmetric, rows),
		a:             newFlow(&l.packedAutoregressive, rows),
		b:             newFlow(&l.packedHistory, rows),
		visibleBiases: rbm.NewMatrix(rows, l.visible.Size()),
		hiddenBiases:  rbm.NewMatrix(rows, l.hidden.Size()),
	}
}

// slice returns the pass for some of p's rows, sharing their storage.
func (p *pass) slice(from, to int) pass {
	return pass{
		packedLayer: p.packedLayer,
		w:           p.w.slice(from, to), a: p.a.slice(from, to), b: p.b.slice(from, to),
		visibleBiases: p.visibleBiases.Slice(from, to), hiddenBiases: p.hiddenBiases.Slice(from, to),
	}
}

// condition sets the gains and biases. A layer with no conditions ignores y.
func (p *pass) condition(past, y Matrix) {
	p.w.setGains(y)
	dynamicBias(p.visibleBiases, p.visibleBias, &p.a, past, p.packedVisibleY, y)
	dynamicBias(p.hiddenBiases, p.hiddenBias, &p.b, past, p.packedHiddenY, y)
}

func dynamicBias(dst Matrix, static []float32, f *flow, past Matrix, fromY *rbm.Weights, y Matrix) {
	add := kernel.Repeat(static, dst.Rows)
	if fromY != nil {
		fromY.Mul(dst, y, add)
		add = dst
	}
	f.setGains(y)
	f.forward(dst, past, add)
}

func (p *pass) Up(input, visible Matrix) { p.w.forward(input, visible, p.hiddenBiases) }

func (p *pass) Down(input, hidden Matrix) { p.w.backward(input, hidden, p.visibleBiases) }

// infer sets dst to the hidden means of a layer below the top, which is plain
// and has no conditions. Each row of windows is a history and then its frame.
func (l *packedLayer) infer(dst, windows Matrix) {
	past, frames := l.split(windows)
	l.packedHistory.in.Mul(dst, past, kernel.Repeat(l.hiddenBias, dst.Rows))
	l.packedSymmetric.in.Mul(dst, frames, dst)
	l.hidden.Mean(dst, dst)
}

// emit sets the frame in each of windows to its mean, given the hidden states
// of a layer below the top.
func (l *packedLayer) emit(windows, hidden Matrix) {
	past, frames := l.split(windows)
	l.packedAutoregressive.in.Mul(frames, past, kernel.Repeat(l.visibleBias, frames.Rows))
	l.packedSymmetric.in.MulT(frames, hidden, frames)
	l.visible.Mean(frames, frames)
}

// windows returns every run of order+1 frames as a row. The rows overlap, and
// frames must have no gaps between its own.
func (l *layer) windows(frames Matrix) Matrix {
	return Matrix{Rows: frames.Rows - l.order, Cols: (l.order + 1) * frames.Cols, Stride: frames.Cols, Data: frames.Data}
}

func (l *layer) split(windows Matrix) (past, frames Matrix) {
	at := l.order * l.visible.Size()
	return windows.Columns(0, at), windows.Columns(at, windows.Cols)
}

// lift returns the sequence that the layer above the given ones sees, which is
// shorter than frames by their orders. room has a large enough matrix for each
// layer's hidden means.
func lift(below []*packedLayer, frames Matrix, room []Matrix) Matrix {
	for i, l := range below {
		means := room[i].Slice(0, frames.Rows-l.order)
		l.infer(means, l.windows(frames))
		frames = means
	}
	return frames
}

// liftRoom returns the room that lift needs for this many frames.
func liftRoom(below []*packedLayer, frames int) []Matrix {
	room := make([]Matrix, len(below))
	for i, l := range below {
		frames -= l.order
		room[i] = rbm.NewMatrix(frames, l.hidden.Size())
	}
	return room
}
