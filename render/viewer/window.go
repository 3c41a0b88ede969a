//go:build viewer

package viewer

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/window"
)

// macOS lets only the first thread open a window, so keep the main goroutine on it.
func init() {
	if runtime.GOOS == "darwin" {
		runtime.LockOSThread()
	}
}

// A glDisplay is the g3n window.
type glDisplay struct {
	*window.GlfwWindow
	app     *app
	painter *painter
	title   string
}

var namedKeys = map[window.Key]key{
	window.KeyLeft: keyLeft, window.KeyRight: keyRight, window.KeyUp: keyUp, window.KeyDown: keyDown,
	window.KeyHome: keyHome, window.KeyEnd: keyEnd, window.KeyTab: keyTab, window.KeyEscape: keyEscape,
}

// createWindow turns the ways in which g3n fails into an error. With no display,
// GLFW logs the cause and then panics at its next call.
func createWindow(size image.Point) (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return window.Init(size.X, size.Y, "mocap")
}

func open(a *app) (display, error) {
	if err := createWindow(a.size); err != nil {
		return nil, windowError(err)
	}
	d := &glDisplay{GlfwWindow: window.Get().(*window.GlfwWindow), app: a}
	var err error
	if d.painter, err = newPainter(d.Gls()); err != nil {
		d.close()
		return nil, windowError(err)
	}
	d.SetSizeLimits(smallest.X, smallest.Y, -1, -1)
	d.SetSwapInterval(1)
	x, y := d.GetCursorPos()
	a.move(d.pixel(float32(x), float32(y)))
	d.listen()
	return d, nil
}

func (d *glDisplay) listen() {
	for name, down := range map[string]bool{window.OnKeyDown: true, window.OnKeyRepeat: true, window.OnKeyUp: false} {
		on(d, name, func(e *window.KeyEvent) {
			k, named := namedKeys[e.Key]
			switch {
			case down && e.Mods&(window.ModControl|window.ModAlt|window.ModSuper) != 0: // The desktop's shortcuts are not ours.
				return
			case e.Key >= window.KeyKP0 && e.Key <= window.KeyKP9:
				k = '0' + key(e.Key-window.KeyKP0)
			case !named:
				k = key(max(e.Key, 0)) // A printing key's code is its character.
			}
			d.app.key(k, down)
		})
	}
	for name, down := range map[string]bool{window.OnMouseDown: true, window.OnMouseUp: false} {
		// The event says where the pointer is now. After a slow frame that is far
		// from where the button was pressed, which is where it last moved to.
		on(d, name, func(*window.MouseEvent) { d.app.button(d.app.pointer, down) })
	}
	on(d, window.OnCursor, func(e *window.CursorEvent) { d.app.move(d.pixel(e.Xpos, e.Ypos)) })
	on(d, window.OnScroll, func(e *window.ScrollEvent) { d.app.wheel(float64(e.Yoffset)) })
}

func on[Event any](d *glDisplay, name string, handle func(*Event)) {
	d.Subscribe(name, func(_ string, event any) { handle(event.(*Event)) })
}

// pixel returns a point of the window in the framebuffer, which is larger on a Retina screen.
func (d *glDisplay) pixel(x, y float32) image.Point {
	scaleX, scaleY := d.GetScale()
	return image.Pt(int(float64(x)*scaleX), int(float64(y)*scaleY))
}

func (d *glDisplay) poll() bool {
	d.PollEvents()
	// A window that is minimised has no size.
	if width, height := d.GetFramebufferSize(); width > 0 && height > 0 {
		density, _ := d.GetContentScale()
		d.app.resize(image.Pt(width, height), float64(density))
	}
	return !d.ShouldClose()
}

func (d *glDisplay) paint() { d.painter.paint(d.app.frame(), d.app.size) }

func (d *glDisplay) capture() *image.RGBA {
	size := d.app.size
	img := image.NewRGBA(image.Rectangle{Max: size})
	// OpenGL's rows run upwards, and its alpha is whatever blending left.
	pix := d.Gls().ReadPixels(0, 0, size.X, size.Y, gls.RGBA, gls.UNSIGNED_BYTE)
	for y := range size.Y {
		copy(img.Pix[y*img.Stride:][:img.Stride], pix[(size.Y-1-y)*img.Stride:])
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func (d *glDisplay) present(title string) {
	if title != d.title {
		d.title = title
		d.SetTitle(title)
	}
	d.SwapBuffers()
}

func (d *glDisplay) close() { d.Destroy() }

func windowError(cause error) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no display to open a window on: set DISPLAY, or use 'mocap render'")
	}
	return fmt.Errorf("cannot open a window with OpenGL 3.3: check the display and its driver, or use 'mocap render' (%w)", cause)
}
