package chart

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/cmplx"
	"slices"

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
// the footfalls. Units are sorted by when in the stride they are most active.
func Hidden(model *gait.Model, cues []gait.Cue, seconds float64, seed uint64) (*Chart, error) {
	if !(seconds > 0 && seconds <= maxHiddenSeconds) {
		return nil, fmt.Errorf("hidden activity is plotted for up to %d seconds, not %g", maxHiddenSeconds, seconds)
	}
	walker, pose := model.NewWalker(gait.WalkOptions{Seed: seed}), model.Skeleton.Rest()
	walker.Schedule(cues)
	const frameTime = gait.FrameTime
	frames := max(1, int(math.Round(seconds/frameTime)))
	activity, contacts := make([][]float32, frames), make([][2]bool, frames)
	for frame := range frames {
		walker.Next(pose)
		activity[frame], contacts[frame] = slices.Clone(walker.Hidden()), walker.Planted()
	}
	order := strideOrder(activity, stances(contacts, 0, frameTime))
	units := float64(len(order))
	p := newPanel("", "seconds", "hidden unit, by its place in the stride")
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

// strideOrder returns the units in order of the phase at which they peak, where
// a stride runs from one landing of a foot to its next.
func strideOrder(activity [][]float32, steps []stance) []int {
	peaks, order := make([]complex128, len(activity[0])), make([]int, len(activity[0]))
	for i := 1; i < len(steps); i++ {
		from, to := steps[i-1].start, steps[i].start
		for frame := from; frame < to; frame++ {
			// Turned by half, since cmplx.Phase starts at −π.
			phase := cmplx.Rect(1, 2*math.Pi*float64(frame-from)/float64(to-from)-math.Pi)
			for unit, value := range activity[frame] {
				peaks[unit] += complex(float64(value), 0) * phase
			}
		}
	}
	for unit := range order {
		order[unit] = unit
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cmplx.Phase(peaks[a]), cmplx.Phase(peaks[b])) })
	return order
}

// heatMap has a column for each frame, and the first unit in order at the bottom.
func heatMap(activity [][]float32, order []int) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, len(activity), len(order)))
	for x, hidden := range activity {
		for i, unit := range order {
			img.SetNRGBA(x, len(order)-1-i, scene.Mix(scene.Sky, scene.Ink, float64(max(0, min(1, hidden[unit])))))
		}
	}
	return img
}
