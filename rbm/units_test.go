package rbm

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/mocap/internal/kernel"
)

var everyKind = Layer{
	{Kind: Binary, Size: 3}, {Kind: Gaussian, Size: 3}, {Kind: Binomial, Size: 3, Levels: 4},
	{Kind: Stepped, Size: 3, Levels: 5}, {Kind: Softplus, Size: 3}, {Kind: ReLU, Size: 3}, {Kind: Softmax, Size: 6, Levels: 3},
}

var someInputs = []float64{-1.2, 0.3, 2.5}

// statedMoments returns a unit's documented mean and variance for one of someInputs.
func statedMoments(u Units, x float64) (mean, variance float64) {
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	p := logistic(x)
	switch u.Kind {
	case Gaussian:
		return x, 1
	case Binomial:
		return float64(u.Levels) * p, float64(u.Levels) * p * (1 - p)
	case Stepped:
		for n := range u.Levels {
			q := logistic(x - 0.5 - float64(n))
			mean, variance = mean+q, variance+q*(1-q)
		}
		return mean, variance
	case Softplus:
		return math.Log1p(math.Exp(x)), p
	case ReLU:
		s := math.Sqrt(p)
		above, density := distuv.UnitNormal.CDF(x/s), distuv.UnitNormal.Prob(x/s)
		mean = x*above + s*density
		return mean, (x*x+p)*above + x*s*density - mean*mean
	case Softmax:
		p = math.Exp(x) / (math.Exp(someInputs[0]) + math.Exp(someInputs[1]) + math.Exp(someInputs[2]))
	}
	return p, p * (1 - p)
}

func TestSamplesHaveTheStatedMoments(t *testing.T) {
	const rows = 40000
	x, means := NewMatrix(1, everyKind.Size()), NewMatrix(1, everyKind.Size())
	for j := range x.Data {
		x.Data[j] = float32(someInputs[j%3])
	}
	samples := NewMatrix(rows, x.Cols)
	everyKind.Mean(means, x)
	everyKind.Sample(samples, kernel.Repeat(x.Data, rows), NewRand(1))
	average, deviation := columnMoments(samples, x.Cols)
	for at, u := range everyKind.runs {
		for j := at; j < at+u.Size; j++ {
			mean, variance := statedMoments(u, someInputs[j%3])
			if math.Abs(average[j]-mean) > 4*math.Sqrt(variance/rows) || math.Abs(deviation[j]*deviation[j]-variance) > 0.04*variance+0.002 {
				t.Errorf("%v at %v: samples have mean %v and deviation %v, want %v and %v", u.Kind, x.Data[j], average[j], deviation[j], mean, math.Sqrt(variance))
			}
			if u.Kind == ReLU {
				mean = max(someInputs[j%3], 0)
			}
			gradient := finiteDifference(&x.Data[j], func() float64 { return everyKind.LogPartition(x.Data) })
			if !closeTo(float64(means.Data[j]), mean, 1e-5) || !closeTo(gradient, mean, 1e-3) {
				t.Errorf("%v at %v: mean %v, gradient of the log partition %v, want %v", u.Kind, x.Data[j], means.Data[j], gradient, mean)
			}
		}
	}
	if err := everyKind[6:].Check(samples.Columns(18, 24)); err != nil {
		t.Errorf("a softmax group has one unit on: %v", err)
	}
}

func TestExtremeInputsStayFinite(t *testing.T) {
	x := normals(50, everyKind.Size(), 1e4, 1)
	out := NewMatrix(x.Rows, x.Cols)
	everyKind.Mean(out, x)
	everyKind.Sample(x, x, NewRand(1))
	if !kernel.Finite(out.Data) || !kernel.Finite(x.Data) {
		t.Error("means or samples are not finite")
	}
}

func TestCheckNamesTheValue(t *testing.T) {
	for _, c := range []struct {
		column int
		value  float32
		want   string
	}{
		{1, 255, "from 0 to 1"}, {4, float32(math.Inf(1)), "infinite"}, {7, 5, "from 0 to 4"},
		{16, -1, "negative"}, {21, 0.5, "sum to 1"}, {21, absent, "missing altogether"},
	} {
		data := drawn(everyKind, 4)
		data.Row(2)[c.column] = c.value
		bad, ok := errors.AsType[*ValueError](everyKind.Check(data))
		if !ok || bad.Row != 2 || bad.Column != c.column || !strings.Contains(bad.Error(), c.want) {
			t.Errorf("want %q in column %d, got %v", c.want, c.column, bad)
		}
	}
}

func TestConfigAndSettingsAsJSON(t *testing.T) {
	type both struct {
		Config   Config
		Settings Settings
	}
	want := both{Config{everyKind, everyKind, &Lateral{Sequential: true}}, Settings{Optimiser: Momentum, Schedule: Linear, Steps: []int{1, 3}}}
	var got both
	if err := json.Unmarshal(orPanic(json.Marshal(want)), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := json.Unmarshal([]byte(`"sigmoid"`), new(Kind)); err == nil || !strings.Contains(err.Error(), "binary, gaussian") {
		t.Errorf("an unknown kind should list the known ones: %v", err)
	}
}
