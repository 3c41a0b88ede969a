package render

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/gif"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/render/internal/scenetest"
	"example.com/mocap/skeleton"
)

func track(tb testing.TB, name string, clip *skeleton.Clip) Track {
	return Clip{Clip: clip, Name: name, Body: scenetest.Body(tb, clip)}.Track()
}

func animation(t *testing.T, o Options, tracks ...Track) *gif.GIF {
	t.Helper()
	var file bytes.Buffer
	if err := GIF(t.Context(), &file, tracks, o); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func strip(t *testing.T, o Options, tracks ...Track) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := PNG(t.Context(), &file, tracks, o); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestGIFPlaysAtTrueSpeed(t *testing.T) {
	for _, fps := range []float64{0, 12, 30} {
		g := animation(t, Options{Width: 96, FPS: fps}, track(t, "", testrig.Walk{Seconds: 2, FPS: 120}.Clip()))
		total := 0
		for _, delay := range g.Delay {
			total += delay
		}
		if total != 200 || g.LoopCount != 0 || g.Config.Height != 54 {
			t.Errorf("at %g fps: %d hundredths, loop count %d, height %d; want 200, 0, 54", fps, total, g.LoopCount, g.Config.Height)
		}
	}
}

func TestCameraKeepsEachFigureInItsCell(t *testing.T) {
	g := animation(t, Options{FPS: 2, Columns: 2},
		track(t, "fast", testrig.Walk{Seconds: 6, Stride: 130, Cadence: 4, Turn: 50}.Clip()),
		track(t, "short", testrig.Walk{Seconds: 1}.Clip()))
	if len(g.Image) != 12 {
		t.Fatalf("%d frames, want the longer track's 12", len(g.Image))
	}
	for frame, img := range g.Image {
		for _, cell := range scene.Grid(img.Rect, 2, 2) {
			if box := scenetest.Figure(img, cell); box.Dy() < cell.Dy()/2 || !box.In(cell.Inset(8)) {
				t.Errorf("frame %d: the figure is at %v in the cell %v", frame, box, cell)
			}
		}
	}
}

func TestPictureIgnoresHowTheFileIsLaidOut(t *testing.T) {
	clip := testrig.Walk{Seconds: 2}.Clip()
	want := strip(t, Options{Poses: 2}, track(t, "", clip))
	for name, same := range map[string]*skeleton.Clip{
		"Z up in metres": testrig.Scaled(testrig.ZUp(clip), 0.01),
		"still root":     testrig.UnderRoot(clip),
		"raised floor":   testrig.Moved(clip, 0, skeleton.Vec{Y: 300}),
	} {
		got := strip(t, Options{Poses: 2}, track(t, "", same))
		for _, cell := range scene.Grid(want.Bounds(), 2, 2) {
			if a, b := scenetest.Figure(got, cell), scenetest.Figure(want, cell); b.Empty() || !a.In(b.Inset(-1)) || !b.In(a.Inset(-1)) {
				t.Errorf("%s: the figure is at %v, want %v", name, a, b)
			}
		}
	}
}

func TestOddMotionsAreDrawn(t *testing.T) {
	gappy, wild := testrig.Walk{Seconds: 1}.Clip(), testrig.Walk{Seconds: 1}.Clip()
	for i := range gappy.Row(0) {
		gappy.Row(0)[i], gappy.Row(9)[i], gappy.Row(12 + i%9)[i] = math.NaN(), math.NaN(), math.NaN()
	}
	wild.Row(5)[0], wild.Row(6)[1], wild.Row(7)[2] = 1e300, -1e9, 1e15
	for name, clip := range map[string]*skeleton.Clip{
		"gaps": gappy, "far away": wild, "one frame": gappy.Slice(29, 30),
		"fingers": testrig.Walk{Seconds: 1, Build: testrig.Build{Fingers: 13, Twist: true}}.Clip(),
		"no arms": testrig.Without(testrig.Walk{Seconds: 1}.Clip(), "LeftShoulder", "RightShoulder"),
	} {
		g := animation(t, Options{Width: 160, Height: 120, FPS: 30}, track(t, "a\x00\n\xff"+strings.Repeat("W", 500), clip))
		if last := g.Image[len(g.Image)-1]; scenetest.Figure(last, last.Rect).Dy() < 30 {
			t.Errorf("%s: no figure in the last frame", name)
		}
	}
}

func TestCaptionFollowsTheClock(t *testing.T) {
	still := testrig.Walk{}.Clip().Slice(0, 1)
	still.FrameTime = 3
	tr := track(t, "unused", still)
	tr.Caption = func(seconds float64) string { return []string{"cat", "cat", "old"}[int(seconds)] }
	g := animation(t, Options{FPS: 1, Width: 320}, tr)
	if !bytes.Equal(g.Image[0].Pix, g.Image[1].Pix) || bytes.Equal(g.Image[1].Pix, g.Image[2].Pix) {
		t.Error("the picture should change with the caption, and only then")
	}
}

func TestCoresDoNotChangeTheFile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [2]bytes.Buffer
	for i, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if err := GIF(t.Context(), &files[i], []Track{track(t, "walk", testrig.Walk{Seconds: 1}.Clip())}, Options{Width: 160}); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the files differ")
	}
}

