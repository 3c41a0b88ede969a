package rbm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
)

// maxExactStates is the most states that ExactLogZ sums over.
const maxExactStates = 1 << 20

// ErrTooLarge is the cause when a machine has too many states to sum over.
var ErrTooLarge = fmt.Errorf("an exact sum needs a layer with at most %d states", maxExactStates)

// ErrNoLikelihood is the cause when a machine's likelihood cannot be measured.
var ErrNoLikelihood = errors.New("the likelihood cannot be measured")

// LogLikelihood returns the mean log probability, or density, of complete cases,
// given the log of the partition function.
func (m *Machine) LogLikelihood(data Matrix, logZ float64) float64 {
	return -stat.Mean(m.FreeEnergy(data), nil) - logZ
}

func (m *Machine) checkDensity() error {
	for _, u := range slices.Concat(m.Visible, m.Hidden) {
		if u.Kind == ReLU || u.Kind == Softplus {
			return fmt.Errorf("%w: %v units are approximations with no energy of their own", ErrNoLikelihood, u.Kind)
		}
	}
	return nil
}

// ExactLogZ returns the log of the partition function, by a sum over every state
// of the smaller layer, or of the visible one if it has lateral weights.
func (m *Machine) ExactLogZ() (float64, error) {
	if err := m.checkDensity(); err != nil {
		return 0, err
	}
	overVisible := m.Lateral != nil || m.Visible.stateCount() < m.Hidden.stateCount()
	layer := m.Hidden
	if overVisible {
		layer = m.Visible
	}
	if layer.stateCount() > maxExactStates {
		return 0, ErrTooLarge
	}
	const block = 4096
	d, count := m.pack(kernel.Float32), int(layer.stateCount())
	var sums []float64
	for first := 0; first < count; first += block {
		states := NewMatrix(min(block, count-first), layer.Size())
		for i := range states.Rows {
			layer.setState(states.Row(i), first+i)
		}
		var logs []float64
		if overVisible {
			logs = m.FreeEnergy(states)
			floats.Scale(-1, logs)
		} else {
			logs = m.hiddenLogWeights(d, states)
		}
		sums = append(sums, floats.LogSumExp(logs))
	}
	return floats.LogSumExp(sums), nil
}

// hiddenLogWeights returns the log of each hidden state's share of the partition function.
func (m *Machine) hiddenLogWeights(c Coupling, states Matrix) (logs []float64) {
	input := NewMatrix(states.Rows, m.Visible.Size())
	c.Down(input, states)
	for i := range states.Rows {
		h := states.Row(i)
		logs = append(logs, kernel.Dot(h, m.HiddenBias)+m.Hidden.LogBase(h)+m.Visible.LogPartition(input.Row(i)))
	}
	return logs
}

// choices returns how many values each variable of the run takes, zero if they
// are continuous, and how many columns it fills.
func (u Units) choices() (values, columns int) {
	switch u.Kind {
	case Binary:
		return 2, 1
	case Binomial, Stepped:
		return u.Levels + 1, 1
	case Softmax:
		return u.group(), u.group()
	default:
		return 0, 1
	}
}

func (l Layer) stateCount() float64 {
	count := 1.0
	for _, u := range l {
		values, columns := u.choices()
		if values == 0 {
			return math.Inf(1)
		}
		count *= math.Pow(float64(values), float64(u.Size/columns))
	}
	return count
}

// setState writes the n'th of the layer's states over zeros.
func (l Layer) setState(state []float32, n int) {
	for at, u := range l.runs {
		values, columns := u.choices()
		for j := at; j < at+u.Size; j, n = j+columns, n/values {
			if u.Kind == Softmax {
				state[j+n%values] = 1
			} else {
				state[j] = float32(n % values)
			}
		}
	}
}

// PseudoLikelihood returns the mean, over cases of zeros and ones, of the sum of
// each visible unit's log probability given all the others. It is exact, needs
// no partition function, and takes binary visible units.
func (m *Machine) PseudoLikelihood(data Matrix) (float64, error) {
	if err := m.checkDensity(); err != nil {
		return 0, err
	}
	if slices.ContainsFunc(m.Visible, func(u Units) bool { return u.Kind != Binary }) {
		return 0, fmt.Errorf("%w: pseudo-likelihood needs binary visible units", ErrNoLikelihood)
	}
	for i := range data.Rows {
		if j := slices.IndexFunc(data.Row(i), func(v float32) bool { return v != 0 && v != 1 }); j >= 0 {
			return 0, &ValueError{Row: i, Column: j, Cause: errors.New("pseudo-likelihood needs zeros and ones")}
		}
	}
	sums := make([]float64, data.Rows)
	m.chunks(data, func(first int, _ Matrix, c *Chain) {
		c.Coupling.Up(c.H, c.V)
		flipped, odds := NewMatrix(1, c.H.Cols), make([]float32, c.V.Cols) // of flipping each unit, as logs
		for i := range c.V.Rows {
			v, own := c.V.Row(i), m.Hidden.LogPartition(c.H.Row(i))
			for j, bias := range m.VisibleBias {
				if m.Lateral != nil {
					bias += float32(kernel.Dot(m.LateralWeights.Row(j), v))
				}
				change := 1 - 2*v[j]
				kernel.AddScaled(flipped, c.H.Slice(i, i+1), change, m.Weights.Slice(j, j+1))
				odds[j] = change*bias + float32(m.Hidden.LogPartition(flipped.Data)-own)
			}
			sums[first+i] = -kernel.SoftplusSum(odds)
		}
	})
	return stat.Mean(sums, nil), nil
}
