package viewer

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/data"
	"example.com/mocap/gait"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/render/internal/scenetest"
	"example.com/mocap/skeleton"
)

// A puppet is a walker that remembers what it was told.
type puppet struct {
	stream      skeleton.Stream
	frames      int
	style       gait.Blend
	speed, turn float64
}

func (p *puppet) Next(local skeleton.Pose)       { p.stream.Next(local); p.frames++ }
func (p *puppet) Planted() [2]bool               { return [2]bool{p.frames%30 < 18, (p.frames+15)%30 < 18} }
func (p *puppet) Hidden() []float32              { return []float32{0, 1, 0.5} }
func (p *puppet) SetStyle(style gait.Blend)      { p.style = style }
func (p *puppet) SetSpeed(speed float64) float64 { p.speed = speed; return speed }
func (p *puppet) SetTurn(turn float64) float64   { p.turn = turn; return turn }
func (p *puppet) Wander()                        { p.speed, p.turn = 0, 0 }

func liveApp(t *testing.T, styles int) (*app, *live, *puppet) {
	clip := testrig.Walk{}.Clip()
	c := cast{skeleton: clip.Skeleton, body: scenetest.Body(t, clip), newWalker: func(style gait.Blend) walker {
		return &puppet{stream: testrig.Walk{Seconds: 100}.Stream(), style: style}
	}}
	for i := range styles {
		c.styles = append(c.styles, fmt.Sprint("s", i+1))
	}
	l := newLive(c, nil)
	return newApp(l, image.Pt(1280, 720), Options{Folder: t.TempDir()}), l, l.solo.walker.(*puppet)
}

func playbackApp(tb testing.TB, walks ...testrig.Walk) (*app, *playback) {
	var clips []render.Clip
	for _, walk := range walks {
		clip := walk.Clip()
		clips = append(clips, render.Clip{Clip: clip, Name: "walk", Body: scenetest.Body(tb, clip)})
	}
	p, err := newPlayback(clips)
	if err != nil {
		tb.Fatal(err)
	}
	return newApp(p, image.Pt(1280, 720), Options{}), p
}

func (a *app) tap(keys ...key) {
	for _, k := range keys {
		a.key(k, true)
		a.key(k, false)
	}
}

// find returns the point a share of the way along a control.
func (a *app) find(t *testing.T, name string, share float64) image.Point {
	t.Helper()
	a.frame()
	i := slices.IndexFunc(a.controls, func(c control) bool { return c.name == name })
	if i < 0 {
		t.Fatalf("there is no control %q", name)
	}
	rect := a.controls[i].rect
	return image.Pt(rect.Min.X+int(share*float64(rect.Dx()-1)), middle(rect).Y)
}

func (a *app) click(at image.Point) {
	a.button(at, true)
	a.button(at, false)
}

func (a *app) painted() *image.RGBA {
	canvas := scene.NewCanvas(a.size)
	canvas.Paint(a.frame())
	return canvas.Image
}

func TestWalkerKeepsTrueSpeed(t *testing.T) {
	for _, fps := range []int{2, 17, 144} {
		a, _, p := liveApp(t, 2)
		for range 3 * fps {
			a.advance(1 / float64(fps))
		}
		if a.advance(1e-6); p.frames != 1+90 {
			t.Errorf("drawing at %d fps, 3 s made %d frames", fps, p.frames-1)
		}
	}
}

func TestKeysAndSlidersSetTheStyle(t *testing.T) {
	a, l, p := liveApp(t, 3)
	if a.tap('2', '9'); !slices.Equal(p.style, gait.Blend{0, 1, 0}) || l.title() != "s2" {
		t.Errorf("after a key: %v, %q", p.style, l.title())
	}
	a.button(a.find(t, "s3", 0), true)
	a.move(image.Pt(5000, -40)) // A drag goes on outside its slider.
	a.button(image.Pt(5000, -40), false)
	a.move(a.find(t, "s3", 0))
	if !slices.Equal(p.style, gait.Blend{0, 0.5, 0.5}) || l.title() != "50% s2 + 50% s3" || a.orbit != cameras[0] {
		t.Errorf("after a drag: %v, %q, %v", p.style, l.title(), a.orbit)
	}
	a.click(a.find(t, "s2", 0))
	if a.click(a.find(t, "s3", 0)); !slices.Equal(p.style, gait.Blend{0, 0, 1}) {
		t.Errorf("with every slider pulled to 0: %v", p.style)
	}
}

