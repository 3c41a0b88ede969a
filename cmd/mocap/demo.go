package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"
	"gonum.org/v1/gonum/floats"

	"example.com/mocap/data"
	"example.com/mocap/gait"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap/bvh"
	"example.com/mocap/render"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "write walk.bvh and walk.gif here: a walk through several built-in styles",
		Description: examples("mocap demo"),
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "force", Usage: "replace other files of those names", DisableDefaultText: true}},
		Action:      demo,
	}
}

func demo(c *cli.Context) error {
	const frames = 20 * gait.FrameRate
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	model := data.Model()
	cues, err := model.Timeline("normal", "cat@3", "dinosaur@7", "graceful@11", "old@14", "strong@17")
	if err != nil {
		return err
	}
	walker := func() *gait.Walker {
		w := model.NewWalker(gait.WalkOptions{Seed: 1})
		w.Schedule(cues)
		w.SetTurn(12)
		return w
	}
	var motion, picture bytes.Buffer
	if err := bvh.EncodeStream(&motion, walker().Stream(frames)); err != nil {
		return err
	}
	w, names := walker(), model.Styles()
	track := render.Track{
		Stream: w.Stream(frames), Body: model.Body, Planted: w.Planted,
		Caption: func(float64) string { return names[floats.MaxIdx(w.Style())] },
	}
	if err := render.GIF(c.Context, &picture, []render.Track{track}, render.Options{}); err != nil {
		return err
	}

	// The user did not choose these names, and may have a capture called walk.bvh.
	paths, contents := []string{"walk.bvh", "walk.gif"}, [][]byte{motion.Bytes(), picture.Bytes()}
	for i, path := range paths {
		if old, err := os.ReadFile(path); err == nil && !slices.Equal(old, contents[i]) && !c.Bool("force") {
			return fmt.Errorf("another %s is here already; run the demo in an empty folder, or add --force to replace it", path)
		}
	}
	for i, path := range paths {
		if err := safefile.WriteBytes(path, contents[i]); err != nil {
			return err
		}
		printf(c, "%s", path)
	}
	notef(c, "%s", model.Credit)
	return nil
}
