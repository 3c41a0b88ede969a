package bench

import (
	"math/rand/v2"
	"testing"

	"example.com/mocap/crbm"
	"example.com/mocap/rbm"
)

// The sizes of peers.py.
const batch, cases = 100, 2000

var (
	plain    = crbm.Config{Visible: 60, Hidden: []int{1200}, Order: 12}
	factored = crbm.Config{Visible: 60, Hidden: []int{600}, Order: 12, Factors: 200, Labels: 10}
	// walks is about the size of the model that "mocap train" makes.
	walks = crbm.Config{Visible: 66, Hidden: []int{600}, Order: 5, Factors: 128, Labels: 10, Controls: 5}
)

func BenchmarkPeer(b *testing.B) {
	b.Run("rbm", func(b *testing.B) { trainMachine(b, published(1)) })
	b.Run("crbm", func(b *testing.B) { trainModel(b, plain, crbm.Settings{Settings: published(10), HistoryNoise: 1}) })
	b.Run("fcrbm", func(b *testing.B) { trainModel(b, factored, crbm.Settings{Settings: published(10), HistoryNoise: 1}) })
	b.Run("generate", func(b *testing.B) { generate(b, factored, 1, 30, 60) })
}

// BenchmarkOwn times what the peers have no workload for.
func BenchmarkOwn(b *testing.B) {
	adam := rbm.Settings{Updates: endless}
	b.Run("rbm-adam", func(b *testing.B) { trainMachine(b, adam) })
	b.Run("rbm-centred-persistent", func(b *testing.B) {
		trainMachine(b, rbm.Settings{Updates: endless, Centre: true, Persistent: true, Binarise: true})
	})
	b.Run("train-walks", func(b *testing.B) { trainModel(b, walks, crbm.Settings{Settings: adam, HistoryNoise: 0.25}) })
	b.Run("generate-new-style-each-frame", func(b *testing.B) { generate(b, factored, 1, 30, 1) })
	b.Run("generate-walker", func(b *testing.B) { generate(b, walks, 1, 3, 1) })
	b.Run("generate-crowd", func(b *testing.B) { generate(b, walks, 1000, 3, 1) })
}

const endless = 1 << 30

// published is the peers' optimiser.
func published(steps int) rbm.Settings {
	return rbm.Settings{
		Updates: endless, Batch: batch, Steps: []int{steps},
		Optimiser: rbm.Momentum, Schedule: rbm.Constant, Rate: 1e-4, Momentum: 0.9, Decay: 2e-4,
	}
}

func random(rows, cols int, draw func() float64) rbm.Matrix {
	m := rbm.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(draw())
	}
	return m
}

func source() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func trainMachine(b *testing.B, s rbm.Settings) {
	data := random(cases, 784, source().Float64)
	m, err := rbm.New(rbm.Config{Visible: rbm.Layer{{Size: 784}}, Hidden: rbm.Layer{{Size: 500}}}, data, 1)
	check(b, err)
	t, err := m.NewTrainer(data, s)
	check(b, err)
	train(b, t.Run)
}

// model returns weights like the peers'. In a new model all styles are alike.
func model(b *testing.B, c crbm.Config) *crbm.Model {
	m, err := crbm.New(c, 1)
	check(b, err)
	tensors, r := m.Tensors(), source()
	for _, t := range tensors {
		for i := range t.Data {
			t.Data[i] = float32(0.02 * r.NormFloat64())
		}
	}
	m, err = crbm.Load(c, tensors)
	check(b, err)
	return m
}

func trainModel(b *testing.B, c crbm.Config, s crbm.Settings) {
	sequences, r := make([]crbm.Sequence, max(c.Labels, 1)), source()
	for i := range sequences {
		n := cases/len(sequences) + c.Order
		sequences[i] = crbm.Sequence{Frames: random(n, c.Visible, r.NormFloat64), Label: i, Controls: random(n, c.Controls, r.NormFloat64)}
	}
	t, err := model(b, c).NewTrainer(sequences, s)
	check(b, err)
	train(b, t.Run)
}

func train(b *testing.B, run func(updates int) error) {
	const round = cases / batch
	for b.Loop() {
		check(b, run(round))
	}
	b.ReportMetric(float64(b.N*round*batch)/b.Elapsed().Seconds(), "cases/s")
}

// generate gives each row another style after every hold frames.
func generate(b *testing.B, c crbm.Config, rows, steps, hold int) {
	m := model(b, c)
	s := m.NewSampler(rows, crbm.Sampling{Steps: steps})
	s.Prime(0, random(c.Order, c.Visible, source().NormFloat64))
	for frame := 0; b.Loop(); frame++ {
		for row := range rows {
			y := s.Y().Row(row)
			clear(y)
			y[(row+frame/hold)%c.Labels] = 1
		}
		s.Next()
	}
	b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "frames/s")
}
