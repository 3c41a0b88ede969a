package rbm

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/internal/kernel"
)

// ascent makes one update show the gradient that the trainer uses.
var ascent = Settings{Updates: 1, Batch: 9, Steps: []int{2}, Optimiser: Momentum, Schedule: Constant, Rate: 1, LateralRate: 1, Exact: true}

func TestGradientsOfEveryParameter(t *testing.T) {
	visible := Layer{{Size: 2}, {Kind: Gaussian, Size: 2, Deviation: 2, LearnVariance: true}, {Kind: Softmax, Size: 3}, {Kind: Binomial, Size: 1, Levels: 3}}
	for _, hidden := range everyKind {
		c := Config{Visible: visible, Hidden: Layer{hidden}, Lateral: &Lateral{Steps: 2}}
		m, before, data := arbitrary(c, 0.3), arbitrary(c, 0.3), drawn(visible, 9)
		data.Row(1)[0], data.Row(2)[3] = absent, absent
		trainer := orPanic(m.NewTrainer(data, ascent))
		if err := trainer.Run(1); err != nil {
			t.Fatal(err)
		}
		fantasies := NewMatrix(9, data.Cols)
		trainer.batch.Update = 0
		for i := range 9 {
			for j, v := range data.Row(trainer.batch.Case(i)) {
				if missing(v) {
					if trainer.batch.VK.Row(i)[j] != 0 {
						t.Errorf("%v: a missing unit took part in the chain", hidden.Kind)
					}
					trainer.batch.VK.Row(i)[j] = absent
				}
			}
		}
		before.Decode(fantasies, trainer.batch.VK)
		fit := func() float64 { return -meanOf(before.FreeEnergy(data)) }
		contrast := func() float64 { return fit() + meanOf(before.FreeEnergy(fantasies)) }

		for k, tensor := range before.tensors {
			for i := range tensor.Data {
				want := 0.0
				switch tensor.Name {
				case "visible.shift", "visible.scale":
				case "visible.log_gain":
					if i == 2 || i == 3 {
						want = finiteDifference(&tensor.Data[i], fit)
					}
				case "hidden.bias":
					want = narrowThresholdRate * finiteDifference(&tensor.Data[i], contrast)
				case "lateral": // a weight stands in two places
					if i/data.Cols != i%data.Cols {
						want = 2 * finiteDifference(&tensor.Data[i], contrast)
					}
				default:
					want = finiteDifference(&tensor.Data[i], contrast)
				}
				if got := float64(m.tensors[k].Data[i] - tensor.Data[i]); !closeTo(got, want, 3e-3) {
					t.Fatalf("%v hidden units, %s[%d]: gradient %v, finite difference %v", hidden.Kind, tensor.Name, i, got, want)
				}
			}
		}
	}
}

func TestCentredGradient(t *testing.T) {
	c, s := discrete["binary"], ascent
	s.Centre = true
	m, before, data := arbitrary(c, 0.5), arbitrary(c, 0.5), drawn(c.Visible, 9)
	trainer := orPanic(m.NewTrainer(data, s))
	lambda := []float32{0.2, 0.5, 0.9}
	copy(trainer.batch.activity, lambda)
	if err := trainer.Run(1); err != nil {
		t.Fatal(err)
	}
	b := &trainer.batch
	mu, _ := columnMoments(data, 4)
	visible, _ := columnMoments(b.DV, 4)
	hidden, _ := columnMoments(b.DH, 3)
	for i := range visible {
		for j := range hidden {
			want := 0.0
			for n := range 9 {
				want += ((float64(b.V0.Row(n)[i])-mu[i])*float64(b.H0.Row(n)[j]-lambda[j]) - (float64(b.VK.Row(n)[i])-mu[i])*float64(b.HK.Row(n)[j]-lambda[j])) / 9
			}
			if got := float64(m.Weights.Row(i)[j] - before.Weights.Row(i)[j]); !closeTo(got, want, 1e-5) {
				t.Errorf("weight %d,%d moved %v, want %v", i, j, got, want)
			}
			visible[i] -= want * float64(lambda[j])
			hidden[j] -= want * mu[i]
		}
	}
	was, now := slices.Concat(before.VisibleBias, before.HiddenBias), slices.Concat(m.VisibleBias, m.HiddenBias)
	for i, want := range slices.Concat(visible, hidden) {
		if got := float64(now[i] - was[i]); !closeTo(got, want, 1e-5) {
			t.Errorf("bias %d moved %v, want %v", i, got, want)
		}
	}
}

