package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
)

// ErrDiverged is the cause when training runs away. The model is then of no use.
var ErrDiverged = errors.New("training diverged")

// The independent random streams of a run.
const (
	orderStream = iota
	loadStream
	chainStream
)

// Trainer learns by contrastive divergence. The caller drives it with
// [Trainer.Run], and between calls may report progress, save a checkpoint or stop.
type Trainer struct {
	settings Settings
	total    int
	rand     Rand
	batch    Batch
	hidden   Matrix // the chains' hidden states
	workers  []worker
	learners []learner
	machine  *fitting // nil unless the objective is a Machine

	sparsityPush []float32 // what is added to each hidden unit's statistics
	rowErrors    []rowError
	errors       [2]float32 // of reconstruction: the first, and the recent
	failure      error

	move               kernel.Step
	runChain, runRules func(part int)
}

// worker is one thread's rows of the batch.
type worker struct {
	from, to int
	block    Block
	chain    *Chain
}

type rowError struct {
	sum float64
	n   int
}

// NewTrainer returns a trainer for any objective. For a [Machine], see [Machine.NewTrainer].
func NewTrainer(o Objective, s Settings) (*Trainer, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if o.Cases() < 1 {
		return nil, errors.New("there are no cases to train on")
	}
	t := &Trainer{settings: s, total: s.Total(o.Cases()), rand: NewRand(s.Seed)}
	t.settings.Steps = slices.Clone(s.Steps)
	if t.machine, _ = o.(*fitting); t.machine == nil && (s.Centre || s.Binarise || s.Discriminative > 0) {
		return nil, errors.New("this model cannot be centred, trained to discriminate or have its data binarised")
	}
	visible, hidden := o.Layers()
	rows, nv, nh := s.batch(), visible.Size(), hidden.Size()
	t.batch = Batch{
		V0: NewMatrix(rows, nv), VK: NewMatrix(rows, nv), DV: NewMatrix(rows, nv),
		H0: NewMatrix(rows, nh), HK: NewMatrix(rows, nh), DH: NewMatrix(rows, nh),
		precision: s.precision(), cases: o.Cases(), order: t.rand.Stream(orderStream),
		activity: make([]float32, nh),
	}
	t.hidden, t.sparsityPush, t.rowErrors = NewMatrix(rows, nh), make([]float32, nh), make([]rowError, rows)

	const fewestRows = 4 // below which a thread costs more than it saves
	parts := max(min(kernel.Threads(), rows/fewestRows), 1)
	for _, r := range o.Rules(&t.batch) {
		t.learners = append(t.learners, newLearner(r, s.Optimiser, parts))
	}
	for part := range parts {
		from, to := kernel.Split(rows, part, parts)
		w := worker{from: from, to: to, block: o.Block(&t.batch, from, to)}
		w.chain = &Chain{Visible: visible, Hidden: hidden, Coupling: w.block}
		if b, ok := w.block.(*fittingBlock); ok {
			w.chain = b.chain
		}
		w.chain.H = t.hidden.Slice(from, to)
		t.workers = append(t.workers, w)
	}
	t.runChain = func(part int) { t.contrast(&t.workers[part]) }
	t.runRules = func(part int) {
		for i := range t.learners {
			t.learners[i].learn(part, parts, t.move)
		}
	}
	return t, nil
}

// Step returns the number of updates made.
func (t *Trainer) Step() int { return t.batch.Update }

// Total returns the number of updates in the whole run.
func (t *Trainer) Total() int { return t.total }

// ReconstructionError returns the mean squared error of a visible state after a
// mean-field pass up and down, over recent batches. It shows that learning is
// under way; it is no measure of likelihood.
func (t *Trainer) ReconstructionError() float64 { return float64(t.errors[1]) }

// Run makes n more updates, or as many as are left. If it returns nil, the model
// and the trainer's state are sound and may be saved. Otherwise the error wraps
// [ErrDiverged], as it will from then on.
func (t *Trainer) Run(n int) error {
	for ; n > 0 && t.failure == nil && t.Step() < t.total; n-- {
		t.update()
	}
	const runaway = 1e8 // a mean square that no sound parameter reaches
	for _, l := range t.learners {
		if !(kernel.Dot(l.Values, l.Values) <= runaway*float64(len(l.Values))) || !kernel.Finite(l.moments.Second) {
			t.fail()
		}
	}
	return t.failure
}

func (t *Trainer) fail() {
	if t.failure == nil {
		t.failure = fmt.Errorf("%w by update %d: lower the learning rate", ErrDiverged, t.Step())
	}
}

func (t *Trainer) update() {
	s := &t.settings
	if s.Sparsity > 0 && t.Step() > 0 {
		for j, q := range t.batch.activity {
			t.sparsityPush[j] = cmp.Or(s.SparsityCost, 1) * (s.Sparsity - q)
		}
	}
	kernel.Parallel(len(t.workers), t.runChain)

	t.move = s.move(t.Step(), t.total)
	if t.machine != nil {
		t.machine.beforeMove(&t.move)
	}
	kernel.Parallel(len(t.workers), t.runRules)
	if t.machine != nil {
		t.machine.afterMove()
	}

	if s.Sparsity > 0 || s.Centre {
		t.trackActivity()
	}
	if t.measuring() {
		t.trackError()
	}
	t.batch.Update++
}

