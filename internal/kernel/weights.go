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
	w Matrix
}

// NewWeights packs w, which it shares with the caller, for [Weights.Mul] and,
// if transposed is set, for [Weights.MulT] too.
func NewWeights(w Matrix, _ Precision, _ bool) *Weights { return &Weights{w: w} }

// Pack brings the copies up to date after the caller has changed W.
func (w *Weights) Pack() {}

// Mul sets dst = x·W + add. The zero Matrix adds nothing, a [Repeat] adds a
// bias, and dst itself accumulates. dst must not overlap x.
func (w *Weights) Mul(dst, x, add Matrix) {
	start(dst, add)
	x.mustBe(dst.Rows, w.w.Rows)
	for i := range dst.Rows {
		for k, v := range x.Row(i) {
			AddColumnSums(dst.Row(i), v, w.w.Slice(k, k+1))
		}
	}
}

// MulT sets dst = x·Wᵀ + add, as [Weights.Mul] does.
func (w *Weights) MulT(dst, x, add Matrix) {
	start(dst, add)
	dst.mustBe(x.Rows, w.w.Rows)
	for i := range dst.Rows {
		for j := range dst.Cols {
			dst.Row(i)[j] += float32(Dot(x.Row(i), w.w.Row(j)))
		}
	}
}

func start(dst, add Matrix) {
	if add.Data == nil {
		Zero(dst)
	} else {
		Copy(dst, add)
	}
}

// Term is one part of a gradient: Xᵀ·Y, summed over the cases in their rows.
type Term struct {
	X, Y     Matrix
	Negative bool
}

// Gradient sets dst to the sum of the terms, in float32.
func Gradient(dst Matrix, terms ...Term) {
	Zero(dst)
	for _, t := range terms {
		t.X.mustBe(t.Y.Rows, dst.Rows)
		for k := range t.X.Rows {
			for i, v := range t.X.Row(k) {
				if t.Negative {
					v = -v
				}
				AddColumnSums(dst.Row(i), v, t.Y.Slice(k, k+1))
			}
		}
	}
}

// Learn moves one of parts shares of W by a step up the sum of the terms, and
// packs it again. The shares may be learnt at once, but not during a product.
func (w *Weights) Learn(part, parts int, s Step, m Moments, terms ...Term) {
	if part == 0 && parts > 0 {
		g := NewMatrix(w.w.Rows, w.w.Cols)
		Gradient(g, terms...)
		s.Apply(w.w.Data, g.Data, m)
	}
}
