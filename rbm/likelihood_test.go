package rbm

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

var measurable = map[string]Config{
	"binary":          {Visible: Layer{{Size: 7}}, Hidden: Layer{{Size: 5}}},
	"wide hidden":     {Visible: Layer{{Size: 4}}, Hidden: Layer{{Size: 9}}},
	"mixed":           {Visible: Layer{{Kind: Softmax, Size: 3}, {Kind: Binomial, Size: 2, Levels: 2}}, Hidden: Layer{{Kind: Softmax, Size: 4, Levels: 2}, {Kind: Stepped, Size: 1, Levels: 2}}},
	"gaussian hidden": {Visible: Layer{{Size: 4}}, Hidden: Layer{{Kind: Gaussian, Size: 2}}},
	"lateral":         {Visible: Layer{{Size: 6}}, Hidden: Layer{{Size: 3}}, Lateral: &Lateral{}},
}

func TestExactLikelihoodMatchesEnumeration(t *testing.T) {
	for name, c := range measurable {
		m, data := arbitrary(c, 0.8), drawn(c.Visible, 5)
		if got, want := m.LogLikelihood(data, orPanic(m.ExactLogZ())), enumeratedLikelihood(m, data); !closeTo(got, want, 1e-5) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAnnealingAgreesWithExactSums(t *testing.T) {
	for _, c := range []Config{
		measurable["mixed"], measurable["gaussian hidden"],
		{Visible: Layer{{Size: 30}}, Hidden: Layer{{Size: 13}}},
		{Visible: Layer{{Kind: Gaussian, Size: 5, Deviation: 3}}, Hidden: Layer{{Size: 6}}},
	} {
		m := arbitrary(c, 0.7)
		data := orPanic((&Stack{Machines: []*Machine{m}}).Sample(t.Context(), Sampling{Count: 100, Steps: 100}))
		exact, a := orPanic(m.ExactLogZ()), Annealing{Steps: 1000}
		for _, e := range []Estimate{orPanic(m.AIS(t.Context(), data, a)), orPanic(m.ReverseAIS(t.Context(), data, a))} {
			if width := e.High - e.Low; width > 0.4 || e.Value < e.Low || e.Value > e.High || math.Abs(e.Value-exact) > 1.5*width {
				t.Errorf("%+v: got %+v, want %v", c, e, exact)
			}
		}
	}
}

func TestPseudoLikelihoodMatchesFlippedEnergies(t *testing.T) {
	for _, name := range []string{"binary", "lateral", "gaussian hidden"} {
		m := arbitrary(measurable[name], 0.8)
		data, want := drawn(m.Visible, 4), 0.0
		for i := range data.Rows {
			for j := range data.Cols {
				pair := View(2, data.Cols, slices.Repeat(data.Row(i), 2))
				pair.Row(1)[j] = 1 - pair.Row(1)[j]
				f := m.FreeEnergy(pair)
				want += (-f[0] - math.Log(totalWeight(f))) / float64(data.Rows)
			}
		}
		if got := orPanic(m.PseudoLikelihood(data)); !closeTo(got, want, 1e-5) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestWhatCannotBeMeasuredIsRefused(t *testing.T) {
	large := arbitrary(Config{Visible: Layer{{Size: 30}}, Hidden: Layer{{Size: 30}}}, 1)
	if _, err := large.ExactLogZ(); !errors.Is(err, ErrTooLarge) {
		t.Error(err)
	}
	for _, c := range []Config{measurable["lateral"], {Visible: Layer{{Size: 3}}, Hidden: Layer{{Kind: ReLU, Size: 2}}}} {
		if _, err := arbitrary(c, 1).AIS(t.Context(), drawn(c.Visible, 2), Annealing{}); !errors.Is(err, ErrNoLikelihood) {
			t.Error(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := large.AIS(ctx, drawn(large.Visible, 2), Annealing{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAISFindsAModeThatAnnealingMisses(t *testing.T) {
	// All off is the data's mode. All on is 80 nats deeper, behind a high wall.
	m := orPanic(New(Config{Visible: Layer{{Size: 40}}, Hidden: Layer{{Size: 10}}}, Matrix{}, 1))
	copy(m.Weights.Data, slices.Repeat([]float32{4}, 400))
	copy(m.VisibleBias, slices.Repeat([]float32{-20}, 40))
	copy(m.HiddenBias, slices.Repeat([]float32{-72}, 10))
	got, want := orPanic(m.AIS(t.Context(), NewMatrix(2, 40), Annealing{Steps: 200})), orPanic(m.ExactLogZ())
	if want < 79 || math.Abs(got.Value-want) > 0.1 {
		t.Errorf("got %+v, want %v", got, want)
	}
}
