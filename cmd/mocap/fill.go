package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

func fillCommand() *cli.Command {
	return &cli.Command{
		Name:      "fill",
		Usage:     "restore a clip's missing joints or frames",
		ArgsUsage: "[MODEL] CLIP",
		Description: "It fills every NaN in CLIP, and replaces what --frames and --joints select. All other values stay\n" +
			"as they are. CLIP may have any skeleton; a model trained on its performer does best.\n\n" +
			examples("mocap fill take.bvh -o mended.bvh", "mocap fill mine.safetensors take.bvh --frames 240:480 --joints LeftUpLeg -o mended.bvh"),
		Flags: append(clipFlags(), outputFlag("write to `FILE`: .bvh, .glb, .csv or .npy"),
			&cli.GenericFlag{Name: "frames", Value: &repeated{}, Usage: "replace frames `A:B`, counted from 0, up to but not including B; for several gaps, A:B,C:D", DefaultText: "all, with --joints"},
			&cli.GenericFlag{Name: "joints", Value: &repeated{}, Usage: "replace the joints `NAME,NAME` and all that hangs from them", DefaultText: "all, with --frames"},
		),
		Action: fill,
	}
}

func fill(c *cli.Context) error {
	args, err := arguments(c, 1, 2)
	if err != nil {
		return err
	}
	path, inputs := splitModel(args)
	switch {
	case len(inputs) == 0:
		return usagef("fill needs the clip to mend with %s", path)
	case len(inputs) > 1:
		return usagef("fill takes one clip, after the model's .safetensors file if there is one; name the output with -o")
	}
	in := inputs[0]
	out, err := outputPath(c, path, in, c.String("skeleton"), c.String("markers"))
	if err != nil {
		return err
	}
	if err := mocap.CheckSave(out); err != nil {
		return err
	}
	reader, err := newClipReader(c)
	if err != nil {
		return err
	}
	model, err := loadModel(path)
	if err != nil {
		return err
	}
	clip, err := mocap.Load(in, reader.options)
	if err != nil {
		return err
	}
	if err := eraseChosen(c, clip); err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	filled, err := model.Fill(clip, mocap.HintsFor(in, reader.hints))
	if err != nil {
		return fmt.Errorf("cannot fill %s: %w", in, err)
	}
	body, err := reader.detect(in, filled.Clip)
	if err != nil {
		return err
	}
	if err := mocap.Save(out, filled.Clip, mocap.SaveOptions{Body: &body, Verbatim: true}); err != nil {
		return err
	}
	reportFill(c, in, out, mocap.Gaps(clip), filled)
	return nil
}

// eraseChosen makes the gaps that --frames and --joints ask for.
func eraseChosen(c *cli.Context, clip *skeleton.Clip) error {
	var joints []string
	for _, names := range given(c, "joints") {
		if clip.Skeleton.Find(names) >= 0 { // A name may hold a comma.
			joints = append(joints, names)
		} else {
			joints = append(joints, strings.Split(names, ",")...)
		}
	}
	if !c.IsSet("frames") {
		if joints == nil {
			return nil
		}
		return gait.Erase(clip, 0, clip.Frames(), joints...)
	}
	for text := range strings.SplitSeq(strings.Join(given(c, "frames"), ","), ",") {
		start, end, err := parseFrames(strings.TrimSpace(text), clip.Frames())
		if err != nil {
			return err
		}
		if err := gait.Erase(clip, start, end, joints...); err != nil {
			return err
		}
	}
	return nil
}

func reportFill(c *cli.Context, in, out string, gaps []mocap.Gap, filled gait.Filled) {
	if len(gaps) == 0 {
		warnf(c, "%s has no gaps, so %s is the same motion; --frames and --joints choose what to replace", in, out)
		return
	}
	frames := 0
	for _, gap := range gaps {
		frames += gap.End - gap.Start
	}
	styles := filled.Styles
	if filled.Own {
		styles = append([]string{"the clip's own"}, styles...)
	}
	notef(c, "wrote %s; gaps: %d, frames: %d of %d, style: %s", out, len(gaps), frames, filled.Frames(), strings.Join(styles, ", "))
}