func TestMemoryDoesNotGrowWithLength(t *testing.T) {
	walk := testrig.Walk{Seconds: 300}
	var heap []uint64
	o := Options{Width: 48, FPS: 5, Progress: func(done, total int) {
		if done == total/10 || done == total-10 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
	}}
	tr := Track{Stream: walk.Stream(), Body: scenetest.Body(t, testrig.Walk{}.Clip())}
	if err := GIF(t.Context(), io.Discard, []Track{tr}, o); err != nil {
		t.Fatal(err)
	}
	if heap[1] > heap[0]+500e3 {
		t.Errorf("the heap grew from %d to %d bytes", heap[0], heap[1])
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("full")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestFailuresStopTheWork(t *testing.T) {
	tracks := func() []Track { return []Track{track(t, "", testrig.Walk{}.Clip())} }
	if err := GIF(t.Context(), &fullDisk{5000}, tracks(), Options{Width: 96}); !errors.Is(err, errFull) {
		t.Errorf("full disk: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := GIF(ctx, io.Discard, tracks(), Options{Width: 96, Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	clip := testrig.Walk{}.Clip()
	good := []Track{track(t, "walk", clip)}
	slow := *clip
	slow.FrameTime = 1e6
	for want, c := range map[string]struct {
		tracks []Track
		o      Options
	}{
		"1 to 100":         {slices.Repeat(good, 101), Options{}},
		"too large":        {good, Options{Width: 9000}},
		"too small":        {slices.Repeat(good, 50), Options{Width: 40, Height: 40}},
		"negative":         {good, Options{Columns: -1}},
		"finite":           {good, Options{Yaw: math.NaN()}},
		"1 to 50":          {good, Options{FPS: 60}},
		"empty: it has no": {[]Track{track(t, "empty", clip.Slice(0, 0))}, Options{}},
		"frame time":       {[]Track{track(t, "", &slow)}, Options{}},
		"and a body":       {[]Track{{Stream: clip.Stream()}}, Options{}},
	} {
		if err := GIF(t.Context(), io.Discard, c.tracks, c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMP4(t *testing.T) {
	if _, err := exec.LookPath("ffprobe"); err != nil {
		t.Skip("needs ffmpeg")
	}
	var film bytes.Buffer
	tracks := []Track{track(t, "walk", testrig.Walk{Seconds: 1}.Clip())}
	if err := MP4(t.Context(), &film, tracks, Options{Width: 161, Height: 91}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "walk.mp4")
	if err := os.WriteFile(path, film.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "stream=width,height,nb_frames", "-of", "csv=p=0", path).Output()
	if got := strings.TrimSpace(string(out)); err != nil || got != "162,92,30" {
		t.Errorf("ffprobe says %q, %v", got, err)
	}
	t.Setenv("PATH", "")
	if err := MP4(t.Context(), io.Discard, tracks, Options{}); err == nil || !strings.Contains(err.Error(), "needs ffmpeg") {
		t.Errorf("without ffmpeg: %v", err)
	}
}

// BenchmarkGIF draws ten seconds at 640x360.
func BenchmarkGIF(b *testing.B) {
	clip := testrig.Walk{Seconds: 10, Turn: 10, Vary: 0.1}.Clip()
	for b.Loop() {
		if err := GIF(b.Context(), io.Discard, []Track{track(b, "walk", clip)}, Options{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(10*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
