package crbm

import (
	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// objective is one layer with its cases: an [rbm.Objective].
type objective struct {
	layer    *layer
	corpus   *corpus
	settings Settings
	labels   int

	batch   *rbm.Batch
	past, y Matrix
	pass    pass // its symmetric flow follows the chain
	data    flow // the symmetric flow at the data
}

func (o *objective) Layers() (visible, hidden rbm.Layer) { return o.layer.visible, o.layer.hidden }

func (o *objective) Cases() int { return countCases(o.corpus.sequences, o.corpus.span) }

func (o *objective) Rules(b *rbm.Batch) []rbm.Rule {
	l, rows := o.layer, b.V0.Rows
	o.batch = b
	o.past, o.y = rbm.NewMatrix(rows, l.order*b.V0.Cols), rbm.NewMatrix(rows, l.conditions)
	o.pass = newPass(l.pack(b.Pack, true), rows)
	p := &o.pass
	o.data = newFlow(p.w.packedLink, rows)
	o.data.gains = p.w.gains

	rules := []rbm.Rule{
		{Name: "visible.bias", Values: l.visibleBias, NoDecay: true, Sum: b.DV},
		{Name: "hidden.bias", Values: l.hiddenBias, NoDecay: true, Sum: b.DH},
	}
	add := func(name string, values Matrix, w *rbm.Weights, rate float32, terms ...rbm.Term) {
		if w != nil {
			rules = append(rules, rbm.Rule{Name: name, Values: values.Data, Weights: w, Rate: rate, Terms: terms})
		}
	}
	addLink := func(name string, k link, rate float32, phases ...phase) {
		var in, gain, out []rbm.Term
		for _, ph := range phases {
			d := ph.d
			if ph.out != nil {
				d = ph.fromOutGated
			}
			in = append(in, rbm.Term{X: ph.x, Y: d, Negative: ph.negative})
			gain = append(gain, rbm.Term{X: o.y, Y: ph.dGains, Negative: ph.negative})
			out = append(out, rbm.Term{X: ph.fromInGated, Y: ph.d, Negative: ph.negative})
		}
		add(name+".in", k.in, phases[0].in, rate, in...)
		add(name+".gain", k.gain, phases[0].gain, rate, gain...)
		add(name+".out", k.out, phases[0].out, rate, out...)
	}
	addLink("symmetric", l.symmetric, 1, phase{&o.data, b.V0, b.H0, false}, phase{&p.w, b.VK, b.HK, true})
	addLink("autoregressive", l.autoregressive, o.settings.AutoregressiveRate, phase{&p.a, o.past, b.DV, false})
	addLink("history", l.history, 1, phase{&p.b, o.past, b.DH, false})
	add("visible.y", l.visibleY, p.packedVisibleY, 1, rbm.Term{X: o.y, Y: b.DV})
	add("hidden.y", l.hiddenY, p.packedHiddenY, 1, rbm.Term{X: o.y, Y: b.DH})
	return rules
}

// phase is a link's part in the gradient: that of x · link · d, for each case.
type phase struct {
	*flow
	x, d     Matrix
	negative bool
}

// finish completes a factored link's statistics, after forward, for the d at its output.
func (f *flow) finish(d Matrix) {
	if f.out != nil {
		f.toFactors(d)
		kernel.Gate(f.dGains, f.fromIn, f.fromOut)
	}
}

// block is one thread's rows of an objective: an [rbm.Block].
type block struct {
	pass
	o        *objective
	from, to int
	data     flow
	atData   bool
	room     []Matrix
}

func (o *objective) Block(_ *rbm.Batch, from, to int) rbm.Block {
	return &block{
		pass: o.pass.slice(from, to), data: o.data.slice(from, to),
		o: o, from: from, to: to, room: liftRoom(o.corpus.below, o.corpus.span),
	}
}

func (b *block) rows(m Matrix) Matrix { return m.Slice(b.from, b.to) }

func (b *block) Load(r rbm.Rand) {
	o := b.o
	past, y, v := b.rows(o.past), b.rows(o.y), b.rows(o.batch.V0)
	picks, noise, drops := r.Stream(0), r.Stream(1), r.Stream(2)
	drawn := uint64(o.batch.Update)*uint64(o.past.Rows) + uint64(b.from)
	kernel.Zero(y)
	for i := range v.Rows {
		sequence, first := o.corpus.draw(drawn+uint64(i), picks.Uint64(i))
		history, frame := b.split(o.corpus.window(sequence, first, b.order, b.room))
		copy(v.Row(i), frame.Data)
		if o.settings.HistoryNoise > 0 {
			kernel.Gaussian(past.Slice(i, i+1), history, o.settings.HistoryNoise, noise.From(i))
		} else {
			copy(past.Row(i), history.Data)
		}
		if b.conditions == 0 {
			continue
		}
		s := &o.corpus.sequences[sequence]
		if o.labels > 0 {
			y.Row(i)[s.Label] = 1
		}
		if s.Controls.Rows*s.Controls.Cols > 0 && drops.Uniform(i, 0) >= o.settings.ControlDropout {
			copy(y.Row(i)[o.labels:], s.Controls.Row(first+o.corpus.span-1))
		}
	}
	b.condition(past, y)
	b.atData = true
}

func (b *block) Up(input, visible Matrix) {
	if b.atData {
		b.data.forward(input, visible, b.hiddenBiases)
		b.atData = false
	} else {
		b.pass.Up(input, visible)
	}
}

func (b *block) Contrast() {
	batch := b.o.batch
	b.data.finish(b.rows(batch.H0))
	b.w.finish(b.rows(batch.HK))
	b.a.finish(b.rows(batch.DV))
	b.b.finish(b.rows(batch.DH))
}
