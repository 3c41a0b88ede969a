//go:build viewer

package viewer

import (
	"image"
	"os"
	"testing"

	"example.com/mocap/internal/testrig"
)

// A process can open only one window, so -count above 1 skips.
var opened bool

func openForTest(tb testing.TB) (*app, display) {
	if os.Getenv("MOCAP_TEST_WINDOW") == "" || opened {
		tb.Skip("needs a display of its own: run 'make test-window' or 'make bench-window'")
	}
	opened = true
	a, _ := playbackApp(tb, testrig.Walk{Seconds: 12, Turn: 20})
	a.advance(5)
	d, err := open(a)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(d.close)
	return a, d
}

func TestShadersMatchTheCanvas(t *testing.T) {
	a, d := openForTest(t)
	for _, a.orbit = range append(cameras, cameras[0].Moved(1, 1, 2), cameras[0].Moved(2, -1, 0.3)) {
		d.poll()
		d.paint()
		got, want, wrong := d.capture(), a.painted(), 0
		for i := range want.Pix {
			if diff := int(got.Pix[i]) - int(want.Pix[i]); max(diff, -diff) > 12 {
				wrong++
			}
		}
		// They smooth the lines where limbs meet in different ways.
		if got.Rect != (image.Rectangle{Max: a.size}) || wrong > len(want.Pix)/1000 {
			t.Errorf("from %+v, %d of %d values differ", a.orbit, wrong, len(want.Pix))
		}
	}
}

// BenchmarkWindow draws one figure and its controls at 720p.
func BenchmarkWindow(b *testing.B) {
	a, d := openForTest(b)
	for b.Loop() {
		d.poll()
		a.advance(1.0 / 60)
		d.paint()
		d.present("benchmark")
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}
