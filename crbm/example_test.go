package crbm_test

import (
	"fmt"
	"log"
	"math"

	"example.com/mocap/crbm"
	"example.com/mocap/rbm"
)

// circle returns a point going round once in every period frames.
func circle(period float64, label int) crbm.Sequence {
	frames := rbm.NewMatrix(240, 2)
	for i := range frames.Rows {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / period)
		copy(frames.Row(i), []float32{float32(math.Sqrt2 * cos), float32(math.Sqrt2 * sin)})
	}
	return crbm.Sequence{Frames: frames, Label: label}
}

// A factored model learns to go round either way, and turns back when its label changes.
func Example() {
	sequences := []crbm.Sequence{circle(20, 0), circle(-20, 1)}
	m, err := crbm.New(crbm.Config{Visible: 2, Hidden: []int{16}, Order: 2, Factors: 8, Labels: 2}, 1)
	if err != nil {
		log.Fatal(err)
	}
	t, err := m.NewTrainer(sequences, crbm.Settings{HistoryNoise: 0.2, Settings: rbm.Settings{Updates: 2000, Batch: 32}})
	if err != nil {
		log.Fatal(err)
	}
	if err := t.Run(t.Total()); err != nil {
		log.Fatal(err)
	}

	s := m.NewSampler(1, crbm.Sampling{})
	s.Prime(0, sequences[0].Frames)
	for _, y := range [][]float32{{1, 0}, {0, 1}} {
		copy(s.Y().Row(0), y)
		var before [2]float32
		var swept float32
		for range 100 {
			v := s.Next().Row(0)
			swept += before[0]*v[1] - before[1]*v[0]
			before = [2]float32(v)
		}
		fmt.Println(y, "anticlockwise:", swept > 0)
	}
	// Output:
	// [1 0] anticlockwise: true
	// [0 1] anticlockwise: false
}
