package chart

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"example.com/mocap/internal/modelfile"
)

// Learning plots the reconstruction error that model files of any kind recorded
// as they trained, with a line for each layer. Each file has a name for the legend.
func Learning(paths, names []string) (*Chart, error) {
	if len(paths) == 0 || len(names) != len(paths) {
		return nil, errors.New("a learning curve needs a model file and its name")
	}
	p := newPanel("", "updates", "mean squared reconstruction error")
	var legend []entry
	for i, path := range paths {
		file, err := modelfile.Load(path)
		if err != nil {
			return nil, err
		}
		layers := byLayer(file.Curve)
		if len(layers) == 0 {
			return nil, fmt.Errorf("%s has no learning curve; plot a model that mocap trained", path)
		}
		for layer, points := range layers {
			e := entry{names[i], seriesColor(len(legend))}
			if len(layers) > 1 {
				e.name += fmt.Sprintf(", layer %d", layer+1)
			}
			addLine(p, points, e.color)
			addDots(p, points[len(points)-1:], e.color, 2.5)
			legend = append(legend, e)
		}
	}
	p.X.Min = 0
	// The first steep fall would flatten all that follows on a linear scale.
	if p.Y.Min > 0 && p.Y.Max > 10*p.Y.Min {
		p.Y.Scale, p.Y.Tick.Marker, p.Y.Min, p.Y.Max = plot.LogScale{}, plot.TickerFunc(logTicks), p.Y.Min/1.2, p.Y.Max*1.2
	} else {
		p.Y.Min, p.Y.Max = 0, 1.04*p.Y.Max
	}
	return newChart("Learning curve", 720, 420, [][]*plot.Plot{{p}}, legend...), nil
}

func byLayer(curve []modelfile.Point) []plotter.XYs {
	var layers []plotter.XYs
	for i, point := range curve {
		if i == 0 || point.Layer != curve[i-1].Layer {
			layers = append(layers, nil)
		}
		last := &layers[len(layers)-1]
		*last = append(*last, plotter.XY{X: float64(point.Step), Y: point.Error})
	}
	return layers
}

// logTicks marks 1, 2 and 5 times each power of ten, or over a wide range only 1.
func logTicks(low, high float64) (ticks []plot.Tick) {
	for power := math.Floor(math.Log10(low)); power <= min(math.Log10(high), 308); power++ {
		for _, multiple := range []float64{1, 2, 5} {
			if value := multiple * math.Pow(10, power); value >= low && value <= high && (multiple == 1 || high < 1e4*low) {
				ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprintf("%.3g", value)})
			}
		}
	}
	return ticks
}
