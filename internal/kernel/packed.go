package kernel

import (
	"sync"
	"unsafe"
)

const (
	// strip is how many rows of weights are learnt and packed together. It is a
	// multiple of every path's lanes, and a cache line of words.
	strip = 16

	widest    = 64 // of any path's panels, in columns
	lineBytes = 64
	signBit   = 1 << 31
)

// zeros stands in for a missing addend or row.
var zeros [2 * widest]float32

// packed is the right-hand side of a product, cut into panels of columns that
// are each a few vectors wide and stored row after row. Panels are of nearly
// equal width, because a very narrow one would leave the processor waiting.
type packed struct {
	data   []float32
	paired bool // each word holds the bfloat16 of two rows
	cols   int
	depth  int // in words
	room   int // rows stored for each panel: depth, rounded up for the transposing kernel

	panels shares // of the columns
}

// shares cuts a length into n pieces, of which the first few are one unit longer.
type shares struct{ n, longer, short, unit int }

// cut divides length into the fewest pieces of at most limit units.
func cut(length, unit, limit int) shares {
	units := ceilDiv(length, unit)
	if units <= limit {
		return shares{n: min(units, 1), short: units * unit, unit: unit}
	}
	n := ceilDiv(units, limit)
	return shares{n: n, longer: units % n, short: units / n * unit, unit: unit}
}

func (s shares) piece(i int) (start, size int) {
	if i < s.longer {
		return i * (s.short + s.unit), s.short + s.unit
	}
	return i*s.short + s.longer*s.unit, s.short
}

// holding returns the piece that holds a position.
func (s shares) holding(at int) (start, size int) {
	return s.piece(max(at/(s.short+s.unit), (at-s.longer*s.unit)/s.short))
}

// layout returns a packed matrix with no data, and the number of words it needs.
func layout(depth, cols int, paired bool) (packed, int) {
	p := packed{
		paired: paired, cols: cols, depth: depth, room: roundUp(depth, 4),
		panels: cut(cols, active.lanes, active.tileVectors),
	}
	return p, roundUp(cols, active.lanes) * p.room
}

// locate returns the data from a word row and column on, the width of their
// panel, and how many of its columns are left.
func (p *packed) locate(row, col int) (data []float32, width, left int) {
	first, width := p.panels.holding(col)
	return p.data[first*p.room+row*width+col-first:], width, first + width - col
}

// put packs x, which is not empty, from the given word row and column on.
func (p *packed) put(x Matrix, row, col int) {
	for done := 0; done < x.Cols; {
		dst, width, left := p.locate(row, col+done)
		packRows(dst, width, &x, done, min(left, x.Cols-done), p.paired, false)
		done += left
	}
}

// putTransposed packs xᵀ, for a strip x, from the given word row and column on.
func (p *packed) putTransposed(x Matrix, row, col int, s *scratch) {
	n := words(x.Cols, p.paired)
	src := s.rows.matrix(strip, n)
	if p.paired {
		active.pairs.columns(src.Data, x.Data, src.Stride, x.Stride, x.Rows, x.Cols)
	} else {
		active.copyRows(src.Data, x.Data, src.Stride, x.Stride, x.Rows, x.Cols, 0)
	}
	for i := 0; i < x.Rows; i += active.lanes {
		dst, width, _ := p.locate(row, col+i)
		active.transpose(dst, src.Data[i*src.Stride:], width, src.Stride, ceilDiv(n, 4))
	}
}

// packRows writes some columns of x, no more than a panel's, to words(x.Rows) rows of dst.
func packRows(dst []float32, stride int, x *Matrix, col, cols int, paired, negate bool) {
	var sign uint32
	if negate {
		sign = signBit
	}
	src := x.Data[col:]
	if !paired {
		active.copyRows(dst, src, stride, x.Stride, x.Rows, cols, sign)
		return
	}
	sign |= sign >> 16
	whole := x.Rows / 2
	if whole > 0 {
		active.pairs.rows(dst, src, src[x.Stride:], stride, 2*x.Stride, 2*x.Stride, whole, cols, sign)
	}
	if x.Rows%2 == 1 {
		active.pairs.rows(dst[whole*stride:], src[2*whole*x.Stride:], zeros[:], 0, 0, 0, 1, cols, sign)
	}
}

// words returns how many words hold n numbers.
func words(n int, paired bool) int {
	if paired {
		return (n + 1) / 2
	}
	return n
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, d int) int { return ceilDiv(n, d) * d }

// scratch is one call's working memory.
type scratch struct {
	rows, left, right, gradient buffer
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

type buffer []float32

// take returns n words of no particular value.
func (b *buffer) take(n int) []float32 {
	if len(*b) < n {
		*b = aligned(n + n/4)
	}
	return (*b)[:n]
}

// padded returns a stride for rows of n words: an odd number of whole cache
// lines, so that the rows do not compete for one set of the cache.
func padded(n int) int { return (ceilDiv(n, strip) | 1) * strip }

func (b *buffer) matrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: padded(cols), Data: b.take(rows * padded(cols))}
}

// aligned returns n zeros that start a cache line.
func aligned(n int) []float32 {
	data := make([]float32, n+strip)
	skip := -address(data) % lineBytes / 4
	return data[skip:][:n]
}

func address(data []float32) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) } //nolint:gosec // never turned back into a pointer
