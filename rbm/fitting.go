package rbm

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
)

// NewTrainer returns a trainer that fits m to data, which it reads but does not
// copy. A case with missing values trains the machine that lacks those units.
func (m *Machine) NewTrainer(data Matrix, s Settings) (*Trainer, error) {
	if err := m.Visible.Check(data); err != nil {
		return nil, err
	}
	if s.Discriminative > 0 && (m.Visible.labels() == 0 || m.Lateral != nil) {
		return nil, errors.New("discriminative training needs a last softmax group of labels, and no lateral weights")
	}
	f := &fitting{m: m, data: data, settings: s, deviations: m.Deviations()}
	for i := range data.Rows {
		f.hasMissing = f.hasMissing || !kernel.Finite(data.Row(i))
	}
	f.learnsVariance = slices.ContainsFunc(m.Visible, func(u Units) bool { return u.LearnVariance })
	s.SampleVisible = s.SampleVisible || f.learnsVariance
	return NewTrainer(f, s)
}

// fitting is the Objective of a Machine.
type fitting struct {
	m        *Machine
	data     Matrix
	settings Settings
	batch    *Batch
	coupling *dense

	hasMissing, learnsVariance bool

	deviations []float32
	dLogGain   Matrix

	// The factors of the weights' gradient: the batch's own, or centred or weighted copies.
	v0, vk, h0, hk Matrix
	// For discrimination: each case with a drawn label, and its weighted hidden means.
	rivalV, rivalH Matrix
	// For centring: the mean of the data, and of its states.
	dataMean, visibleMean Matrix
	visiblePull           Matrix
	hiddenPull            Matrix
}

func (f *fitting) Layers() (visible, hidden Layer) { return f.m.Visible, f.m.Hidden }

func (f *fitting) Cases() int { return f.data.Rows }

// narrowThresholdRate speeds the hidden biases when variances are learnt.
// Narrower deviations widen the hidden units' inputs, and units whose thresholds
// do not spread out as fast all end up making the same cut.
const narrowThresholdRate = 20

func (f *fitting) Rules(b *Batch) []Rule {
	m := f.m
	f.batch, f.coupling = b, m.pack(b.precision)
	f.v0, f.vk, f.h0, f.hk = b.V0, b.VK, b.H0, b.HK
	if f.settings.Centre {
		f.prepareCentring()
	} else if f.settings.Discriminative > 0 {
		f.h0 = NewMatrix(b.H0.Rows, b.H0.Cols)
	}
	terms := []Term{{X: f.v0, Y: f.h0}, {X: f.vk, Y: f.hk, Negative: true}}
	if f.settings.Discriminative > 0 {
		f.rivalV, f.rivalH = NewMatrix(b.V0.Rows, b.V0.Cols), NewMatrix(b.H0.Rows, b.H0.Cols)
		terms = append(terms, Term{X: f.rivalV, Y: f.rivalH, Negative: true})
	}
	var thresholdRate float32 = 1
	if f.learnsVariance {
		thresholdRate = narrowThresholdRate
	}
	rules := []Rule{
		{Name: "weights", Values: m.Weights.Data, Weights: f.coupling.weights, Terms: terms},
		{Name: "visible.bias", Values: m.VisibleBias, NoDecay: true, Sum: b.DV},
		{Name: "hidden.bias", Values: m.HiddenBias, Rate: thresholdRate, NoDecay: true, Sum: b.DH},
	}
	if f.plain() {
		rules[1].Sum, rules[1].Less, rules[2].Sum, rules[2].Less = b.V0, b.VK, b.H0, b.HK
	}
	if m.Lateral != nil {
		rules = append(rules, Rule{
			Name: "lateral", Values: m.LateralWeights.Data, Weights: f.coupling.lateral,
			Rate:  cmp.Or(f.settings.LateralRate, 0.1),
			Terms: []Term{{X: f.v0, Y: f.v0}, {X: f.vk, Y: f.vk, Negative: true}},
		})
	}
	if f.learnsVariance {
		f.dLogGain = NewMatrix(b.V0.Rows, b.V0.Cols)
		rules = append(rules, Rule{Name: "visible.log_gain", Values: m.logGain, NoDecay: true, Sum: f.dLogGain})
	}
	return rules
}

// plain reports whether the weights learn from the batch's own matrices. The biases
// then do too, which saves making DV and DH and passing them between cores.
func (f *fitting) plain() bool { return !f.settings.Centre && f.settings.Discriminative == 0 }

func (f *fitting) prepareCentring() {
	for _, m := range []*Matrix{&f.v0, &f.vk, &f.h0, &f.hk} {
		*m = NewMatrix(m.Rows, m.Cols)
	}
	visible := f.data.Cols
	f.dataMean, f.visibleMean = NewMatrix(1, visible), NewMatrix(1, visible)
	f.visiblePull, f.hiddenPull = NewMatrix(1, visible), NewMatrix(1, f.h0.Cols)
	mean, _ := columnMoments(f.data, visible)
	for j, v := range mean {
		f.dataMean.Data[j] = float32(v)
	}
	f.m.encode(f.visibleMean, f.dataMean, f.deviations)
}

