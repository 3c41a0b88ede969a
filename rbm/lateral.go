package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"example.com/mocap/internal/kernel"
)

// Lateral says how the visible units of a semi-restricted machine settle, with
// the hidden units fixed. Lateral weights play no part in inference.
type Lateral struct {
	// Sequential updates the units one at a time, which is exact Gibbs sampling
	// when they are drawn. It needs binary or Gaussian units. Otherwise all move
	// at once by damped mean field, and are drawn, if at all, at the end.
	Sequential bool `json:"sequential,omitempty"`
	// Steps is the number of passes over the units. Zero means 20 parallel
	// passes, or one sequential pass.
	Steps int `json:"steps,omitempty"`
	// Damping is the share of its old value that a unit keeps in a parallel
	// pass. Zero means 0.2.
	Damping float32 `json:"damping,omitempty"`
}

func (l Lateral) validate(visible Layer) error {
	if l.Steps < 0 || l.Steps > maxSteps || !(l.Damping >= 0 && l.Damping < 1) {
		return fmt.Errorf("lateral steps must be from 0 to %d, and damping at least 0 and below 1", maxSteps)
	}
	for _, u := range visible {
		if l.Sequential && u.Kind != Binary && u.Kind != Gaussian {
			return errors.New("sequential lateral updates need binary or gaussian visible units: use parallel ones")
		}
	}
	return nil
}

// settler is the lateral part of one chain.
type settler struct {
	Lateral
	weights        Matrix
	packed         *kernel.Weights
	topDown, input Matrix
	noise          Matrix // one row
}

func (s *settler) settle(c *Chain, sample bool) {
	if s.topDown.Rows != c.V.Rows {
		s.topDown, s.input = NewMatrix(c.V.Rows, c.V.Cols), NewMatrix(c.V.Rows, c.V.Cols)
		s.noise = NewMatrix(1, c.V.Cols)
	}
	c.Coupling.Down(s.topDown, c.H)
	c.Clamp()
	if s.Sequential {
		for range cmp.Or(s.Steps, 1) {
			c.draws++
			for i := range c.V.Rows {
				s.sweep(c, i, sample)
			}
		}
		return
	}
	damping := cmp.Or(s.Damping, 0.2)
	for left := cmp.Or(s.Steps, 20); left > 0; left-- {
		s.packed.Mul(s.input, c.V, s.topDown)
		if sample && left == 1 {
			kernel.Copy(c.V, s.input)
			c.sample(c.Visible, c.V)
		} else {
			c.Visible.Mean(s.input, s.input)
			kernel.Scale(c.V, damping, c.V)
			kernel.AddScaled(c.V, c.V, 1-damping, s.input)
		}
		c.Clamp()
	}
}

// sweep updates each free unit of one row in turn.
func (s *settler) sweep(c *Chain, row int, sample bool) {
	v, topDown, r := c.V.Row(row), s.topDown.Row(row), c.drawn(row)
	for at, u := range c.Visible.runs {
		if clear(s.noise.Data); sample && u.Kind == Gaussian {
			kernel.Gaussian(s.noise, s.noise, 1, r.Stream(0))
		}
		for j := at; j < at+u.Size; j++ {
			if c.Known.Rows > 0 && !missing(c.Known.Row(row)[j]) {
				continue
			}
			x := float64(topDown[j]) + kernel.Dot(s.weights.Row(j), v)
			if u.Kind == Gaussian {
				v[j] = float32(x) + s.noise.Data[j]
				continue
			}
			switch p := float32(1 / (1 + math.Exp(min(-x, 40)))); {
			case !sample:
				v[j] = p
			case r.Uniform(0, j) < p:
				v[j] = 1
			default:
				v[j] = 0
			}
		}
	}
}
