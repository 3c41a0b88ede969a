package crbm

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/rbm"
)

// One update of plain gradient ascent shows the gradient that the trainer uses.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, c := range shapes {
		t.Run(name, func(t *testing.T) {
			const rate, rows = 0.5, 9
			m, before := busy(c), busy(c)
			top := len(m.layers) - 1
			s := Settings{HistoryNoise: 0.2, Settings: rbm.Settings{
				Batch: rows, Steps: []int{2}, Optimiser: rbm.Momentum, Schedule: rbm.Constant, Rate: rate, Exact: true,
			}}
			o := &objective{layer: m.layers[top], corpus: newCorpus(waves(c, 40), c, m.pack(true)[:top]), settings: s, labels: c.Labels}
			if err := must(rbm.NewTrainer(o, s.Settings)).Run(1); err != nil {
				t.Fatal(err)
			}
			contrast := func() float64 {
				sum := 0.0
				for i := range rows {
					n := naive{before.layers[top], o.past.Row(i), o.y.Row(i)}
					sum += n.freeEnergy(o.batch.VK.Row(i)) - n.freeEnergy(o.batch.V0.Row(i))
				}
				return sum / rows
			}
			for k, tensor := range before.tensors {
				for i := range tensor.Data {
					got, want := float64(m.tensors[k].Data[i]-tensor.Data[i])/rate, slope(&tensor.Data[i], contrast)
					if !near(got, want, 1e-3) {
						t.Fatalf("%s[%d]: gradient %v, finite difference %v", tensor.Name, i, got, want)
					}
				}
			}
		})
	}
}

var noisy = Settings{HistoryNoise: 0.2, ControlDropout: 0.3, Settings: rbm.Settings{Seed: 3, Updates: 12, Batch: 21, Steps: []int{1, 2}, Sparsity: 0.2}}

func trained(t *testing.T, c Config, s Settings) *Model {
	t.Helper()
	m := must(New(c, 1))
	run(t, must(m.NewTrainer(waves(c, 180), s)), math.MaxInt)
	return m
}

func TestThreadsAndCachingDoNotChangeTheModel(t *testing.T) {
	for name, c := range shapes {
		t.Run(name, func(t *testing.T) {
			var want *Model
			onThreads(1, func() { want = trained(t, c, noisy) })
			defer func(n int) { cacheBytes = n }(cacheBytes)
			cacheBytes = 0
			onThreads(3, func() { sameTensors(t, trained(t, c, noisy).tensors, want.tensors) })
		})
	}
}

func TestResumingFromEveryUpdate(t *testing.T) {
	for name, c := range shapes {
		t.Run(name, func(t *testing.T) {
			m := must(New(c, 1))
			trainer := must(m.NewTrainer(waves(c, 180), noisy))
			for step := range trainer.Total() {
				run(t, trainer, 1)
				state := trainer.State()
				m = must(Load(c, m.Tensors()))
				trainer = must(m.NewTrainer(waves(c, 180), noisy))
				if err := trainer.Restore(state); err != nil || trainer.Step() != step+1 {
					t.Fatalf("restored to update %d of %d: %v", trainer.Step(), step+1, err)
				}
			}
			sameTensors(t, m.tensors, trained(t, c, noisy).tensors)
		})
	}
}

func TestBatchesAreEvenAndStayWithinSequences(t *testing.T) {
	c := Config{Visible: 1, Hidden: []int{2}, Order: 3, Labels: 3, Controls: 1}
	var sequences []Sequence
	for i, frames := range []int{4, 9, 200} { // each frame holds its own number
		s := Sequence{Frames: rbm.NewMatrix(frames, 1), Label: i / 2 * 2}
		for j := range frames {
			s.Frames.Data[j] = float32(1000*i + j)
		}
		s.Controls = s.Frames
		sequences = append(sequences, s)
	}
	s := Settings{ControlDropout: 0.25, Settings: rbm.Settings{Batch: 4000}}
	o := &objective{layer: must(New(c, 1)).layers[0], corpus: newCorpus(sequences, c, nil), settings: s, labels: c.Labels}
	_ = must(rbm.NewTrainer(o, s.Settings)).Run(1)
	seen, firstLabel, dropped := map[float32]bool{}, 0, 0
	for i := range s.Batch {
		v, y := o.batch.V0.Row(i)[0], o.y.Row(i)
		if !slices.Equal(o.past.Row(i), []float32{v - 3, v - 2, v - 1}) || y[int(v)/2000*2] != 1 || y[3] != 0 && y[3] != v {
			t.Fatalf("frame %v has history %v and y %v", v, o.past.Row(i), y)
		}
		seen[v] = true
		firstLabel += int(y[0])
		if y[3] == 0 {
			dropped++
		}
	}
	if len(seen) != 1+6+197 || firstLabel != 2000 || dropped < 900 || dropped > 1100 {
		t.Errorf("%d cases seen, %d of the first label, %d without controls", len(seen), firstLabel, dropped)
	}
}

func TestDivergenceIsReported(t *testing.T) {
	c := shapes["factored"]
	trainer := must(must(New(c, 1)).NewTrainer(waves(c, 50), Settings{Settings: rbm.Settings{Optimiser: rbm.Momentum, Rate: 100}}))
	for range 2 {
		if err := trainer.Run(1000); !errors.Is(err, rbm.ErrDiverged) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	c := shapes["factored stack"]
	for want, spoil := range map[string]func(*Sequence, *Settings){
		"needs at least 5": func(q *Sequence, _ *Settings) { q.Frames = q.Frames.Slice(0, 4) },
		"have 2 values":    func(q *Sequence, _ *Settings) { q.Frames = q.Frames.Columns(0, 2) },
		"gaps":             func(q *Sequence, _ *Settings) { q.Frames = rbm.NewMatrix(20, 4).Columns(0, 3) },
		"label 2":          func(q *Sequence, _ *Settings) { q.Label = 2 },
		"must be 20 × 1":   func(q *Sequence, _ *Settings) { q.Controls = q.Controls.Slice(0, 5) },
		"frame 7":          func(q *Sequence, _ *Settings) { q.Frames.Row(7)[1] = float32(math.NaN()) },
		"persistent":       func(_ *Sequence, s *Settings) { s.Persistent = true },
		"dropout":          func(_ *Sequence, s *Settings) { s.ControlDropout = 2 },
		"history noise":    func(_ *Sequence, s *Settings) { s.HistoryNoise = -1 },
	} {
		sequences, s := waves(c, 20), Settings{}
		spoil(&sequences[1], &s)
		if _, err := must(New(c, 1)).NewTrainer(sequences, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}

	saved := must(New(c, 1)).Tensors()
	for want, spoil := range map[string]func(*Config){
		"shape":          func(c *Config) { c.Order = 3 },
		"no tensor":      func(c *Config) { c.Factors = 0 },
		"the order":      func(c *Config) { c.Order = 0 },
		"hidden layers":  func(c *Config) { c.Hidden = nil },
		"binary or relu": func(c *Config) { c.Units = rbm.Softmax },
		"parameters":     func(c *Config) { c.Visible, c.Hidden = maxSize, []int{maxSize, 1} },
	} {
		wrong := c
		spoil(&wrong)
		if _, err := Load(wrong, saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
