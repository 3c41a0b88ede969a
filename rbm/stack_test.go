package rbm

import (
	"math"
	"reflect"
	"testing"

	"example.com/mocap/internal/kernel"
)

func TestClassifyIsTheExactPosterior(t *testing.T) {
	for _, lateral := range []*Lateral{nil, {}} {
		m := arbitrary(Config{Visible: Layer{{Size: 4}, {Kind: Softmax, Size: 3}}, Hidden: Layer{{Size: 5}}, Lateral: lateral}, 1)
		p := (&Stack{[]*Machine{m}, 3}).Classify(View(1, 4, []float32{1, 0, 1, 1}))
		f := m.FreeEnergy(View(3, 7, []float32{1, 0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1}))
		for label, got := range p.Data {
			if want := math.Exp(-f[label]) / totalWeight(f); !closeTo(float64(got), want, 1e-5) {
				t.Errorf("label %d: got %v, want %v", label, got, want)
			}
		}
	}
}

func TestStackResumesAnywhereOnAnyThreads(t *testing.T) {
	s := Settings{Updates: 10, Batch: 12, Persistent: true, Centre: true}
	c := StackConfig{Visible: Layer{{Size: 6}}, Labels: 3, Layers: []StackLayer{
		{Layer{{Size: 5}}, nil, s}, {Layer{{Size: 4}}, &Lateral{}, s}, {Layer{{Size: 7}}, nil, s},
	}}
	labels := View(3, 3, []float32{1, 0, 0, 0, 1, 0, absent, absent, absent})
	train := func(resume bool) (Tensors, Matrix) {
		trainer := orPanic(NewStackTrainer(c, threePatterns(), labels))
		for done, total := trainer.Progress(); done < total; done, _ = trainer.Progress() {
			orPanic(0, trainer.Run(4))
			if state := trainer.State(); resume {
				trainer = orPanic(NewStackTrainer(c, threePatterns(), labels))
				orPanic(0, trainer.Restore(state))
			}
		}
		stack := orPanic(LoadStack(c, trainer.Stack().Tensors()))
		return stack.Tensors(), orPanic(stack.Sample(t.Context(), Sampling{Count: 9, Steps: 5}))
	}
	useThreads(t, 1)
	want, wantSamples := train(false)
	useThreads(t, 3)
	if got, samples := train(true); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(samples, wantSamples) {
		t.Error("the resumed stack differs, or its samples do")
	}
}

func TestWhitening(t *testing.T) {
	data := normals(700, 3, 1, 1)
	for i := range data.Rows {
		v := data.Row(i)
		v[0], v[1], v[2] = 1000+10*v[0], 8*v[0]+v[1], v[1]+v[2]/2
	}
	w := orPanic(NewWhitener(data, 0))
	white, covariance := w.Whiten(data), NewMatrix(3, 3)
	kernel.Gradient(covariance, Term{X: white, Y: white})
	for i, want := range []float64{1, 0, 0, 0, 1, 0, 0, 0, 1} {
		if got := float64(covariance.Data[i]) / 700; !closeTo(got, want, 2e-3) {
			t.Errorf("covariance %d is %v", i, got)
		}
	}
	if d := kernel.SquaredDistance(w.Restore(white).Data, data.Data); d > 1e-3 {
		t.Errorf("Restore is off by %v", d)
	}
	for _, bad := range [][]float32{{1, 2, 1, 2}, {1, absent, 3, 4}} {
		if _, err := NewWhitener(View(2, 2, bad), 0); err == nil {
			t.Errorf("whitened %v", bad)
		}
	}
}

func TestFaintDirectionsAreNotRaised(t *testing.T) {
	// The variances are 9 and 1, and become 9/(9+1) and 1/(1+1).
	data := View(4, 2, []float32{3, 1, 3, -1, -3, 1, -3, -1})
	got := orPanic(NewWhitener(data, 0.5)).Whiten(data).Row(0)
	if !closeTo(float64(got[0]*got[0]), 0.9, 1e-5) || !closeTo(float64(got[1]*got[1]), 0.5, 1e-5) {
		t.Errorf("got %v", got)
	}
}
