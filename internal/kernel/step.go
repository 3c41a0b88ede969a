package kernel

import "math"

// Step is one move of an optimiser up a gradient g, which is first multiplied by Scale.
//
// With momentum: m = Momentum·m + Rate·(g − Decay·w), then w += m.
//
// With Adam, it is AdamW: m and v are running means of g and g² that keep
// Momentum and Beta2 of their past, and w += Rate·(m̂/(√v̂+Epsilon) − Decay·w),
// where m̂ and v̂ are corrected for having started at zero.
type Step struct {
	Rate, Scale, Momentum, Decay float32

	Adam           bool
	Beta2, Epsilon float32
	Count          int // of Adam's steps, this one included
}

// Moments is an optimiser's memory, laid out like the parameters it belongs to.
// Only Adam uses Second.
type Moments struct {
	First, Second []float32
}

// Apply moves w up the gradient g. Values that decay below 1e-30 become zero,
// since denormal numbers are slow.
func (s Step) Apply(w, g []float32, m Moments) {
	if len(g) != len(w) {
		panic("kernel: lengths disagree")
	}
	r := s.rule(len(w), m)
	r.apply(w, g, 0)
}

// rule is a Step reduced to the factors that the kernels multiply by.
type rule struct {
	Moments
	adam                   bool
	keep, gain, shrink     float32
	keep2, gain2, rate, ep float32
}

func (s Step) rule(n int, m Moments) rule {
	if len(m.First) != n || s.Adam && len(m.Second) != n {
		panic("kernel: moments do not match their parameters")
	}
	r := rule{Moments: m, adam: s.Adam, keep: s.Momentum, gain: s.Rate * s.Scale, shrink: -s.Rate * s.Decay}
	if s.Adam {
		if s.Count < 1 {
			panic("kernel: Adam's steps count from 1")
		}
		first := 1 - math.Pow(float64(s.Momentum), float64(s.Count))
		second := math.Sqrt(1 - math.Pow(float64(s.Beta2), float64(s.Count)))
		r.gain = (1 - s.Momentum) * s.Scale
		r.keep2, r.gain2 = s.Beta2, (1-s.Beta2)*s.Scale*s.Scale
		r.rate, r.ep = s.Rate*float32(second/first), max(s.Epsilon*float32(second), 1e-15)
	}
	return r
}

// apply moves the parameters w, whose moments start at offset.
func (r *rule) apply(w, g []float32, offset int) {
	m := r.First[offset:][:len(w)]
	if r.adam {
		active.adam(w, g, m, r.Second[offset:][:len(w)], r.keep, r.gain, r.shrink, r.keep2, r.gain2, r.rate, r.ep)
	} else {
		active.momentum(w, g, m, r.keep, r.gain, r.shrink)
	}
}
