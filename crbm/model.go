package crbm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"example.com/mocap/internal/params"
	"example.com/mocap/rbm"
)

// Limits on a model's shape, far above real use.
const (
	maxSize  = 1 << 16
	maxOrder = 1 << 10
	maxDepth = 16
)

// Config is the shape of a [Model].
type Config struct {
	// Visible is the number of values in a frame.
	Visible int `json:"visible"`
	// Hidden is the size of each hidden layer, from the bottom. Each layer after
	// the first models the sequence of hidden means below it.
	Hidden []int `json:"hidden"`
	// Units is the kind of the hidden units: [rbm.Binary] or [rbm.ReLU].
	Units rbm.Kind `json:"units"`
	// Order is the number of past frames that each layer sees.
	Order int `json:"order"`
	// Factors, if not zero, makes the top layer factored: each of its weight
	// matrices passes through this many factors, whose gains y sets. With zero,
	// y only adds to the top layer's biases, as it does in either case.
	Factors int `json:"factors"`
	// Labels and Controls are the sizes of the two parts of y. Either may be zero.
	Labels   int `json:"labels"`
	Controls int `json:"controls"`
}

// Conditions returns the length of y.
func (c Config) Conditions() int { return c.Labels + c.Controls }

// Memory returns the number of past frames on which a frame depends, through
// all the layers. A sequence must be longer than this to train on.
func (c Config) Memory() int { return c.Order * len(c.Hidden) }

// Validate reports the first size that is out of range.
func (c Config) Validate() error {
	outside := func(name string, n, low, high int) error {
		if n < low || n > high {
			return fmt.Errorf("%s must be from %d to %d, not %d", name, low, high, n)
		}
		return nil
	}
	errs := []error{
		outside("the number of values in a frame", c.Visible, 1, maxSize),
		outside("the number of hidden layers", len(c.Hidden), 1, maxDepth),
		outside("the order", c.Order, 1, maxOrder),
		outside("the number of factors", c.Factors, 0, maxSize),
		outside("the number of labels", c.Labels, 0, maxSize),
		outside("the number of controls", c.Controls, 0, maxSize),
	}
	for _, n := range c.Hidden {
		errs = append(errs, outside("the size of a hidden layer", n, 1, maxSize))
	}
	if c.Units != rbm.Binary && c.Units != rbm.ReLU {
		errs = append(errs, errors.New("hidden units must be binary or relu, not "+c.Units.String()))
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Model is a stack of one or more conditional RBMs. Any number of goroutines
// may use it at once, except during [Trainer.Run].
type Model struct {
	config  Config
	layers  []*layer
	tensors rbm.Tensors

	mu     sync.Mutex
	packed map[bool][]*packedLayer // by whether exact; made on demand, and dropped by training
}

// New returns an untrained model with small random weights.
func New(c Config, seed uint64) (*Model, error) { return build(c, params.Random(seed)) }

// Load returns the model whose [Model.Tensors] were saved. It checks their
// shapes, copies them, and ignores any others.
func Load(c Config, saved rbm.Tensors) (*Model, error) { return build(c, params.From(saved)) }

func build(c Config, set *params.Set) (*Model, error) {
	err := c.Validate()
	if err != nil {
		return nil, err
	}
	c.Hidden = slices.Clone(c.Hidden)
	m := &Model{config: c, packed: map[bool][]*packedLayer{}}
	below := rbm.Units{Kind: rbm.Gaussian, Size: c.Visible}
	for i, size := range c.Hidden {
		l := &layer{visible: rbm.Layer{below}, hidden: rbm.Layer{{Kind: c.Units, Size: size}}, order: c.Order}
		if i == len(c.Hidden)-1 {
			l.factors, l.conditions = c.Factors, c.Conditions()
		}
		l.allocate(set, "layer"+strconv.Itoa(i)+".")
		m.layers, below = append(m.layers, l), l.hidden[0]
	}
	if m.tensors, err = set.Tensors(); err != nil {
		return nil, err
	}
	return m, nil
}

// Config returns the model's shape.
func (m *Model) Config() Config {
	c := m.config
	c.Hidden = slices.Clone(c.Hidden)
	return c
}

// Tensors returns views of all the parameters, which are for reading only.
func (m *Model) Tensors() rbm.Tensors { return m.tensors }

// pack returns the layers ready for products, which all callers share.
func (m *Model) pack(exact bool) []*packedLayer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.packed[exact] == nil {
		m.packed[exact] = packAll(m.layers, exact)
	}
	return m.packed[exact]
}

func (m *Model) changed() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.packed)
}

// layer is the parameters of one conditional RBM.
type layer struct {
	visible, hidden            rbm.Layer
	order, factors, conditions int

	symmetric      link // visible to hidden, and back
	autoregressive link // history to visible
	history        link // history to hidden

	visibleBias, hiddenBias []float32
	visibleY, hiddenY       Matrix // conditions × units; empty without conditions
}

// link is a linear map. A plain one is the matrix in. A factored one is
// in · diag(1 + y·gain) · out.
type link struct {
	in, gain, out Matrix
}

func (l *layer) allocate(set *params.Set, prefix string) {
	visible, hidden := l.visible.Size(), l.hidden.Size()
	l.symmetric = l.newLink(set, prefix+"symmetric", visible, hidden)
	l.autoregressive = l.newLink(set, prefix+"autoregressive", l.order*visible, visible)
	l.history = l.newLink(set, prefix+"history", l.order*visible, hidden)
	l.visibleBias = set.Vector(prefix+"visible.bias", visible, 0)
	l.hiddenBias = set.Vector(prefix+"hidden.bias", hidden, 0)
	if l.conditions > 0 {
		l.visibleY = set.Matrix(prefix+"visible.y", l.conditions, visible, 0)
		l.hiddenY = set.Matrix(prefix+"hidden.y", l.conditions, hidden, 0)
	}
}

func (l *layer) newLink(set *params.Set, name string, inputs, outputs int) link {
	if l.factors == 0 {
		return link{in: set.Matrix(name, inputs, outputs, min(0.01, spread(0.3, inputs)))}
	}
	k := link{
		in:  set.Matrix(name+".in", inputs, l.factors, spread(0.5, inputs)),
		out: set.Matrix(name+".out", l.factors, outputs, spread(0.3, l.factors)),
	}
	if l.conditions > 0 {
		k.gain = set.Matrix(name+".gain", l.conditions, l.factors, 0)
	}
	return k
}

// spread returns the deviation of weights that give outputs of a certain
// deviation from standardised inputs.
func spread(output float32, inputs int) float32 { return output / float32(math.Sqrt(float64(inputs))) }
