package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// maxPoints is the most that a line has, which is more than a panel has pixels.
const maxPoints = 2000

// addLine adds a line through points, broken where one is not finite.
func addLine(p *plot.Plot, points plotter.XYs, c color.Color) {
	for len(points) > 0 {
		n := slices.IndexFunc(points, func(p plotter.XY) bool { return plotter.CheckFloats(p.X, p.Y) != nil })
		if n < 0 {
			n = len(points)
		}
		// The rasteriser's time grows with the square of a stroke's crossings.
		const stroke = 100
		for from := 0; from < n; from += stroke {
			p.Add(&plotter.Line{XYs: points[from:min(from+stroke+1, n)], LineStyle: draw.LineStyle{Color: c, Width: 1.3}})
		}
		points = points[min(n+1, len(points)):]
	}
}

// overTime returns evenly spaced values as points. Of a long series it keeps
// each stretch's lowest and highest, which draw the same picture.
func overTime(values []float64, start, step float64) plotter.XYs {
	var points plotter.XYs
	size := 1 + 2*len(values)/maxPoints
	for from := 0; from < len(values); from += size {
		stretch := values[from:min(from+size, len(values))]
		low, high := from+floats.MinIdx(stretch), from+floats.MaxIdx(stretch)
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			points = append(points, plotter.XY{X: start + float64(i)*step, Y: values[i]})
		}
	}
	return points
}

// share gives axes one range, which holds all of theirs with a margin, as a
// share of its length. It is at least least long.
func share(margin, least float64, axes ...*plot.Axis) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, axis := range axes {
		low, high = min(low, axis.Min), max(high, axis.Max)
	}
	if low > high {
		low, high = 0, 0
	}
	pad := max(margin*(high-low), (least-(high-low))/2)
	for _, axis := range axes {
		axis.Min, axis.Max = low-pad, high+pad
	}
}

// roundTicks marks about five multiples of 1, 2 or 5 times a power of ten, where
// plot's default often gives only three.
type roundTicks struct{}

func (roundTicks) Ticks(low, high float64) []plot.Tick {
	rough := (high - low) / 7
	if !(rough > 0) || math.IsInf(rough, 0) {
		return nil
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	multiples := []float64{1, 2, 5, 10}
	i, _ := slices.BinarySearch(multiples[:3], rough/power)
	step := power * multiples[i]
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	var ticks []plot.Tick
	for n := range 8 {
		if value := (math.Ceil(low/step) + float64(n)) * step; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64)})
		}
	}
	return ticks
}
