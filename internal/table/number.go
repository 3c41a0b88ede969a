package table

import (
	"regexp"
	"strconv"
	"strings"
)

// grouped matches what may be a whole number with a thousands separator.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)

// marks says which decimal marks a table uses beyond doubt.
type marks struct{ point, comma bool }

// Float returns the finite number in a column. Its decimal mark may be a point
// or a comma. A cell such as 1,234 is read as the rest of the table reads, and
// is an error where that leaves it in doubt.
func (r Row) Float(column int) (float64, error) {
	cell := r.Cell(column)
	if len(cell) == 1 && cell[0]-'0' <= 9 {
		return float64(cell[0] - '0'), nil
	}
	v, ok := parse(cell)
	switch {
	case cell == "":
		return 0, r.Errorf("column %d is empty; it needs a number", column+1)
	case !ok:
		return 0, r.Errorf("column %d holds %.40q, which is not a number", column+1, cell)
	case r.table.inDoubt(cell):
		return 0, r.Errorf("%q in column %d may have a decimal mark or a thousands separator; save the numbers without separators", cell, column+1)
	}
	return v, nil
}

// IsNumber reports whether a column holds a number, which tells data from a header.
func (r Row) IsNumber(column int) bool {
	_, ok := parse(r.Cell(column))
	return ok
}

func parse(cell string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return v, err == nil && v-v == 0
}

func (t *Table) inDoubt(number string) bool {
	if len(number) < 5 || len(number) > 8 {
		return false
	}
	switch number[len(number)-4] {
	case ',':
		m := t.findMarks()
		return (m.point || !m.comma && t.delimiter != ';') && grouped.MatchString(number)
	case '.':
		return t.delimiter != ',' && t.findMarks().comma && grouped.MatchString(number)
	}
	return false
}

func (t *Table) findMarks() marks {
	if t.marks != nil {
		return *t.marks
	}
	t.marks = &marks{}
	for row := range t.All() {
		for _, cell := range row.Cells {
			mark := &t.marks.point
			if strings.Contains(cell, ",") {
				mark = &t.marks.comma
			}
			if !*mark && strings.ContainsAny(cell, ".,") && !grouped.MatchString(cell) {
				_, *mark = parse(cell)
			}
		}
	}
	return *t.marks
}
