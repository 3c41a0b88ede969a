package gait

import (
	"testing"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/skeleton"
)

func BenchmarkWalker(b *testing.B) {
	w, pose := builtIn().NewWalker(WalkOptions{}), builtIn().Skeleton.Rest()
	for b.Loop() {
		w.Next(pose)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}

// Every walker has its own blend and steering, and a tenth are changing style.
func BenchmarkThousandWalkers(b *testing.B) {
	m := builtIn()
	options, poses := make([]WalkOptions, 1000), make([]skeleton.Pose, 1000)
	for i := range options {
		options[i], poses[i] = WalkOptions{Style: m.Only(i % 10), Seed: uint64(i)}, m.Skeleton.Rest()
		options[i].Style[i/10%10] += float64(i) / 1000
	}
	crowd := m.NewCrowd(options)
	crowd.Next(poses)
	for frame := 0; b.Loop(); frame++ {
		for i := range options {
			crowd.Walker(i).SetTurn(float64((i+frame)%120 - 60))
			crowd.Walker(i).SetSpeed(0.8 + float64(i)/2000)
			if (i+frame)%(20*FrameRate) == 0 {
				crowd.Walker(i).SetStyle(options[(i+frame/7)%1000].Style)
			}
		}
		crowd.Next(poses)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "fps")
}

func BenchmarkTrainTenStyles(b *testing.B) {
	folder := realdata.Path(b, "data/cmu-137/bvh")
	for b.Loop() {
		must(Train(must(LoadCaptures([]string{folder}, CaptureOptions{})), Settings{}))
	}
}
