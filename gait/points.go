package gait

import (
	"fmt"
	"math"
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
	first := slices.IndexFunc(rows, func(row table.Row) bool { return numbers(row) >= 2 })
	if first < 0 {
		return nil, nil
	}
	columns, err := groundColumns(rows[:first], rows[first], axes)
	if err != nil {
		return nil, err
	}
	var points []skeleton.Vec
	for _, row := range rows[first:] {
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

// groundColumns finds the two ground axes from the last row above the data, or
// failing that from the number of columns.
func groundColumns(above []table.Row, first table.Row, axes []int) ([]int, error) {
	names := []string{"x", "y", "z"}
	if len(above) > 0 {
		header := above[len(above)-1]
		for _, pair := range [][]int{axes, {0, 1}, {0, 2}} { // A drawing's x and y are a plan too.
			if a, b := header.Column(names[pair[0]]), header.Column(names[pair[1]]); a >= 0 && b >= 0 {
				return []int{a, b}, nil
			}
		}
	}
	switch count := numbers(first); {
	case count == 2 && first.IsNumber(0) && first.IsNumber(1):
		return []int{0, 1}, nil
	case count == 3 && len(above) == 0:
		return axes, nil
	}
	return nil, first.Errorf("cannot tell which columns are the path; head two of them %s and %s", names[axes[0]], names[axes[1]])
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
