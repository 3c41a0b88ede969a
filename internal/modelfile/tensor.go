package modelfile

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
)

// Tensor is a named array of float32 in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Tensors is a set of tensors with distinct names.
type Tensors []Tensor

// Find returns the tensor called name.
func (ts Tensors) Find(name string) (Tensor, bool) {
	i := slices.IndexFunc(ts, func(t Tensor) bool { return t.Name == name })
	if i < 0 {
		return Tensor{}, false
	}
	return ts[i], true
}

// Get returns the values of the tensor called name, which must have this shape.
// Call it before allocating anything whose size comes from a file's metadata.
func (ts Tensors) Get(name string, shape ...int) ([]float32, error) {
	t, ok := ts.Find(name)
	if !ok {
		return nil, fmt.Errorf("the model has no tensor %q", name)
	}
	if !slices.Equal(t.Shape, shape) {
		return nil, fmt.Errorf("tensor %q has shape %v, but the model needs %v", name, t.Shape, shape)
	}
	return t.Data, nil
}

// CopyTo fills each tensor of dst from its namesake in ts, which must have the
// same shape. A type that lists views of its arrays thus loads with one call.
func (ts Tensors) CopyTo(dst Tensors) error {
	for _, t := range dst {
		data, err := ts.Get(t.Name, t.Shape...)
		if err != nil {
			return err
		}
		copy(t.Data, data)
	}
	return nil
}

// Prefixed returns the same arrays with prefix, such as "layer0.", before each name.
func (ts Tensors) Prefixed(prefix string) Tensors {
	out := slices.Clone(ts)
	for i := range out {
		out[i].Name = prefix + out[i].Name
	}
	return out
}

// Under returns the tensors whose names start with prefix, without it.
func (ts Tensors) Under(prefix string) Tensors {
	var out Tensors
	for _, t := range ts {
		if name, ok := strings.CutPrefix(t.Name, prefix); ok {
			out = append(out, Tensor{name, t.Shape, t.Data})
		}
	}
	return out
}

// Digest identifies the names, shapes and values of ts, in their order. It
// tells one data set from another, at gigabytes a second; it is not secure.
func (ts Tensors) Digest() string {
	const chunk = 4096
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	buf := make([]byte, 0, 4*chunk)
	for _, t := range ts {
		sum.Write(fmt.Appendf(buf, "%q%v", t.Name, t.Shape))
		for part := range slices.Chunk(t.Data, chunk) {
			sum.Write(appendFloats(buf, part))
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// check reports a shape that does not fit the data, or a value that is not finite.
func (t Tensor) check() error {
	size := 1
	for _, n := range t.Shape {
		size *= n
	}
	if len(t.Shape) == 0 || slices.Min(t.Shape) < 0 || size != len(t.Data) {
		return fmt.Errorf("tensor %q has shape %v but %d values", t.Name, t.Shape, len(t.Data))
	}
	for _, v := range t.Data {
		if v-v != 0 {
			return fmt.Errorf("tensor %q %w", t.Name, ErrNotFinite)
		}
	}
	return nil
}

func appendFloats(buf []byte, values []float32) []byte {
	buf = slices.Grow(buf, 4*len(values))
	for _, v := range values {
		buf = binary.LittleEndian.AppendUint32(buf, math.Float32bits(v))
	}
	return buf
}
