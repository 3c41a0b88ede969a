package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A rig is the skeleton that a generated walk is written on.
type rig struct {
	model  *gait.Model
	target *skeleton.Skeleton // nil for the model's own
	body   skeleton.Body
	turn   skeleton.Quat // with scale, from the model's ground to the rig's
	scale  float64
}

// loadRig reads --skeleton, whose body the flags of bodyFlags describe.
func loadRig(c *cli.Context, model *gait.Model) (rig, error) {
	r := rig{model: model, body: model.Body, turn: skeleton.Identity, scale: 1}
	path := c.String("skeleton")
	if path == "" {
		for _, flag := range bodyFlags() {
			if name := flag.Names()[0]; c.IsSet(name) {
				return r, usagef("--%s describes the rig in --skeleton; a model keeps the body that it was trained with", name)
			}
		}
		return r, nil
	}
	reader, err := newClipReader(c)
	if err != nil {
		return r, err
	}
	reader.options.Rig = true
	clip, body, err := reader.load(path)
	if err != nil {
		return r, err
	}
	r.target, r.body = clip.Skeleton, body
	if _, err := r.wear(skeleton.Stream{Skeleton: model.Skeleton}); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	r.turn, r.scale = mocap.RetargetGround(model.Skeleton, model.Body, r.target, r.body)
	return r, nil
}

// wear puts the model's walk on the rig.
func (r rig) wear(walk skeleton.Stream) (skeleton.Stream, error) {
	if r.target == nil {
		return walk, nil
	}
	return mocap.Retarget(walk, r.model.Body, r.target, r.body)
}
