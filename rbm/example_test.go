package rbm_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"example.com/mocap/rbm"
)

// stripes are three binary patterns.
var stripes = rbm.View(3, 9, []float32{
	1, 1, 1, 0, 0, 0, 0, 0, 0,
	0, 0, 0, 1, 1, 1, 0, 0, 0,
	0, 0, 0, 0, 0, 0, 1, 1, 1,
})

// learn makes a machine and trains it to the end.
func learn(c rbm.Config, data rbm.Matrix, s rbm.Settings) *rbm.Machine {
	m, err := rbm.New(c, data, 1)
	if err != nil {
		log.Fatal(err)
	}
	t, err := m.NewTrainer(data, s)
	if err != nil {
		log.Fatal(err)
	}
	if err := t.Run(t.Total()); err != nil {
		log.Fatal(err)
	}
	return m
}

// A binary machine learns some patterns, and completes one that has gaps.
func Example() {
	m, err := rbm.New(rbm.Config{
		Visible: rbm.Layer{{Kind: rbm.Binary, Size: 9}},
		Hidden:  rbm.Layer{{Kind: rbm.Binary, Size: 6}},
	}, stripes, 1)
	if err != nil {
		log.Fatal(err)
	}
	t, err := m.NewTrainer(stripes, rbm.Settings{Updates: 2000, Batch: 12, Rate: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	for t.Step() < t.Total() {
		// Between calls, report progress or save m.Tensors() and t.State().
		if err := t.Run(500); err != nil {
			log.Fatal(err)
		}
	}
	gap := float32(math.NaN())
	fmt.Printf("%.0f\n", m.Reconstruct(rbm.View(1, 9, []float32{0, gap, 0, 1, gap, 1, gap, 0, 0})).Row(0))
	// Output: [0 0 0 1 1 1 0 0 0]
}

// A visible layer can mix kinds. Here a case is a length in millimetres, a
// count out of ten and one of two classes, which the machine then predicts.
func ExampleLayer() {
	data, r := rbm.NewMatrix(400, 4), rand.New(rand.NewPCG(1, 1))
	for i := range data.Rows {
		class := i % 2
		row := data.Row(i)
		row[0] = float32(1500 + 400*float64(class) + 50*r.NormFloat64())
		row[1] = float32(1 + 5*class + r.IntN(3))
		row[2+class] = 1
	}
	m := learn(rbm.Config{
		Visible: rbm.Layer{
			{Kind: rbm.Gaussian, Size: 1, LearnVariance: true},
			{Kind: rbm.Binomial, Size: 1, Levels: 10},
			{Kind: rbm.Softmax, Size: 2},
		},
		Hidden: rbm.Layer{{Kind: rbm.Binary, Size: 4}},
	}, data, rbm.Settings{Updates: 5000, Batch: 20})

	gap := float32(math.NaN())
	guess := m.Reconstruct(rbm.View(1, 4, []float32{1880, 7, gap, gap}))
	fmt.Printf("classes %.0f\n", guess.Row(0)[2:])
	fmt.Printf("lengths vary by %.0f0 mm within a class\n", m.Deviations()[0]/10)
	// Output:
	// classes [0 1]
	// lengths vary by 50 mm within a class
}

// Persistent chains and centring give a good density, from which a chain draws.
func ExampleMachine_NewChain() {
	m := learn(rbm.Config{Visible: rbm.Layer{{Size: 9}}, Hidden: rbm.Layer{{Size: 6}}}, stripes,
		rbm.Settings{Updates: 3000, Batch: 30, Rate: 0.01, Persistent: true, Centre: true})

	gap := float32(math.NaN())
	chain := m.NewChain(1, rbm.NewRand(1))
	chain.Known = rbm.View(1, 9, []float32{0, gap, gap, 0, gap, gap, 1, gap, 1})
	chain.Run(1000)
	chain.Down(false)
	fmt.Printf("%.0f\n", chain.V.Row(0))
	// Output: [0 0 0 0 0 0 1 1 1]
}

// Lateral weights learn which visible units go together.
func ExampleLateral() {
	m := learn(rbm.Config{
		Visible: rbm.Layer{{Size: 9}},
		Hidden:  rbm.Layer{{Size: 1}},
		Lateral: &rbm.Lateral{Sequential: true},
	}, stripes, rbm.Settings{Updates: 500, Batch: 12, SampleVisible: true, LateralRate: 1})
	fmt.Println(m.LateralWeights.Row(0)[1] > 0, m.LateralWeights.Row(0)[4] < 0)
	// Output: true true
}
