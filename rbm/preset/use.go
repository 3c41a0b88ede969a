package preset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Features returns the hidden means of a layer, counting from 1 at the bottom.
// Those of [Shared] weights are pooled: all the units for each region in turn.
func (m *Model) Features(d Data, layer int) (rbm.Matrix, error) {
	if layers := len(m.about.Recipe.Stack.Layers); layer < 1 || layer > layers {
		return rbm.Matrix{}, fmt.Errorf("the model has hidden layers 1 to %d, and no layer %d", layers, layer)
	}
	cases, err := m.prepare(d)
	if err != nil {
		return cases, err
	}
	raw, err := m.about.inOrder(d)
	return m.features(raw, cases, layer), err
}

// Classify returns each case's probability of each of the [Model.Classes].
func (m *Model) Classify(d Data) (rbm.Matrix, error) {
	if m.about.Classes == nil {
		return rbm.Matrix{}, errors.New("the model learnt no labels")
	}
	cases, err := m.prepare(d)
	if err != nil {
		return cases, err
	}
	return m.classify(d, cases, len(m.about.Recipe.Stack.Layers))
}

// classify uses the labels at the top, or else the regression at depth. The
// cases are d's, prepared.
func (m *Model) classify(d Data, cases rbm.Matrix, depth int) (rbm.Matrix, error) {
	if m.regressions == nil {
		return m.stack.Classify(cases), nil
	}
	raw, err := m.about.inOrder(d)
	return m.regressions[depth].probabilities(m.features(raw, cases, depth)), err
}

// features returns those of the layer at depth, where 0 is the raw data.
func (m *Model) features(raw, prepared rbm.Matrix, depth int) rbm.Matrix {
	switch {
	case depth == 0:
		return zeroed(raw)
	case m.about.Recipe.Shared == nil:
		return m.stack.Features(prepared, depth)
	case depth == 1:
		return m.pool(raw)
	}
	return m.upper.Features(m.pool(raw), depth-1)
}

// reconstruct returns cases after a mean-field pass up and down the bottom machine.
func (m *Model) reconstruct(cases rbm.Matrix) rbm.Matrix {
	bottom := m.stack.Machines[0]
	padded := rbm.View(cases.Rows, bottom.Visible.Size(), slices.Repeat([]float32{float32(math.NaN())}, cases.Rows*bottom.Visible.Size()))
	kernel.Copy(padded.Columns(0, cases.Cols), cases) // the rest are labels, if it has any
	return bottom.Reconstruct(padded).Columns(0, cases.Cols)
}

// Complete returns d's cases with each missing value replaced by its expectation.
func (m *Model) Complete(d Data) (rbm.Matrix, error) {
	if m.about.Recipe.Background || m.about.Recipe.Shared != nil {
		return rbm.Matrix{}, errors.New("the model ignores each image's brightness and contrast, so it cannot fill in pixels")
	}
	cases, err := m.prepare(d)
	if err != nil {
		return cases, err
	}
	// Guesses go back in as data, since a gap left empty reads as a unit that is off.
	const passes = 10
	guess := m.reconstruct(cases)
	for pass := 1; pass < passes && !complete(cases); pass++ {
		overlay(guess, cases)
		guess = m.reconstruct(guess)
	}
	guess = m.restore(guess)
	given, err := m.about.inOrder(d)
	if _, high := bounds(given); m.about.Levels && high <= 1 {
		kernel.Scale(guess, 1.0/white, guess)
	}
	overlay(guess, given)
	return guess, err
}

// Blend returns a row for [rbm.Sampling].Labels from the weights of some classes.
func (m *Model) Blend(weights map[string]float64) ([]float32, error) {
	if m.stack.Labels == 0 {
		return nil, errors.New("the model has no labels at its top to clamp; train one with the dbn preset")
	}
	row, sum := make([]float32, m.stack.Labels), float32(0)
	for name, weight := range weights {
		class := slices.Index(m.about.Classes, name)
		if class < 0 {
			return nil, fmt.Errorf("the model has no label %q; it has %.200s", name, fmt.Sprintf("%q", m.about.Classes))
		}
		row[class] = float32(weight)
	}
	for _, weight := range row {
		sum += weight
	}
	if slices.Min(row) < 0 || !(sum > 0 && sum <= math.MaxFloat32) {
		return nil, errors.New("the weights of a blend must be positive numbers")
	}
	for class := range row {
		row[class] /= sum
	}
	return row, nil
}

// Sample draws cases in the data's units. With [Shared] weights it draws patches,
// which have no brightness or contrast of their own.
func (m *Model) Sample(ctx context.Context, o rbm.Sampling) (rbm.Matrix, error) {
	if m.about.Recipe.Shared != nil {
		return m.samplePatches(ctx, o)
	}
	samples, err := m.stack.Sample(ctx, o)
	return m.restore(samples), err
}
