package rbm

import "example.com/mocap/internal/kernel"

// Coupling gives each layer its total input, biases included, from the states
// of the other. The matrices have one row for each case.
type Coupling interface {
	Up(hiddenInput, visible Matrix)
	Down(visibleInput, hidden Matrix)
}

// Chain is alternating Gibbs sampling, with one chain in each row. It runs on
// the calling goroutine and allocates nothing. Its fields may change between calls.
type Chain struct {
	Visible, Hidden Layer
	Coupling        Coupling

	// V and H are the states of the visible and hidden units.
	V, H Matrix

	// Known, if it has rows, is shaped like V. Units stay at their values in
	// it, and are free where it holds NaN.
	Known Matrix

	// Calm moves each hidden sample this share of the way to its mean: 0 is
	// Gibbs sampling and 1 is mean field. Any other than 0 needs Up's means.
	Calm float32

	lateral *settler
	rand    Rand
	rowRand []Rand
	draws   uint64
}

// Seed restarts the chain's random numbers from r.
func (c *Chain) Seed(r Rand) { c.rand, c.rowRand, c.draws = r, nil, 0 }

// SeedRows gives each row its own random numbers, so that what it draws does
// not depend on its place. The chain keeps the slice.
func (c *Chain) SeedRows(rows []Rand) { c.rowRand, c.draws = rows, 0 }

// Infer sets means, which may be H, to the hidden units' means given V.
func (c *Chain) Infer(means Matrix) {
	c.Coupling.Up(means, c.V)
	c.Hidden.Mean(means, means)
}

// Up draws H given V. If means has rows, it also gets the hidden units' means.
func (c *Chain) Up(means Matrix) {
	c.Coupling.Up(c.H, c.V)
	if means.Rows > 0 {
		c.Hidden.Mean(means, c.H)
	}
	c.sample(c.Hidden, c.H)
	if c.Calm != 0 {
		kernel.Scale(c.H, 1-c.Calm, c.H)
		kernel.AddScaled(c.H, c.H, c.Calm, means)
	}
}

// Down draws V given H or, if sample is false, sets it to its mean.
func (c *Chain) Down(sample bool) {
	if c.lateral != nil {
		c.lateral.settle(c, sample)
		return
	}
	c.Coupling.Down(c.V, c.H)
	if sample {
		c.sample(c.Visible, c.V)
	} else {
		c.Visible.Mean(c.V, c.V)
	}
	c.Clamp()
}

// Run takes steps of Gibbs sampling from V: up, then down.
func (c *Chain) Run(steps int) {
	for range steps {
		c.Up(Matrix{})
		c.Down(true)
	}
}

// Clamp copies the known units into V. Down ends with it.
func (c *Chain) Clamp() {
	for i := range c.Known.Rows {
		v := c.V.Row(i)
		for j, known := range c.Known.Row(i) {
			if !missing(known) {
				v[j] = known
			}
		}
	}
}

// sample turns the inputs x into states.
func (c *Chain) sample(l Layer, x Matrix) {
	c.draws++
	if c.rowRand == nil {
		l.Sample(x, x, c.rand.Stream(c.draws))
		return
	}
	for i := range x.Rows {
		row := x.Slice(i, i+1)
		l.Sample(row, row, c.drawn(i))
	}
}

// drawn returns the current draw's numbers, starting at a row.
func (c *Chain) drawn(row int) Rand {
	if c.rowRand != nil {
		return c.rowRand[row].Stream(c.draws)
	}
	return c.rand.Stream(c.draws).From(row)
}
