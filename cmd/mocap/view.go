package main

import (
	"github.com/urfave/cli/v2"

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
			&cli.StringFlag{Name: "screenshot", Usage: "draw one frame to `FILE`.png and exit"},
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
		if !hasExtension(out, ".png") {
			return usagef("--screenshot %s: a screenshot is a .png", out)
		}
		if err := safefile.Check(out, paths...); err != nil {
			return err
		}
	}
	clips, err := loadShown(c, paths)
	if err != nil {
		return err
	}
	return viewer.Play(c.Context, clips, options)
}
