package kernel

// Precision is how the operands of a product are rounded. Sums are always float32.
type Precision int

const (
	// Float32 leaves operands as they are.
	Float32 Precision = iota
	// BFloat16 rounds them to eight significant bits on processors where that
	// doubles the speed, and is Float32 on others.
	BFloat16
)

// Weights is a matrix W, kept beside copies that are laid out for fast products.
// Any number of goroutines may multiply by it at once.
type Weights struct {
	w                 Matrix
	plain, transposed packed
}

// NewWeights packs w, which it shares with the caller, for [Weights.Mul] and,
// if transposed is set, for [Weights.MulT] too.
func NewWeights(w Matrix, precision Precision, transposed bool) *Weights {
	w.mustBe(w.Rows, w.Cols)
	paired := precision == BFloat16 && active.pairs != nil
	allocate := func(rows, cols int) packed {
		p, size := layout(words(rows, paired), cols, paired)
		p.data = aligned(size)
		return p
	}
	weights := &Weights{w: w, plain: allocate(w.Rows, w.Cols)}
	if transposed {
		weights.transposed = allocate(w.Cols, w.Rows)
	}
	weights.Pack()
	return weights
}

// Pack brings the copies up to date after the caller has changed W.
func (w *Weights) Pack() {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for row := 0; row < w.w.Rows && w.w.Cols > 0; row += strip {
		w.pack(w.w.Slice(row, min(row+strip, w.w.Rows)), row, 0, s)
	}
}

// pack updates the copies of a strip of W that starts at row and col.
func (w *Weights) pack(x Matrix, row, col int, s *scratch) {
	w.plain.put(x, words(row, w.plain.paired), col)
	if w.transposed.data != nil {
		w.transposed.putTransposed(x, words(col, w.plain.paired), row, s)
	}
}

// Mul sets dst = x·W + add. The zero Matrix adds nothing, a [Repeat] adds a
// bias, and dst itself accumulates. dst must not overlap x.
func (w *Weights) Mul(dst, x, add Matrix) { w.plain.product(&dst, &x, &add, w.w.Rows) }

// MulT sets dst = x·Wᵀ + add, as [Weights.Mul] does.
func (w *Weights) MulT(dst, x, add Matrix) {
	if w.transposed.data == nil {
		panic("kernel: weights were not packed transposed")
	}
	w.transposed.product(&dst, &x, &add, w.w.Cols)
}
