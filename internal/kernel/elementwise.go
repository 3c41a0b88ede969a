package kernel

// Copy sets dst = x.
func Copy(dst, x Matrix) {
	x.mustBe(dst.Rows, dst.Cols)
	for i := range dst.Rows {
		copy(dst.Row(i), x.Row(i))
	}
}

// Zero sets dst = 0.
func Zero(dst Matrix) {
	for i := range dst.Rows {
		clear(dst.Row(i))
	}
}

// Add sets dst = a + b.
func Add(dst, a, b Matrix) { AddScaled(dst, a, 1, b) }

// Sub sets dst = a − b.
func Sub(dst, a, b Matrix) { AddScaled(dst, a, -1, b) }

// AddScaled sets dst = a + s·b.
func AddScaled(dst, a Matrix, s float32, b Matrix) {
	joinRows(&dst, &a, &b)
	for i := range dst.Rows {
		active.addScaled(dst.Row(i), a.Row(i), b.Row(i), s)
	}
}

// Scale sets dst = s·x.
func Scale(dst Matrix, s float32, x Matrix) {
	joinRows(&dst, &x)
	for i := range dst.Rows {
		active.scale(dst.Row(i), x.Row(i), s)
	}
}

// Gate sets dst = a ∘ b, element by element.
func Gate(dst, a, b Matrix) {
	joinRows(&dst, &a, &b)
	for i := range dst.Rows {
		active.gate(dst.Row(i), a.Row(i), b.Row(i))
	}
}

// AddGated adds s·(a ∘ b) to dst.
func AddGated(dst Matrix, s float32, a, b Matrix) {
	joinRows(&dst, &a, &b)
	for i := range dst.Rows {
		active.addGated(dst.Row(i), a.Row(i), b.Row(i), s)
	}
}

// Clamp sets dst to x, limited to the range from low to high.
func Clamp(dst, x Matrix, low, high float32) {
	joinRows(&dst, &x)
	for i := range dst.Rows {
		active.clamp(dst.Row(i), x.Row(i), low, high)
	}
}

// Logistic sets dst = 1/(1+exp(−x)). Results stop falling at about 4e-18,
// so that their products stay clear of denormal numbers.
func Logistic(dst, x Matrix) { apply(active.logistic, dst, x) }

// Softplus sets dst = log(1+exp(x)), with the same floor as [Logistic].
func Softplus(dst, x Matrix) { apply(active.softplus, dst, x) }

// Exp sets dst = exp(x), with x limited to ±87 so that results are normal numbers.
func Exp(dst, x Matrix) { apply(active.exp, dst, x) }

func apply(f func(dst, x []float32), dst, x Matrix) {
	joinRows(&dst, &x)
	for i := range dst.Rows {
		f(dst.Row(i), x.Row(i))
	}
}

// joinRows checks that the matrices have one shape and, if none has gaps,
// turns each into one long row.
func joinRows(ms ...*Matrix) {
	rows, cols := ms[0].Rows, ms[0].Cols
	dense := true
	for _, m := range ms {
		m.mustBe(rows, cols)
		dense = dense && m.Stride == cols
	}
	if dense {
		for _, m := range ms {
			m.Rows, m.Cols = 1, rows*cols
		}
	}
}
