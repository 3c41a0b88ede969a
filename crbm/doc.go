// Package crbm models sequences with conditional restricted Boltzmann machines:
// RBMs whose biases depend on the last few frames.
//
// A frame is a row of float32 values, which the caller has scaled to about unit
// variance. A sequence is a matrix with one frame in each row, oldest first. A
// history is the Order frames before the current one, laid end to end, oldest
// first. The conditioning vector y is one weight for each label, followed by
// the real-valued controls. The package knows nothing of what the values mean.
//
// [New] makes a [Model], a [Trainer] fits it, and a [Sampler] generates from it.
// Bad data and bad settings return errors. Shapes that disagree in a call that
// returns no error are the caller's bug, and panic.
package crbm

import "example.com/mocap/rbm"

// Matrix is a row-major view of float32 values. See [rbm.NewMatrix] and [rbm.View].
type Matrix = rbm.Matrix