func TestLongListsScroll(t *testing.T) {
	a, l, _ := liveApp(t, 150)
	a.move(a.find(t, "s1", 0))
	a.wheel(-1000)
	if a.click(a.find(t, "only s150", 0.5)); l.title() != "s150" || a.orbit != cameras[0] {
		t.Errorf("the style is %q and the orbit %v", l.title(), a.orbit)
	}
}

func TestSteering(t *testing.T) {
	a, _, p := liveApp(t, 1)
	expect := func(when string, speed, turn float64) {
		t.Helper()
		if p.speed != speed || p.turn != turn {
			t.Errorf("%s: speed %g and turn %g, want %g and %g", when, p.speed, p.turn, speed, turn)
		}
	}
	a.key('A', true)
	a.advance(1)
	expect("holding left", 1, keyTurn)
	a.key('A', false)
	a.advance(0.1)
	expect("let go", 1, 0)
	a.tap(keyRight, 'W', keyUp)
	a.advance(0.1)
	expect("a tap shorter than a frame", 1.2, -keyTurn)
	a.click(a.find(t, "turn", 0))
	a.tap(slices.Repeat([]key{keyDown}, 30)...)
	a.advance(1)
	expect("the slider", slowest, sharpest)
	a.tap('F')
	expect("free", 0, 0)
}

func TestAllStylesWalkTogether(t *testing.T) {
	a, l, _ := liveApp(t, 10)
	a.tap(keyUp, keyTab)
	a.advance(1.01)
	img := a.painted()
	for i, performer := range l.troupe {
		p := performer.walker.(*puppet)
		if cell := a.Views[i].Rect; p.style[i] != 1 || p.frames != 31 || p.speed != 1.1 || scenetest.Figure(img, cell).Dy() < cell.Dy()/2 {
			t.Errorf("walker %d: %v, %d frames at %g", i, p.style, p.frames, p.speed)
		}
	}
	if a.click(a.find(t, "label s7", 0.5)); len(l.troupe) != 10 || l.title() != "s7" {
		t.Errorf("%d walkers, then %q", len(l.troupe), l.title())
	}
}