// shiftBiases adds sign times the input that each layer gets from the mean
// states. That turns plain biases into those of the centred energy, or back.
func (f *fitting) shiftBiases(sign float32) {
	d := f.coupling
	d.weights.MulT(f.visiblePull, vector(f.batch.activity), Matrix{})
	if d.lateral != nil {
		d.lateral.Mul(f.visiblePull, f.visibleMean, f.visiblePull)
	}
	d.weights.Mul(f.hiddenPull, f.visibleMean, Matrix{})
	kernel.AddColumnSums(f.m.VisibleBias, sign, f.visiblePull)
	kernel.AddColumnSums(f.m.HiddenBias, sign, f.hiddenPull)
}

func (f *fitting) beforeMove(move *kernel.Step) {
	if f.learnsVariance && !move.Adam {
		// Narrower deviations make larger states, and so a more sharply curved
		// likelihood. Adam's steps allow for that, and momentum's must.
		curvature := 0.0
		for _, g := range f.m.logGain {
			curvature += math.Exp(-2*float64(g)) / float64(len(f.m.logGain))
		}
		move.Rate /= float32(max(curvature, 1))
	}
	if f.settings.Centre {
		f.shiftBiases(1)
	}
}

// maxLogGain bounds a learnt deviation to within 150 times its start, since a
// column that never varies would shrink its own without end.
const maxLogGain = 5

func (f *fitting) afterMove() {
	m := f.m
	if m.Lateral != nil {
		for j := range m.LateralWeights.Rows {
			m.LateralWeights.Row(j)[j] = 0
		}
		f.coupling.lateral.Pack()
	}
	if f.settings.Centre {
		f.shiftBiases(-1)
	}
	if f.learnsVariance {
		kernel.Clamp(vector(m.logGain), vector(m.logGain), -maxLogGain, maxLogGain)
		m.deviations(f.deviations)
		if f.settings.Centre {
			m.encode(f.visibleMean, f.dataMean, f.deviations)
		}
	}
}

// fittingBlock is one thread's rows of a fitting.
type fittingBlock struct {
	*dense
	f        *fitting
	from, to int
	chain    *Chain
	random   Rand // for the labels of this update
}

func (f *fitting) Block(_ *Batch, from, to int) Block {
	b := &fittingBlock{dense: f.coupling, f: f, from: from, to: to, chain: f.coupling.chain()}
	if f.hasMissing {
		b.chain.Known = NewMatrix(to-from, f.data.Cols)
	}
	return b
}

func (b *fittingBlock) rows(m Matrix) Matrix { return m.Slice(b.from, b.to) }

func (b *fittingBlock) Load(r Rand) {
	f := b.f
	v := b.rows(f.batch.V0)
	b.random = r.Stream(uint64(v.Cols))
	for i := range v.Rows {
		row := f.batch.Case(b.from + i)
		f.m.encode(v.Slice(i, i+1), f.data.Slice(row, row+1), f.deviations)
	}
	if f.hasMissing { // a missing unit is cut off by holding it at zero
		for j, x := range v.Data {
			if missing(x) {
				v.Data[j], b.chain.Known.Data[j] = 0, 0
			} else {
				b.chain.Known.Data[j] = float32(math.NaN())
			}
		}
	}
	for at, u := range f.m.Visible.runs {
		if f.settings.Binarise && u.Kind == Binary {
			p := v.Columns(at, at+u.Size)
			kernel.Bernoulli(p, p, r.Stream(uint64(at)))
		}
	}
}

func (b *fittingBlock) Contrast() {
	f, batch := b.f, b.f.batch
	if f.learnsVariance {
		b.varianceGradient()
	}
	if f.settings.Centre {
		visible, hidden := kernel.Repeat(f.visibleMean.Data, b.to-b.from), kernel.Repeat(batch.activity, b.to-b.from)
		kernel.Sub(b.rows(f.v0), b.rows(batch.V0), visible)
		kernel.Sub(b.rows(f.vk), b.rows(batch.VK), visible)
		kernel.Sub(b.rows(f.h0), b.rows(batch.H0), hidden)
		kernel.Sub(b.rows(f.hk), b.rows(batch.HK), hidden)
	}
	if f.settings.Discriminative > 0 {
		if !f.settings.Centre {
			kernel.Copy(b.rows(f.h0), b.rows(batch.H0))
		}
		b.discriminate()
	}
}

// varianceGradient sets the derivative of each case's log density by the log of
// each learnt deviation: s·(s − input) − 1. It is exact and needs no chain,
// because the partition function of the states does not hold the deviations.
func (b *fittingBlock) varianceGradient() {
	states, g := b.rows(b.f.batch.V0), b.rows(b.f.dLogGain)
	b.Down(g, b.rows(b.f.batch.H0))
	if b.lateral != nil {
		b.lateral.Mul(g, states, g)
	}
	for i := range g.Rows {
		s, row := states.Row(i), g.Row(i)
		for at, u := range b.m.Visible.runs {
			for j := at; j < at+u.Size; j++ {
				if u.LearnVariance && (!b.f.hasMissing || missing(b.chain.Known.Row(i)[j])) {
					row[j] = s[j]*(s[j]-row[j]) - 1
				} else {
					row[j] = 0
				}
			}
		}
	}
}
