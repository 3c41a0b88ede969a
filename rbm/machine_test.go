package rbm

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/internal/kernel"
)

// discrete are machines small enough to enumerate.
var discrete = map[string]Config{
	"binary":  {Visible: Layer{{Size: 4}}, Hidden: Layer{{Size: 3}}},
	"lateral": {Visible: Layer{{Size: 4}}, Hidden: Layer{{Size: 3}}, Lateral: &Lateral{Sequential: true}},
	"mixed": {
		Visible: Layer{{Kind: Softmax, Size: 3}, {Kind: Binomial, Size: 1, Levels: 2}, {Kind: Stepped, Size: 1, Levels: 3}},
		Hidden:  Layer{{Kind: Stepped, Size: 1, Levels: 3}, {Kind: Softmax, Size: 2}, {Kind: Binomial, Size: 1, Levels: 2}},
	},
}

func TestFreeEnergySumsOverHiddenStates(t *testing.T) {
	for name, c := range discrete {
		m, visible, hidden := arbitrary(c, 0.8), everyState(c.Visible), everyState(c.Hidden)
		for i, got := range m.FreeEnergy(visible) {
			if want := -math.Log(totalWeight(m.Energy(kernel.Repeat(visible.Row(i), hidden.Rows), hidden))); !closeTo(got, want, 1e-5) {
				t.Errorf("%s: F(%v) = %v, want %v", name, visible.Row(i), got, want)
			}
		}
	}
}

func TestGibbsSamplesMatchTheExactDistribution(t *testing.T) {
	const rows = 10000
	for name, c := range discrete {
		for _, clamped := range []bool{false, true} {
			m, states := arbitrary(c, 0.8), everyState(c.Visible)
			chain, energies := m.NewChain(rows, NewRand(1)), m.FreeEnergy(states)
			if clamped {
				known := slices.Repeat([]float32{absent}, states.Cols)
				known[3] = 1
				chain.Known = kernel.Repeat(known, rows)
				for i := range energies {
					if states.Row(i)[3] != 1 {
						energies[i] = math.Inf(1)
					}
				}
			}
			chain.Run(15)
			counts := map[string]float64{}
			for i := range rows {
				counts[fmt.Sprint(chain.V.Row(i))]++
			}
			for i, e := range energies {
				got, want := counts[fmt.Sprint(states.Row(i))], rows*math.Exp(-e)/totalWeight(energies)
				if math.Abs(got-want) > 4.5*math.Sqrt(want) {
					t.Errorf("%s, clamped %v: %v drawn %v times, want %.0f", name, clamped, states.Row(i), got, want)
				}
			}
		}
	}
}

// The density of a Gaussian unit is in the data's own units, so its integral is
// the partition function of the states.
func TestGaussianDensityIntegratesToZ(t *testing.T) {
	m := arbitrary(Config{Visible: Layer{{Kind: Gaussian, Size: 1, Deviation: 30}}, Hidden: Layer{{Size: 3}}}, 0.8)
	m.shift[0], m.logGain[0] = 500, 0.4
	grid := NewMatrix(1000, 1)
	for i := range grid.Data {
		grid.Data[i] = float32(i)
	}
	hidden, z := everyState(m.Hidden), 0.0
	for i := range hidden.Rows {
		x := float64(m.VisibleBias[0]) + kernel.Dot(m.Weights.Data, hidden.Row(i))
		z += math.Exp(x*x/2 + kernel.Dot(m.HiddenBias, hidden.Row(i)))
	}
	if got := totalWeight(m.FreeEnergy(grid)); !closeTo(got, z, 1e-4) {
		t.Errorf("the density integrates to %v, want %v", got, z)
	}
}

func TestBothLateralUpdatesReachTheMeanField(t *testing.T) {
	for _, lateral := range []Lateral{{Steps: 100}, {Sequential: true, Steps: 100}} {
		c := Config{Visible: Layer{{Size: 4}, {Kind: Gaussian, Size: 2}}, Hidden: Layer{{Size: 3}}, Lateral: &lateral}
		m := arbitrary(c, 0.4)
		chain := m.NewChain(1, NewRand(1))
		chain.Up(Matrix{})
		chain.Down(false)
		want := NewMatrix(1, 6)
		for j := range want.Data {
			want.Data[j] = m.VisibleBias[j] + float32(kernel.Dot(m.Weights.Row(j), chain.H.Data)+kernel.Dot(m.LateralWeights.Row(j), chain.V.Data))
		}
		c.Visible.Mean(want, want)
		if kernel.SquaredDistance(want.Data, chain.V.Data) > 1e-9 {
			t.Errorf("%+v: settled at %v, whose inputs give %v", lateral, chain.V.Data, want.Data)
		}

		with := m.HiddenMeans(chain.V)
		kernel.Zero(m.LateralWeights)
		if !slices.Equal(with.Data, m.HiddenMeans(chain.V).Data) {
			t.Error("lateral weights changed inference")
		}
	}
}

func TestMissingUnitsAreLeftOut(t *testing.T) {
	hidden := Layer{{Size: 3}}
	whole := arbitrary(Config{Visible: Layer{{Size: 2}, {Kind: Gaussian, Size: 1, Deviation: 9}}, Hidden: hidden}, 0.8)
	part := arbitrary(Config{Visible: Layer{{Size: 2}}, Hidden: hidden}, 0.8) // the same, but for the last unit
	if got, want := whole.FreeEnergy(vector([]float32{1, 0, absent})), part.FreeEnergy(vector([]float32{1, 0})); !closeTo(got[0], want[0], 1e-6) {
		t.Errorf("free energy %v, want %v", got, want)
	}
}

func TestBadShapesAreRefused(t *testing.T) {
	good := discrete["binary"]
	saved := arbitrary(good, 1).Tensors()
	for want, c := range map[string]Config{
		"no units":           {Visible: good.Visible},
		"from 1 to":          {Visible: Layer{{Size: -4}}, Hidden: good.Hidden},
		"levels":             {Visible: Layer{{Kind: Binomial, Size: 4}}, Hidden: good.Hidden},
		"groups of 3":        {Visible: Layer{{Kind: Softmax, Size: 4, Levels: 3}}, Hidden: good.Hidden},
		"only gaussian":      {Visible: Layer{{Size: 4, LearnVariance: true}}, Hidden: good.Hidden},
		"variance 1":         {Visible: good.Visible, Hidden: Layer{{Kind: Gaussian, Size: 3, Deviation: 2}}},
		"use parallel":       {Visible: Layer{{Kind: ReLU, Size: 4}}, Hidden: good.Hidden, Lateral: &Lateral{Sequential: true}},
		"damping":            {Visible: good.Visible, Hidden: good.Hidden, Lateral: &Lateral{Damping: 1}},
		"has shape [4 3]":    {Visible: good.Visible, Hidden: Layer{{Size: 5}}},
		`no tensor "lateral`: discrete["lateral"],
		"fewer units":        {Visible: Layer{{Size: 1 << 20}}, Hidden: Layer{{Size: 1 << 20}}},
	} {
		if _, err := Load(c, saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
