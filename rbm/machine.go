package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/params"
)

// Config is the shape of a [Machine].
type Config struct {
	Visible Layer `json:"visible"`
	Hidden  Layer `json:"hidden"`
	// Lateral, if set, connects the visible units to each other.
	Lateral *Lateral `json:"lateral,omitempty"`
}

func (c Config) validate() error {
	if err := c.Visible.validate(); err != nil {
		return fmt.Errorf("visible layer: %w", err)
	}
	if err := c.Hidden.validate(); err != nil {
		return fmt.Errorf("hidden layer: %w", err)
	}
	for _, u := range c.Hidden {
		if u.Deviation != 0 || u.LearnVariance {
			return errors.New("hidden layer: gaussian hidden units always have variance 1")
		}
	}
	if c.Lateral != nil {
		return c.Lateral.validate(c.Visible)
	}
	return nil
}

// Machine is a restricted or semi-restricted Boltzmann machine. The energy of
// visible states s and hidden states h is
//
//	−s·VisibleBias − h·HiddenBias − s·Weights·h − s·LateralWeights·s/2
//
// less each layer's [Layer.LogBase]. The parameters' values are the caller's to
// read and change. Methods may run concurrently while nothing changes them.
type Machine struct {
	Config
	Weights                 Matrix // visible × hidden
	VisibleBias, HiddenBias []float32
	LateralWeights          Matrix // visible × visible, symmetric, with a zero diagonal; or empty

	// A Gaussian unit's state is (value − shift) / (scale · exp(logGain)). The
	// first two come from the data, and the last is learnt.
	shift, scale, logGain []float32

	tensors Tensors
}

// New returns an untrained machine with small random weights. Its visible
// biases, and the centre and scale of its Gaussian units, suit data, which may
// have no rows.
func New(c Config, data Matrix, seed uint64) (*Machine, error) {
	m, err := build(c, params.Random(seed))
	if err != nil {
		return nil, err
	}
	if data.Rows > 0 {
		if err := c.Visible.Check(data); err != nil {
			return nil, err
		}
	}
	m.calibrate(data)
	return m, nil
}

// Load returns the machine whose [Machine.Tensors] were saved.
func Load(c Config, saved Tensors) (*Machine, error) {
	m, err := build(c, params.From(saved))
	if err != nil {
		return nil, err
	}
	for _, s := range m.scale {
		if s <= 0 {
			return nil, errors.New(`tensor "visible.scale" must be positive`)
		}
	}
	return m, nil
}

func build(c Config, set *params.Set) (*Machine, error) {
	err := c.validate()
	if err != nil {
		return nil, err
	}
	visible, hidden := c.Visible.Size(), c.Hidden.Size()
	m := &Machine{
		Config:      c,
		Weights:     set.Matrix("weights", visible, hidden, 0.01),
		VisibleBias: set.Vector("visible.bias", visible, 0),
		HiddenBias:  set.Vector("hidden.bias", hidden, 0),
		shift:       set.Vector("visible.shift", visible, 0),
		scale:       set.Vector("visible.scale", visible, 1),
		logGain:     set.Vector("visible.log_gain", visible, 0),
	}
	if c.Lateral != nil {
		m.LateralWeights = set.Matrix("lateral", visible, visible, 0)
	}
	if m.tensors, err = set.Tensors(); err != nil {
		return nil, err
	}
	return m, nil
}

// Tensors returns views of all the parameters.
func (m *Machine) Tensors() Tensors { return m.tensors }

// calibrate makes the machine model each column of data on its own.
func (m *Machine) calibrate(data Matrix) {
	mean, deviation := columnMoments(data, m.Visible.Size())
	for at, u := range m.Visible.runs {
		for j := at; j < at+u.Size; j++ {
			if u.Kind == Gaussian {
				m.shift[j], m.scale[j] = float32(mean[j]), cmp.Or(u.Deviation, float32(deviation[j]), 1)
			} else if data.Rows > 0 {
				m.VisibleBias[j] = float32(u.inputFor(mean[j]))
			}
		}
	}
}

