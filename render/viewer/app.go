package viewer

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"

	"example.com/mocap/render/internal/scene"
)

// A show is what plays in the window, with its own controls.
type show interface {
	advance(a *app, seconds float64)
	// pose moves to a moment that makes a good still.
	pose()
	press(a *app, k key, repeat bool)
	// draw adds the figures and controls, and returns the area that the figures have.
	draw(a *app) image.Rectangle
	help() []hint
	title() string
	finish(a *app) error
}

// A key is the upper-case character on it, or one of these.
type key rune

const (
	keyLeft key = -1 - iota
	keyRight
	keyUp
	keyDown
	keyHome
	keyEnd
	keyTab
	keyEscape
)

var arrows = map[key]key{'A': keyLeft, 'D': keyRight, 'W': keyUp, 'S': keyDown}

// A hint is one line of the help.
type hint struct{ keys, effect string }

var commonHints = []hint{
	{"drag", "orbit"}, {"wheel", "zoom"}, {"C", "next camera"}, {"P", "save a picture"}, {"H", "hide help"}, {"Esc", "quit"},
}

// cameras are the views that C goes through: three-quarter, behind, side and front.
var cameras = []scene.Orbit{
	scene.ThreeQuarter, {Yaw: math.Pi, Pitch: 0.3, Zoom: 0.9}, {Yaw: -math.Pi / 2, Pitch: 0.08, Zoom: 1}, {Pitch: 0.15, Zoom: 1},
}

// An app is all of the viewer's state. It takes input and gives pictures, and
// knows nothing of the window. Points are in the picture's pixels.
type app struct {
	ui
	show    show
	options Options

	orbit    scene.Orbit
	camera   int
	showHelp bool
	held     map[key]bool
	drag     func(to image.Point) // what the pointer moves while its button is down

	message     string
	messageLeft float64 // seconds
	snap, quit  bool
}

func newApp(show show, size image.Point, o Options) *app {
	return &app{ui: ui{size: size, scale: 1, pointer: image.Pt(-1, -1)}, show: show, options: o, orbit: cameras[0], showHelp: true, held: map[key]bool{}}
}

func (a *app) advance(seconds float64) {
	// A longer wait means that the machine slept. Nobody wants that replayed.
	seconds = min(seconds, 5)
	a.messageLeft -= seconds
	a.show.advance(a, seconds)
}

// key takes a key going down, repeating or coming up.
func (a *app) key(k key, down bool) {
	if arrow, ok := arrows[k]; ok {
		k = arrow
	}
	repeat := a.held[k]
	a.held[k] = down
	if !down {
		return
	}
	a.show.press(a, k, repeat)
	if repeat {
		return
	}
	switch k {
	case 'C':
		a.camera = (a.camera + 1) % len(cameras)
		a.orbit = cameras[a.camera]
	case 'H':
		a.showHelp = !a.showHelp
	case 'P':
		a.snap = true
	case keyEscape:
		a.quit = true
	}
}

// button takes the pointer's button going down or up.
func (a *app) button(at image.Point, down bool) {
	a.move(at)
	a.drag = nil
	if !down {
		return
	}
	for _, c := range slices.Backward(a.controls) {
		if at.In(c.rect) {
			if c.click != nil {
				c.click()
			}
			a.drag = c.drag
			a.move(at)
			return
		}
	}
	a.drag = func(to image.Point) {
		const radiansPerPixel = 0.007
		d := to.Sub(a.pointer)
		a.orbit = a.orbit.Moved(-radiansPerPixel*float64(d.X)/a.scale, radiansPerPixel*float64(d.Y)/a.scale, 1)
	}
}

func (a *app) move(to image.Point) {
	if a.drag != nil {
		a.drag(to)
	}
	a.pointer = to
}

// wheel takes notches of the wheel, positive away from the user.
func (a *app) wheel(notches float64) {
	for _, c := range a.controls {
		if c.wheel != nil && a.pointer.In(c.rect) {
			c.wheel(notches)
			return
		}
	}
	a.orbit = a.orbit.Moved(0, 0, math.Pow(1.1, notches))
}

