package preset_test

import (
	"math"
	"testing"

	"codeberg.org/sbinet/npyio/npz"

	"example.com/mocap/data/dataset"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/realdata"
	"example.com/mocap/rbm"
)

// published returns the CD-25 machine of Salakhutdinov and Murray 2008, and
// MNIST's test digits, binarised by sampling.
func published(tb testing.TB) (*rbm.Machine, rbm.Matrix) {
	check := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	m, err := rbm.New(rbm.Config{Visible: rbm.Layer{{Size: 784}}, Hidden: rbm.Layer{{Size: 500}}}, rbm.Matrix{}, 1)
	check(err)
	file, err := npz.Open(realdata.Path(tb, "data/mnist/mnistvh_CD25.npz"))
	check(err)
	defer func() { check(file.Close()) }()
	for name, dst := range map[string]rbm.Matrix{"W": m.Weights, "a": rbm.View(1, 784, m.VisibleBias), "b": rbm.View(1, 500, m.HiddenBias)} {
		var columnMajor []float64
		check(file.Read(name+".npy", &columnMajor))
		for i, v := range columnMajor {
			dst.Row(i % dst.Rows)[i/dst.Rows] = float32(v)
		}
	}
	d, err := dataset.Load(realdata.Path(tb, "data/mnist/t10k-images-idx3-ubyte.gz"), "")
	check(err)
	kernel.Scale(d.Cases, 1.0/255, d.Cases)
	kernel.Bernoulli(d.Cases, d.Cases, rbm.NewRand(1))
	return m, d.Cases
}

// BenchmarkPublishedAIS runs the paper's annealing on the paper's weights, and
// fails unless it finds the paper's likelihood.
func BenchmarkPublishedAIS(b *testing.B) {
	m, digits := published(b)
	for b.Loop() {
		forward, err := m.AIS(b.Context(), digits, rbm.Annealing{})
		if err != nil {
			b.Fatal(err)
		}
		reverse, err := m.ReverseAIS(b.Context(), digits, rbm.Annealing{})
		if err != nil {
			b.Fatal(err)
		}
		got := m.LogLikelihood(digits, forward.Value)
		if math.Abs(got+86.34) > 0.5 {
			b.Errorf("the log-likelihood is %.2f, and the published one −86.34", got)
		}
		b.ReportMetric(got, "nats")
		b.ReportMetric(m.LogLikelihood(digits, reverse.Value), "nats-reverse")
	}
}

func TestPublishedFreeEnergy(t *testing.T) {
	m, digits := published(t)
	if got := m.LogLikelihood(digits, 0); math.Abs(got-364.92) > 0.3 {
		t.Errorf("the mean negative free energy is %.2f, want 364.92", got)
	}
}
