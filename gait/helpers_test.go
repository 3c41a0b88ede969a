package gait

import (
	"bytes"
	"flag"
	"sync"
	"testing"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

var modelFlag = flag.String("model", "../data/styles.safetensors", "the model of CMU's ten styles that the quality tests measure")

// tinySettings train in a fraction of a second.
var tinySettings = Settings{Hidden: []int{24}, Factors: 16, Updates: 200, Seed: 1}

// madeUp returns two styles of walk, each passed through rewrite if it is given.
func madeUp(rewrite func(*skeleton.Clip) *skeleton.Clip) []Clip {
	clips := []Clip{
		{testrig.Walk{Seconds: 8, Vary: 0.1, Seed: 1, ArmSwing: 35}.Clip(), "brisk"},
		{testrig.Walk{Seconds: 8, Vary: 0.1, Seed: 2, Stride: 70, Cadence: 1.5, Crouch: 12, Lean: 25}.Clip(), "stoop"},
	}
	for i := 0; i < len(clips) && rewrite != nil; i++ {
		clips[i].Clip = rewrite(clips[i].Clip)
	}
	return clips
}

// must returns a value from a call that tests rely on, and panics if that failed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	tinyCaptures = sync.OnceValue(func() *Captures { return must(NewCaptures(madeUp(nil), skeleton.Hints{})) })
	tiny         = sync.OnceValue(func() *Model { return must(Train(tinyCaptures(), tinySettings)) })
	builtIn      = sync.OnceValue(func() *Model { return must(Load(*modelFlag)) })
)

func encoded(tb testing.TB, m *Model) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := m.Encode(&file); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// worldPoses returns every frame of a stream in world space.
func worldPoses(s skeleton.Stream) []skeleton.Pose {
	poses := make([]skeleton.Pose, s.Frames)
	for i := range poses {
		poses[i] = s.Skeleton.Rest()
		s.Next(poses[i])
		s.Skeleton.Forward(poses[i], poses[i])
	}
	return poses
}

// farthest returns the greatest distance between a joint's places in two poses.
func farthest(a, b skeleton.Pose) (most float64) {
	for j := range a {
		most = max(most, distance(a[j].Pos, b[j].Pos))
	}
	return most
}
