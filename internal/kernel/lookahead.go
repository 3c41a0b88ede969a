package kernel

// lookahead is a strip of weights and of their moments, which tiles bring into
// the cache while they compute its gradient. It only affects speed.
type lookahead struct {
	starts             [3]uintptr
	n                  int // of starts
	rows, size, stride int // the last two in bytes
	array, row, done   int

	copies *Weights // if not nil, those that the strip is about to be packed into
	todo   block    // the part of the strip that is still to claim in them
}

func lookaheadOf(w *Matrix, m *Moments, offset int) lookahead {
	l := lookahead{starts: [3]uintptr{address(w.Data)}, n: 1, rows: w.Rows, size: 4 * w.Cols, stride: 4 * w.Stride}
	if l.size == l.stride {
		l.rows, l.size = 1, l.rows*l.size
	}
	for _, moment := range [...][]float32{m.First, m.Second} {
		if len(moment) > offset {
			l.starts[l.n] = address(moment[offset:])
			l.n++
		}
	}
	return l
}

// assign gives t the next run of memory to fetch.
func (l *lookahead) assign(t *tile) {
	for i := 0; i < 2 && l.copies != nil && l.todo.left < l.todo.right; i++ {
		l.claim()
	}
	if l.array == l.n {
		t.ahead, t.aheadStep = address(t.b), 0
		return
	}
	t.ahead = l.starts[l.array] + uintptr(l.row*l.stride+l.done)
	t.aheadStep = min(ceilDiv(l.size-l.done, t.depth), lineBytes)
	if l.done += t.aheadStep * t.depth; l.done >= l.size {
		if l.done, l.row = 0, l.row+1; l.row == l.rows {
			l.row, l.array = 0, l.array+1
		}
	}
}

// claim writes a word to each cache line that the strip's next few columns will be
// packed into. Other cores have been reading those lines, and taking them back is
// slow; this way it happens while a tile computes.
func (l *lookahead) claim() {
	b, paired := &l.todo, l.copies.plain.paired
	touch := func(p *packed, row, rows, col int) {
		data, width, _ := p.locate(words(row, paired), col)
		for i := range words(rows, paired) {
			data[i*width] = 0
		}
	}
	touch(&l.copies.plain, b.top, b.bottom-b.top, b.left)
	if l.copies.transposed.data != nil {
		touch(&l.copies.transposed, b.left, min(strip, b.right-b.left), b.top)
	}
	b.left += strip
}
