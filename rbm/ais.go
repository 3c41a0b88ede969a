package rbm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
)

// Annealing holds the settings of annealed importance sampling. The zero value
// is that of Salakhutdinov and Murray 2008.
type Annealing struct {
	Runs  int // chains; zero means 100
	Steps int // temperatures; zero means 14,500
	Seed  uint64
	// Progress, if set, is called now and then with the steps done.
	Progress func(done, total int)
}

// Estimate is a value and its 95% interval. The interval covers the scatter of
// the runs, not a bias that they share.
type Estimate struct{ Value, Low, High float64 }

// AIS estimates the log of the partition function by annealing to m from a
// machine with no weights and the mean of data. It errs low, and so flatters
// the likelihood: see [Machine.ReverseAIS].
//
// Annealing can miss a deep mode far from the data. So chains from random states
// look for one, and the estimate is never less than the mass of a state they find.
func (m *Machine) AIS(ctx context.Context, data Matrix, a Annealing) (Estimate, error) {
	logZ, err := m.anneal(ctx, data, a, false)
	if err != nil {
		return Estimate{}, err
	}
	e := bootstrap(logZ, func(x []float64) float64 { return floats.LogSumExp(x) - math.Log(float64(len(x))) })
	least := m.deepestState(a.Seed)
	return Estimate{max(e.Value, least), max(e.Low, least), max(e.High, least)}, nil
}

// deepestState returns a lower bound on log Z: the greatest log weight of a
// hidden state that some short chains reach.
func (m *Machine) deepestState(seed uint64) float64 {
	if slices.ContainsFunc(m.Hidden, func(u Units) bool { return u.Kind == Gaussian }) {
		return math.Inf(-1) // a density at a point bounds nothing
	}
	const chains, steps = 200, 100
	c := m.NewChain(chains, NewRand(seed).Stream(2))
	m.Visible.Sample(c.V, c.V, NewRand(seed).Stream(3))
	m.Hidden.Sample(c.H, c.H, NewRand(seed).Stream(4))
	noise := NewMatrix(chains/2, c.V.Cols) // half start from noise below, and half from noise above
	kernel.Copy(noise, c.V.Slice(0, noise.Rows))
	c.Down(true)
	kernel.Copy(c.V.Slice(0, noise.Rows), noise)
	c.Run(steps)
	return slices.Max(m.hiddenLogWeights(c.Coupling, c.H))
}

// ReverseAIS estimates the log of the partition function by annealing away from
// cases of data, which the machine should not have trained on (Burda, Grosse and
// Salakhutdinov 2015). The likelihood that it implies for them errs low.
func (m *Machine) ReverseAIS(ctx context.Context, data Matrix, a Annealing) (Estimate, error) {
	logZ, err := m.anneal(ctx, data, a, true)
	if err != nil {
		return Estimate{}, err
	}
	return bootstrap(logZ, func(x []float64) float64 { return stat.Mean(x, nil) }), nil
}

// bootstrap returns a statistic of the runs, with an interval from resampling them.
func bootstrap(runs []float64, statistic func([]float64) float64) Estimate {
	random := rand.New(rand.NewPCG(1, 1))
	again, values := make([]float64, len(runs)), make([]float64, 1000)
	for i := range values {
		for j := range again {
			again[j] = runs[random.IntN(len(runs))]
		}
		values[i] = statistic(again)
	}
	slices.Sort(values)
	return Estimate{statistic(runs), stat.Quantile(0.025, stat.Empirical, values, nil), stat.Quantile(0.975, stat.Empirical, values, nil)}
}

// inverseTemperature rises from 0 to 1 over a run, ever more slowly: by 1e-3 to
// 0.5, by 1e-4 to 0.9 and then by 1e-5, when there are 14,500 steps.
func inverseTemperature(done float64) float32 {
	step := 14500 * done
	return float32(min(step*1e-3, 0.5+(step-500)*1e-4, 0.9+(step-4500)*1e-5))
}

// tempered is the coupling part of the way from the base machine to m. Each Up
// moves from the inverse temperature last to beta, and weighs the chains for it.
type tempered struct {
	*dense
	base, rise []float32 // the base machine's visible biases, and m's less those
	last, beta float32
	before     Matrix
	logWeights []float64
}

