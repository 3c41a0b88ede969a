package ratings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
)

// Settings are the choices of a training run. Each zero value has a default.
type Settings struct {
	Hidden int     `json:"hidden"` // hidden units; default 100
	Epochs int     `json:"epochs"` // passes over the ratings; default 30, and more for a small set
	Rate   float32 `json:"rate"`   // of the machines' optimiser, Adam; default 0.02, and more for a very sparse set
	Seed   uint64  `json:"seed"`
}

// maxHidden is far above real use.
const maxHidden = 4096

// The independent random streams of a run.
const (
	weightStream = iota
	featureStream
	sweepStream
)

// Trainer fits a Model a step at a time.
type Trainer struct {
	model      *Model
	sampler    sampler
	batches    int // in an epoch
	objectives [2]*objective
	trainers   [2]*rbm.Trainer
}

// NewTrainer prepares to learn from the given ratings. Their order does not
// matter, except that the last rating of an item by a user replaces earlier ones.
func NewTrainer(given []Rating, s Settings) (*Trainer, error) {
	if s.Hidden < 0 || s.Hidden > maxHidden || s.Epochs < 0 || s.Epochs > 1e6 {
		return nil, fmt.Errorf("a ratings model takes up to %d hidden units and a million epochs", maxHidden)
	}
	names, entries, levels, err := index(given)
	if err != nil {
		return nil, err
	}
	members := [2]int{len(names[users]), len(names[items])}
	// An update touches every member's parameters, so a batch has more ratings than that.
	const leastBatch = 20_000
	batch := max(leastBatch, 2*(members[users]+members[items]))
	t := &Trainer{sampler: sampler{factors: newFactors(members), entries: entries}, batches: (len(entries) + batch - 1) / batch}
	// A small set makes up its updates with more epochs, and one whose batches
	// must be large with longer steps.
	const fewestUpdates = 100
	epochs := max(30, fewestUpdates/((len(entries)+leastBatch-1)/leastBatch))
	rate := 0.02 * float32(max(fewestUpdates/(epochs*t.batches), 1))
	s.Hidden, s.Epochs, s.Rate = cmp.Or(s.Hidden, 100), cmp.Or(s.Epochs, epochs), cmp.Or(s.Rate, rate)

	about := description{Settings: s, Scale: levels}
	for side, list := range [2]*[][]byte{&about.Users, &about.Items} {
		for _, name := range names[side] {
			*list = append(*list, []byte(name))
		}
	}
	t.model = newModel(about)
	counts := make([]float64, len(levels.Levels))
	for _, e := range entries {
		counts[e.level]++
	}
	for side, m := range t.model.machines {
		for k, n := range counts {
			m.common.Data[k] = float32(math.Log((n + 1) / float64(len(entries))))
		}
		features := t.sampler.factors[side]
		t.sampler.cases[side] = group(entries, side, members[side])
		kernel.Gaussian(m.weights, m.weights, 0.05, t.random(weightStream, side))
		kernel.Gaussian(features, features, 0.1, t.random(featureStream, side))
		t.objectives[side] = &objective{machine: m, cases: t.sampler.cases[side], gradient: newMachine(side, m.values, members, s.Hidden)}
	}
	return t, t.begin()
}

func (t *Trainer) random(stream uint64, n int) kernel.Rand {
	return kernel.NewRand(t.model.about.Settings.Seed).Stream(stream).Stream(uint64(n))
}

func (t *Trainer) begin() (err error) {
	const mostCases = 1 << 16 // that a batch may have
	s := t.model.about.Settings
	for side, o := range t.objectives {
		t.trainers[side], err = rbm.NewTrainer(o, rbm.Settings{
			Seed: s.Seed, Updates: s.Epochs * t.batches, Batch: min((len(o.cases)+t.batches-1)/t.batches, mostCases),
			Steps: []int{1, 3, 5, 9}, Schedule: rbm.Linear, Rate: s.Rate, Momentum: 0.8,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Progress returns the steps taken and the steps in all.
func (t *Trainer) Progress() (done, total int) {
	return t.trainers[users].Step(), t.trainers[users].Total()
}

// Step learns from one batch of ratings. Its error wraps [rbm.ErrDiverged].
func (t *Trainer) Step() error {
	done, total := t.Progress()
	var failures [2]error
	kernel.Parallel(len(t.trainers)+1, func(job int) {
		if job < len(t.trainers) {
			failures[job] = t.trainers[job].Run(1)
		} else {
			t.factorise(done, total)
		}
	})
	if err := cmp.Or(failures[:]...); err != nil {
		return err
	}
	if (done+1)%t.batches == 0 {
		squared := (t.trainers[users].ReconstructionError() + t.trainers[items].ReconstructionError()) / 2
		t.model.curve = append(t.model.curve, modelfile.Point{Step: done + 1, Error: squared})
	}
	return nil
}

// factorise takes the factorisation's part of a step. The model keeps the mean
// of the samples after the first third, which only find their way.
func (t *Trainer) factorise(done, total int) {
	const sweepsInEpoch = 6
	before := func(step int) int { return step * sweepsInEpoch / t.batches }
	for sweep := before(done); sweep < before(done+1); sweep++ {
		t.sampler.sweep(sweep < before(total)/8, rand.New(rand.NewPCG(t.random(sweepStream, sweep).Uint64(0), 0)))
		t.model.factors.absorb(t.sampler.factors, max(1+sweep-before(total)/3, 1))
	}
}

// Finish takes any steps that are left, infers each case's hidden units and returns the model.
func (t *Trainer) Finish() (*Model, error) {
	for done, total := t.Progress(); done < total; done++ {
		if err := t.Step(); err != nil {
			return nil, err
		}
	}
	for side, o := range t.objectives {
		v := newVisible(o.machine)
		for i, rated := range o.cases {
			hidden := t.model.signals[side].Row(i)
			v.load(rated)
			v.up(hidden)
			kernel.Logistic(vector(hidden), vector(hidden))
			v.centred(hidden, hidden)
		}
	}
	return t.model, nil
}

func trainerPrefix(side int) string { return "trainer." + sideNames[side] }

// tensors returns views of the model and the latest sample of the factors.
func (t *Trainer) tensors() modelfile.Tensors {
	all := t.model.tensors()
	for side, sample := range t.sampler.factors {
		all = append(all, tensor("sample."+sideNames[side]+"factors", sample))
	}
	return all
}

// Checkpoint writes the state of training.
func (t *Trainer) Checkpoint(w io.Writer) error {
	f := modelfile.File{Kind: "ratings checkpoint", Curve: t.model.curve, Tensors: t.tensors()}
	for side, trainer := range t.trainers {
		f.Tensors = append(f.Tensors, trainer.State().Prefixed(trainerPrefix(side))...)
	}
	return f.Encode(w)
}

// Restore goes on from a checkpoint of a trainer with the same ratings and
// settings, and reaches the very model that it would have.
func (t *Trainer) Restore(r io.Reader) error {
	f, err := modelfile.Decode(r)
	if err != nil {
		return err
	}
	t.model.curve = f.Curve
	err = f.Tensors.CopyTo(t.tensors())
	for side, trainer := range t.trainers {
		err = errors.Join(err, trainer.Restore(f.Tensors.Under(trainerPrefix(side))))
	}
	return err
}
