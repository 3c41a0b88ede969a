// Package viewer shows motion in a window: a model that walks live and is
// steered from the keyboard, or clips side by side on a timeline.
//
// The window needs cgo, OpenGL 3.3 and the build tag "viewer". Without the tag
// the package still builds, and its functions say so. A process can open one
// window, once, and on macOS only from the main goroutine.
//
// Lengths and axes are the skeleton's own, as in package render. Sizes are in
// the window system's pixels and time is in seconds.
package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"time"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/gait"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/render"
)

// Options says how the window opens. The zero value works.
type Options struct {
	Width, Height int // 1280 by 720 by default

	// Screenshot, if set, is a PNG file to draw one frame to, after which the
	// window closes.
	Screenshot string

	// Folder takes the recordings and pictures that the user saves, under names
	// that are not yet taken. It is the current folder by default.
	Folder string

	// Notify, if set, is told of each file saved and each that could not be.
	Notify func(message string)
}

var smallest = image.Pt(640, 400)

// Start says how a live model begins. The zero value is its first style, alone.
type Start struct {
	gait.WalkOptions
	All bool // every style side by side
}

// Live runs a model until the window is closed or ctx is done. A recording that
// is still running is then saved.
func Live(ctx context.Context, model *gait.Model, start Start, o Options) error {
	show, err := modelShow(model, start)
	if err != nil {
		return err
	}
	return run(ctx, show, o)
}

func modelShow(model *gait.Model, start Start) (*live, error) {
	c := cast{model.Skeleton, model.Body, model.Styles(), func(style gait.Blend) walker {
		options := start.WalkOptions
		options.Style = style
		start.Seed++ // So that no two walk in step.
		return model.NewWalker(options)
	}}
	if s := start.Style; s != nil && (len(s) != len(c.styles) || !(floats.Sum(s) > 0 && floats.Min(s) >= 0)) {
		return nil, fmt.Errorf("the style needs %d weights, none negative and not all 0", len(c.styles))
	}
	show := newLive(c, start.Style)
	if start.All {
		show.setAll(true)
	}
	return show, nil
}

// Play shows clips side by side until the window is closed or ctx is done.
func Play(ctx context.Context, clips []render.Clip, o Options) error {
	show, err := newPlayback(clips)
	if err != nil {
		return err
	}
	return run(ctx, show, o)
}

// A display is a window. It hands what the user does to the app that it was opened for.
type display interface {
	// poll handles pending input and reports whether the window is still open.
	poll() bool
	paint()
	// capture returns what was last painted. It must come before present.
	capture() *image.RGBA
	present(title string)
	close()
}

func run(ctx context.Context, show show, o Options) error {
	size := image.Pt(cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720))
	if size.X < smallest.X || size.Y < smallest.Y || max(size.X, size.Y) > render.MaxSide {
		return render.OptionError(fmt.Sprintf("a window may be from %dx%d to %[3]dx%[3]d, not %dx%d", smallest.X, smallest.Y, render.MaxSide, size.X, size.Y))
	}
	a := newApp(show, size, o)
	d, err := open(a)
	if err != nil {
		return err
	}
	defer d.close()
	if o.Screenshot != "" {
		show.pose()
		d.poll()
		d.paint()
		return savePNG(o.Screenshot, d.capture())
	}
	return a.loop(ctx, d)
}

// loop draws frames until the user leaves. The show moves by the clock, so slow
// drawing drops frames and never slows the motion.
func (a *app) loop(ctx context.Context, d display) error {
	// Without it, a display that does not wait for its monitor would use a whole core.
	const shortestFrame = time.Second / 250
	for last := time.Now(); ctx.Err() == nil && d.poll() && !a.quit; {
		time.Sleep(shortestFrame - time.Since(last))
		now := time.Now()
		a.advance(now.Sub(last).Seconds())
		last = now
		d.paint()
		if a.snap {
			a.snap = false
			_ = a.save("picture", ".png", "the window", func(path string) error { return savePNG(path, d.capture()) }) // shown to the user
		}
		d.present("mocap: " + a.show.title())
	}
	return errors.Join(a.leave(), context.Cause(ctx))
}

// leave saves what is unsaved. There is no later chance, so if the folder cannot
// take it, it goes among the system's temporary files.
func (a *app) leave() error {
	err := a.show.finish(a)
	if err != nil {
		a.options.Folder = os.TempDir()
		return errors.Join(err, a.show.finish(a))
	}
	return nil
}

func savePNG(path string, img image.Image) error {
	return safefile.Write(path, func(w io.Writer) error { return png.Encode(w, img) })
}