func (t *tempered) Up(input, visible Matrix) {
	t.dense.Up(input, visible)
	kernel.Scale(t.before, t.last, input)
	kernel.Scale(input, t.beta, input)
	for i := range input.Rows {
		t.logWeights[i] += float64(t.beta-t.last)*kernel.Dot(visible.Row(i), t.rise) +
			t.m.Hidden.LogPartition(input.Row(i)) - t.m.Hidden.LogPartition(t.before.Row(i))
	}
}

func (t *tempered) Down(input, hidden Matrix) {
	t.weights.MulT(input, hidden, kernel.Repeat(t.rise, input.Rows))
	kernel.AddScaled(input, kernel.Repeat(t.base, input.Rows), t.beta, input)
}

// baseBiases returns the visible biases that give the mean of data with no weights.
func (m *Machine) baseBiases(data Matrix) []float32 {
	mean, _ := columnMoments(data, data.Cols)
	biases := make([]float32, data.Cols)
	for j, v := range mean {
		biases[j] = float32(v)
	}
	m.Encode(vector(biases), vector(biases))
	for at, u := range m.Visible.runs {
		for j := at; j < at+u.Size && u.Kind != Gaussian; j++ {
			biases[j] = float32(u.inputFor(mean[j]))
		}
	}
	return biases
}

// anneal returns each run's estimate of log Z.
func (m *Machine) anneal(ctx context.Context, data Matrix, a Annealing, reverse bool) ([]float64, error) {
	runs, steps := cmp.Or(a.Runs, 100), cmp.Or(a.Steps, 14500)
	if err := cmp.Or(m.checkDensity(), m.Visible.Check(data)); err != nil {
		return nil, err
	}
	switch {
	case m.Lateral != nil:
		return nil, fmt.Errorf("%w: annealing needs a machine with no lateral weights", ErrNoLikelihood)
	case runs < 2 || runs > maxBatch || steps < 1 || data.Rows < 1:
		return nil, fmt.Errorf("annealing needs a case of data, a step, and from 2 to %d runs", maxBatch)
	}
	random, base, rise := NewRand(a.Seed), m.baseBiases(data), make([]float32, data.Cols)
	kernel.Sub(vector(rise), vector(m.VisibleBias), vector(base))
	start := NewMatrix(runs, data.Cols)
	if reverse {
		for i := range runs {
			copy(start.Row(i), data.Row(i*data.Rows/runs))
		}
		if m.Encode(start, start); !kernel.Finite(start.Data) {
			return nil, errors.New("reverse annealing needs cases with no missing values")
		}
	} else {
		m.Visible.Sample(start, kernel.Repeat(base, runs), random.Stream(0))
	}

	d, logWeights := m.pack(kernel.Float32), make([]float64, runs)
	chains, couplings := make([]Chain, min(kernel.Threads(), runs)), make([]tempered, min(kernel.Threads(), runs))
	for part := range chains {
		from, to := kernel.Split(runs, part, len(chains))
		couplings[part] = tempered{dense: d, base: base, rise: rise, before: NewMatrix(to-from, m.Hidden.Size()), logWeights: logWeights[from:to]}
		chains[part] = Chain{Visible: m.Visible, Hidden: m.Hidden, Coupling: &couplings[part], V: start.Slice(from, to), H: NewMatrix(to-from, m.Hidden.Size())}
		chains[part].Seed(random.Stream(1).From(from))
	}
	beta := func(step int) float32 {
		if reverse {
			step = steps - step
		}
		return inverseTemperature(float64(step) / float64(steps))
	}
	const stride = 50 // steps between looks at ctx
	for first := 0; first <= steps; first += stride {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if a.Progress != nil {
			a.Progress(first, steps)
		}
		kernel.Parallel(len(chains), func(part int) {
			for step := first; step < first+stride && step <= steps; step++ {
				couplings[part].last, couplings[part].beta = beta(max(step-1, 0)), beta(step)
				chains[part].Run(1)
			}
		})
	}
	if reverse {
		floats.Scale(-1, logWeights)
	}
	floats.AddConst(m.Visible.LogPartition(base)+m.Hidden.LogPartition(make([]float32, m.Hidden.Size())), logWeights)
	return logWeights, nil
}
