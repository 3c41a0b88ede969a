package rbm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
)

// Stack is a deep belief net: machines of which each models the hidden units of
// the one below. The last Labels visible units of the top machine are one
// softmax group, which holds the class.
type Stack struct {
	Machines []*Machine // from the bottom
	Labels   int
}

// StackConfig is the shape of a [Stack].
type StackConfig struct {
	Visible Layer        `json:"visible"`
	Layers  []StackLayer `json:"layers"` // from the bottom
	Labels  int          `json:"labels,omitempty"`
}

// StackLayer is one machine of a stack, and how it is trained.
type StackLayer struct {
	Hidden Layer `json:"hidden"`
	// Lateral, if set, connects this machine's visible units: the layer below.
	Lateral  *Lateral `json:"lateral,omitempty"`
	Settings Settings `json:"settings"`
}

// machine returns the shape of the i'th machine.
func (c StackConfig) machine(i int) Config {
	visible := c.Visible
	if i > 0 {
		visible = c.Layers[i-1].Hidden
	}
	if i == len(c.Layers)-1 && c.Labels != 0 {
		visible = append(slices.Clone(visible), Units{Kind: Softmax, Size: c.Labels})
	}
	return Config{Visible: visible, Hidden: c.Layers[i].Hidden, Lateral: c.Layers[i].Lateral}
}

var errNoLayers = errors.New("a stack needs at least one hidden layer")

func layerPrefix(i int) string { return fmt.Sprintf("layer%d.", i) }

// Tensors returns views of all the parameters.
func (s *Stack) Tensors() (all Tensors) {
	for i, m := range s.Machines {
		all = append(all, m.Tensors().Prefixed(layerPrefix(i))...)
	}
	return all
}

// LoadStack returns the stack whose [Stack.Tensors] were saved.
func LoadStack(c StackConfig, saved Tensors) (*Stack, error) {
	if len(c.Layers) == 0 {
		return nil, errNoLayers
	}
	machines, err := c.load(len(c.Layers), saved)
	return &Stack{machines, c.Labels}, err
}

// load returns the lowest count machines.
func (c StackConfig) load(count int, saved Tensors) (machines []*Machine, err error) {
	machines = make([]*Machine, count)
	for i := range machines {
		if machines[i], err = Load(c.machine(i), saved.Under(layerPrefix(i))); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	return machines, nil
}

// withColumns returns the columns of data and then those of more.
func withColumns(data, more Matrix) Matrix {
	both := NewMatrix(data.Rows, data.Cols+more.Cols)
	kernel.Copy(both.Columns(0, data.Cols), data)
	kernel.Copy(both.Columns(data.Cols, both.Cols), more)
	return both
}

// allMissing returns a matrix of missing values.
func allMissing(rows, cols int) Matrix {
	return kernel.Repeat(slices.Repeat([]float32{float32(math.NaN())}, cols), rows)
}

// Features returns the hidden means of the machine at depth, counting from 1,
// after one pass up. Depth 0 is the data. The top machine sees no label.
func (s *Stack) Features(data Matrix, depth int) Matrix {
	for i, m := range s.Machines[:depth] {
		if i == len(s.Machines)-1 && s.Labels > 0 {
			data = withColumns(data, allMissing(data.Rows, s.Labels))
		}
		data = m.HiddenMeans(data)
	}
	return data
}

// Classify returns the probability of each label for each case, from the top
// machine's free energy with that label on. The stack must have labels.
func (s *Stack) Classify(data Matrix) Matrix {
	depth := len(s.Machines) - 1
	top, below := s.Machines[depth], s.Features(data, depth)
	p := NewMatrix(data.Rows, s.Labels)
	top.chunks(withColumns(below, allMissing(data.Rows, s.Labels)), func(first int, _ Matrix, c *Chain) {
		c.Coupling.Up(c.H, c.V)
		posterior, scratch := make([]float64, s.Labels), make([]float32, c.H.Cols)
		for i := range c.H.Rows {
			top.labelPosterior(posterior, c.V.Row(i), c.H.Row(i), scratch)
			for label, v := range posterior {
				p.Row(first + i)[label] = float32(v)
			}
		}
	})
	return p
}

// Sampling says what to draw from a stack.
type Sampling struct {
	Count int
	Steps int // of Gibbs sampling in the top machine, at least 1
	Seed  uint64
	// Labels, if it has rows, has one for each sample, to which the label units
	// are clamped: a single 1, or a blend that sums to 1.
	Labels Matrix
	// Means leaves the noise out of the last step down, as pictures usually do.
	Means bool
}

// settlingDraws is how often a layer with sequential lateral updates is drawn
// before it counts, since it starts from nothing and not, as in training, from data.
const settlingDraws = 30

// Sample runs the top machine's chain, and then goes down a layer at a time.
// A layer with lateral weights settles before the next is drawn.
func (s *Stack) Sample(ctx context.Context, o Sampling) (Matrix, error) {
	samples := NewMatrix(o.Count, s.Machines[0].Visible.Size())
	if len(s.Machines) == 1 {
		samples = samples.Columns(0, samples.Cols-s.Labels)
	}
	parts := min(kernel.Threads(), o.Count)
	kernel.Parallel(parts, func(part int) {
		from, to := kernel.Split(o.Count, part, parts)
		var above Matrix
		for depth, m := range slices.Backward(s.Machines) {
			c := m.NewChain(to-from, NewRand(o.Seed).Stream(uint64(depth)).From(from))
			if depth < len(s.Machines)-1 {
				c.H = above.Columns(0, c.H.Cols)
				for i := 0; i < settlingDraws && m.Lateral != nil && m.Lateral.Sequential && ctx.Err() == nil; i++ {
					c.Down(true)
				}
			} else {
				if o.Labels.Rows > 0 {
					c.Known = withColumns(allMissing(to-from, c.V.Cols-s.Labels), o.Labels.Slice(from, to))
					c.Clamp()
				}
				for step := 1; step < o.Steps && ctx.Err() == nil; step++ {
					c.Run(1)
				}
				c.Up(Matrix{})
			}
			c.Down(depth > 0 || !o.Means)
			m.Decode(c.V, c.V)
			above = c.V
		}
		kernel.Copy(samples.Slice(from, to), above.Columns(0, samples.Cols))
	})
	return samples, ctx.Err()
}
