package preset

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Score holds the measures that apply to a model and its test data.
type Score struct {
	Cases int `json:"cases"`
	// Reconstruction is the mean squared error of a prepared value after a pass
	// up and down the bottom machine.
	Reconstruction float64 `json:"reconstruction_error"`
	*Likelihood
	*Errors
	*Realism
}

// Likelihood measures a single machine on complete cases.
type Likelihood struct {
	Method   string     `json:"method"` // "exact" or "ais"
	Value    float64    `json:"log_likelihood"`
	Interval [2]float64 `json:"log_likelihood_interval"` // 95%
	// Reverse is by reverse AIS, which errs low where AIS errs high.
	Reverse         float64    `json:"log_likelihood_reverse"`
	ReverseInterval [2]float64 `json:"log_likelihood_reverse_interval"`
	LogZ            float64    `json:"log_z"`
	Pseudo          float64    `json:"pseudo_log_likelihood,omitempty"` // for binary units
	// Binarised says that values between 0 and 1 were taken as probabilities, and sampled.
	Binarised bool `json:"binarised_by_sampling"`
}

// Errors measures a classifier on the cases that have labels.
type Errors struct {
	Rate float64 `json:"error_rate"`
	// ByLayer is the error of logistic regression on the data and on each layer.
	ByLayer []float64 `json:"error_rate_by_layer,omitempty"`
	// NewLabels counts cases of a class that training never saw. They are errors.
	NewLabels int `json:"new_labels"`
}

// Realism compares whitened samples with whitened data, in what whitening leaves.
type Realism struct {
	// Distance is the Kolmogorov–Smirnov distance, from 0 to 1, between the
	// contrasts of samples and of cases: the root mean square of each one's values.
	Distance float64 `json:"contrast_distance"`
	// Structure is that distance between their own kurtoses, which are high when
	// a case's contrast lies in a few places, as at an edge, and low in noise.
	Structure float64 `json:"structure_distance"`
	// The excess kurtosis of the values, which is 0 for Gaussian noise.
	DataKurtosis   float64 `json:"kurtosis_data"`
	SampleKurtosis float64 `json:"kurtosis_samples"`
}

// Score measures the model on d. The seed of a also binarises and samples.
func (m *Model) Score(ctx context.Context, d Data, a rbm.Annealing) (s Score, err error) {
	cases, err := m.prepare(d)
	if err != nil {
		return s, err
	}
	again := m.reconstruct(cases)
	var sum, count float64
	for i := range cases.Rows {
		for j, v := range cases.Row(i) {
			if miss := float64(v - again.Row(i)[j]); !math.IsNaN(miss) {
				sum, count = sum+miss*miss, count+1
			}
		}
	}
	s = Score{Cases: d.Cases.Rows, Reconstruction: sum / max(count, 1)}
	if s.Errors, err = m.errors(d, cases); err != nil {
		return s, err
	}
	switch {
	case m.about.Recipe.Shared != nil: // a density of patches is not one of images
	case m.whitener != nil:
		s.Realism, err = m.realism(ctx, cases, a.Seed)
	case len(m.stack.Machines) == 1 && m.stack.Labels == 0 && !m.about.Recipe.Background && complete(cases):
		if s.Likelihood, err = likelihood(ctx, m.stack.Machines[0], cases, a); errors.Is(err, rbm.ErrNoLikelihood) {
			err = nil
		}
	}
	return s, err
}

func (m *Model) errors(d Data, cases rbm.Matrix) (*Errors, error) {
	e, labelled := &Errors{}, 0
	for _, label := range d.Labels {
		if label != "" {
			if labelled++; !slices.Contains(m.about.Classes, className(label)) {
				e.NewLabels++
			}
		}
	}
	if m.about.Classes == nil || labelled == 0 {
		return nil, nil
	}
	for depth := range max(len(m.regressions), 1) {
		p, err := m.classify(d, cases, depth)
		if err != nil {
			return nil, err
		}
		wrong := 0
		for i, label := range d.Labels {
			if label != "" && className(label) != m.Likeliest(p.Row(i)) {
				wrong++
			}
		}
		if e.Rate = float64(wrong) / float64(labelled); m.regressions != nil {
			e.ByLayer = append(e.ByLayer, e.Rate)
		}
	}
	return e, nil
}

