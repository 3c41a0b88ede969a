package gait

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"example.com/mocap/internal/table"
	"example.com/mocap/skeleton"
)

// LoadPoints reads the points of a path from a CSV file, in a space whose up is
// vertical. Columns headed with the two ground axes, such as x and z, are used
// wherever they stand. Otherwise rows must be two numbers, which are the ground
// axes in order, or with no header three, which are x, y and z.
func LoadPoints(file string, vertical skeleton.Vec) ([]skeleton.Vec, error) {
	t, err := table.Load(file)
	if err != nil {
		return nil, err
	}
	rows, err := t.Rows()
	if err != nil {
		return nil, err
	}
	points, err := groundPoints(rows, vertical)
	if err == nil && len(points) == 0 {
		err = fmt.Errorf("%s: no row has two numbers; a path is one ground point a row, such as 1.5,0", file)
	}
	return points, err
}

func groundPoints(rows []table.Row, vertical skeleton.Vec) ([]skeleton.Vec, error) {
	axes := []int{0, 1, 2}
	upAxis := slices.IndexFunc([]float64{vertical.X, vertical.Y, vertical.Z}, func(v float64) bool { return math.Abs(v) > 0.5 })
	axes = slices.Delete(axes, upAxis, upAxis+1)
	columns, rows, err := groundColumns(rows, axes)
	if err != nil {
		return nil, err
	}
	var points []skeleton.Vec
	for _, row := range rows {
		var at [3]float64
		for i, axis := range axes {
			if at[axis], err = row.Float(columns[i]); err != nil {
				return nil, err
			}
		}
		points = append(points, skeleton.Vec{X: at[0], Y: at[1], Z: at[2]})
	}
	return points, nil
}

// axisHeadings match headings such as X, "x (m)" and pos_x.
var axisHeadings = [3]*regexp.Regexp{
	regexp.MustCompile(`(?i)(^|\PL)x($|\PL)`), regexp.MustCompile(`(?i)(^|\PL)y($|\PL)`), regexp.MustCompile(`(?i)(^|\PL)z($|\PL)`),
}

// groundColumns finds the two ground axes, from a header or failing that from
// the number of columns, and the rows that should hold points.
func groundColumns(rows []table.Row, axes []int) (columns []int, data []table.Row, err error) {
	first := slices.IndexFunc(rows, func(row table.Row) bool { return numbers(row) >= 2 })
	if first < 0 {
		return nil, nil, nil
	}
	for at, header := range slices.Backward(rows[:first]) {
		for _, pair := range [][]int{axes, {0, 1}, {0, 2}} { // A drawing's x and y are a plan too.
			a := slices.IndexFunc(header.Cells, axisHeadings[pair[0]].MatchString)
			b := slices.IndexFunc(header.Cells, axisHeadings[pair[1]].MatchString)
			if a >= 0 && b >= 0 && a != b { // A row of units may follow.
				data = rows[at+1:]
				return []int{a, b}, data[slices.IndexFunc(data, func(row table.Row) bool { return numbers(row) > 0 }):], nil
			}
		}
	}
	widest := 0
	for _, row := range rows {
		widest = max(widest, numbers(row))
	}
	switch row := rows[first]; {
	case widest == 2 && row.IsNumber(0) && row.IsNumber(1):
		for first > 0 && numbers(rows[first-1]) > 0 { // A point with a bad cell is not a title.
			first--
		}
		return []int{0, 1}, rows[first:], nil
	case widest == 3 && first == 0:
		return axes, rows, nil
	}
	return nil, nil, rows[first].Errorf("cannot tell which columns are the path; head two of them %c and %c", "xyz"[axes[0]], "xyz"[axes[1]])
}

func numbers(row table.Row) int {
	count := 0
	for i := range row.Cells {
		if row.IsNumber(i) {
			count++
		}
	}
	return count
}
