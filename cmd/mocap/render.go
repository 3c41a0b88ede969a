package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap"
	"example.com/mocap/render"
)

func renderCommand() *cli.Command {
	return &cli.Command{
		Name:      "render",
		Usage:     "draw clips as a GIF, a film or a strip of poses",
		ArgsUsage: "CLIP...",
		Description: "Several clips make a labelled grid. It needs no display; an MP4 needs ffmpeg.\n\n" + examples(
			"mocap render walk.bvh -o walk.gif",
			"mocap render cat.bvh old.bvh -o both.mp4 --size 1280x720",
			"mocap render walk.bvh -o poses.png --frames 0:36 --poses 6"),
		Flags: shownFlags(
			outputFlag("write to `FILE`: .gif, .mp4 or .png"),
			sizeFlag("640x360 for one clip"),
			&cli.Float64Flag{Name: "fps", Usage: "draw `N` pictures a second", DefaultText: "25 for a GIF, 30 for an MP4"},
			&cli.IntFlag{Name: "columns", Usage: "put `N` clips in each row of the grid", DefaultText: "what fits best"},
			&cli.IntFlag{Name: "poses", Value: 8, Usage: "put `N` poses of each clip in a PNG"},
			&cli.Float64Flag{Name: "yaw", Usage: "move the camera `DEGREES` round to the figure's left"},
			&cli.Float64Flag{Name: "pitch", Usage: "move the camera `DEGREES` up, from -14 to 72"},
			&cli.Float64Flag{Name: "zoom", Value: 1, Usage: "move the camera `X` times closer, from 0.15 to 3"},
			&cli.BoolFlag{Name: "no-labels", Usage: "leave out the clips' names", DisableDefaultText: true},
		),
		Action: runRender,
	}
}

var renderers = map[string]func(context.Context, io.Writer, []render.Track, render.Options) error{
	".gif": render.GIF, ".mp4": render.MP4, ".png": render.PNG,
}

func runRender(c *cli.Context) error {
	paths, err := arguments(c, 1, render.MaxTracks)
	if err != nil {
		return err
	}
	out, err := outputPath(c, paths...)
	if err != nil {
		return err
	}
	draw := renderers[strings.ToLower(filepath.Ext(out))]
	switch strip := hasExtension(out, ".png"); {
	case draw == nil:
		return usagef("%s: render writes .gif, .mp4 or .png", out)
	case strip && (c.IsSet("fps") || c.IsSet("columns")):
		return usagef("--fps and --columns are for a .gif or an .mp4; a .png takes --poses")
	case !strip && c.IsSet("poses"):
		return usagef("--poses is for a .png")
	}
	bar := newProgress("rendering")
	defer bar.close()
	options := render.Options{
		FPS: c.Float64("fps"), Columns: c.Int("columns"), Poses: c.Int("poses"),
		Yaw: c.Float64("yaw"), Pitch: c.Float64("pitch"), Zoom: c.Float64("zoom"), Progress: bar.update,
	}
	if options.Width, options.Height, err = pictureSize(c); err != nil {
		return err
	}
	reader, err := newClipReader(c)
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(c.Context)
	defer fail(nil)
	tracks := make([]render.Track, len(paths))
	for i, name := range shortNames(paths) {
		reel, err := mocap.OpenReel(paths[i], reader.options)
		if err != nil {
			return err
		}
		defer reel.Close() // Every reel is in use until the picture is written.
		body, err := reader.detect(paths[i], reel.Sample(0, reel.Frames))
		if err != nil {
			return err
		}
		start, end, err := frameRange(c, reel.Frames)
		if err != nil {
			return fmt.Errorf("%s: %w", paths[i], err)
		}
		if tracks[i] = render.ReelTrack(reel, start, end, body, fail); !c.Bool("no-labels") {
			tracks[i].Name = name
		}
	}
	return blameFlags(safefile.Write(out, func(w io.Writer) error {
		return cmp.Or(draw(ctx, w, tracks, options), context.Cause(ctx))
	}))
}

// blameFlags makes a refused option a wrong call.
func blameFlags(err error) error {
	if refusal, ok := errors.AsType[render.OptionError](err); ok {
		return usageError{refusal}
	}
	return err
}

func sizeFlag(usual string) cli.Flag {
	return &cli.StringFlag{Name: "size", Usage: "make the picture `WxH` pixels", DefaultText: usual}
}

// pictureSize returns the value of --size, or zeros if it is not given.
func pictureSize(c *cli.Context) (width, height int, err error) {
	size := strings.ToLower(c.String("size"))
	if size == "" {
		return 0, 0, nil
	}
	if _, err := fmt.Sscanf(size+"\n", "%dx%d\n", &width, &height); err != nil || min(width, height) < 16 || max(width, height) > render.MaxSide {
		return 0, 0, usagef("--size %s: give a width and a height from 16 to %d, such as 1280x720", size, render.MaxSide)
	}
	return width, height, nil
}

// shownFlags are for the commands that show clips.
func shownFlags(flags ...cli.Flag) []cli.Flag {
	frames := &cli.StringFlag{Name: "frames", Usage: "show frames `A:B` only, counting from 0 and without B"}
	return slices.Concat(flags, []cli.Flag{frames}, clipFlags())
}

// loadShown loads clips to be looked at, each named after its file.
func loadShown(c *cli.Context, paths []string) ([]render.Clip, error) {
	reader, err := newClipReader(c)
	if err != nil {
		return nil, err
	}
	clips := make([]render.Clip, len(paths))
	for i, name := range shortNames(paths) {
		clip, body, err := reader.load(paths[i])
		if err != nil {
			return nil, err
		}
		start, end, err := frameRange(c, clip.Frames())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths[i], err)
		}
		clips[i] = render.Clip{Clip: clip.Slice(start, end), Name: name, Body: body, First: start}
	}
	return clips, nil
}

// shortNames returns each file's stem, with its folder where two stems are alike.
func shortNames(paths []string) []string {
	names, count := make([]string, len(paths)), map[string]int{}
	for i, path := range paths {
		base := strings.TrimSuffix(filepath.Base(path), ".gz")
		names[i] = strings.TrimSuffix(base, filepath.Ext(base))
		count[names[i]]++
	}
	for i, path := range paths {
		if count[names[i]] > 1 {
			names[i] = filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
		}
	}
	return names
}