// frame lays out the window and returns its picture.
func (a *app) frame() *scene.Picture {
	a.Picture, a.controls = scene.Picture{Views: a.Views[:0], Sprites: a.Sprites[:0]}, a.controls[:0]
	stage := a.show.draw(a)
	if !a.showHelp {
		corner := image.Pt(stage.Max.X-a.px(10), stage.Min.Y+a.px(10))
		a.push(image.Rect(corner.X-a.px(28), corner.Y, corner.X, corner.Y+a.px(28)), "?", false, func() { a.showHelp = true })
	}
	if a.messageLeft > 0 {
		top := stage
		top.Max.Y = top.Min.Y + a.px(48)
		a.Label(&a.letters, top, a.message, a.px(14))
	}
	return &a.Picture
}

// stage adds n labelled figures in a grid, and returns their cells.
func (a *app) stage(area image.Rectangle, n int, figure func(i int) (actor *scene.Actor, t float64, label string)) []image.Rectangle {
	cells := scene.Grid(area, n, scene.Columns(n, area.Size()))
	for i, cell := range cells {
		actor, t, label := figure(i)
		a.Views = append(a.Views, actor.View(cell, a.orbit, t))
		a.Label(&a.letters, cell, label, min(a.px(18), scene.LabelSize(cells[0])))
	}
	return cells
}

// drawHelp lists the keys across the top of an area, and returns the rest of it.
func (a *app) drawHelp(area image.Rectangle) image.Rectangle {
	if !a.showHelp {
		return area
	}
	start := area.Min.Add(image.Pt(a.px(14), a.px(18)))
	at := start
	for _, h := range slices.Concat(a.show.help(), commonHints) {
		keys, effect := a.letters.Set(h.keys, a.px(12), a.size.X), a.letters.Set(h.effect, a.px(12), a.size.X)
		capWidth := keys.Rect.Dx() + a.px(12)
		if at.X+capWidth+effect.Rect.Dx()+a.px(14) > area.Max.X {
			at = image.Pt(start.X, at.Y+a.px(24))
		}
		a.Box(image.Rect(at.X, at.Y-a.px(10), at.X+capWidth, at.Y+a.px(10)), float64(a.px(5)), scene.LightTile)
		a.Text(keys, at.Add(image.Pt(capWidth/2, 0)), centre, scene.Ink)
		at.X = a.Text(effect, at.Add(image.Pt(capWidth+a.px(5), 0)), left, scene.Muted).Max.X + a.px(14)
	}
	area.Min.Y = min(at.Y+a.px(18), area.Max.Y-1)
	a.Box(image.Rect(area.Min.X, area.Min.Y-1, area.Max.X, area.Min.Y), 0, scene.DarkTile)
	return area
}

// say shows a message for a few seconds, and passes it on.
func (a *app) say(format string, args ...any) {
	a.message, a.messageLeft = fmt.Sprintf(format, args...), 4
	if a.options.Notify != nil {
		a.options.Notify(a.message)
	}
}

// freePath returns the first numbered file name that is not taken.
func (a *app) freePath(stem, ext string) string {
	for n := 1; ; n++ {
		path := filepath.Join(a.options.Folder, fmt.Sprintf("%s-%03d%s", stem, n, ext))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// save writes something under a free name, and tells the user how it went.
func (a *app) save(stem, ext, what string, write func(path string) error) error {
	path := a.freePath(stem, ext)
	if err := write(path); err != nil {
		a.say("could not save %s: %v", what, err)
		return err
	}
	a.say("saved %s as %s", what, path)
	return nil
}

// resize takes the picture's size, and how many pixels the screen has to a
// point. In a small window the controls shrink, to leave room for the figures.
func (a *app) resize(size image.Point, density float64) {
	const roomyWidth, roomyHeight = 800, 540 // points: ten styles fit without scrolling
	size = image.Pt(max(size.X, smallest.X/2), max(size.Y, smallest.Y/2))
	a.size = size
	a.scale = min(max(density, 1), float64(size.X)/roomyWidth, float64(size.Y)/roomyHeight)
}
