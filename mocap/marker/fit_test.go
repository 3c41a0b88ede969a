package marker

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

func (p *pose) clone() *pose {
	q := newPose()
	q.set(p)
	return q
}

// awkward returns a fitter and a pose far from both its markers and rest.
func awkward(t *testing.T) (*fitter, *pose) {
	t.Helper()
	trial, err := placeMarkers(perform(plugInGait, 1, 1, 1).Set, nil, &Report{})
	if err != nil {
		t.Fatal(err)
	}
	trial.metres = 1
	f := newFitter(newShape(trial.sites, 1))
	f.points, f.before, f.inertia = trial.points(nil, 50), newPose(), 3
	p, random := f.search(), rand.New(rand.NewPCG(1, 2))
	step := make([]float64, len(p.angles))
	for i := range step {
		step[i] = random.NormFloat64()
	}
	step[0], step[1], step[2] = 0.1, 0, 0.1
	p.move(step, 0.15)
	p.place(f.shape)
	return f, p
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const h = 1e-6
	f, p := awkward(t)
	f.linearise(p, nil)
	for i, got := range f.system.right {
		step := make([]float64, len(p.angles))
		step[i] = 1
		ahead, behind := p.clone(), p.clone()
		ahead.move(step, h)
		behind.move(step, -h)
		if want := (f.cost(behind) - f.cost(ahead)) / (4 * h); math.Abs(got-want) > 1e-4*(1+math.Abs(want)) {
			t.Errorf("parameter %d: %g, want %g", i, got, want)
		}
	}
}

func TestShapeSlopesMatchFiniteDifferences(t *testing.T) {
	f, p := awkward(t)
	s := f.shape
	for i := range s.sites {
		columns, rates := s.slopes(nil, nil, p, i)
		for column := range s.values {
			moved, q := newShape(s.sites, 1), p.clone()
			moved.values[column]++ // A marker's position is linear in the shape.
			moved.update()
			q.place(moved)
			miss := r3.Sub(q.marker(moved, i), p.marker(s, i))
			if k := slices.Index(columns, column); k >= 0 {
				miss = r3.Sub(miss, rates[k])
			}
			if skeleton.Length(miss) > 1e-9 {
				t.Fatalf("site %d, value %d: off by %v", i, column, miss)
			}
		}
	}
}

func TestSystemMatchesDenseSolution(t *testing.T) {
	f, p := awkward(t)
	f.linearise(p, nil)
	n := len(tree.chain)
	dense := mat.NewSymDense(n, nil)
	for i, row := range f.system.rows {
		for k, j := range tree.chain[i] {
			dense.SetSym(i, j, row[k])
		}
	}
	var want mat.VecDense
	if err := want.SolveVec(dense, mat.NewVecDense(n, f.system.right)); err != nil {
		t.Fatal(err)
	}
	f.system.factor()
	if got := f.system.solve(); !floats.EqualApprox(got, want.RawVector().Data, 1e-8) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
}
