package crbm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/mocap/rbm"
)

// Settings say how to train a layer. The zero value is that of [rbm.Settings],
// with a clean history. Persistent chains, centring and binarising do not apply.
type Settings struct {
	rbm.Settings
	// HistoryNoise is the standard deviation of noise added to each history. It
	// teaches the model to recover from its own errors.
	HistoryNoise float32 `json:"history_noise,omitempty"`
	// ControlDropout is the share of cases whose controls are all set to zero,
	// so that the model also runs without them.
	ControlDropout float32 `json:"control_dropout,omitempty"`
	// AutoregressiveRate is the rate of the weights from history to visible
	// units, as a multiple of Rate. Zero means 1.
	AutoregressiveRate float32 `json:"autoregressive_rate,omitempty"`
}

// Validate reports the first setting that is out of range.
func (s Settings) Validate() error {
	for _, x := range []float32{s.HistoryNoise, s.AutoregressiveRate} {
		if !(x >= 0 && x <= math.MaxFloat32) {
			return fmt.Errorf("history noise and rates must be finite and not negative, but one is %v", x)
		}
	}
	if !(s.ControlDropout >= 0 && s.ControlDropout <= 1) {
		return fmt.Errorf("control dropout must be from 0 to 1, not %v", s.ControlDropout)
	}
	if s.Persistent || s.Centre || s.Binarise {
		return errors.New("a conditional RBM has other biases for each case, so it cannot use persistent chains, centring or binarising")
	}
	return s.Settings.Validate()
}

// Trainer fits a model's layers one after another, from the bottom. The caller
// drives it with [Trainer.Run], and between calls may report progress, save a
// checkpoint, sample or stop.
type Trainer struct {
	model     *Model
	sequences []Sequence
	settings  []Settings
	ends      []int // the number of updates up to the end of each layer

	layer int
	core  *rbm.Trainer // of that layer
}

// NewTrainer returns a trainer that fits m to the sequences. Each batch draws
// evenly from their labels. The settings are for each layer from the bottom;
// the last also serve any layers above.
func (m *Model) NewTrainer(sequences []Sequence, settings ...Settings) (*Trainer, error) {
	if len(sequences) == 0 {
		return nil, errors.New("there are no sequences to train on")
	}
	if len(settings) > len(m.layers) {
		return nil, fmt.Errorf("there are settings for %d layers, but the model has %d", len(settings), len(m.layers))
	}
	for i, s := range sequences {
		if err := m.config.check(s); err != nil {
			return nil, fmt.Errorf("sequence %d: %w", i, err)
		}
	}
	t := &Trainer{model: m, sequences: slices.Clone(sequences)}
	var s Settings
	total := 0
	for i := range m.layers {
		if i < len(settings) {
			s = settings[i]
		}
		if err := s.Validate(); err != nil {
			return nil, err
		}
		total += s.Total(countCases(sequences, (i+1)*m.config.Order+1))
		t.settings, t.ends = append(t.settings, s), append(t.ends, total)
	}
	if err := t.begin(0); err != nil {
		return nil, err
	}
	return t, nil
}

// begin makes a layer the one in training.
func (t *Trainer) begin(layer int) error {
	m, s := t.model, t.settings[layer]
	s.Seed = rbm.NewRand(s.Seed).Uint64(layer)
	below := packAll(m.layers[:layer], s.Exact)
	o := &objective{layer: m.layers[layer], corpus: newCorpus(t.sequences, m.config, below), settings: s, labels: m.config.Labels}
	core, err := rbm.NewTrainer(o, s.Settings)
	if err == nil {
		t.layer, t.core = layer, core
	}
	return err
}

// Step returns the number of updates made, over all layers.
func (t *Trainer) Step() int { return t.ends[t.layer] - t.core.Total() + t.core.Step() }

// Total returns the number of updates in the whole run.
func (t *Trainer) Total() int { return t.ends[len(t.ends)-1] }

// Layer returns the layer, from 0, that had the last update, and how many it has had.
func (t *Trainer) Layer() (layer, updates int) { return t.layer, t.core.Step() }

// ReconstructionError returns that layer's [rbm.Trainer.ReconstructionError].
func (t *Trainer) ReconstructionError() float64 { return t.core.ReconstructionError() }

// Run makes n more updates, or as many as are left. If it returns nil, the model
// and the trainer's state are sound and may be saved. If training has run away,
// the error wraps [rbm.ErrDiverged]. Samplers made before it are out of date.
func (t *Trainer) Run(n int) error {
	defer t.model.changed()
	end := t.Step() + min(n, t.Total()-t.Step())
	for {
		if err := t.core.Run(end - t.Step()); err != nil || t.Step() >= end {
			return err
		}
		if err := t.begin(t.layer + 1); err != nil {
			return err
		}
	}
}

// State returns what a checkpoint needs beside the model and the settings. The
// tensors are views, good until the next Run.
func (t *Trainer) State() rbm.Tensors {
	return append(t.core.State(), rbm.Tensor{Name: "layer", Shape: []int{1}, Data: []float32{float32(t.layer)}})
}

// Restore continues from a saved [Trainer.State]. Make the trainer with the
// model that was saved with it, and the same sequences and settings. The run
// then ends bit for bit as an unbroken one does on the same kind of processor.
func (t *Trainer) Restore(saved rbm.Tensors) error {
	value, err := saved.Get("layer", 1)
	if err != nil {
		return fmt.Errorf("the checkpoint does not fit this model: %w", err)
	}
	if !(value[0] >= 0 && value[0] < float32(len(t.ends))) {
		return fmt.Errorf("the checkpoint is at layer %v, but the model has %d", value[0]+1, len(t.ends))
	}
	if layer := int(value[0]); layer != t.layer {
		if err := t.begin(layer); err != nil {
			return err
		}
	}
	return t.core.Restore(saved)
}
