// Package rbm holds restricted Boltzmann machines: unit types, energies, Gibbs
// sampling, and learning by contrastive divergence.
//
// Values are float32. A [Matrix] of data has one case in each row and one unit
// in each column, and NaN marks a missing value. Weights are visible × hidden.
// Energies and likelihoods are in nats.
//
// The methods of a [Machine] take and return data in the caller's own units.
// Its parameters and its [Chain] work on states, which are the same but for
// Gaussian visible units: those are shifted and scaled to unit variance.
// [Machine.Encode] and [Machine.Decode] convert.
//
// Bad data and bad settings return errors. Shapes that disagree are the
// caller's bug, and panic. A seed gives the same result on any number of threads.
//
// There is one Gibbs chain and one training loop. A model with other biases or
// another coupling, such as a conditional RBM, uses them through [Coupling]
// and [Objective].
package rbm

import (
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/modelfile"
)

type (
	// Matrix is a row-major view of float32 values, with the fields Rows, Cols,
	// Stride and Data. Its methods Row(i), Slice(from, to) and Columns(from, to)
	// return views that share its storage.
	Matrix = kernel.Matrix

	// Rand is an unchanging table of random numbers. Its method Stream(n) gives
	// an independent table, and From(row) the same one without its first rows.
	Rand = kernel.Rand

	// Tensor is a named array, with the fields Name, Shape and Data.
	Tensor = modelfile.Tensor

	// Tensors is a slice of [Tensor] with distinct names.
	Tensors = modelfile.Tensors
)

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return kernel.NewMatrix(rows, cols) }

// View returns the start of data as a matrix, without copying it.
func View(rows, cols int, data []float32) Matrix { return kernel.View(rows, cols, data) }

// NewRand returns the random numbers of a seed.
func NewRand(seed uint64) Rand { return kernel.NewRand(seed) }
