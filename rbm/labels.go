package rbm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/internal/kernel"
)

// labels returns the size of the softmax group that ends the layer, or 0.
func (l Layer) labels() int {
	if last := l[len(l)-1]; last.Kind == Softmax && last.group() == last.Size {
		return last.Size
	}
	return 0
}

// labelPosterior sets p to the exact probability of each label given the other
// visible states. Those come with no label on, as does their hidden input.
func (m *Machine) labelPosterior(p []float64, states, input, scratch []float32) {
	for label := range p {
		unit := len(states) - len(p) + label
		kernel.Add(vector(scratch), vector(input), m.Weights.Slice(unit, unit+1))
		p[label] = float64(m.VisibleBias[unit]) + m.Hidden.LogPartition(scratch)
		if m.Lateral != nil {
			p[label] += kernel.Dot(m.LateralWeights.Row(unit), states)
		}
	}
	total := floats.LogSumExp(p)
	for label, v := range p {
		p[label] = math.Exp(v - total)
	}
}

// discriminate adds the gradient of log p(label | the rest), which is the
// contrast between each case and itself with a label drawn from that
// distribution. Where the draw is right, the two cancel.
func (b *fittingBlock) discriminate() {
	f, m, weight := b.f, b.m, b.f.settings.Discriminative
	v, h := b.rows(f.rivalV), b.rows(f.rivalH)
	p, scratch := make([]float64, m.Visible.labels()), make([]float32, h.Cols)
	first := v.Cols - len(p)
	kernel.Copy(v, b.rows(f.batch.V0))
	kernel.Zero(v.Columns(first, v.Cols))
	b.Up(h, v)
	for i := range v.Rows {
		own := func(x Matrix) Matrix { return x.Slice(b.from+i, b.from+i+1) }
		m.labelPosterior(p, v.Row(i), h.Row(i), scratch)
		drawn, _ := slices.BinarySearch(floats.CumSum(p, p)[:len(p)-1], float64(b.random.Uniform(i, 0)))
		rivalV, rivalH, unit := own(f.rivalV), own(f.rivalH), first+drawn
		if given := f.batch.V0.Row(b.from + i)[first:]; given[drawn] == 1 || slices.Max(given) == 0 {
			kernel.Zero(rivalH) // the draw is right, or the case has no label
			continue
		}
		v.Row(i)[unit] = 1
		kernel.Add(rivalH, rivalH, m.Weights.Slice(unit, unit+1))
		m.Hidden.Mean(rivalH, rivalH)
		for _, layer := range [][3]Matrix{{f.batch.DV, f.batch.V0, f.rivalV}, {f.batch.DH, f.batch.H0, f.rivalH}} {
			sum := own(layer[0])
			kernel.AddScaled(sum, sum, weight, own(layer[1]))
			kernel.AddScaled(sum, sum, -weight, own(layer[2]))
		}
		if f.settings.Centre {
			kernel.Sub(rivalV, rivalV, f.visibleMean)
			kernel.Sub(rivalH, rivalH, vector(f.batch.activity))
		}
		kernel.Scale(own(f.h0), 1+weight, own(f.h0))
		kernel.Scale(rivalH, weight, rivalH)
	}
}
