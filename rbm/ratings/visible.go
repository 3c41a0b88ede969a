package ratings

import (
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
)

// visible is the visible layer of one case's RBM: just the units that it rated.
type visible struct {
	*machine
	rated []entry
	gain  float32

	logits, p           kernel.Matrix // rated × levels: the biases, and the units' probabilities
	centre, mean, state []float32     // for each rated unit: m, its mean under p, and its value
	base                []float32     // the hidden units' biases
	signal              []float32     // gain·(h − ½)
}

func newVisible(m *machine) visible {
	return visible{machine: m, base: make([]float32, m.weights.Cols), signal: make([]float32, m.weights.Cols)}
}

func (v *visible) unit(i int) int { return int(v.rated[i].at[1-v.side]) }

func (v *visible) presenceGain() float32 { return float32(1 / math.Sqrt(float64(len(v.rated)))) }

// load sets the units to a case's ratings.
func (v *visible) load(rated []entry) {
	n, levels := len(rated), len(v.values)
	sized := func(x []float32, size int) []float32 { return slices.Grow(x[:0], size)[:size] }
	v.rated, v.gain = rated, gain(n)
	v.logits, v.p = kernel.View(n, levels, sized(v.logits.Data, n*levels)), kernel.View(n, levels, sized(v.p.Data, n*levels))
	v.centre, v.mean, v.state = sized(v.centre, n), sized(v.mean, n), sized(v.state, n)

	copy(v.base, v.hiddenBias.Data)
	for i, e := range rated {
		v.bias(v.logits.Row(i), e.at)
		addScaled(v.base, v.presenceGain(), v.presence.Row(v.unit(i)))
		v.state[i] = e.value
	}
	copy(v.p.Data, v.logits.Data)
	v.softmax(v.centre, v.p)
}

// up sets the hidden units' input.
func (v *visible) up(input []float32) {
	copy(input, v.base)
	for i := range v.rated {
		addScaled(input, v.gain*(v.state[i]-v.centre[i]), v.weights.Row(v.unit(i)))
	}
}

// centred sets dst = gain·(hidden − ½).
func (v *visible) centred(dst, hidden []float32) {
	for j, h := range hidden {
		dst[j] = v.gain * (h - 0.5)
	}
}

// down draws the units, given the hidden ones.
func (v *visible) down(hidden []float32, random kernel.Rand) {
	v.centred(v.signal, hidden)
	for i := range v.rated {
		push, row := float32(kernel.Dot(v.weights.Row(v.unit(i)), v.signal)), v.p.Row(i)
		for k, b := range v.logits.Row(i) {
			row[k] = b + push*v.values[k]
		}
	}
	v.softmax(v.mean, v.p)
	for i := range v.rated {
		v.state[i] = v.values[draw(v.p.Row(i), random.Uniform(0, i))]
	}
}

// draw returns the level in whose share of p the uniform number u falls.
func draw(p []float32, u float32) (level int) {
	for _, share := range p[:len(p)-1] {
		u -= share
		level += int(^math.Float32bits(u) >> 31) // a branch here would be a guess
	}
	return level
}

// addGradient adds the case's contrastive divergence to g, given the hidden
// means at the two ends of its chain.
func (v *visible) addGradient(g *machine, data, model []float32) {
	addScaled(g.hiddenBias.Data, 1, data)
	addScaled(g.hiddenBias.Data, -1, model)
	kernel.Sub(vector(v.signal), vector(data), vector(model))
	for i := range v.rated {
		addScaled(g.presence.Row(v.unit(i)), v.presenceGain(), v.signal)
	}
	v.centred(v.signal, data)
	v.centred(v.base, model) // which the chain needs no more
	for i, e := range v.rated {
		w := g.weights.Row(v.unit(i))
		addScaled(w, e.value-v.centre[i], v.signal)
		addScaled(w, v.centre[i]-v.state[i], v.base)

		user, item := g.levels[users].Row(int(e.at[users])), g.levels[items].Row(int(e.at[items]))
		p := v.p.Row(i)
		p[e.level]--
		for k, excess := range p {
			g.common.Data[k] -= excess
			user[k] -= excess
			item[k] -= excess
		}
		g.slopes[users].Data[e.at[users]] += e.value - v.mean[i]
		g.slopes[items].Data[e.at[items]] += e.value - v.mean[i]
	}
}
