package ratings

import (
	"math"

	"example.com/mocap/internal/kernel"
)

// unknown is the index of a user or item that training never saw.
const unknown = -1

// machine is the RBM of every case on one side: of each user, or of each item.
// The other side's members are its visible units. For a case with n ratings,
//
//	−E = Σᵢ bias(i, kᵢ) + gain(n)·Σᵢ (x(kᵢ) − mᵢ)·wᵢ·(h − ½) + Σⱼ hⱼ·(cⱼ + Σᵢ dᵢⱼ/√n)
//
// where unit i is at level kᵢ, x is a level's value and mᵢ is the unit's mean
// under its biases alone. The levels of a unit share one weight vector, scaled
// by their values, as few units have enough ratings to learn one for each.
type machine struct {
	side   int
	values []float32 // x

	common     kernel.Matrix    // 1 × levels: the bias of each level
	levels     [2]kernel.Matrix // members × levels: each user's and item's own
	slopes     [2]kernel.Matrix // members × 1: a bias in proportion to x
	weights    kernel.Matrix    // units × hidden: w
	presence   kernel.Matrix    // units × hidden: d, the effect of being rated at all
	hiddenBias kernel.Matrix    // 1 × hidden: c
}

func newMachine(side int, values []float32, members [2]int, hidden int) *machine {
	m := &machine{
		side: side, values: values,
		common:     kernel.NewMatrix(1, len(values)),
		weights:    kernel.NewMatrix(members[1-side], hidden),
		presence:   kernel.NewMatrix(members[1-side], hidden),
		hiddenBias: kernel.NewMatrix(1, hidden),
	}
	for s, count := range members {
		m.levels[s], m.slopes[s] = kernel.NewMatrix(count, len(values)), kernel.NewMatrix(count, 1)
	}
	return m
}

// parameter is a learnt array, with the precision of its Gaussian prior.
type parameter struct {
	name  string
	array kernel.Matrix
	prior float32
}

func (m *machine) parameters() []parameter {
	return []parameter{
		{"common", m.common, 0},
		{"user_levels", m.levels[users], 2}, {"item_levels", m.levels[items], 20},
		{"user_slopes", m.slopes[users], 3}, {"item_slopes", m.slopes[items], 3},
		{"weights", m.weights, 10}, {"presence", m.presence, 3}, {"hidden_bias", m.hiddenBias, 10},
	}
}

// gain keeps the hidden units of a case with many ratings from saturating.
func gain(ratings int) float32 { return float32(math.Pow(1+float64(ratings)/20, -0.25)) }

// bias sets the logit of each level from the biases of a user and an item.
func (m *machine) bias(logits []float32, at [2]int32) {
	copy(logits, m.common.Data)
	for side, member := range at {
		if member == unknown {
			continue
		}
		slope := m.slopes[side].Data[member]
		for k, b := range m.levels[side].Row(int(member)) {
			logits[k] += b + slope*m.values[k]
		}
	}
}

// softmax turns each row of logits into probabilities, and sets its mean value.
func (m *machine) softmax(means []float32, p kernel.Matrix) {
	kernel.Exp(vector(p.Data), vector(p.Data))
	for i := range p.Rows {
		row := p.Row(i)
		var sum, mean float32
		for _, v := range row {
			sum += v
		}
		for k, scale := 0, 1/sum; k < len(row); k++ {
			row[k] *= scale
			mean += row[k] * m.values[k]
		}
		means[i] = mean
	}
}

// expect returns the mean rating, given each case's top-down signal gain·(h − ½).
func (m *machine) expect(signal kernel.Matrix, at [2]int32) float32 {
	p := kernel.NewMatrix(1, len(m.values))
	m.bias(p.Data, at)
	if at[users] != unknown && at[items] != unknown {
		push := kernel.Dot(m.weights.Row(int(at[1-m.side])), signal.Row(int(at[m.side])))
		addScaled(p.Data, float32(push), m.values)
	}
	var mean [1]float32
	m.softmax(mean[:], p)
	return mean[0]
}

func vector(v []float32) kernel.Matrix { return kernel.View(1, len(v), v) }

// addScaled adds s·x to dst.
func addScaled(dst []float32, s float32, x []float32) {
	kernel.AddScaled(vector(dst), vector(dst), s, vector(x))
}
