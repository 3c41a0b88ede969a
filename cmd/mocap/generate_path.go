package main

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/gait"
)

// path returns the path that --path names, or nil.
func (g generation) path(cues []gait.Cue) (*gait.Path, error) {
	if !g.IsSet("path") {
		return nil, nil
	}
	for _, cue := range cues {
		if speed, _ := g.model.Pace(cue.Blend); speed == 0 {
			return nil, fmt.Errorf("the style at %g s stays in one place, so it cannot follow a path", cue.Seconds)
		}
	}
	points, err := gait.LoadPoints(g.String("path"), g.rig.body.Up)
	if err != nil {
		return nil, err
	}
	for i, point := range points {
		if g.Bool("metres") {
			point = r3.Scale(1/g.rig.body.Metres, point)
		}
		points[i] = g.rig.turn.Inverse().Rotate(r3.Scale(1/g.rig.scale, point))
	}
	path, err := g.model.NewPath(points)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.String("path"), err)
	}
	return path, nil
}

// metres converts a distance on the model's ground to metres on the output's.
func (g generation) metres(distance float64) float64 {
	return distance * g.rig.scale * g.rig.body.Metres
}

// pathSeconds returns how long a path takes to walk.
func (g generation) pathSeconds(cues []gait.Cue, path *gait.Path) (float64, error) {
	w, fastest := g.walker(cues, path), 0.0
	for _, cue := range cues {
		speed, _ := g.model.Pace(cue.Blend)
		fastest = max(fastest, speed*gait.MaxSpeed)
	}
	if path.Length() < fastest*maxSeconds {
		if seconds := w.Finish(maxSeconds); seconds < maxSeconds {
			return seconds, nil
		}
	}
	return 0, fmt.Errorf("%s: the path is %.0f km long, and would take over a day; check its units, or walk a part with --seconds",
		g.String("path"), g.metres(path.Length())/1000)
}

// reportPath gives the path's length, which shows up a wrong unit, and warns if the walker left it.
func (g generation) reportPath(path *gait.Path, w *gait.Walker) {
	notef(g.Context, "the path is %.1f m long", g.metres(path.Length()))
	if _, strayed := w.Followed(); strayed > 0.25*g.model.Body.Height {
		warnf(g.Context, "the path bends more tightly than the limit of %d degrees a second allows; the walk strayed by up to %.2f m",
			gait.MaxTurn, g.metres(strayed))
	}
}
