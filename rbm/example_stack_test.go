package rbm_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"example.com/mocap/rbm"
)

func check[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// A deep belief net with labels at the top names a pattern, and draws one by name.
func ExampleStack() {
	s := rbm.Settings{Updates: 1500, Batch: 12, Rate: 0.03, SampleVisible: true, Steps: []int{5}}
	labels := rbm.View(3, 3, []float32{1, 0, 0, 0, 1, 0, 0, 0, 1})
	t := check(rbm.NewStackTrainer(rbm.StackConfig{
		Visible: rbm.Layer{{Size: 9}},
		Layers:  []rbm.StackLayer{{Hidden: rbm.Layer{{Size: 8}}, Settings: s}, {Hidden: rbm.Layer{{Size: 16}}, Settings: s}},
		Labels:  3,
	}, stripes, labels))
	for done, total := t.Progress(); done < total; done, _ = t.Progress() {
		if err := t.Run(100); err != nil {
			log.Fatal(err)
		}
	}
	stack := t.Stack()
	fmt.Printf("%.0f\n", stack.Classify(stripes).Row(1))

	last := rbm.Sampling{Count: 1, Steps: 500, Labels: labels.Slice(2, 3), Means: true}
	fmt.Printf("%.0f\n", check(stack.Sample(context.Background(), last)).Row(0))
	// Output:
	// [0 1 0]
	// [0 0 0 0 0 0 1 1 1]
}

// Annealing in both directions brackets the exact likelihood.
func ExampleMachine_AIS() {
	m := learn(rbm.Config{Visible: rbm.Layer{{Size: 9}}, Hidden: rbm.Layer{{Size: 4}}}, stripes, rbm.Settings{Updates: 300, Persistent: true})
	ctx, a := context.Background(), rbm.Annealing{Steps: 2000}
	exact := m.LogLikelihood(stripes, check(m.ExactLogZ()))
	high := m.LogLikelihood(stripes, check(m.AIS(ctx, stripes, a)).Value)
	low := m.LogLikelihood(stripes, check(m.ReverseAIS(ctx, stripes, a)).Value)
	fmt.Println(low-0.05 < exact && exact < high+0.05, high-low < 0.1)
	// Output: true true
}

// Pseudo-likelihood needs no partition function, and rises as a machine learns.
func ExampleMachine_PseudoLikelihood() {
	c := rbm.Config{Visible: rbm.Layer{{Size: 9}}, Hidden: rbm.Layer{{Size: 4}}}
	before := check(rbm.New(c, stripes, 1))
	after := learn(c, stripes, rbm.Settings{Updates: 600, Steps: []int{1, 3, 5}, Optimiser: rbm.Momentum, Rate: 0.05, Decay: 1e-4})
	fmt.Printf("%.0f %v\n", check(before.PseudoLikelihood(stripes)), check(after.PseudoLikelihood(stripes)) > -1)
	// Output: -6 true
}

// Rectified linear units give features that are exactly zero when they are off.
func ExampleStack_Features() {
	m := learn(rbm.Config{Visible: rbm.Layer{{Kind: rbm.Gaussian, Size: 9}}, Hidden: rbm.Layer{{Kind: rbm.ReLU, Size: 8}}},
		stripes, rbm.Settings{Updates: 500, Batch: 12, Sparsity: 0.2})
	features := (&rbm.Stack{Machines: []*rbm.Machine{m}}).Features(stripes, 1)
	fmt.Println(features.Cols, slices.Min(features.Data), slices.Max(features.Data) > 0)
	// Output: 8 0 true
}

func ExampleWhitener() {
	data := rbm.View(4, 2, []float32{13, 21, 11, 23, 9, 17, 7, 19})
	fmt.Printf("%.1f\n", check(rbm.NewWhitener(data, 0)).Whiten(data).Row(0)[0])
	// Output: 1.4
}
