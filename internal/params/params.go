// Package params makes a model's named arrays of float32, either afresh or
// from a file's tensors, so that a model states its shapes once for both.
// Matrices are row-major, and values have no units.
package params

import (
	"fmt"
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/modelfile"
)

// limit is the most values that a model may have: 2 GB, before training's copies.
const limit = 1 << 29

// Set collects the arrays of one model. After an error it hands out empty ones.
type Set struct {
	made    modelfile.Tensors
	saved   modelfile.Tensors
	loading bool
	rand    kernel.Rand
	values  int
	err     error
}

// Random returns a Set that draws its arrays.
func Random(seed uint64) *Set { return &Set{rand: kernel.NewRand(^seed)} }

// From returns a Set that copies its arrays from saved.
func From(saved modelfile.Tensors) *Set { return &Set{saved: saved, loading: true} }

// Matrix adds a matrix. A fresh one is normal noise of the given standard deviation.
func (s *Set) Matrix(name string, rows, cols int, deviation float32) kernel.Matrix {
	data := s.add(name, rows, cols)
	if data == nil {
		return kernel.Matrix{}
	}
	m := kernel.View(rows, cols, data)
	if !s.loading && deviation > 0 {
		kernel.Gaussian(m, m, deviation, s.rand.Stream(uint64(len(s.made))))
	}
	return m
}

// Vector adds a vector. A fresh one holds fill throughout.
func (s *Set) Vector(name string, n int, fill float32) []float32 {
	data := s.add(name, n)
	if !s.loading {
		for i := range data {
			data[i] = fill
		}
	}
	return data
}

// Tensors returns views of the arrays added, or the first error.
func (s *Set) Tensors() (modelfile.Tensors, error) { return slices.Clip(s.made), s.err }

func (s *Set) add(name string, shape ...int) []float32 {
	n := 1
	for _, size := range shape {
		n = min(n*min(size, limit+1), limit+1)
	}
	if s.values += n; s.err == nil && s.values > limit {
		s.err = fmt.Errorf("the model would have over %d parameters: use fewer units", limit)
	}
	var saved []float32
	if s.err == nil && s.loading {
		saved, s.err = s.saved.Get(name, shape...)
	}
	if s.err == nil && !kernel.Finite(saved) {
		s.err = fmt.Errorf("tensor %q %w", name, modelfile.ErrNotFinite)
	}
	if s.err != nil {
		return nil
	}
	data := make([]float32, n)
	copy(data, saved)
	s.made = append(s.made, modelfile.Tensor{Name: name, Shape: shape, Data: data})
	return data
}