// threePatterns has an entropy of 1.1 nats, where independent units need 3.8.
func threePatterns() Matrix {
	return View(3, 6, []float32{1, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0})
}

func TestTrainingRaisesTheExactLikelihood(t *testing.T) {
	for name, c := range map[string]struct {
		Settings
		*Lateral
	}{
		"CD-1":       {Settings: Settings{Rate: 0.03}},
		"rising":     {Settings: Settings{Rate: 0.03, Steps: []int{1, 3, 9}, SampleVisible: true}},
		"persistent": {Settings: Settings{Rate: 0.01, Persistent: true}},
		"centred":    {Settings: Settings{Rate: 0.01, Persistent: true, Centre: true}},
		"momentum":   {Settings: Settings{Rate: 0.05, Optimiser: Momentum, Schedule: Linear, Decay: 1e-4, SampleVisible: true}},
		"parallel":   {Settings{Rate: 0.02, LateralRate: 1, SampleVisible: true, Centre: true}, &Lateral{Steps: 3}},
		"sequential": {Settings{Rate: 0.01, LateralRate: 1, Persistent: true}, &Lateral{Sequential: true}},
	} {
		c.Updates, c.Batch = 1000, 30
		m := fitted(t, Config{Visible: Layer{{Size: 6}}, Hidden: Layer{{Size: 5}}, Lateral: c.Lateral}, threePatterns(), c.Settings)
		if got := enumeratedLikelihood(m, threePatterns()); got < -2 {
			t.Errorf("%s: log-likelihood %.2f", name, got)
		}
		for i := range m.LateralWeights.Rows {
			for j, w := range m.LateralWeights.Row(i) {
				if w != m.LateralWeights.Row(j)[i] || (w == 0) != (i == j) {
					t.Fatalf("%s: lateral weights are %v", name, m.LateralWeights.Data)
				}
			}
		}
	}
}

// clusters returns cases about two centres, in units that differ widely.
func clusters(rows int) (data Matrix, deviations []float32) {
	deviations = []float32{0.002, 1, 30, 5000, 7, 0.5}
	centre, apart := []float32{0.1, -40, 1000, 0, 0, 3}, []float32{4, 3, -2, 1, 0, 6}
	data = normals(rows, len(deviations), 1, 5)
	for i := range rows {
		for j, v := range data.Row(i) {
			data.Row(i)[j] = centre[j] + deviations[j]*(v+apart[j]*float32(i%2))
		}
	}
	return data, deviations
}

func TestLearntVariancesAreTheTrueOnes(t *testing.T) {
	data, want := clusters(4000)
	for _, s := range []Settings{{Updates: 6000, Batch: 40}, {Updates: 6000, Batch: 40, Centre: true}} {
		m := fitted(t, Config{Visible: Layer{{Kind: Gaussian, Size: 6, LearnVariance: true}}, Hidden: Layer{{Size: 4}}}, data, s)
		for j, got := range m.Deviations() {
			if !closeTo(float64(got/want[j]), 1, 0.08) {
				t.Errorf("centred %v: column %d has deviation %v, want %v", s.Centre, j, got, want[j])
			}
		}
	}
}

