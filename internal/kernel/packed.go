package kernel

import (
	"sync"
	"unsafe"
)

const (
	// strip is how many rows of weights are learnt and packed together. It is a
	// multiple of every path's lanes, and a cache line of words.
	strip = 16

	signBit = 1 << 31
)

// zeros stands in for a missing addend or row. No panel is wider.
var zeros [64]float32

// packed is the right-hand side of a product, cut into panels of columns that
// are each a few vectors wide and stored row after row. Panels are of nearly
// equal width, because a very narrow one would leave the processor waiting.
type packed struct {
	data   []float32
	paired bool // each word holds the bfloat16 of two rows
	cols   int
	depth  int // in words

	vectors, panels int
}

// layout returns a packed matrix with no data, and the number of words it needs.
func layout(depth, cols int, paired bool) (packed, int) {
	p := packed{paired: paired, cols: cols, depth: depth, vectors: ceilDiv(cols, active.lanes)}
	p.panels = ceilDiv(p.vectors, active.tileVectors)
	return p, p.vectors * active.lanes * roundUp(depth, 4)
}

// panel returns the i'th panel and its first column. Its stride is its padded
// width, and its data has room for a multiple of four rows.
func (p *packed) panel(i int) (m Matrix, col int) {
	from, to := Split(p.vectors, i, p.panels)
	col, end, room := from*active.lanes, to*active.lanes, roundUp(p.depth, 4)
	return Matrix{Rows: p.depth, Cols: min(end, p.cols) - col, Stride: end - col, Data: p.data[col*room : end*room]}, col
}

func (p *packed) panelOf(col int) int { return ((col/active.lanes+1)*p.panels - 1) / p.vectors }

// put packs x, which is not empty, from the given word row and column on.
func (p *packed) put(x Matrix, row, col int) {
	for i, done := p.panelOf(col), 0; done < x.Cols; i++ {
		panel, first := p.panel(i)
		skip := col + done - first
		n := min(panel.Cols-skip, x.Cols-done)
		packRows(panel.Data[row*panel.Stride+skip:], panel.Stride, x.Columns(done, done+n), p.paired, false)
		done += n
	}
}

// putTransposed packs xᵀ, for a strip x, from the given word row and column on.
func (p *packed) putTransposed(x Matrix, row, col int, s *scratch) {
	n := words(x.Cols, p.paired)
	src := s.rows.matrix(strip, n)
	if p.paired {
		active.pairs.columns(src, x)
	} else {
		active.copyRows(src, x, 0)
	}
	for i := 0; i < x.Rows; i += active.lanes {
		panel, first := p.panel(p.panelOf(col + i))
		dst := panel.Data[row*panel.Stride+col+i-first:]
		active.transpose(dst, src.Data[i*src.Stride:], panel.Stride, src.Stride, ceilDiv(n, 4))
	}
}

// packRows writes x, no wider than a panel, to words(x.Rows) rows of dst.
func packRows(dst []float32, stride int, x Matrix, paired, negate bool) {
	var sign uint32
	if negate {
		sign = signBit
	}
	if !paired {
		active.copyRows(Matrix{Stride: stride, Data: dst}, x, sign)
		return
	}
	sign |= sign >> 16
	whole := x.Rows / 2
	if whole > 0 {
		even := Matrix{Rows: whole, Cols: x.Cols, Stride: 2 * x.Stride, Data: x.Data}
		active.pairs.rows(Matrix{Stride: stride, Data: dst}, even, Matrix{Stride: even.Stride, Data: x.Data[x.Stride:]}, sign)
	}
	if x.Rows%2 == 1 {
		active.pairs.rows(Matrix{Data: dst[whole*stride:]}, x.Slice(x.Rows-1, x.Rows), Matrix{Data: zeros[:]}, sign)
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

// matrix returns a matrix whose rows are an odd number of whole cache lines
// apart, so that they do not compete for one set of the cache.
func (b *buffer) matrix(rows, cols int) Matrix {
	stride := (ceilDiv(cols, strip) | 1) * strip
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: b.take(rows * stride)}
}

// aligned returns n zeros that start a cache line.
func aligned(n int) []float32 {
	data := make([]float32, n+strip)
	skip := -address(data) % (4 * strip) / 4
	return data[skip:][:n]
}

func address(data []float32) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) } //nolint:gosec // never turned back into a pointer
