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

	// The cache is asked for ahead, which moves aheadStep bytes for each word of depth.
	ahead     uintptr
	aheadStep int
}

// left is the left-hand side of a product: word (i, k) is data[i*stride+k*step].
type left struct {
	data         []float32
	stride, step int
}

// multiply sets dst = a·p + add. If fetch is set, each panel is brought into
// the cache during the product with the one before.
func (p *packed) multiply(dst Matrix, a left, add Matrix, fetch bool) {
	t := tile{
		depth: p.depth, paired: p.paired, aStride: a.stride, aStep: a.step,
		add: zeros[:], addStride: add.Stride, dstStride: dst.Stride,
	}
	tiles := ceilDiv(dst.Rows, active.tileRows)
	short, taller := dst.Rows/tiles, dst.Rows%tiles
	for i := range p.panels {
		panel, col := p.panel(i)
		t.b, t.cols, t.ahead, t.aheadStep = panel.Data, panel.Cols, address(panel.Data), 0
		if fetch && i+1 < p.panels {
			t.ahead += uintptr(4 * len(panel.Data))
			t.aheadStep = min(ceilDiv(4*active.lanes*active.tileVectors, tiles), 4*strip)
		}
		for n, row := 0, 0; n < tiles; n++ {
			t.rows = short
			if n < taller {
				t.rows++
			}
			t.a, t.dst = a.data[row*a.stride:], dst.Data[row*dst.Stride+col:]
			if add.Data != nil {
				t.add = add.Data[row*add.Stride+col:]
			}
			t.run()
			t.ahead += uintptr(t.aheadStep * t.depth)
			row += t.rows
		}
	}
}

// blockWords bounds the operand that a product reads again and again, to a
// share of any second-level cache.
const blockWords = 64 << 10

// product sets dst = x·p + add, where p has the given number of rows.
func (p *packed) product(dst, x, add Matrix, inner int) {
	dst.mustBe(x.Rows, p.cols)
	x.mustBe(dst.Rows, inner)
	if add.Data == nil {
		add = Repeat(nil, dst.Rows)
	} else {
		add.mustBe(dst.Rows, dst.Cols)
	}
	switch {
	case dst.Rows == 0 || dst.Cols == 0:
	case inner > 0:
		p.productInBlocks(dst, x, add)
	case add.Data == nil:
		Zero(dst)
	default:
		Copy(dst, add)
	}
}

func (p *packed) productInBlocks(dst, x, add Matrix) {
	var s *scratch
	if p.paired {
		s = scratches.Get().(*scratch)
		defer scratches.Put(s)
	}
	blocks := ceilDiv(dst.Rows, max(blockWords/p.depth, 8*active.tileRows))
	for i := range blocks {
		from, to := Split(dst.Rows, i, blocks)
		a := x.Slice(from, to)
		if p.paired {
			rounded := s.rows.matrix(a.Rows, p.depth)
			active.pairs.columns(rounded, a)
			a = rounded
		}
		p.multiply(dst.Slice(from, to), left{a.Data, a.Stride, 1}, add.Slice(from, to), true)
	}
}
