package crbm

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// shapes are small models of every kind, at sizes that fit no vector register.
var shapes = map[string]Config{
	"plain":          {Visible: 3, Hidden: []int{7}, Order: 2},
	"labelled":       {Visible: 3, Hidden: []int{7}, Order: 2, Labels: 2, Controls: 1},
	"factored":       {Visible: 3, Hidden: []int{7}, Order: 2, Factors: 5, Labels: 2, Controls: 1},
	"factored, no y": {Visible: 3, Hidden: []int{7}, Order: 2, Factors: 5},
	"factored relu":  {Visible: 3, Hidden: []int{7}, Order: 2, Factors: 5, Labels: 2, Controls: 1, Units: rbm.ReLU},
	"stack":          {Visible: 3, Hidden: []int{7, 6, 5}, Order: 2, Labels: 2, Controls: 1},
	"factored stack": {Visible: 3, Hidden: []int{7, 6}, Order: 2, Factors: 5, Labels: 2, Controls: 1},
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func noise(rows, cols int, deviation float32, seed uint64) Matrix {
	m := rbm.NewMatrix(rows, cols)
	kernel.Gaussian(m, m, deviation, rbm.NewRand(seed))
	return m
}

// busy returns a model in which every parameter matters.
func busy(c Config) *Model {
	m := must(New(c, 1))
	for i, t := range m.tensors {
		copy(t.Data, noise(1, len(t.Data), 0.3, uint64(i)).Data)
	}
	return m
}

// periods are those of the waves, by label.
var periods = []float64{12, 30}

// waves returns a sine wave for each label, with a phase for each column.
func waves(c Config, frames int) []Sequence {
	var out []Sequence
	for label := range max(c.Labels, 1) {
		s := Sequence{Frames: rbm.NewMatrix(frames, c.Visible), Label: label, Controls: noise(frames, c.Controls, 1, 9)}
		for i := range frames {
			for j := range c.Visible {
				s.Frames.Row(i)[j] = float32(math.Sqrt2 * math.Sin(2*math.Pi*float64(i)/periods[label%2]+float64(j)))
			}
		}
		out = append(out, s)
	}
	return out
}

func run(t *testing.T, trainer *Trainer, n int) {
	t.Helper()
	if err := trainer.Run(n); err != nil {
		t.Fatal(err)
	}
}

func onThreads(n int, do func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
	do()
}

func sameTensors(t *testing.T, got, want rbm.Tensors) {
	t.Helper()
	for i := range want {
		if !slices.Equal(got[i].Data, want[i].Data) {
			t.Errorf("%s differs", want[i].Name)
		}
	}
}

// naive is a layer's equations, written out in float64.
type naive struct {
	*layer
	past, y []float32
}

func (n naive) through(k link, x []float32) []float64 {
	out := times(wide(x), k.in)
	if k.out.Rows == 0 {
		return out
	}
	if k.gain.Rows > 0 {
		for f, g := range times(wide(n.y), k.gain) {
			out[f] *= 1 + g
		}
	}
	return times(out, k.out)
}

func (n naive) bias(static []float32, k link, fromY Matrix) []float64 {
	out := n.through(k, n.past)
	for j := range out {
		out[j] += float64(static[j])
		for i := range fromY.Rows {
			out[j] += float64(n.y[i] * fromY.Row(i)[j])
		}
	}
	return out
}

func (n naive) freeEnergy(v []float32) float64 {
	sum := 0.0
	for j, a := range n.bias(n.visibleBias, n.autoregressive, n.visibleY) {
		if x := float64(v[j]); n.visible[0].Kind == rbm.Gaussian {
			sum += (x - a) * (x - a) / 2
		} else {
			sum -= x * a
		}
	}
	up := n.through(n.symmetric, v)
	for j, b := range n.bias(n.hiddenBias, n.history, n.hiddenY) {
		if x := b + up[j]; n.hidden[0].Kind == rbm.ReLU {
			sum -= max(x, 0) * max(x, 0) / 2
		} else {
			sum -= math.Log1p(math.Exp(x))
		}
	}
	return sum
}

func wide(x []float32) []float64 {
	out := make([]float64, len(x))
	for i, v := range x {
		out[i] = float64(v)
	}
	return out
}

func times(x []float64, w Matrix) []float64 {
	out := make([]float64, w.Cols)
	for i, v := range x {
		for j, weight := range w.Row(i) {
			out[j] += v * float64(weight)
		}
	}
	return out
}

// slope returns the derivative of f by *x, by central differences.
func slope(x *float32, f func() float64) float64 {
	at := *x
	defer func() { *x = at }()
	high, low := at+1e-3, at-1e-3
	*x = high
	above := f()
	*x = low
	return (above - f()) / float64(high-low)
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}