func TestUnscaledInputDoesNotDiverge(t *testing.T) {
	data := normals(500, 120, 0.1, 1) // columns that are all but copies, of any scale, and one constant
	for i := range data.Rows {
		row := data.Row(i)
		shared := row[0] * 10
		for j := range row {
			row[j] = (row[j] + shared + 50) * float32(math.Pow(10, float64(j%9-3)))
		}
		row[5] = 1e6
	}
	for _, hidden := range []Kind{Binary, ReLU} {
		for _, learn := range []bool{false, true} {
			for _, optimiser := range []Optimiser{Adam, Momentum} {
				m := orPanic(New(Config{Visible: Layer{{Kind: Gaussian, Size: 120, LearnVariance: learn}}, Hidden: Layer{{Kind: hidden, Size: 60}}}, data, 1))
				err := orPanic(m.NewTrainer(data, Settings{Updates: 2000, Batch: 20, Optimiser: optimiser})).Run(2000)
				_, spread := columnMoments(data, data.Cols)
				residue := m.Reconstruct(data)
				kernel.Sub(residue, residue, data)
				_, left := columnMoments(residue, data.Cols)
				most := 0.5
				if hidden == Binary && learn && optimiser == Momentum {
					most = math.Sqrt(1 - 2/math.Pi) // this settles for little more than one cut
				}
				if err != nil || !(left[8] < most*spread[8]) {
					t.Errorf("%v, learnt %v, %v: %.2f of the spread is left, %v", hidden, learn, optimiser, left[8]/spread[8], err)
				}
			}
		}
	}
}

func TestMissingValuesArePredicted(t *testing.T) {
	data, patterns := NewMatrix(300, 18), threePatterns()
	for i := range data.Data {
		if data.Data[i] = patterns.Row(i / 18 % 3)[i%6]; NewRand(1).Uniform(0, i) < 0.3 {
			data.Data[i] = absent
		}
	}
	m := fitted(t, Config{Visible: Layer{{Size: 18}}, Hidden: Layer{{Size: 8}}}, data, Settings{Updates: 500, Batch: 20, Rate: 0.02})
	for i, p := range m.Reconstruct(data).Data {
		if want := patterns.Row(i / 18 % 3)[i%6]; !closeTo(float64(p), float64(want), 0.4) {
			t.Fatalf("value %d is predicted as %v, want %v", i, p, want)
		}
	}
}

func TestSparsityAndDecay(t *testing.T) {
	c := Config{Visible: Layer{{Size: 20}}, Hidden: Layer{{Size: 10}}}
	data, s := drawn(c.Visible, 200), Settings{Updates: 1000, Batch: 20, Rate: 0.01, Sparsity: 0.1}
	m := fitted(t, c, data, s)
	activity, _ := columnMoments(m.HiddenMeans(data), 10)
	if slices.Min(activity) < 0.07 || slices.Max(activity) > 0.13 {
		t.Errorf("activities are %.2f, want 0.1", activity)
	}
	s.Decay = 2
	if free, decayed := m.Weights.Data, fitted(t, c, data, s).Weights.Data; kernel.Dot(decayed, decayed) > kernel.Dot(free, free)/4 {
		t.Error("decay did not shrink the weights")
	}
}

func TestThreadsAndResumingDoNotChangeTheMachine(t *testing.T) {
	visible := slices.Clone(everyKind)
	visible[1].LearnVariance = true
	for name, c := range map[string]Config{
		"every kind": {Visible: visible, Hidden: everyKind, Lateral: &Lateral{Steps: 2}},
		"sequential": {Visible: visible[:2], Hidden: Layer{{Size: 70}}, Lateral: &Lateral{Sequential: true}},
	} {
		data := drawn(c.Visible, 50)
		data.Data[1] = absent
		for _, s := range []Settings{{Optimiser: Momentum}, {Persistent: true, Centre: true, Binarise: true, Sparsity: 0.2, Steps: []int{1, 2}}} {
			s.Epochs, s.Batch = 4, 21
			useThreads(t, 1)
			want := fitted(t, c, data, s)

			useThreads(t, 3)
			m := orPanic(New(c, data, 1))
			for trainer := orPanic(m.NewTrainer(data, s)); trainer.Step() < trainer.Total(); {
				err := trainer.Run(3)
				state := trainer.State()
				m = orPanic(Load(c, m.Tensors()))
				trainer = orPanic(m.NewTrainer(data, s))
				if err := errors.Join(err, trainer.Restore(state)); err != nil {
					t.Fatal(err)
				}
			}
			if m.Tensors().Digest() != want.Tensors().Digest() {
				t.Errorf("%s, %+v: the machines differ", name, s)
			}
		}
	}
}

