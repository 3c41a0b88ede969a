package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm/preset"
)

// array is the content of a binary file, with at least one dimension and none empty.
type array struct {
	shape  []int
	values []float32 // row-major
}

var errCutHeader = errors.New("the header is cut short; copy the file again")

// The element types of IDX and NORB, by their codes, spelt as NumPy does.
var (
	idxTypes  = map[byte]string{0x08: "u1", 0x09: "i1", 0x0b: "i2", 0x0c: "i4", 0x0d: "f4", 0x0e: "f8"}
	norbTypes = map[byte]string{0x51: "f4", 0x53: "f8", 0x54: "i4", 0x55: "u1", 0x56: "i2"}
)

// arrayParser returns the parser of raw's format, or nil if it is none of the binary ones.
func arrayParser(raw []byte) func([]byte) (array, error) {
	switch {
	case bytes.HasPrefix(raw, []byte("\x93NUMPY")):
		return parseNpy
	case len(raw) < 4:
		return nil
	case raw[0] == 0 && raw[1] == 0 && idxTypes[raw[2]] != "":
		return parseIDX
	case string(raw[1:4]) == "\x4c\x3d\x1e" && norbTypes[raw[0]] != "":
		return parseNORB
	}
	return nil
}

// dimensions splits count 32-bit sizes from the start of raw.
func dimensions(raw []byte, count int, order binary.ByteOrder) (shape []int, rest []byte, err error) {
	if count > len(raw)/4 {
		return nil, nil, errCutHeader
	}
	for i := range count {
		shape = append(shape, int(int32(order.Uint32(raw[4*i:]))))
	}
	return shape, raw[4*count:], nil
}

func parseIDX(raw []byte) (array, error) {
	shape, body, err := dimensions(raw[4:], int(raw[3]), binary.BigEndian)
	if err != nil {
		return array{}, err
	}
	return decode(body, shape, idxTypes[raw[2]], binary.BigEndian)
}

// parseNORB keeps the left image of a stereo pair, and reduces full-sized ones
// as the lecture does: the middle 64×64 pixels, averaged down to 32×32.
func parseNORB(raw []byte) (array, error) {
	if len(raw) < 8 {
		return array{}, errCutHeader
	}
	rank := int(raw[4])
	shape, body, err := dimensions(raw[8:], max(rank, 3), binary.LittleEndian)
	if err != nil {
		return array{}, err
	}
	a, err := decode(body, shape[:rank], norbTypes[raw[0]], binary.LittleEndian)
	if err != nil || rank != 4 {
		return a, err
	}
	count, height, width := shape[0], shape[2], shape[3]
	margin, step := 0, 1
	if height == 96 && width == 96 {
		margin, step = 16, 2
	}
	left := array{shape: []int{count, (height - 2*margin) / step, (width - 2*margin) / step}}
	for pair := range slices.Chunk(a.values, len(a.values)/count) {
		for y := margin; y < height-margin; y += step {
			for x := margin; x < width-margin; x += step {
				at, right, below := y*width+x, step-1, (step-1)*width
				left.values = append(left.values, (pair[at]+pair[at+right]+pair[at+below]+pair[at+below+right])/4)
			}
		}
	}
	return left, nil
}

var npyHeader = regexp.MustCompile(`^\{\s*'descr':\s*'([<>|=])(\w+)',\s*'fortran_order':\s*(True|False),\s*'shape':\s*\(([\d, ]*)\)[^\n]*\n`)

func parseNpy(raw []byte) (array, error) {
	if len(raw) < 12 {
		return array{}, errCutHeader
	}
	if raw[6] > 1 { // later versions give the header's length two more bytes
		raw = raw[2:]
	}
	header := npyHeader.FindSubmatch(raw[10:])
	if header == nil {
		return array{}, errors.New("the .npy header is damaged, or the array is not of plain numbers")
	}
	var shape []int
	for size := range strings.FieldsSeq(strings.ReplaceAll(string(header[4]), ",", " ")) {
		n, _ := strconv.Atoi(size) // too many digits give a size that decode refuses
		shape = append(shape, n)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[1][0] == '>' {
		order = binary.BigEndian
	}
	a, err := decode(raw[10+len(header[0]):], shape, string(header[2]), order)
	if err == nil && string(header[3]) == "True" {
		a.values = rowMajor(a.values, shape)
	}
	return a, err
}

// rowMajor reorders values whose first index varies fastest.
func rowMajor(values []float32, shape []int) []float32 {
	out := make([]float32, len(values))
	for i, v := range values {
		at := 0
		for _, n := range shape {
			at, i = at*n+i%n, i/n
		}
		out[at] = v
	}
	return out
}

// decode reads body, which must be exactly an array of this shape and element type.
func decode(body []byte, shape []int, element string, order binary.ByteOrder) (array, error) {
	read := map[string]func([]byte) float32{
		"b1": func(b []byte) float32 { return float32(b[0]) },
		"u1": func(b []byte) float32 { return float32(b[0]) },
		"i1": func(b []byte) float32 { return float32(int8(b[0])) },
		"u2": func(b []byte) float32 { return float32(order.Uint16(b)) },
		"i2": func(b []byte) float32 { return float32(int16(order.Uint16(b))) },
		"u4": func(b []byte) float32 { return float32(order.Uint32(b)) },
		"i4": func(b []byte) float32 { return float32(int32(order.Uint32(b))) },
		"u8": func(b []byte) float32 { return float32(order.Uint64(b)) },
		"i8": func(b []byte) float32 { return float32(int64(order.Uint64(b))) },
		"f4": func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) },
		"f8": func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) },
	}[element]
	if read == nil {
		return array{}, fmt.Errorf("its values are of type %s; save them as integers, float32 or float64", element)
	}
	if len(shape) == 0 || len(shape) > 4 || slices.Min(shape) < 1 {
		return array{}, fmt.Errorf("its shape is %v; it needs one to four dimensions, none empty", shape)
	}
	size, count := int(element[1]-'0'), 1.0
	for _, n := range shape {
		count *= float64(n)
	}
	switch want := count * float64(size); {
	case want != float64(len(body)):
		return array{}, fmt.Errorf("its shape %v needs %.0f bytes of values, but it has %d; it is cut short or damaged", shape, want, len(body))
	case 4*count > float64(maxBytes):
		return array{}, errTooLarge
	}
	a := array{shape, make([]float32, int(count))}
	for i := range a.values {
		if a.values[i] = read(body[i*size:]); math.IsInf(float64(a.values[i]), 0) {
			return array{}, fmt.Errorf("case %d holds a value that is infinite, or too large for float32", 1+i/(len(a.values)/shape[0]))
		}
	}
	return a, nil
}

// cases takes the first dimension as the cases. Two more make an image.
func (a array) cases() (preset.Data, error) {
	if len(a.shape) == 1 {
		return preset.Data{}, fmt.Errorf("it is a list of %d values, such as labels; cases need a row each", a.shape[0])
	}
	d := preset.Data{Cases: kernel.View(a.shape[0], len(a.values)/a.shape[0], a.values)}
	if sides := slices.DeleteFunc(slices.Clone(a.shape[1:]), func(n int) bool { return n == 1 }); len(sides) == 2 {
		d.Height, d.Width = sides[0], sides[1]
	}
	return d, nil
}
