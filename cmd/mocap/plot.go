package main

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/safefile"
	"example.com/mocap/render"
	"example.com/mocap/render/chart"
)

func plotCommand() *cli.Command {
	return &cli.Command{
		Name:        "plot",
		Usage:       "chart a model or a clip as PNG or SVG",
		ArgsUsage:   "CHART FILE...",
		Description: examples("mocap plot path walk.bvh -o path.png", "mocap plot learning mine.safetensors -o curve.svg"),
		Subcommands: []*cli.Command{{
			Name:        "learning",
			Usage:       "the learning curves of models of any kind",
			ArgsUsage:   "MODEL...",
			Description: examples("mocap plot learning small.safetensors large.safetensors -o curves.png"),
			Flags:       plotFlags(),
			Action: plotAction(1, render.MaxTracks, func(_ *cli.Context, paths []string) (*chart.Chart, error) {
				return chart.Learning(paths, shortNames(paths))
			}),
		}, {
			Name:        "angles",
			Usage:       "a clip's joint angles over time",
			ArgsUsage:   "CLIP",
			Description: examples("mocap plot angles walk.bvh --frames 0:150 -o angles.png", "mocap plot angles walk.bvh --joints Head,Spine -o head.svg"),
			Flags: shownFlags(plotFlags(&cli.GenericFlag{
				Name: "joints", Value: &repeated{}, Usage: "plot the joints `NAME,NAME`", DefaultText: "hips, knees, ankles and shoulders",
			})...),
			Action: plotAction(1, 1, plotAngles),
		}, {
			Name:        "path",
			Usage:       "clips' paths from above, with footfalls",
			ArgsUsage:   "CLIP...",
			Description: examples("mocap plot path walk.bvh -o path.png"),
			Flags:       shownFlags(plotFlags()...),
			Action:      plotAction(1, render.MaxTracks, ofClips(chart.Path)),
		}, {
			Name:        "hidden",
			Usage:       "a model's hidden units through a walk",
			ArgsUsage:   "[MODEL]",
			Description: examples("mocap plot hidden --style normal --style chicken@4 -o hidden.png"),
			Flags: plotFlags(
				&cli.GenericFlag{Name: "style", Value: &repeated{}, Usage: "walk in `SPEC`, as in generate", DefaultText: "normal, or the first"},
				&cli.Float64Flag{Name: "seconds", Value: 10, Usage: "walk for `S` seconds"}, seedFlag()),
			Action: plotAction(0, 1, plotHidden),
		}, {
			Name:        "compare",
			Usage:       "captured beside generated motion",
			ArgsUsage:   "CLIP CLIP...",
			Description: examples("mocap plot compare captured.bvh generated.bvh -o compare.png"),
			Flags:       shownFlags(plotFlags()...),
			Action:      plotAction(2, unlimited, ofClips(chart.Compare)),
		}},
	}
}

func plotFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{outputFlag("write to `FILE`: .png or .svg"), sizeFlag("what suits the chart")}, more...)
}

type plotter func(c *cli.Context, paths []string) (*chart.Chart, error)

// plotAction returns the action that saves the chart of least to most files.
func plotAction(least, most int, plot plotter) cli.ActionFunc {
	return func(c *cli.Context) error {
		paths, err := arguments(c, least, most)
		if err != nil {
			return err
		}
		out, err := outputPath(c, paths...)
		if err != nil {
			return err
		}
		if ext := strings.ToLower(filepath.Ext(out)); ext != ".png" && ext != ".svg" {
			return usagef("%s: plot writes .png or .svg", out)
		}
		width, height, err := pictureSize(c)
		if err != nil {
			return err
		}
		drawing, err := plot(c, paths)
		if err != nil {
			return err
		}
		if width > 0 {
			drawing.Width, drawing.Height = width, height
		}
		if hasExtension(out, ".svg") {
			return safefile.Write(out, drawing.SVG)
		}
		return safefile.Write(out, drawing.PNG)
	}
}

func ofClips(plot func(...render.Clip) (*chart.Chart, error)) plotter {
	return func(c *cli.Context, paths []string) (*chart.Chart, error) {
		clips, err := loadShown(c, paths)
		if err != nil {
			return nil, err
		}
		return plot(clips...)
	}
}

func plotAngles(c *cli.Context, paths []string) (*chart.Chart, error) {
	joints := strings.FieldsFunc(strings.Join(given(c, "joints"), ","), func(r rune) bool { return r == ',' })
	return ofClips(func(clips ...render.Clip) (*chart.Chart, error) { return chart.Angles(clips[0], joints...) })(c, paths)
}

func plotHidden(c *cli.Context, paths []string) (*chart.Chart, error) {
	model, err := loadModel(strings.Join(paths, ""))
	if err != nil {
		return nil, err
	}
	styles := given(c, "style")
	if len(styles) == 0 {
		styles = []string{usualStyle(model)}
	}
	cues, err := model.Timeline(styles...)
	if err != nil {
		return nil, err
	}
	return chart.Hidden(model, cues, c.Float64("seconds"), c.Uint64("seed"))
}
