package dataset

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/table"
	"example.com/mocap/rbm/preset"
)

// missing reports whether a cell is a gap, as spreadsheets, R, pandas and Weka write one.
func missing(cell string) bool {
	return cell == "" || cell[0] > '9' && slices.Contains([]string{"na", "nan", "n/a", "null", "?"}, strings.ToLower(cell)) || cell == "#N/A"
}

func isText(row table.Row, column int) bool {
	return !missing(row.Cell(column)) && !row.IsNumber(column)
}

// label returns a cell as a class or an id. A whole number or an accent has one
// spelling, so that 3.0 in one file is 3 in another.
func label(row table.Row, column int) string {
	cell := row.Cell(column)
	if at := strings.IndexAny(cell, ".,"); at > 0 && strings.Trim(cell[at+1:], "0") == "" && len(cell)-at <= 3 && row.IsNumber(column) {
		cell = cell[:at]
	}
	return strings.Clone(norm.NFC.String(cell))
}

// body yields a table's rows without the titles above it: first rows of one
// cell of text. A row of one cell may be several that no delimiter parts, as in
// files from programs; split parts them.
func body(t *table.Table, split func(string) []string) iter.Seq2[table.Row, error] {
	return func(yield func(table.Row, error) bool) {
		started := false
		for row, err := range t.All() {
			if row.Width == 1 {
				row.Cells = split(row.Cells[0])
				row.Width = len(row.Cells)
			}
			if title := len(row.Cells) == 1 && isText(row, 0); title && !started {
				continue
			}
			if started = true; !yield(row, err) {
				return
			}
		}
	}
}

// splitNumbers splits a row of numbers at its spaces, as numpy.savetxt writes it.
func splitNumbers(cell string) []string {
	fields := strings.Fields(cell)
	if _, err := strconv.ParseFloat(fields[0], 64); err != nil {
		return []string{cell}
	}
	return fields
}

// layout is what a table's first rows say of its columns.
type layout struct {
	header bool
	values []int // the columns that hold a case
	names  []string
	label  int // or -1
	width  int
	// stray is the fault in the first case if the label, taken for its text, is a column of numbers.
	stray error
}

// findLayout reads the first row, beside the second, which may be the same.
func findLayout(first, second table.Row, labelColumn string) (layout, error) {
	l := layout{label: -1, width: max(len(first.Cells), min(first.Width, len(second.Cells)))}
	var text []int
	counting := l.width > 2 // pandas calls unnamed columns 0, 1, 2...
	unnamed := 0
	if first.Cell(0) == "" {
		unnamed = 1
	}
	for column := range l.width {
		if isText(second, column) {
			text = append(text, column)
		}
		l.header = l.header || isText(first, column) && !isText(second, column)
		counting = counting && (column < unnamed || first.Cell(column) == strconv.Itoa(column-unnamed))
	}
	if l.header = l.header || counting; l.header {
		l.label = first.Column("label", "class", "target")
		text = slices.DeleteFunc(text, func(column int) bool { return first.Cell(column) == "" })
	}
	switch number, err := strconv.Atoi(labelColumn); {
	case labelColumn == "":
		if l.label < 0 && len(text) == 1 {
			l.label = text[0]
			_, l.stray = second.Float(l.label)
		}
	case l.header && first.Column(labelColumn) >= 0:
		l.label = first.Column(labelColumn)
	case err == nil && number >= 1 && number <= l.width:
		l.label = number - 1
	default:
		return l, first.Errorf("there is no column %q, and no file of labels by that name", labelColumn)
	}
	for column := range l.width {
		// A column with no heading is a margin or the row's number, as R and pandas write it.
		if column == l.label || l.header && (first.Cell(column) == "" || strings.EqualFold(first.Cell(column), "id")) {
			continue
		}
		if l.values = append(l.values, column); l.header && !counting {
			l.names = append(l.names, strings.Clone(first.Cell(column)))
		}
	}
	if l.values == nil {
		return l, first.Errorf("there is no column of numbers")
	}
	return l, nil
}

func tableCases(t *table.Table, name, labelColumn string) (d preset.Data, err error) {
	var top []table.Row
	for row, err := range body(t, splitNumbers) {
		if err != nil {
			return d, err
		}
		row.Cells = slices.Clone(row.Cells)
		if top = append(top, row); len(top) == 2 {
			break
		}
	}
	if top == nil {
		return d, fmt.Errorf("%s has no rows of numbers", name)
	}
	l, err := findLayout(top[0], top[len(top)-1], labelColumn)
	if err != nil {
		return d, err
	}
	var values []float32
	numericLabels := 0
	for row, err := range body(t, splitNumbers) {
		if err != nil {
			return d, err
		}
		if l.header && row.Line == top[0].Line {
			continue
		}
		if values, err = l.appendCase(values, row); err != nil {
			return d, err
		}
		if l.label >= 0 {
			d.Labels = append(d.Labels, label(row, l.label))
			if row.IsNumber(l.label) {
				numericLabels++
			}
		}
	}
	if values == nil {
		return d, fmt.Errorf("%s has a header and no rows of numbers", name)
	}
	if l.stray != nil && 2*numericLabels >= len(d.Labels) {
		return d, l.stray
	}
	d.Cases, d.Columns = kernel.View(len(values)/len(l.values), len(l.values), values), l.names
	return d, nil
}

func (l layout) appendCase(values []float32, row table.Row) ([]float32, error) {
	if row.Width < l.width || len(row.Cells) > l.width {
		return nil, row.Errorf("this row has %d cells and the first has %d; leave a cell empty for a missing value", len(row.Cells), l.width)
	}
	for _, column := range l.values {
		v := math.NaN()
		if !missing(row.Cell(column)) {
			var err error
			if v, err = row.Float(column); err != nil {
				return nil, fmt.Errorf("%w; a table holds numbers, and one column of labels at most", err)
			}
		}
		if math.Abs(v) > math.MaxFloat32 {
			return nil, row.Errorf("%g in column %d is too large", v, column+1)
		}
		values = append(values, float32(v))
	}
	return values, nil
}
