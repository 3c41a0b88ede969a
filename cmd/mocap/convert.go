package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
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
			examples("mocap convert 35_01.amc walk.bvh", "mocap convert walk.bvh part.csv --frames 120:480 --fps 30",
				"mocap convert walk.c3d walk.glb --skeleton mine.bvh"),
		Flags: append(bodyFlags(), markersFlag(),
			outputFlag("name `OUT` with a flag, as other commands do"),
			&cli.Float64Flag{Name: "fps", Usage: "resample to `N` frames a second", DefaultText: "as IN"},
			&cli.StringFlag{Name: "frames", Usage: "keep IN's frames `A:B`, counted from 0, up to but not including B"},
			&cli.StringFlag{Name: "features", Usage: "for .npy, use the features of `MODEL`, so that all clips share their columns"},
			&cli.StringFlag{Name: "skeleton", Usage: "put the motion on the rig in `FILE`; for an AMC, an ASF file is its own skeleton"},
		),
		Action: convert,
	}
}

func convert(c *cli.Context) error {
	files := 2
	if c.IsSet("output") {
		files = 1
	}
	args, err := arguments(c, files, files)
	if err != nil {
		return err
	}
	in, out := args[0], append(args, c.String("output"))[1]
	reader, err := newClipReader(c)
	if err != nil {
		return err
	}
	rate, err := frameRate(c, 0)
	if err != nil {
		return err
	}
	if c.IsSet("features") && !hasExtension(out, ".npy") {
		return usagef("--features is for an OUT that ends in .npy")
	}
	if err := mocap.CheckSave(out, in, c.String("skeleton"), c.String("markers"), c.String("features")); err != nil {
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
	stream, changed := clip.Stream(), false
	ownSkeleton := hasExtension(in, ".amc") && reader.options.ASF != ""
	if rig := c.String("skeleton"); rig != "" && !ownSkeleton {
		for j, joint := range clip.Skeleton.Joints {
			if joint.Parent < 0 && !clip.Skeleton.Under(body.Hips, j) {
				warnf(c, "%s: ROOT %q is left out: a rig takes one body, and --feet chooses it", in, joint.Name)
			}
		}
		if stream, body, err = retarget(stream, body, rig, clipReader{options: reader.options}); err != nil {
			return fmt.Errorf("cannot put %s on another rig: %w", in, err)
		}
		changed = true
	}
	if rate != 0 && rate != mocap.Rate(clip.FrameTime) {
		stream, changed = mocap.Resample(stream, rate), true
	}
	switch options := (mocap.SaveOptions{Body: &body}); {
	case hasExtension(out, ".npy"):
		return saveFeatures(c, out, stream.Clip(), body)
	case changed:
		return mocap.SaveStream(out, stream, options)
	default:
		return mocap.Save(out, clip, options)
	}
}

// retarget returns a stream as the rig in a file performs it, and that rig's body.
func retarget(in skeleton.Stream, from skeleton.Body, rig string, reader clipReader) (skeleton.Stream, skeleton.Body, error) {
	reader.options.Rig = true
	target, to, err := reader.load(rig)
	if err != nil {
		return in, to, err
	}
	out, err := mocap.Retarget(in, from, target.Skeleton, to)
	if err != nil {
		err = fmt.Errorf("%s: %w", rig, err)
	}
	return out, to, err
}

// featureCodec returns the codec of the model that --features names, or the clip's own.
func featureCodec(c *cli.Context, clip *skeleton.Clip, body skeleton.Body) (*mocap.Codec, error) {
	if !c.IsSet("features") {
		return mocap.NewSurvey(clip, body).Codec(clip.Skeleton, body)
	}
	model, err := gait.Load(c.String("features"))
	if err != nil {
		return nil, err
	}
	return model.Codec(), nil
}

// saveFeatures writes a clip's features and prints their names.
func saveFeatures(c *cli.Context, path string, clip *skeleton.Clip, body skeleton.Body) error {
	codec, err := featureCodec(c, clip, body)
	if err != nil {
		return err
	}
	if err := mocap.Save(path, clip, mocap.SaveOptions{Codec: codec}); err != nil {
		return err
	}
	printf(c, "%s", strings.Join(codec.Names(), "\n"))
	return nil
}
