package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/render"
	"example.com/mocap/render/viewer"
)

func viewCommand() *cli.Command {
	return &cli.Command{
		Name:      "view",
		Usage:     "steer a model live, or play clips, in a 3D window",
		ArgsUsage: "[MODEL | CLIP...]",
		Description: "With no file it runs the built-in model. The keys are listed in the window.\n\n" + examples(
			"mocap view",
			"mocap view mine.safetensors --all",
			"mocap view captured.bvh generated.bvh",
			"mocap view --style cat:0.7+drunk:0.3 --screenshot window.png"),
		Flags: shownFlags(
			&cli.StringFlag{Name: "style", Usage: "start in `SPEC`: a style, or a blend such as cat:0.7+drunk:0.3", DefaultText: "normal, or the first"},
			&cli.BoolFlag{Name: "all", Usage: "start with all the styles side by side", DisableDefaultText: true},
			seedFlag(),
			&cli.StringFlag{Name: "screenshot", Usage: "draw one frame to `OUT.png` and exit"},
			&cli.StringFlag{Name: "folder", Usage: "save recordings and pictures in `FOLDER`", DefaultText: "the current one"},
			sizeFlag("1280x720"),
		),
		Action: runView,
	}
}

func runView(c *cli.Context) error {
	paths, err := arguments(c, 0, render.MaxTracks)
	if err != nil {
		return err
	}
	options := viewer.Options{Screenshot: c.String("screenshot"), Folder: c.String("folder"), Notify: func(message string) { notef(c, "%s", message) }}
	if options.Width, options.Height, err = pictureSize(c); err != nil {
		return err
	}
	if out := options.Screenshot; out != "" {
		if !strings.EqualFold(filepath.Ext(out), ".png") {
			return usagef("--screenshot %s: a screenshot is a .png", out)
		}
		if err := safefile.Check(out, paths...); err != nil {
			return err
		}
	}
	if folder := options.Folder; folder != "" {
		if err := safefile.Check(filepath.Join(folder, "recording.bvh")); err != nil {
			return fmt.Errorf("--folder: %w", err)
		}
	}
	switch model, rest := splitModel(paths); {
	case len(rest) == 0:
		return viewModel(c, model, options)
	case slices.ContainsFunc(paths, func(path string) bool { return hasExtension(path, modelfile.Ext) }):
		return usagef("view takes one model, or clips, but not both")
	case c.IsSet("style") || c.IsSet("all") || c.IsSet("seed"):
		return usagef("--style, --all and --seed are for a model, not for clips")
	}
	clips, err := loadShown(c, paths)
	if err != nil {
		return err
	}
	return blameFlags(viewer.Play(c.Context, clips, options))
}

func viewModel(c *cli.Context, path string, options viewer.Options) error {
	for _, flag := range shownFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			return usagef("--%s is for clips, not for a model", name)
		}
	}
	model, err := loadModel(path)
	if err != nil {
		return err
	}
	start := viewer.Start{All: c.Bool("all")}
	start.Seed = c.Uint64("seed")
	if start.Style, err = model.Blend(cmp.Or(c.String("style"), usualStyle(model))); err != nil {
		return err
	}
	return blameFlags(viewer.Live(c.Context, model, start, options))
}
