package kernel

// Matrix is a row-major view of float32 values: element (i, j) is
// Data[i*Stride+j]. The rows of a matrix that is only read may overlap, as
// history windows do, and a Stride of zero repeats one row.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros with no gaps between its rows.
func NewMatrix(rows, cols int) Matrix {
	return View(rows, cols, make([]float32, rows*cols))
}

// View returns the start of data as a matrix with no gaps between its rows.
func View(rows, cols int, data []float32) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// Repeat returns a matrix in which every row is row, such as a bias.
func Repeat(row []float32, rows int) Matrix {
	return Matrix{Rows: rows, Cols: len(row), Data: row}
}

// Row returns row i, sharing its storage.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride:][:m.Cols]
}

// Slice returns a view of rows from to to-1.
func (m Matrix) Slice(from, to int) Matrix {
	if from < 0 || to < from || to > m.Rows {
		panic("kernel: rows out of range")
	}
	return m.window(from*m.Stride, to-from, m.Cols)
}

// Columns returns a view of columns from to to-1.
func (m Matrix) Columns(from, to int) Matrix {
	if from < 0 || to < from || to > m.Cols {
		panic("kernel: columns out of range")
	}
	return m.window(from, m.Rows, to-from)
}

func (m Matrix) window(start, rows, cols int) Matrix {
	if rows == 0 || cols == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[start:][:(rows-1)*m.Stride+cols]}
}

// mustBe panics unless m has the given shape and the storage for it, which is
// all that keeps the assembly within bounds.
func (m *Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic("kernel: shapes disagree")
	}
	if m.Stride < 0 || rows > 0 && cols > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic("kernel: matrix is larger than its data")
	}
}

// Split returns the bounds of one of parts nearly equal shares of n items.
func Split(n, part, parts int) (from, to int) {
	return n * part / parts, n * (part + 1) / parts
}