func TestEachEpochVisitsEveryCase(t *testing.T) {
	for _, cases := range []int{1, 2, 7, 64, 1000} {
		b := Batch{H0: NewMatrix(cases, 1), cases: cases}
		var orders [2][]int
		for b.Update = range orders {
			for row := range cases {
				orders[b.Update] = append(orders[b.Update], b.Case(row))
			}
			if sorted := slices.Compact(slices.Sorted(slices.Values(orders[b.Update]))); len(sorted) != cases || sorted[cases-1] != cases-1 {
				t.Errorf("an epoch of %d visits %v", cases, sorted)
			}
		}
		if cases > 2 && slices.Equal(orders[0], orders[1]) {
			t.Errorf("two epochs of %d have one order", cases)
		}
	}
}

func TestSchedules(t *testing.T) {
	s := Settings{Steps: []int{1, 3, 5, 9}, Rate: 2}
	for _, c := range []struct {
		update, steps int
		rate          float64
	}{{0, 1, 0.08}, {30, 3, 2}, {65, 5, 1}, {99, 9, 0.001}} {
		if steps, rate := s.gibbsSteps(c.update, 100), s.move(c.update, 100).Rate; steps != c.steps || !closeTo(float64(rate), c.rate, 1e-4) {
			t.Errorf("got %d steps at rate %v, want %+v", steps, rate, c)
		}
	}
}

func TestRunawayTrainingStops(t *testing.T) {
	data, _ := clusters(100)
	m := orPanic(New(Config{Visible: Layer{{Kind: Gaussian, Size: 6}}, Hidden: Layer{{Kind: ReLU, Size: 9}}}, data, 1))
	trainer := orPanic(m.NewTrainer(data, Settings{Optimiser: Momentum, Schedule: Constant, Rate: 50}))
	for range 100 {
		if err := trainer.Run(1); errors.Is(err, ErrDiverged) {
			return
		}
		for _, tensor := range slices.Concat(m.Tensors(), trainer.State()) {
			if !kernel.Finite(tensor.Data) {
				t.Fatalf("Run passed, but %s is not finite", tensor.Name)
			}
		}
	}
	t.Error("no error")
}

func TestBadSettingsAndCheckpointsAreRefused(t *testing.T) {
	c := discrete["binary"]
	m, data := arbitrary(c, 1), drawn(c.Visible, 5)
	for want, s := range map[string]Settings{
		"not both": {Updates: 1, Epochs: 1}, "a batch": {Batch: -1}, "Gibbs steps": {Steps: []int{1, 0}},
		"below 1": {Momentum: 1}, "finite": {Rate: absent}, "unknown(7)": {Schedule: 7},
	} {
		if _, err := m.NewTrainer(data, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := m.NewTrainer(data.Slice(0, 0), Settings{}); err == nil {
		t.Error("no data was accepted")
	}
	trainer := orPanic(m.NewTrainer(data, Settings{}))
	if err := trainer.Run(5); err != nil {
		t.Fatal(err)
	}
	for want, s := range map[string]Settings{"no tensor": {Persistent: true}, "the run has 4": {Updates: 4}} {
		if err := orPanic(m.NewTrainer(data, s)).Restore(trainer.State()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
