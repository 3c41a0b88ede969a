package chart

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

const (
	maxCompared = 6
	// compareSeconds is how much of each clip is plotted over time: about six strides.
	compareSeconds = 8
)

// Compare plots clips side by side, such as a capture and a walk generated in
// its style: the swing of the thighs, the bend of the knees and the height of
// the hips over the middle seconds of each, and knee against thigh over all of
// it. These are measured from the joints' positions, so the skeletons may differ.
func Compare(clips ...render.Clip) (*Chart, error) {
	if err := check(clips...); err != nil {
		return nil, err
	}
	if len(clips) > maxCompared {
		return nil, fmt.Errorf("a comparison holds up to %d clips, not %d", maxCompared, len(clips))
	}
	seconds := float64(compareSeconds)
	for _, clip := range clips {
		if len(clip.Body.Legs) != 2 {
			return nil, fmt.Errorf("%s: no legs were found to compare; name the feet, or plot its angles", clip.Name)
		}
		seconds = min(seconds, clip.Seconds())
	}
	panels := make([][]*plot.Plot, 4)
	for _, clip := range clips {
		for row, p := range gaitPanels(clip, seconds) {
			panels[row] = append(panels[row], p)
		}
	}
	for row, least := range []float64{10, 10, 0.05, 10} {
		var across, up []*plot.Axis
		for column, p := range panels[row] {
			across, up = append(across, &p.X), append(up, &p.Y)
			if column > 0 {
				p.Y.Label.Text = ""
			}
		}
		share(0.05, least, up...)
		if row == 3 {
			share(0.05, least, across...)
		}
	}
	return newChart("Gait side by side", vg.Length(max(860, 320*len(clips))), 720, panels, entry{"left", scene.Left}, entry{"right", scene.Right}), nil
}

func gaitPanels(clip render.Clip, seconds float64) [4]*plot.Plot {
	panels := [...]*plot.Plot{
		newPanel(clip.Name, "", "thigh swing, degrees"), newPanel("", "", "knee bend, degrees"),
		newPanel("", "seconds", "hip height, metres"), newPanel("", "thigh swing, degrees", "knee bend, degrees"),
	}
	g := measureGait(clip)
	frames := min(clip.Frames(), max(1, int(seconds/clip.FrameTime)))
	first := (clip.Frames() - frames) / 2
	from := start(clip) + float64(first)*clip.FrameTime
	middle := func(values []float64) plotter.XYs { return overTime(values[first:][:frames], from, clip.FrameTime) }
	for side := range 2 {
		c := scene.SideColor(skeleton.Left + skeleton.Side(side))
		addLine(panels[0], middle(g.thigh[side]), c)
		addLine(panels[1], middle(g.knee[side]), c)
		// A minute shows how strides vary. More would only fill the loop in.
		loop := make(plotter.XYs, min(clip.Frames(), int(60/clip.FrameTime)+1))
		for i := range loop {
			frame := i + (clip.Frames()-len(loop))/2
			loop[i] = plotter.XY{X: g.thigh[side][frame], Y: g.knee[side][frame]}
		}
		addLine(panels[3], loop, scene.Fade(c, 0.55))
	}
	addLine(panels[2], middle(g.height), scene.Trunk)
	for _, p := range panels[:3] {
		p.X.Min, p.X.Max = from, from+seconds
	}
	return panels
}

// gaitMeasures has a value for each frame, and for the left and right legs.
type gaitMeasures struct {
	thigh  [2][]float64 // forwards from straight down
	knee   [2][]float64 // from straight
	height []float64    // of the hip joints above the floor
}

func measureGait(clip render.Clip) (g gaitMeasures) {
	const degrees = 180 / math.Pi
	body, world, floor := clip.Body, clip.Skeleton.Rest(), scene.Floor(clip.Clip, clip.Body)
	for frame := range clip.Frames() {
		clip.World(world, frame)
		left, right := world[body.Legs[0].Hip].Pos, world[body.Legs[1].Hip].Pos
		ahead := skeleton.Unit(r3.Cross(r3.Sub(left, right), body.Up))
		g.height = append(g.height, body.Metres*(r3.Dot(skeleton.Lerp(left, right, 0.5), body.Up)-floor))
		for side, leg := range body.Legs {
			thigh, shin := r3.Sub(world[leg.Knee].Pos, world[leg.Hip].Pos), r3.Sub(world[leg.Ankle].Pos, world[leg.Knee].Pos)
			g.thigh[side] = append(g.thigh[side], degrees*math.Atan2(r3.Dot(thigh, ahead), -r3.Dot(thigh, body.Up)))
			g.knee[side] = append(g.knee[side], degrees*math.Atan2(skeleton.Length(r3.Cross(thigh, shin)), r3.Dot(thigh, shin)))
		}
	}
	return g
}
