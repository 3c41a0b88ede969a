package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/mocap/mocap"
	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

// Path plots, for each clip, where the hips went as seen from above, and a dot
// for each footfall. A foot that slid while it was planted leaves a streak.
func Path(clips ...render.Clip) (*Chart, error) {
	if err := check(clips...); err != nil {
		return nil, err
	}
	columns := int(math.Ceil(math.Sqrt(float64(len(clips)))))
	panels := make([][]*plot.Plot, (len(clips)+columns-1)/columns)
	for row := range panels {
		panels[row] = make([]*plot.Plot, columns)
	}
	for i, clip := range clips {
		panels[i/columns][i%columns] = pathPanel(clip)
	}
	side := vg.Length(max(280, 720/columns))
	chart := newChart("Path from above", side*vg.Length(columns), 70+0.8*side*vg.Length(len(panels)), panels,
		entry{"hips, from the ring to the dot", scene.Trunk}, entry{"left foot", scene.Left}, entry{"right foot", scene.Right})
	chart.square = true
	return chart, nil
}

func pathPanel(clip render.Clip) *plot.Plot {
	// Upright space seen from +Y, with X to the right, has −Z ahead.
	ground := func(p skeleton.Vec) plotter.XY {
		p = r3.Scale(clip.Body.Metres, p)
		return plotter.XY{X: p.X, Y: -p.Z}
	}
	p, track := newPanel(clip.Name, "metres", "metres"), mocap.NewTrack(clip.Stream(), clip.Body)
	var hips, known plotter.XYs
	for frame := 0; frame < track.Frames(); frame += 1 + track.Frames()/(10*maxPoints) {
		at := ground(track.Hips[frame])
		if hips = append(hips, at); plotter.CheckFloats(at.X, at.Y) == nil {
			known = append(known, at)
		}
	}
	addLine(p, hips, scene.Trunk)
	contacts := mocap.Contacts(clip.Clip, clip.Body)
	for side := range clip.Body.Legs {
		var falls plotter.XYs
		c := scene.SideColor(skeleton.Left + skeleton.Side(side))
		for _, s := range stances(contacts, side, clip.FrameTime) {
			// A foot rolls as it lands and as it lifts, which is not sliding.
			quarter := (s.end - s.start) / 4
			from, to := ground(track.Toes[s.start+quarter][side]), ground(track.Toes[s.end-1-quarter][side])
			if plotter.CheckFloats(from.X, from.Y, to.X, to.Y) == nil {
				addLine(p, plotter.XYs{from, to}, c)
				falls = append(falls, from)
			}
		}
		addDots(p, falls, c, vg.Length(max(1, min(3.5, 30/math.Sqrt(float64(len(falls)))))))
	}
	if len(known) > 0 {
		addDots(p, plotter.XYs{known[0], known[len(known)-1]}, scene.Ink, 4.5)
		addDots(p, known[:1], scene.Paper, 3)
	}
	share(0.06, 1, &p.X)
	share(0.06, 1, &p.Y)
	return p
}

func addDots(p *plot.Plot, points plotter.XYs, c color.Color, radius vg.Length) {
	p.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}})
}

// A stance is the frames for which a foot is planted.
type stance struct{ start, end int }

// stances returns one foot's, joining those that are too close to have a step between them.
func stances(contacts [][2]bool, side int, frameTime float64) []stance {
	var all []stance
	for frame, planted := range contacts {
		switch n := len(all) - 1; {
		case !planted[side]:
		case n >= 0 && float64(frame-all[n].end)*frameTime < 0.08:
			all[n].end = frame + 1
		default:
			all = append(all, stance{frame, frame + 1})
		}
	}
	return all
}
