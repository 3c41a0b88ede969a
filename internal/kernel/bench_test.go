package kernel

import (
	"fmt"
	"testing"
	"time"
)

func noise(rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	Gaussian(m, m, 1, NewRand(uint64(rows)))
	return m
}

// eachProductPath runs a benchmark in each precision that each path has.
func eachProductPath(b *testing.B, name string, bench func(b *testing.B, p Precision)) {
	for _, path := range paths() {
		b.Run(path.name+"/float32/"+name, func(b *testing.B) { on(path, func() { bench(b, Float32) }) })
		if path.pairs != nil {
			b.Run(path.name+"/bfloat16/"+name, func(b *testing.B) { on(path, func() { bench(b, BFloat16) }) })
		}
	}
}

func reportRate(b *testing.B, multiplications int) {
	b.ReportMetric(2*float64(multiplications)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func BenchmarkMul(b *testing.B) {
	for _, size := range [][3]int{{50, 784, 500}, {50, 60, 1200}, {50, 1200, 60}, {50, 700, 128}, {50, 128, 70}, {1, 60, 600}, {1, 600, 60}, {1, 720, 200}} {
		rows, inner, cols := size[0], size[1], size[2]
		eachProductPath(b, fmt.Sprintf("%dx%dx%d", rows, inner, cols), func(b *testing.B, p Precision) {
			w, x, dst := NewWeights(noise(inner, cols), p, false), noise(rows, inner), NewMatrix(rows, cols)
			for b.Loop() {
				w.Mul(dst, x, Matrix{})
			}
			reportRate(b, rows*inner*cols)
		})
	}
}

// BenchmarkShareOfPeak compares the float32 products of one thread's share of
// an RBM's batch with bare multiply-adds on the same path. The two take turns,
// and the best time of each counts, so that other work on the machine does not.
func BenchmarkShareOfPeak(b *testing.B) {
	const rows, inner, cols = 50, 784, 500
	for _, p := range paths() {
		if p.peak == nil {
			continue
		}
		b.Run(p.name, func(b *testing.B) {
			on(p, func() {
				w, x, dst := NewWeights(noise(inner, cols), Float32, false), noise(rows, inner), NewMatrix(rows, cols)
				product, peak := time.Hour, time.Hour
				for b.Loop() {
					start := time.Now()
					w.Mul(dst, x, Matrix{})
					product, start = min(product, time.Since(start)), time.Now()
					p.peak(rows * inner * cols / (p.tileRows * p.tileVectors * p.lanes))
					peak = min(peak, time.Since(start))
				}
				b.ReportMetric(2*rows*inner*cols/float64(peak), "peak-GFLOP/s")
				b.ReportMetric(100*float64(peak)/float64(product), "%peak")
			})
		})
	}
}

func BenchmarkParallel(b *testing.B) {
	for b.Loop() {
		Parallel(Threads(), func(int) {})
	}
}

func BenchmarkLearn(b *testing.B) {
	for _, size := range [][3]int{{2, 784, 500}, {1, 720, 1200}, {2, 60, 1200}, {1, 700, 128}} {
		phases, rows, cols := size[0], size[1], size[2]
		eachProductPath(b, fmt.Sprintf("%dx%d", rows, cols), func(b *testing.B, p Precision) {
			w := NewWeights(noise(rows, cols), p, phases == 2)
			m := Moments{make([]float32, rows*cols), make([]float32, rows*cols)}
			terms := []Term{{X: noise(100, rows), Y: noise(100, cols)}, {X: noise(100, rows), Y: noise(100, cols)}}[:phases]
			step := Step{Rate: 1e-4, Scale: 0.01, Momentum: 0.9, Adam: cols == 128, Beta2: 0.99, Count: 1}
			for b.Loop() {
				w.Learn(0, 1, step, m, terms...)
			}
			reportRate(b, 100*phases*rows*cols)
		})
	}
}

func BenchmarkElementwise(b *testing.B) {
	x, dst, r := noise(50, 600), NewMatrix(50, 600), NewRand(1)
	for _, p := range paths() {
		for _, c := range []struct {
			name string
			call func()
		}{
			{"gate", func() { Gate(dst, x, x) }},
			{"logistic", func() { Logistic(dst, x) }},
			{"softplusSum", func() { SoftplusSum(x.Data) }},
			{"bernoulli", func() { Bernoulli(dst, x, r) }},
			{"sampleLogistic", func() { SampleLogistic(dst, x, r) }},
			{"gaussian", func() { Gaussian(dst, x, 1, r) }},
		} {
			b.Run(p.name+"/"+c.name, func(b *testing.B) {
				on(p, func() {
					for b.Loop() {
						c.call()
					}
				})
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(x.Data)), "ns/value")
			})
		}
	}
}