// inputFor returns about the input that gives a unit this mean.
func (u Units) inputFor(mean float64) float64 {
	const rare = 1e-3
	switch u.Kind {
	case Softmax:
		return math.Log(max(mean, rare))
	case Stepped, Softplus:
		mean = max(mean, rare)
		return mean + math.Log(-math.Expm1(-mean))
	case ReLU:
		return mean
	default:
		_, high := u.bounds()
		p := min(max(mean/float64(high), rare), 1-rare)
		return math.Log(p / (1 - p))
	}
}

// columnMoments returns the mean and standard deviation of the values present in each column.
func columnMoments(data Matrix, cols int) (mean, deviation []float64) {
	mean, deviation = make([]float64, cols), make([]float64, cols)
	count, first := make([]float64, cols), make([]float64, cols)
	for i := range data.Rows {
		for j, v := range data.Row(i) {
			if missing(v) {
				continue
			}
			if count[j] == 0 {
				first[j] = float64(v) // sums about a real value do not cancel
			}
			d := float64(v) - first[j]
			count[j]++
			mean[j] += d
			deviation[j] += d * d
		}
	}
	for j, n := range count {
		d := mean[j] / max(n, 1)
		mean[j], deviation[j] = first[j]+d, math.Sqrt(max(deviation[j]/max(n, 1)-d*d, 0))
	}
	return mean, deviation
}

// Deviations returns each Gaussian visible unit's standard deviation given the
// hidden units, in the data's units, and 1 for other kinds.
func (m *Machine) Deviations() []float32 {
	d := make([]float32, len(m.scale))
	m.deviations(d)
	return d
}

func (m *Machine) deviations(dst []float32) {
	for j, s := range m.scale {
		dst[j] = s * float32(math.Exp(float64(m.logGain[j])))
	}
}

// Encode turns data into visible states. dst may be data. Missing values stay NaN.
func (m *Machine) Encode(dst, data Matrix) { m.encode(dst, data, m.Deviations()) }

func (m *Machine) encode(dst, data Matrix, deviations []float32) {
	kernel.Copy(dst, data)
	for at, u := range m.Visible.runs {
		if u.Kind != Gaussian {
			continue
		}
		shift, deviation := m.shift[at:at+u.Size], deviations[at:at+u.Size]
		for i := range dst.Rows {
			row := dst.Row(i)[at : at+u.Size]
			for j, v := range row {
				row[j] = (v - shift[j]) / deviation[j]
			}
		}
	}
}

// Decode turns visible states into data. dst may be states.
func (m *Machine) Decode(dst, states Matrix) {
	kernel.Gate(dst, states, kernel.Repeat(m.Deviations(), dst.Rows))
	kernel.Add(dst, dst, kernel.Repeat(m.shift, dst.Rows))
}

// dense is the coupling of a Machine.
type dense struct {
	m                *Machine
	weights, lateral *kernel.Weights
}

func (m *Machine) pack(p kernel.Precision) *dense {
	d := &dense{m: m, weights: kernel.NewWeights(m.Weights, p, true)}
	if m.Lateral != nil {
		d.lateral = kernel.NewWeights(m.LateralWeights, p, false)
	}
	return d
}

func (d *dense) Up(input, visible Matrix) {
	d.weights.Mul(input, visible, kernel.Repeat(d.m.HiddenBias, input.Rows))
}

func (d *dense) Down(input, hidden Matrix) {
	d.weights.MulT(input, hidden, kernel.Repeat(d.m.VisibleBias, input.Rows))
}

// chain returns a chain with no states yet.
func (d *dense) chain() *Chain {
	c := &Chain{Visible: d.m.Visible, Hidden: d.m.Hidden, Coupling: d}
	if d.lateral != nil {
		c.lateral = &settler{Lateral: *d.m.Lateral, weights: d.m.LateralWeights, packed: d.lateral}
	}
	return c
}

// NewChain returns Gibbs chains that start from the visible biases alone. After
// the machine's parameters change, make a new one.
func (m *Machine) NewChain(rows int, r Rand) *Chain {
	c := m.pack(kernel.Float32).chain()
	c.V, c.H = NewMatrix(rows, m.Visible.Size()), NewMatrix(rows, m.Hidden.Size())
	c.Seed(r)
	kernel.Copy(c.V, kernel.Repeat(m.VisibleBias, rows))
	c.sample(m.Visible, c.V)
	return c
}
