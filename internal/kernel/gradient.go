package kernel

// Term is one part of a gradient: Xᵀ·Y, summed over the cases in their rows.
type Term struct {
	X, Y     Matrix
	Negative bool
}

// Gradient sets dst to the sum of the terms, in float32.
func Gradient(dst Matrix, terms ...Term) {
	dst.mustBe(dst.Rows, dst.Cols)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.eachStrip(dst, Moments{}, block{0, dst.Rows, 0, dst.Cols}, terms, nil, func(target, g Matrix, _, _ int) {
		Copy(target, g)
	})
}

// Learn moves one of parts shares of W by a step up the sum of the terms, and
// packs it again. The shares may be learnt at once, but not during a product.
func (w *Weights) Learn(part, parts int, step Step, m Moments, terms ...Term) {
	rule := step.rule(w.w.Rows*w.w.Cols, m)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.eachStrip(w.w, m, share(w.w, part, parts), terms, w, func(target, g Matrix, row, col int) {
		for i := range g.Rows {
			rule.apply(target.Row(i), g.Row(i), (row+i)*w.w.Cols+col)
		}
		w.pack(target, row, col, s)
	})
}

// block is a rectangle of a matrix, whose top and left are multiples of strip.
type block struct{ top, bottom, left, right int }

// share cuts w across its longer side, as every share packs the whole operand of the other.
func share(w Matrix, part, parts int) block {
	n := max(w.Rows, w.Cols)
	from, to := Split(ceilDiv(n, strip), part, parts)
	from, to = min(from*strip, n), min(to*strip, n)
	if n == w.Rows {
		return block{from, to, 0, w.Cols}
	}
	return block{0, w.Rows, from, to}
}

// eachStrip computes the gradient of a block of w, a strip at a time, and hands
// each to use while it is in the cache, with the same strip of w and its corner.
// The terms are stacked as they are packed, and so share one product. If copies
// is not nil it sets the precision, and use must pack each strip into it.
func (s *scratch) eachStrip(w Matrix, m Moments, b block, terms []Term, copies *Weights, use func(target, g Matrix, row, col int)) {
	depth, paired := 0, copies != nil && copies.plain.paired
	for _, t := range terms {
		t.X.mustBe(t.Y.Rows, w.Rows)
		t.Y.mustBe(t.X.Rows, w.Cols)
		depth += words(t.X.Rows, paired)
	}
	if b.top == b.bottom || b.left == b.right {
		return
	}
	xs := s.left.take(roundUp(b.bottom-b.top, strip) * depth)
	width := max(blockWords/max(depth, 1)/widest, 1) * widest
	width = roundUp(ceilDiv(b.right-b.left, ceilDiv(b.right-b.left, width)), strip)
	for col := b.left; col < b.right; col += width {
		ys := s.stackRight(terms, depth, col, min(col+width, b.right), paired)
		for row := b.top; row < b.bottom; row += strip {
			g := s.gradient.matrix(min(strip, b.bottom-row), ys.cols)
			x := xs[(row-b.top)*depth:]
			if col == b.left {
				stack(x, strip, terms, true, row, g.Rows, paired)
			}
			target := w.Slice(row, row+g.Rows).Columns(col, col+g.Cols)
			if depth == 0 {
				Zero(g)
			} else {
				next := lookaheadOf(&target, &m, row*w.Cols+col)
				next.copies, next.todo = copies, block{row, row + g.Rows, col, col + g.Cols}
				ys.multiply(&tile{a: x, aStride: 1, aStep: strip, dst: g.Data, dstStride: g.Stride}, g.Rows, &next)
			}
			use(target, g, row, col)
		}
	}
}

// stackRight packs some columns of the terms' Y.
func (s *scratch) stackRight(terms []Term, depth, from, to int, paired bool) packed {
	p, size := layout(depth, to-from, paired)
	p.data = s.right.take(size)
	for i := range p.panels.n {
		col, width := p.panels.piece(i)
		stack(p.data[col*p.room:], width, terms, false, from+col, min(width, p.cols-col), paired)
	}
	return p
}

// stack packs some columns of each term's Y, or of its X with its sign, one under another.
func stack(dst []float32, stride int, terms []Term, useX bool, col, cols int, paired bool) {
	for i := range terms {
		t := &terms[i]
		m := &t.Y
		if useX {
			m = &t.X
		}
		if m.Rows > 0 {
			packRows(dst, stride, m, col, cols, paired, useX && t.Negative)
			dst = dst[words(m.Rows, paired)*stride:]
		}
	}
}
