package rbm

import (
	"errors"
	"fmt"
	"slices"
)

// StackTrainer trains a [Stack] greedily: each machine in turn, on the hidden
// means of the finished one below.
type StackTrainer struct {
	config       StackConfig
	data, labels Matrix
	machines     []*Machine // the last is in training
	input        Matrix     // of that machine, without the labels
	trainer      *Trainer
}

// NewStackTrainer prepares to train on data. If the stack has labels, labels has
// a row for each case: a single 1, a blend, or all NaN where the class is unknown.
func NewStackTrainer(c StackConfig, data, labels Matrix) (*StackTrainer, error) {
	if len(c.Layers) == 0 {
		return nil, errNoLayers
	}
	for i, l := range c.Layers {
		if err := errors.Join(c.machine(i).validate(), l.Settings.Validate()); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	if c.Labels > 0 {
		if err := (Layer{{Kind: Softmax, Size: c.Labels}}).Check(labels); err != nil {
			return nil, fmt.Errorf("labels: %w", err)
		}
	}
	t := &StackTrainer{config: c, data: data, labels: labels}
	return t, t.begin(nil, nil, data)
}

// begin starts training m, or a new machine if m is nil, on top of those below.
func (t *StackTrainer) begin(below []*Machine, m *Machine, input Matrix) (err error) {
	depth := len(below)
	settings := t.config.Layers[depth].Settings
	t.input = input
	if depth == len(t.config.Layers)-1 && t.config.Labels > 0 {
		input = withColumns(input, t.labels)
	}
	if m == nil {
		if m, err = New(t.config.machine(depth), input, settings.Seed+uint64(depth)); err != nil {
			return err
		}
	}
	t.machines = append(below, m) //nolint:gocritic // below is the trainer's own slice
	t.trainer, err = m.NewTrainer(input, settings)
	return err
}

// Run makes up to n more updates, all in one machine. See [Trainer.Run].
func (t *StackTrainer) Run(n int) error {
	if depth := len(t.machines); t.trainer.Step() == t.trainer.Total() && depth < len(t.config.Layers) {
		if err := t.begin(t.machines, nil, t.machines[depth-1].HiddenMeans(t.input)); err != nil {
			return err
		}
	}
	return t.trainer.Run(n)
}

// Progress returns the updates made and the updates in all, over every machine.
func (t *StackTrainer) Progress() (done, total int) {
	for i, l := range t.config.Layers {
		if i == len(t.machines)-1 {
			done = total + t.trainer.Step()
		}
		total += l.Settings.Total(t.data.Rows)
	}
	return done, total
}

// Current returns the machine in training, counting from 0, and its trainer.
func (t *StackTrainer) Current() (depth int, trainer *Trainer) { return len(t.machines) - 1, t.trainer }

// Stack returns the stack, which is whole once training is over.
func (t *StackTrainer) Stack() *Stack { return &Stack{slices.Clone(t.machines), t.config.Labels} }

// State returns all that [StackTrainer.Restore] needs, as views that are good until the next Run.
func (t *StackTrainer) State() Tensors {
	return append(t.Stack().Tensors(), t.trainer.State().Prefixed("trainer.")...)
}

// Restore goes on from the State of a trainer with the same data and configuration.
func (t *StackTrainer) Restore(saved Tensors) error {
	depth := 0
	for depth+1 < len(t.config.Layers) && len(saved.Under(layerPrefix(depth+1))) > 0 {
		depth++
	}
	machines, err := t.config.load(depth+1, saved)
	if err != nil {
		return err
	}
	below := &Stack{Machines: machines[:depth]}
	if err := t.begin(below.Machines, machines[depth], below.Features(t.data, depth)); err != nil {
		return err
	}
	return t.trainer.Restore(saved.Under("trainer."))
}