func TestRecordingIsWhatWasPlayed(t *testing.T) {
	a, _, _ := liveApp(t, 2)
	taken := filepath.Join(a.options.Folder, "recording-001.bvh")
	if err := os.WriteFile(taken, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.advance(1.01)
	a.tap('R')
	a.advance(2)
	if err := a.leave(); err != nil {
		t.Fatal(err)
	}
	got, err := mocap.Load(filepath.Join(a.options.Folder, "recording-002.bvh"), mocap.LoadOptions{})
	if kept, _ := os.ReadFile(taken); err != nil || string(kept) != "mine" || got.Frames() != 61 {
		t.Fatalf("%v; the older file holds %q", err, kept)
	}
	for i, want := range (testrig.Walk{Seconds: 100}).Clip().Slice(30, 91).Values {
		if math.Abs(got.Values[i]-want) > 1e-3 {
			t.Fatalf("value %d is %g, want %g", i, got.Values[i], want)
		}
	}
}

func TestRecordingSurvivesAFailedSave(t *testing.T) {
	a, l, _ := liveApp(t, 2)
	a.tap(keyTab, 'R')
	a.advance(1)
	if err := os.Remove(a.options.Folder); err != nil {
		t.Fatal(err)
	}
	if a.tap('R', 'R'); !strings.HasPrefix(a.message, "could not save") || l.recording {
		t.Errorf("the message is %q", a.message)
	}
	refuge := t.TempDir()
	t.Setenv("TMPDIR", refuge)
	t.Setenv("TMP", refuge)
	err := a.leave()
	if files, _ := os.ReadDir(refuge); err == nil || len(files) != 2 {
		t.Errorf("%d files, %v", len(files), err)
	}
}

func TestTransport(t *testing.T) {
	a, p := playbackApp(t, testrig.Walk{Seconds: 1, FPS: 60}, testrig.Walk{Seconds: 4})
	expect := func(when string, seconds float64, paused bool) {
		t.Helper()
		if a.frame(); math.Abs(p.time-seconds) > 1e-6 || p.paused != paused {
			t.Errorf("%s: at %g s, paused %t; want %g, %t", when, p.time, p.paused, seconds, paused)
		}
	}
	a.advance(4.5)
	expect("looped", 0.5, false)
	a.tap(keyDown)
	a.advance(1)
	expect("at half speed", 1, false)
	a.tap(keyLeft, keyLeft, keyRight)
	a.advance(1)
	expect("stepped", 1-1.0/60, true)
	a.tap(' ', 'L', keyUp)
	a.advance(4)
	expect("without the loop", 4-1.0/30, true)
	a.click(a.find(t, "Play", 0.5))
	expect("played again", 0, false)
	a.button(a.find(t, "timeline", 0.1), true)
	a.move(a.find(t, "timeline", 0.5))
	a.advance(1)
	expect("held half-way", 2-1.0/60, false)
	a.button(a.pointer, false)
	a.advance(1)
	expect("let go", 3-1.0/60, false)
}

func TestSeekingLooksLikePlaying(t *testing.T) {
	walk := testrig.Walk{Seconds: 20, Turn: 15}
	played, _ := playbackApp(t, walk)
	for range 12 {
		played.advance(1)
		played.frame()
	}
	wound, p := playbackApp(t, walk)
	wound.tap(keyEnd)
	wound.frame()
	p.time = 12
	a, b := scenetest.Figure(played.painted(), played.Views[0].Rect), scenetest.Figure(wound.painted(), wound.Views[0].Rect)
	if a.Empty() || !a.In(b.Inset(-2)) || !b.In(a.Inset(-2)) {
		t.Errorf("played to %v, wound to %v", a, b)
	}
}

func TestOrbit(t *testing.T) {
	a, _ := playbackApp(t, testrig.Walk{})
	a.frame()
	a.button(image.Pt(600, 300), true)
	a.button(image.Pt(500, -9000), false)
	a.wheel(2)
	if a.orbit.Yaw <= cameras[0].Yaw || a.orbit.Pitch != 0 || a.orbit.Zoom <= 1 {
		t.Errorf("orbit %+v", a.orbit)
	}
}

func TestEverySizeHasAFigure(t *testing.T) {
	walking, _, _ := liveApp(t, 10)
	playing, _ := playbackApp(t, testrig.Walk{})
	for _, a := range []*app{walking, playing} {
		// A tiling window manager may ignore the smallest size.
		for _, size := range []image.Point{smallest, {700, 1200}, {2000, 1300}, {200, 150}, {1, 1}} {
			a.resize(size, 2)
			img := a.painted()
			if view := a.Views[0].Rect; !view.In(img.Rect) || scenetest.Figure(img, view).Empty() {
				t.Errorf("at %v the stage is %v", size, view)
			}
		}
	}
}

// BenchmarkTenWalkers is all that a frame of the ten styles costs outside drawing.
func BenchmarkTenWalkers(b *testing.B) {
	show, err := modelShow(data.Model(), Start{All: true})
	if err != nil {
		b.Fatal(err)
	}
	a := newApp(show, image.Pt(1280, 720), Options{})
	show.pose()
	for b.Loop() {
		a.advance(gait.FrameTime)
		a.frame()
	}
	b.ReportMetric(1000*b.Elapsed().Seconds()/float64(b.N), "ms/frame")
}
