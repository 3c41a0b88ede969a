package rbm

import (
	"math"
	"testing"
)

func TestDiscriminativeGradient(t *testing.T) {
	c := Config{Visible: Layer{{Size: 3}, {Kind: Softmax, Size: 3}}, Hidden: Layer{{Size: 2}}}
	before, data := arbitrary(c, 0.8), drawn(c.Visible, 8)
	// With one seed the chains are the same, so two runs differ by the added gradient alone.
	step := func(weight float32) Tensors {
		m, s := arbitrary(c, 0.8), ascent
		s.Batch, s.Discriminative = 40_000, weight
		if err := orPanic(m.NewTrainer(data, s)).Run(1); err != nil {
			t.Fatal(err)
		}
		return m.tensors
	}
	plain, weighted := step(0), step(2)
	fit := func() (mean float64) {
		p := (&Stack{[]*Machine{before}, 3}).Classify(data.Columns(0, 3))
		for i := range p.Rows {
			for label, v := range p.Row(i) {
				mean += float64(data.Row(i)[3+label]) * math.Log(float64(v)) / float64(p.Rows)
			}
		}
		return mean
	}
	for k, tensor := range before.tensors[:3] {
		for i := range tensor.Data {
			got, want := float64(weighted[k].Data[i]-plain[k].Data[i])/2, finiteDifference(&tensor.Data[i], fit)
			if math.Abs(got-want) > 0.008 {
				t.Errorf("%s[%d]: gradient %v, finite difference %v", tensor.Name, i, got, want)
			}
		}
	}
	if _, err := arbitrary(discrete["binary"], 1).NewTrainer(NewMatrix(1, 4), Settings{Discriminative: 1}); err == nil {
		t.Error("discriminated with no labels")
	}
}
