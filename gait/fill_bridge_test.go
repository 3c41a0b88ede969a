package gait

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The smoother must agree with conditioning the whole Gaussian at once.
func TestBridgeIsTheConditionalMean(t *testing.T) {
	const n = 30
	random := rand.New(rand.NewPCG(1, 2))
	y, wave := make([]float64, n), make([]float64, n)
	var known []int
	for i := range y {
		if y[i], wave[i] = random.NormFloat64(), math.Sin(float64(i)); i < 2 || i > 10 && i < 19 || i == n-1 {
			y[i] = math.NaN()
		} else {
			known = append(known, i)
		}
	}
	b := bridge{wobble: 3, noise: 0.1, terms: []term{{nil, 2, 50}, {wave, 0.5, 9}}}
	covariance := func(i, k int) float64 {
		lag, keep := math.Abs(float64(i-k)), math.Exp(-2/b.wobble)
		return math.Exp(-lag/b.wobble)*(1+lag*(1-keep)/(1+keep)) + 2*math.Exp(-lag/50) + 0.5*wave[i]*wave[k]*math.Exp(-lag/9)
	}
	among, values := mat.NewSymDense(len(known), nil), mat.NewVecDense(len(known), nil)
	for a, i := range known {
		for c, k := range known {
			among.SetSym(a, c, covariance(i, k))
		}
		among.SetSym(a, a, covariance(i, i)+b.noise)
		values.SetVec(a, y[i])
	}
	var weights mat.VecDense
	if err := weights.SolveVec(among, values); err != nil {
		t.Fatal(err)
	}
	gaps, count := append([]float64(nil), y...), float64(len(known))
	want := -(count*math.Log(mat.Dot(values, &weights)/count) + math.Log(mat.Det(among))) / 2
	if got := b.cross(y); math.Abs(got-want) > 1e-8 {
		t.Errorf("log likelihood %v, want %v", got, want)
	}
	for i, want := range gaps {
		if math.IsNaN(want) {
			want = 0
			for a, k := range known {
				want += covariance(i, k) * weights.AtVec(a)
			}
		}
		if math.Abs(y[i]-want) > 1e-9 {
			t.Errorf("value %d is %v, want %v", i, y[i], want)
		}
	}
}
