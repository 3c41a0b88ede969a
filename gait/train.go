package gait

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/modelfile"
)

// stepUpdates is the number of updates in one of a trainer's steps.
const stepUpdates = 50

// Train fits a model to captures. To show progress, stop early or keep
// checkpoints, drive a [Trainer] instead.
func Train(captures *Captures, settings Settings) (*Model, error) {
	t, err := NewTrainer(captures, settings)
	if err != nil {
		return nil, err
	}
	for done, total := t.Progress(); done < total; done, _ = t.Progress() {
		if err := t.Step(); err != nil {
			return nil, err
		}
	}
	return t.Model(), nil
}

// A Trainer fits a model a step at a time. The same captures and settings give
// the same model on any number of cores.
type Trainer struct {
	model     *Model
	captures  *Captures
	sequences []crbm.Sequence
	network   *crbm.Trainer
}

// NewTrainer fits each style's cycle, and returns a trainer for the network.
func NewTrainer(captures *Captures, settings Settings) (*Trainer, error) {
	settings, err := settings.filled()
	if err != nil {
		return nil, err
	}
	codec := captures.codec
	m := &Model{
		Skeleton: codec.Skeleton, Body: codec.Body, Settings: settings,
		codec: codec, names: captures.styles, heels: captures.lowestHeels(),
	}
	t := &Trainer{model: m, captures: captures}
	if t.sequences, err = m.sequences(captures); err != nil {
		return nil, err
	}
	if m.network, err = crbm.New(settings.network(m.width(), len(m.names)), settings.Seed); err != nil {
		return nil, err
	}
	t.network, err = m.network.NewTrainer(t.sequences, settings.training())
	return t, err
}

// Step does a fraction of a second's training. If that has run away, the error
// wraps [rbm.ErrDiverged].
func (t *Trainer) Step() error {
	if err := t.network.Run(stepUpdates); err != nil {
		return err
	}
	layer, updates := t.network.Layer()
	t.model.curve = append(t.model.curve, modelfile.Point{Layer: layer, Step: updates, Error: t.network.ReconstructionError()})
	t.conclude()
	return nil
}

// conclude tempers the model if its network is trained.
func (t *Trainer) conclude() {
	if done, total := t.Progress(); done == total {
		t.model.temper(t.captures)
	}
}

// Progress counts updates. Training is over when done reaches total.
func (t *Trainer) Progress() (done, total int) { return t.network.Step(), t.network.Total() }

// Model returns the model as trained so far. It changes with the next Step.
func (t *Trainer) Model() *Model { return t.model }

// Digest identifies the data being learnt, to tell whether a checkpoint belongs to it.
func (t *Trainer) Digest() string {
	var data modelfile.Tensors
	for _, q := range t.sequences {
		data = append(data, modelfile.Tensor{Name: t.model.names[q.Label], Shape: []int{len(q.Frames.Data)}, Data: q.Frames.Data})
	}
	return data.Digest()
}

const checkpointKind = "gait checkpoint"

// Checkpoint writes what [Trainer.Restore] needs.
func (t *Trainer) Checkpoint(w io.Writer) error {
	tensors := slices.Concat(t.model.network.Tensors().Prefixed("network."), t.network.State().Prefixed("trainer."))
	return modelfile.Write(w, checkpointKind, t.model.Settings, tensors, t.model.curve)
}

// Restore continues from a checkpoint, in a trainer made from the same captures
// and settings. Training then ends as an unbroken run would have.
func (t *Trainer) Restore(r io.Reader) error {
	file, err := modelfile.Decode(r)
	if err != nil {
		return err
	}
	settings, err := modelfile.Meta[Settings](file, checkpointKind)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(settings, t.model.Settings) {
		return fmt.Errorf("the checkpoint has other settings: %+v", settings)
	}
	network, err := crbm.Load(t.model.network.Config(), file.Tensors.Under("network."))
	if err != nil {
		return err
	}
	trainer, err := network.NewTrainer(t.sequences, settings.training())
	if err != nil {
		return err
	}
	if err := trainer.Restore(file.Tensors.Under("trainer.")); err != nil {
		return err
	}
	t.model.network, t.model.curve, t.network = network, file.Curve, trainer
	t.conclude()
	return nil
}
