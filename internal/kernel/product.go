package kernel

// tile is a product small enough for the registers: dst = a·b + add, where b is
// a panel. Each sum runs from the first word of its depth to the last, whatever
// the tile's shape. Strides are in words.
type tile struct {
	rows, cols, depth int
	paired            bool

	a, b, add, dst       []float32
	aStride, aStep       int // between a's rows, and along one
	addStride, dstStride int

	// A single row has too few sums to keep the processor busy, so it may take
	// a second panel, of the same width and this many words after b.
	twin int

	// The cache is asked for ahead, which moves aheadStep bytes for each word of depth.
	ahead     uintptr
	aheadStep int
}

// multiply does t for any number of rows and all of p, as t's b. It brings next
// into the cache as it goes or, if next is nil, each panel before its turn.
func (p *packed) multiply(t *tile, rows int, next *lookahead) {
	t.depth, t.paired = p.depth, p.paired
	a, add, dst := t.a, t.add, t.dst
	t.add = zeros[:]
	if rows == 1 && active != &portable {
		p.multiplyRow(t, add, dst)
		return
	}
	tiles := cut(rows, 1, active.tileRows)
	pace := 0
	if next == nil && rows > 2 {
		pace = min(ceilDiv(4*p.panels.short, tiles.n), lineBytes)
	}
	for i := range p.panels.n {
		col, width := p.panels.piece(i)
		t.b, t.cols = p.data[col*p.room:], min(width, p.cols-col)
		t.ahead, t.aheadStep = address(t.b)+uintptr(4*width*p.room), pace
		if i == p.panels.n-1 {
			t.ahead, t.aheadStep = address(t.b), 0
		}
		for j := range tiles.n {
			var row int
			row, t.rows = tiles.piece(j)
			t.a, t.dst = a[row*t.aStride:], dst[row*t.dstStride+col:]
			if add != nil {
				t.add = add[row*t.addStride+col:]
			}
			if next != nil {
				next.assign(t)
			}
			t.run()
			t.ahead += uintptr(t.aheadStep * t.depth)
		}
	}
}

func (p *packed) multiplyRow(t *tile, add, dst []float32) {
	t.rows = 1
	for i := 0; i < p.panels.n; i++ {
		col, width := p.panels.piece(i)
		if t.twin = 0; i+1 < p.panels.n && i+1 != p.panels.longer {
			t.twin, width = width*p.room, 2*width
			i++
		}
		t.b, t.cols, t.dst = p.data[col*p.room:], min(width, p.cols-col), dst[col:]
		if add != nil {
			t.add = add[col:]
		}
		t.run()
	}
	t.twin = 0
}

// blockWords bounds the operand that a product reads again and again, to a
// share of any second-level cache.
const blockWords = 64 << 10

// product sets dst = x·p + add, where p has the given number of rows.
func (p *packed) product(dst, x, add *Matrix, inner int) {
	dst.mustBe(x.Rows, p.cols)
	x.mustBe(dst.Rows, inner)
	if add.Data != nil {
		add.mustBe(dst.Rows, dst.Cols)
	}
	switch {
	case dst.Rows == 0 || dst.Cols == 0:
	case inner > 0:
		p.productInBlocks(dst, x, add)
	case add.Data == nil:
		Zero(*dst)
	default:
		Copy(*dst, *add)
	}
}

func (p *packed) productInBlocks(dst, x, add *Matrix) {
	var s *scratch
	if p.paired {
		s = scratches.Get().(*scratch)
		defer scratches.Put(s)
	}
	var t tile
	blocks := cut(dst.Rows, 1, max(blockWords/p.depth, 8*active.tileRows))
	for i := range blocks.n {
		row, rows := blocks.piece(i)
		t.a, t.aStride, t.aStep = x.Data[row*x.Stride:], x.Stride, 1
		t.dst, t.dstStride = dst.Data[row*dst.Stride:], dst.Stride
		if t.add = nil; add.Data != nil {
			t.add, t.addStride = add.Data[row*add.Stride:], add.Stride
		}
		if p.paired {
			t.aStride = padded(p.depth)
			rounded := s.rows.take(rows * t.aStride)
			active.pairs.columns(rounded, t.a, t.aStride, x.Stride, rows, x.Cols)
			t.a = rounded
		}
		p.multiply(&t, rows, nil)
	}
}
