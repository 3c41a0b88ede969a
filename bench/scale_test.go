package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"example.com/mocap/gait"
	"example.com/mocap/internal/realdata"
	"example.com/mocap/mocap"
)

// BenchmarkScale loads and trains on 100 styles at 30 fps. Its MB is all that the
// process has had from the system, so run one size at a time, with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	for _, frames := range []int{400_000, 4_000_000} {
		b.Run(fmt.Sprint(frames), func(b *testing.B) {
			folder := variedCaptures(b, 100, frames)
			for b.Loop() {
				start := time.Now()
				captures, err := gait.LoadCaptures([]string{folder}, gait.CaptureOptions{})
				check(b, err)
				b.ReportMetric(time.Since(start).Seconds(), "s-loading")
				_, err = gait.Train(captures, gait.Settings{})
				check(b, err)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}

// variedCaptures makes each style from one of CMU's takes, at another tempo and
// with every channel shifted. Links to that file make up the frames.
func variedCaptures(b *testing.B, styles, frames int) string {
	takes, err := mocap.Takes([]string{realdata.Path(b, "data/cmu-137/bvh")}, "")
	check(b, err)
	folder, r := b.TempDir(), rand.New(rand.NewPCG(1, 2))
	for style := range styles {
		take, err := mocap.Load(takes[style%len(takes)].Path, mocap.LoadOptions{})
		check(b, err)
		clip := mocap.Resample(take.Stream(), gait.FrameRate*(0.8+0.4*r.Float64())).Clip()
		clip.FrameTime = gait.FrameTime
		shifts := random(1, clip.Skeleton.Width(), r.NormFloat64).Data
		for row := range slices.Chunk(clip.Values, len(shifts)) {
			for i, shift := range shifts {
				row[i] += 2 * float64(shift)
			}
		}
		path := func(n int) string { return filepath.Join(folder, fmt.Sprint("style", style), fmt.Sprint(n, ".bvh")) }
		check(b, os.Mkdir(filepath.Dir(path(0)), 0o777))
		check(b, mocap.SaveStream(path(0), clip.Stream(), mocap.SaveOptions{}))
		for n := 1; n*clip.Frames() < frames/styles; n++ {
			check(b, os.Link(path(0), path(n)))
		}
	}
	return folder
}