// contrast runs the chain on one worker's rows, and leaves their statistics in the batch.
func (t *Trainer) contrast(w *worker) {
	s, b, c := &t.settings, &t.batch, w.chain
	v0, vk, dv := b.V0.Slice(w.from, w.to), b.VK.Slice(w.from, w.to), b.DV.Slice(w.from, w.to)
	h0, hk, dh := b.H0.Slice(w.from, w.to), b.HK.Slice(w.from, w.to), b.DH.Slice(w.from, w.to)

	w.block.Load(t.rand.Stream(loadStream).Stream(uint64(b.Update)).From(w.from))
	c.Seed(t.rand.Stream(chainStream).Stream(uint64(b.Update)).From(w.from))
	c.V = v0
	if s.Persistent && b.Update > 0 {
		c.Infer(h0)
	} else {
		c.Up(h0)
		if c.lateral != nil {
			kernel.Copy(vk, v0) // settling starts from the data
		}
	}
	if t.measuring() {
		t.measure(w, v0, h0, dv)
	}

	c.V = vk
	for left := s.gibbsSteps(b.Update, t.total); left > 0; left-- {
		c.Down(s.SampleVisible || s.Persistent)
		switch {
		case left > 1:
			c.Up(Matrix{})
		case s.Persistent:
			c.Up(hk)
		default:
			c.Infer(hk)
		}
	}

	if s.Sparsity > 0 {
		kernel.Add(h0, h0, kernel.Repeat(t.sparsityPush, h0.Rows))
	}
	if t.machine == nil || !t.machine.plain() {
		kernel.Sub(dv, v0, vk)
		kernel.Sub(dh, h0, hk)
	}
	w.block.Contrast()
}

// measuring reports whether this update measures the reconstruction error. It
// costs a product, so long runs do so only now and then.
func (t *Trainer) measuring() bool { return t.Step()%min(1+t.total/500, 16) == 0 }

func (t *Trainer) measure(w *worker, v0, h0, scratch Matrix) {
	c := w.chain
	states := c.H
	c.V, c.H = scratch, h0
	kernel.Copy(scratch, v0)
	c.Down(false)
	c.H = states
	sparse, isSparse := w.block.(SparseBlock)
	for i := range h0.Rows {
		e := &t.rowErrors[w.from+i]
		if isSparse {
			e.sum, e.n = sparse.SquaredError(i)
		} else {
			e.sum, e.n = kernel.SquaredDistance(v0.Row(i), scratch.Row(i)), v0.Cols
		}
	}
}

func (t *Trainer) trackError() {
	sum, n := 0.0, 0
	for _, e := range t.rowErrors {
		sum, n = sum+e.sum, n+e.n
	}
	now := float32(sum / float64(max(n, 1)))
	if t.Step() == 0 {
		t.errors = [2]float32{now, now}
	}
	t.errors[1] += (now - t.errors[1]) / 4
	const runaway = 1e6 // times the error of the untrained model
	if !nonNegative(now) || now > runaway*max(t.errors[0], 1) {
		t.fail()
	}
}

func (t *Trainer) trackActivity() {
	share := max(0.05, 1/float32(t.Step()+1))
	activity := t.batch.activity
	for j, q := range activity {
		activity[j] = (1-share)*q - share*t.sparsityPush[j] // H0 includes the push
	}
	kernel.AddColumnSums(activity, share/float32(t.batch.H0.Rows), t.batch.H0)
}

// countBase splits a count of updates into two that float32 holds exactly.
const countBase = 1 << 20

// State returns what a checkpoint needs beside the model and the settings. The
// tensors are views, good until the next Run.
func (t *Trainer) State() Tensors {
	var state Tensors
	add := func(name string, data []float32) {
		if len(data) > 0 {
			state = append(state, Tensor{Name: name, Shape: []int{len(data)}, Data: data})
		}
	}
	add("update", []float32{float32(t.Step() / countBase), float32(t.Step() % countBase)})
	add("errors", t.errors[:])
	add("activity", t.batch.activity)
	if t.settings.Persistent {
		add("chains.visible", t.batch.VK.Data)
		add("chains.hidden", t.hidden.Data)
	}
	for _, l := range t.learners {
		add("first."+l.Name, l.moments.First)
		add("second."+l.Name, l.moments.Second)
	}
	return state
}

// Restore continues from a saved [Trainer.State]. Make the trainer with the
// model that was saved with it, and the same data and settings. The run then
// ends bit for bit as an unbroken one does on the same kind of processor.
func (t *Trainer) Restore(saved Tensors) error {
	state := t.State()
	for _, want := range state {
		if _, err := saved.Get(want.Name, want.Shape...); err != nil {
			return fmt.Errorf("the checkpoint does not fit these settings: %w", err)
		}
	}
	count, _ := saved.Get("update", 2)
	update := float64(count[0])*countBase + float64(count[1])
	if !(update >= 0 && update <= float64(t.total)) || update != math.Trunc(update) {
		return fmt.Errorf("the checkpoint is at update %v, but the run has %d", update, t.total)
	}
	t.batch.Update = int(update)
	return saved.CopyTo(state)
}
