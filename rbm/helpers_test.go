package rbm

import (
	"math"
	"runtime"
	"testing"

	"example.com/mocap/internal/kernel"
)

var absent = float32(math.NaN())

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func normals(rows, cols int, deviation float32, seed uint64) Matrix {
	m := NewMatrix(rows, cols)
	kernel.Gaussian(m, m, deviation, NewRand(seed))
	return m
}

// arbitrary returns a machine in which every parameter matters.
func arbitrary(c Config, deviation float32) *Machine {
	m := orPanic(New(c, Matrix{}, 1))
	for i, values := range [][]float32{m.Weights.Data, m.VisibleBias, m.HiddenBias, m.LateralWeights.Data} {
		copy(values, normals(1, len(values), deviation, uint64(i)).Data)
	}
	for i := range m.LateralWeights.Rows {
		for j := range i {
			m.LateralWeights.Row(i)[j] = m.LateralWeights.Row(j)[i]
		}
		m.LateralWeights.Row(i)[i] = 0
	}
	return m
}

// drawn returns cases of a layer, with arbitrary inputs.
func drawn(l Layer, rows int) Matrix {
	data := normals(rows, l.Size(), 1, 7)
	l.Sample(data, data, NewRand(8))
	for at, u := range l.runs {
		if u.Kind == Softplus {
			rectify(data.Columns(at, at+u.Size), data.Columns(at, at+u.Size))
		}
	}
	return data
}

// everyState lists the states of a layer of discrete units.
func everyState(l Layer) Matrix {
	size, top := l.Size(), 1
	for _, u := range l {
		_, high := u.bounds()
		top = max(top, int(high))
	}
	var all []float32
	for n := range int(math.Pow(float64(top+1), float64(size))) {
		state := make([]float32, size)
		for j := range state {
			state[j], n = float32(n%(top+1)), n/(top+1)
		}
		if l.Check(vector(state)) == nil {
			all = append(all, state...)
		}
	}
	return View(len(all)/size, size, all)
}

func totalWeight(energies []float64) float64 {
	sum := 0.0
	for _, e := range energies {
		sum += math.Exp(-e)
	}
	return sum
}

// enumeratedLikelihood returns the mean log-likelihood of discrete data.
func enumeratedLikelihood(m *Machine, data Matrix) float64 {
	return -meanOf(m.FreeEnergy(data)) - math.Log(totalWeight(m.FreeEnergy(everyState(m.Visible))))
}

func meanOf(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sum / float64(len(x))
}

// finiteDifference returns the derivative of f by *x.
func finiteDifference(x *float32, f func() float64) float64 {
	centre := *x
	sum, span := 0.0, 0.0
	for _, side := range []float64{-1, 1} {
		*x = centre + float32(side)/128
		sum += side * f()
		span += side * float64(*x)
	}
	*x = centre
	return sum / span
}

func closeTo(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func fitted(t *testing.T, c Config, data Matrix, s Settings) *Machine {
	t.Helper()
	m := orPanic(New(c, data, 1))
	if err := orPanic(m.NewTrainer(data, s)).Run(math.MaxInt); err != nil {
		t.Fatal(err)
	}
	return m
}

func useThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}
