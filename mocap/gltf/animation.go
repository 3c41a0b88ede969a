package gltf

import (
	"math"
	"slices"

	"example.com/mocap/skeleton"
)

// A track is the keys of one node's rotation or translation. Until the value
// first changes it holds a single key.
type track struct {
	node  int
	turns bool
	last  skeleton.Transform
	keys  []float32
}

func (t *track) record(now skeleton.Transform, frame, frames int) {
	var room [4]float32
	var key []float32
	if t.turns {
		if !math.IsNaN(now.Rot.W) {
			t.last.Rot = skeleton.Quat{}.Add(now.Rot, math.Copysign(1, now.Rot.Dot(t.last.Rot)))
		}
		key = appendQuat(room[:0], t.last.Rot)
	} else {
		if skeleton.Length(now.Pos) < math.MaxFloat32 {
			t.last.Pos = now.Pos
		}
		key = appendVec(room[:0], t.last.Pos)
	}
	if n := len(key); len(t.keys) == n {
		if slices.Equal(t.keys, key) {
			return
		}
		t.keys = slices.Grow(slices.Repeat(t.keys, frame), n*(frames-frame))
	}
	t.keys = append(t.keys, key...)
}

func (e *encoder) addAnimation(name string, stream skeleton.Stream) {
	var tracks []track
	for j, joint := range e.skeleton.Joints {
		// The stance may turn and move the hips even where no channel can.
		positions, rotations := joint.Freedom()
		if rotations > 0 || j == e.body.Hips {
			tracks = append(tracks, track{node: j, turns: true, last: e.stance[j]})
		}
		if positions > 0 || j == e.body.Hips {
			tracks = append(tracks, track{node: j, last: e.stance[j]})
		}
	}
	if stream.Frames == 0 {
		return
	}
	local, times := e.skeleton.Rest(), make([]float32, stream.Frames)
	for frame := range stream.Frames {
		times[frame] = float32(float64(frame) * stream.FrameTime)
		stream.Next(local)
		e.convert(local)
		for i := range tracks {
			tracks[i].record(local[tracks[i].node], frame, stream.Frames)
		}
	}
	a := animation{Name: name}
	// Some importers take an animation's length from its keys, so a still track gets both ends.
	inputs := map[int]int{}
	for i, t := range tracks {
		path, kind := "translation", "VEC3"
		if t.turns {
			path, kind = "rotation", "VEC4"
		}
		at := times
		if len(t.keys) == widths[kind] && len(times) > 1 {
			at, t.keys = []float32{0, times[len(times)-1]}, slices.Repeat(t.keys, 2)
		}
		if _, ok := inputs[len(at)]; !ok {
			inputs[len(at)] = e.addBounded("SCALAR", 0, at)
		}
		a.Samplers = append(a.Samplers, sampler{Input: inputs[len(at)], Output: e.addFloats(kind, 0, t.keys)})
		a.Channels = append(a.Channels, channel{Sampler: i, Target: target{Node: t.node, Path: path}})
	}
	e.Animations = append(e.Animations, a)
}
