package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a clip in another format, at another rate or on another rig",
		ArgsUsage: "IN OUT",
		Description: "IN is .bvh, .amc, .c3d or .trc. OUT is .bvh, .glb, .csv (world positions) or .npy\n" +
			"(features, whose names are printed). Add .gz to either for gzip.\n\n" +
			examples("mocap convert 35_01.amc walk.bvh", "mocap convert walk.bvh part.csv --frames 120:480 --fps 30"),
		Flags: append(bodyFlags(), markersFlag(),
			&cli.Float64Flag{Name: "fps", Usage: "resample to `N` frames a second", DefaultText: "as IN"},
			&cli.StringFlag{Name: "frames", Usage: "keep IN's frames `A:B`, counted from 0, up to but not including B"},
			&cli.StringFlag{Name: "skeleton", Usage: "put the motion on the rig in `FILE`; for an AMC, an ASF file is its own skeleton"},
		),
		Action: convert,
	}
}

func convert(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	}
	in, out := args[0], args[1]
	reader, err := newClipReader(c)
	if err != nil {
		return err
	}
	rate, err := frameRate(c, 0)
	if err != nil {
		return err
	}
	if err := mocap.CheckSave(out, in, c.String("skeleton"), c.String("markers")); err != nil {
		return err
	}
	clip, body, err := reader.load(in)
	if err != nil {
		return err
	}
	start, end, err := frameRange(c, clip.Frames())
	if err != nil {
		return err
	}
	clip = clip.Slice(start, end)
	options := mocap.SaveOptions{Body: &body}
	if hasExtension(out, ".npy") {
		if options.Codec, err = mocap.NewSurvey(clip, body).Codec(clip.Skeleton, body); err != nil {
			return fmt.Errorf("%s: %w", in, err)
		}
		printf(c, "%s", strings.Join(options.Codec.Names(), "\n"))
	}
	return saveAtRate(out, clip, rate, options)
}

// saveAtRate leaves a clip's values untouched if rate is 0 or its own.
func saveAtRate(path string, clip *skeleton.Clip, rate float64, options mocap.SaveOptions) error {
	if rate == 0 || rate == mocap.Rate(clip.FrameTime) {
		return mocap.Save(path, clip, options)
	}
	return mocap.SaveStream(path, mocap.Resample(clip.Stream(), rate), options)
}
