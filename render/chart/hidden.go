package chart

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"example.com/mocap/gait"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

// maxHiddenSeconds is the longest walk that is plotted. Beyond it a stride would
// be a few pixels wide.
const maxHiddenSeconds = 120

// Hidden plots a model's top hidden layer through a walk that follows cues, under
// the footfalls. Units that act alike are put next to each other.
func Hidden(model *gait.Model, cues []gait.Cue, seconds float64, seed uint64) (*Chart, error) {
	if !(seconds > 0 && seconds <= maxHiddenSeconds) {
		return nil, fmt.Errorf("hidden activity is plotted for up to %d seconds, not %g", maxHiddenSeconds, seconds)
	}
	walker, pose := model.NewWalker(gait.WalkOptions{Seed: seed}), model.Skeleton.Rest()
	walker.Schedule(cues)
	const frameTime = gait.FrameTime
	frames := max(2, int(math.Round(seconds/frameTime)))
	activity, contacts := make([][]float32, frames), make([][2]bool, frames)
	for frame := range frames {
		walker.Next(pose)
		activity[frame], contacts[frame] = slices.Clone(walker.Hidden()), walker.Planted()
	}
	order := likeOrder(activity)
	units := float64(len(order))
	p := newPanel("", "seconds", "hidden units, with like beside like")
	p.Add(plotter.NewImage(heatMap(activity, order), 0, 0, seconds, units))
	for side := range 2 {
		low := units * (1.05 - 0.03*float64(side))
		for _, s := range stances(contacts, side, frameTime) {
			from, to, high := float64(s.start)*frameTime, float64(s.end)*frameTime, low+0.02*units
			box := plotter.XYs{{X: from, Y: low}, {X: to, Y: low}, {X: to, Y: high}, {X: from, Y: high}}
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{box}, Color: scene.SideColor(skeleton.Left + skeleton.Side(side))})
		}
	}
	styles := &plotter.Labels{}
	for _, cue := range cues {
		if cue.Seconds < seconds {
			styles.XYs = append(styles.XYs, plotter.XY{X: cue.Seconds, Y: 1.11 * units})
			styles.Labels = append(styles.Labels, plain(scene.BlendName(model.Styles(), cue.Blend), 40))
		}
	}
	styles.TextStyle, styles.Offset = slices.Repeat([]text.Style{lettering(11, scene.Ink)}, len(styles.XYs)), vg.Point{X: 1}
	p.Add(styles)
	return newChart("Hidden activity", 860, 500, [][]*plot.Plot{{p}},
		entry{"unit on", scene.Ink}, entry{"left foot planted", scene.Left}, entry{"right foot planted", scene.Right}), nil
}

// likeOrder returns the units in a chain: each is, of those left, the one that is
// most correlated with the last few.
func likeOrder(activity [][]float32) []int {
	units := len(activity[0])
	values := mat.NewDense(len(activity), units, nil)
	for frame, hidden := range activity {
		for unit, value := range hidden {
			values.Set(frame, unit, float64(value))
		}
	}
	var correlation mat.SymDense
	stat.CorrelationMatrix(&correlation, values, nil)
	order, likeness := make([]int, units), make([]float64, units)
	for i := range order {
		order[i] = floats.MaxIdx(likeness)
		for unit := range likeness {
			r := correlation.At(order[i], unit)
			if !(math.Abs(r) < 2) { // A unit that never changes is like no other.
				r = -1
			}
			likeness[unit] = 0.9*likeness[unit] + r
		}
		likeness[order[i]] = math.Inf(-1)
	}
	return order
}

// heatMap has a column for each frame, and the first unit in order at the bottom.
func heatMap(activity [][]float32, order []int) image.Image {
	top := float32(1) // Rectified units may go higher.
	for _, hidden := range activity {
		top = max(top, slices.Max(hidden))
	}
	shades := make(color.Palette, 16)
	for i := range shades {
		shades[i] = scene.Mix(scene.Sky, scene.Ink, float64(i)/15)
	}
	img := image.NewPaletted(image.Rect(0, 0, len(activity), len(order)), shades)
	for x, hidden := range activity {
		for i, unit := range order {
			img.SetColorIndex(x, len(order)-1-i, uint8(15*max(0, hidden[unit]/top)+0.5))
		}
	}
	return img
}
