package crbm

import (
	"cmp"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Sampling says how a [Sampler] makes a frame. It starts from the last frame,
// takes some Gibbs steps, and ends on a mean-field one.
type Sampling struct {
	// Steps is the number of Gibbs steps. Zero means 3.
	Steps int `json:"steps,omitempty"`
	// Calm is the share of the sampling noise that is left out: 0 keeps it all,
	// 1 is mean field throughout, and a negative value adds more.
	Calm float32 `json:"calm,omitempty"`
	// Exact keeps products in float32. Otherwise, as in training, their operands
	// are rounded to bfloat16 on processors where that is faster.
	Exact bool `json:"exact,omitempty"`
}

// Sampler generates sequences a frame at a time, one in each of its rows. A row
// depends only on its own seed, history, y and known values, never on the other
// rows or how many there are. A Sampler is for one goroutine at a time; those of
// one model share its weights.
type Sampler struct {
	layers  []*packedLayer
	steps   int
	windows []Matrix // for each layer, each row's history and then its newest frame
	y       Matrix
	known   Matrix
	hidden  Matrix

	seeds  []rbm.Rand
	made   []uint64   // frames since each row was seeded
	rands  []rbm.Rand // for the frame under way
	primed []Matrix   // room for Prime

	workers []*generator
	work    func(part int)
}

// Sizes of a thread's work on a crowd, in rows.
const (
	fewestRows = 8  // below which a thread costs more than it saves
	chunkRows  = 48 // at once: few enough to stay in cache
)

// NewSampler returns a sampler whose rows have the seeds 0, 1, 2 and so on, and
// zeros for their histories and y.
func (m *Model) NewSampler(rows int, how Sampling) *Sampler {
	s := &Sampler{
		layers: m.pack(how.Exact), steps: max(cmp.Or(how.Steps, 3), 0),
		y:      rbm.NewMatrix(rows, m.config.Conditions()),
		hidden: rbm.NewMatrix(rows, m.config.Hidden[len(m.layers)-1]),
		seeds:  make([]rbm.Rand, rows), made: make([]uint64, rows), rands: make([]rbm.Rand, rows),
	}
	for _, l := range s.layers {
		s.windows = append(s.windows, rbm.NewMatrix(rows, (l.order+1)*l.visible.Size()))
	}
	parts := max(min(kernel.Threads(), rows/fewestRows), 1)
	for range parts {
		s.workers = append(s.workers, newGenerator(s, min(chunkRows, (rows+parts-1)/parts), how))
	}
	s.work = func(part int) {
		for from, to := kernel.Split(rows, part, parts); from < to; from += chunkRows {
			s.workers[part].next(from, min(from+chunkRows, to))
		}
	}
	for row := range rows {
		s.Seed(row, uint64(row))
	}
	return s
}

// Seed restarts a row's random numbers.
func (s *Sampler) Seed(row int, seed uint64) { s.seeds[row], s.made[row] = rbm.NewRand(seed), 0 }

// Y returns each row's conditioning vector, for the caller to set. It holds
// from frame to frame.
func (s *Sampler) Y() Matrix { return s.y }

// Known returns a frame for each row, all NaN at first. A value that the caller
// puts in it is held in every new frame, and the rest are drawn to suit it. In
// a stack, the rest respond from the following frame.
func (s *Sampler) Known() Matrix {
	if s.known.Rows == 0 {
		rows, cols := s.y.Rows, s.layers[0].visible.Size()
		s.known = rbm.View(rows, cols, slices.Repeat([]float32{float32(math.NaN())}, rows*cols))
	}
	return s.known
}

// Hidden returns the top layer's hidden means for each row's newest frame.
func (s *Sampler) Hidden() Matrix { return s.hidden }

// Prime sets a row's history to the last [Config.Memory] of frames. If there
// are fewer, the first is repeated; if there are none, the history is zeros.
func (s *Sampler) Prime(row int, frames Matrix) {
	below := s.layers[:len(s.layers)-1]
	memory := len(s.layers)*s.layers[0].order + 1
	if s.primed == nil {
		s.primed = append(liftRoom(below, memory), rbm.NewMatrix(memory, s.layers[0].visible.Size()))
	}
	start := s.primed[len(below)]
	kernel.Zero(start)
	for i := 0; i < memory && frames.Rows > 0; i++ {
		at := max(frames.Rows-memory+i, 0)
		kernel.Copy(start.Slice(i, i+1), frames.Slice(at, at+1))
	}
	lift(below, start, s.primed)
	for i, w := range s.windows {
		copy(w.Row(row), start.Data[len(start.Data)-w.Cols:])
		start = s.primed[i]
	}
}

// Next makes a frame for each row, without allocating. The result is a view:
// what it holds at the next call, amended or not, enters the history.
func (s *Sampler) Next() Matrix {
	kernel.Parallel(len(s.workers), s.work)
	_, frames := s.layers[0].split(s.windows[0])
	return frames
}

// generator is one thread's means of making frames.
type generator struct {
	*Sampler
	whole, pass pass // the top layer's, at full size and for the rows in hand
	states      Matrix
	chain       rbm.Chain
	fold        *fold
}

func newGenerator(s *Sampler, rows int, how Sampling) *generator {
	top := s.layers[len(s.layers)-1]
	g := &generator{
		Sampler: s, whole: newPass(top, rows), states: rbm.NewMatrix(rows, top.hidden.Size()),
		chain: rbm.Chain{Visible: top.visible, Hidden: top.hidden, Calm: how.Calm},
	}
	g.pass = g.whole
	if top.worthFolding(s.steps) {
		g.fold = newFold(top, packing(how.Exact))
	}
	return g
}

// next makes the frames of some rows.
func (g *generator) next(from, to int) {
	top := len(g.layers) - 1
	g.remember(from, to)
	if g.pass.visibleBiases.Rows != to-from {
		g.pass = g.whole.slice(0, to-from)
	}
	past, _ := g.layers[top].split(g.windows[top].Slice(from, to))
	g.pass.condition(past, g.y.Slice(from, to))

	if g.fold == nil {
		g.settle(&g.pass, from, to)
	} else {
		for first := from; first < to; {
			n := g.fold.take(&g.pass, first-from)
			g.settle(g.fold, first, first+n)
			first += n
		}
	}

	for i := top - 1; i >= 0; i-- {
		_, hidden := g.layers[i+1].split(g.windows[i+1].Slice(from, to))
		g.layers[i].emit(g.windows[i].Slice(from, to), hidden)
	}
	if top > 0 {
		g.aim(0, from, to)
		g.chain.Clamp()
	}
}

// remember moves each newest frame into its history, and leaves a copy to start
// the chain from. Upper layers remember what they infer from the frame as the
// caller left it, which is what they saw in training.
func (g *generator) remember(from, to int) {
	for i, l := range g.layers {
		windows := g.windows[i].Slice(from, to)
		if i+1 < len(g.layers) {
			_, above := g.layers[i+1].split(g.windows[i+1].Slice(from, to))
			l.infer(above, windows)
		}
		for row := range windows.Rows {
			w := windows.Row(row)
			copy(w, w[l.visible.Size():])
		}
	}
	for row := from; row < to; row++ {
		g.rands[row] = g.seeds[row].Stream(g.made[row])
		g.made[row]++
	}
}

// aim points the chain at some rows' newest frames in a layer.
func (g *generator) aim(layer, from, to int) {
	_, g.chain.V = g.layers[layer].split(g.windows[layer].Slice(from, to))
	g.chain.Known = none
	if layer == 0 && g.known.Rows > 0 {
		g.chain.Known = g.known.Slice(from, to)
	}
}

// settle runs the top layer's chain for some rows.
func (g *generator) settle(coupling rbm.Coupling, from, to int) {
	c, means := &g.chain, g.hidden.Slice(from, to)
	g.aim(len(g.layers)-1, from, to)
	c.Coupling, c.H = coupling, g.states.Slice(0, to-from)
	c.SeedRows(g.rands[from:to])
	c.Clamp()
	wanted := none
	if c.Calm != 0 {
		wanted = means
	}
	for range g.steps {
		c.Up(wanted)
		c.Down(false)
	}
	c.H = means
	c.Infer(means)
	c.Down(false)
}
