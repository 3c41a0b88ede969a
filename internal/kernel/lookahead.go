package kernel

// lookahead is a strip of weights and of their moments, which tiles bring into
// the cache while they compute its gradient. It only affects speed.
type lookahead struct {
	starts             [3]uintptr
	n                  int // of starts
	rows, size, stride int // the last two in bytes
	array, row, done   int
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
