package main

import (
	"slices"
	"strings"

	"example.com/mocap/gait"
	"example.com/mocap/mocap"
	"example.com/mocap/mocap/gltf"
	"example.com/mocap/skeleton"
)

// loops writes one loop, or in a .glb file one for each style.
func (g generation) loops() error {
	glb := hasExtension(g.output, ".glb")
	switch {
	case len(g.specs) == 0 && glb:
		g.specs = g.model.Styles()
	case len(g.specs) == 0:
		g.specs = []string{usualStyle(g.model)}
	case len(g.specs) > 1 && !glb:
		return usagef("only a .glb file holds several loops; give one --style, or write a .glb")
	}
	var loops []gltf.Animation
	for i, spec := range g.specs {
		if slices.Index(g.specs, spec) < i {
			continue
		}
		stream, err := g.loop(spec)
		if err != nil {
			return err
		}
		loops = append(loops, gltf.Animation{Name: spec, Stream: stream})
	}
	if glb {
		return mocap.SaveAnimations(g.output, loops, mocap.SaveOptions{Body: &g.rig.body})
	}
	loops[0].Stream.Frames-- // Only glTF repeats the first frame at the end.
	return g.save(loops[0].Stream)
}

// loop returns a closed loop at the rate asked.
func (g generation) loop(spec string) (skeleton.Stream, error) {
	blend, err := g.model.Blend(spec)
	if err != nil {
		if at := strings.LastIndexByte(spec, '@'); at >= 0 {
			err = usagef("a loop keeps one style throughout; take the %s out of %q", spec[at:], spec)
		}
		return skeleton.Stream{}, err
	}
	g.noteFixedSpeed(blend)
	return g.model.Loop(gait.LoopOptions{
		WalkOptions: gait.WalkOptions{Style: blend, Seed: g.Uint64("seed"), Raw: g.Bool("raw")},
		Speed:       g.Float64("speed"), Turn: g.Float64("turn"), Seconds: g.Float64("seconds"),
		FPS: g.rate, InPlace: g.Bool("in-place"), Closed: true, Onto: g.rig.target, OntoBody: g.rig.body,
	})
}
