package ratings

import (
	"sync"

	"example.com/mocap/rbm"
)

// objective presents a machine and its cases to the trainer of package rbm.
type objective struct {
	*machine
	cases    [][]entry
	batch    *rbm.Batch
	rows     []visible
	gradient *machine
	summed   sync.Once // whether gradient holds this update's
}

func (o *objective) Layers() (visible, hidden rbm.Layer) {
	return nil, rbm.Layer{{Kind: rbm.Binary, Size: o.weights.Cols}}
}

func (o *objective) Cases() int { return len(o.cases) }

// Rules move each parameter up its gradient and the batch's share of its prior.
func (o *objective) Rules(b *rbm.Batch) (rules []rbm.Rule) {
	o.batch = b
	for range b.H0.Rows {
		o.rows = append(o.rows, newVisible(o.machine))
	}
	share := float32(b.H0.Rows) / float32(len(o.cases))
	for i, p := range o.parameters() {
		gradient := o.gradient.parameters()[i].array.Data
		rules = append(rules, rbm.Rule{Name: p.name, Values: p.array.Data, Group: len(gradient), Sparse: func(_ int, dst []float32) bool {
			o.summed.Do(o.sum)
			copy(dst, gradient)
			addScaled(dst, -share*p.prior, p.array.Data)
			clear(gradient)
			return true
		}})
	}
	return rules
}

func (o *objective) sum() {
	for i := range o.rows {
		o.rows[i].addGradient(o.gradient, o.batch.H0.Row(i), o.batch.HK.Row(i))
	}
}

func (o *objective) Block(_ *rbm.Batch, from, to int) rbm.Block {
	return &block{o: o, from: from, rows: o.rows[from:to]}
}

// block is one thread's cases. It keeps their visible states itself.
type block struct {
	o      *objective
	from   int
	rows   []visible
	random rbm.Rand
	steps  uint64
}

func (b *block) Load(r rbm.Rand) {
	b.random, b.steps = r, 0
	if b.from == 0 {
		b.o.summed = sync.Once{}
	}
	for i := range b.rows {
		b.rows[i].load(b.o.cases[b.o.batch.Case(b.from+i)])
	}
}

func (b *block) Up(input, _ rbm.Matrix) {
	for i := range b.rows {
		b.rows[i].up(input.Row(i))
	}
}

func (b *block) Down(_, hidden rbm.Matrix) {
	b.steps++
	for i := range b.rows {
		b.rows[i].down(hidden.Row(i), b.random.Stream(b.steps).From(i))
	}
}

func (b *block) Contrast() {}

func (b *block) SquaredError(row int) (sum float64, n int) {
	v := &b.rows[row]
	for i, e := range v.rated {
		miss := float64(e.value - v.mean[i])
		sum += miss * miss
	}
	return sum, len(v.rated)
}