// Likeliest returns the class with the greatest probability in a row from [Model.Classify].
func (m *Model) Likeliest(p []float32) string {
	return m.about.Classes[max(slices.Index(p, slices.Max(p)), 0)]
}

// likelihood overwrites the probabilities in cases with samples.
func likelihood(ctx context.Context, m *rbm.Machine, cases rbm.Matrix, a rbm.Annealing) (*Likelihood, error) {
	l := &Likelihood{Method: "exact"}
	at := 0
	for _, u := range m.Visible {
		p := cases.Columns(at, at+u.Size)
		if at += u.Size; u.Kind != rbm.Binary {
			continue
		}
		for i := range p.Rows {
			l.Binarised = l.Binarised || slices.ContainsFunc(p.Row(i), func(v float32) bool { return v != 0 && v != 1 })
		}
		kernel.Bernoulli(p, p, rbm.NewRand(a.Seed).Stream(uint64(2+at)))
	}
	logZ, err := m.ExactLogZ()
	forward := rbm.Estimate{Value: logZ, Low: logZ, High: logZ}
	reverse := forward
	if errors.Is(err, rbm.ErrTooLarge) {
		l.Method = "ais"
		if forward, err = m.AIS(ctx, cases, half(a, 0)); err == nil {
			reverse, err = m.ReverseAIS(ctx, cases, half(a, 1))
		}
	}
	if err != nil {
		return nil, err
	}
	top := m.LogLikelihood(cases, 0)
	l.LogZ = forward.Value
	l.Value, l.Interval = top-forward.Value, [2]float64{top - forward.High, top - forward.Low}
	l.Reverse, l.ReverseInterval = top-reverse.Value, [2]float64{top - reverse.High, top - reverse.Low}
	if l.Pseudo, err = m.PseudoLikelihood(cases); errors.Is(err, rbm.ErrNoLikelihood) {
		err = nil
	}
	return l, err
}

// half makes a report its progress as the first or the second half of the work.
func half(a rbm.Annealing, which int) rbm.Annealing {
	if report := a.Progress; report != nil {
		a.Progress = func(done, total int) { report(which*total+done, 2*total) }
	}
	return a
}

func (m *Model) realism(ctx context.Context, cases rbm.Matrix, seed uint64) (*Realism, error) {
	const mostCases = 20_000
	samples, err := m.stack.Sample(ctx, rbm.Sampling{Count: 2000, Steps: 200, Seed: seed})
	if err != nil {
		return nil, err
	}
	given, drawn := measure(cases.Slice(0, min(cases.Rows, mostCases))), measure(samples)
	return &Realism{
		Distance:     stat.KolmogorovSmirnov(given.contrasts, nil, drawn.contrasts, nil),
		Structure:    stat.KolmogorovSmirnov(given.kurtoses, nil, drawn.kurtoses, nil),
		DataKurtosis: given.kurtosis, SampleKurtosis: drawn.kurtosis,
	}, nil
}

// moments describes whitened cases, about zero.
type moments struct {
	contrasts, kurtoses []float64 // of each case, sorted
	kurtosis            float64   // of all the values together
}

func measure(cases rbm.Matrix) (m moments) {
	excess := func(second, fourth float64) float64 {
		return fourth/max(second*second, math.SmallestNonzeroFloat32) - 3
	}
	var allSecond, allFourth float64
	for i := range cases.Rows {
		var second, fourth float64
		for _, v := range cases.Row(i) {
			square := float64(v) * float64(v)
			second, fourth = second+square/float64(cases.Cols), fourth+square*square/float64(cases.Cols)
		}
		m.contrasts, m.kurtoses = append(m.contrasts, math.Sqrt(second)), append(m.kurtoses, excess(second, fourth))
		allSecond, allFourth = allSecond+second/float64(cases.Rows), allFourth+fourth/float64(cases.Rows)
	}
	slices.Sort(m.contrasts)
	slices.Sort(m.kurtoses)
	m.kurtosis = excess(allSecond, allFourth)
	return m
}
