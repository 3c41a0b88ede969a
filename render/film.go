package render

import (
	"context"
	"image"
	"io"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/mocap/render/internal/scene"
)

// A film is tracks laid out in a grid, and the moments at which they are drawn.
type film struct {
	Options
	players []*player
	size    image.Point
	cells   []image.Rectangle
	frames  int
	letters scene.Typesetter
}

// newFilm needs the frame rate to be set.
func newFilm(tracks []Track, o Options) (*film, error) {
	if err := o.check(tracks); err != nil {
		return nil, err
	}
	f := &film{Options: o, frames: 1}
	for _, track := range tracks {
		f.players = append(f.players, newPlayer(track))
		f.frames = max(f.frames, int(math.Round(track.seconds()*o.FPS)))
	}
	n, columns := len(tracks), min(o.Columns, len(tracks))
	if columns == 0 && o.Width > 0 && o.Height > 0 {
		columns = scene.Columns(n, image.Pt(o.Width, o.Height))
	} else if columns == 0 {
		columns = scene.Columns(n, image.Pt(16, 9))
	}
	cell := image.Pt(max(192, 640/columns/2*2), 360)
	if n > columns {
		cell.Y = 270
	}
	var err error
	f.size, f.cells, err = o.layout(n, columns, cell)
	return f, err
}

func (f *film) picture(frame int) *scene.Picture {
	seconds := float64(frame) / f.FPS
	picture := &scene.Picture{}
	for i, p := range f.players {
		picture.Views = append(picture.Views, p.view(f.cells[i], f.orbit(), seconds))
		picture.Label(&f.letters, f.cells[i], p.label(seconds), scene.LabelSize(f.cells[0]))
	}
	return picture
}

// An encoder turns a frame's image into bytes, which last until its next call.
type encoder func(frame int, img *image.RGBA) []byte

// write paints and encodes frames on every core, and writes them to w in order.
func (f *film) write(ctx context.Context, w io.Writer, newEncoder func() encoder) error {
	// A worker holds about ten bytes a pixel, and up to 10 MB of tables. Together
	// they stay under 500 MB, unless one alone needs more.
	workers := max(1, min(runtime.GOMAXPROCS(0), f.frames, 50e6/(f.size.X*f.size.Y+1e6)))
	// Worker i takes every workers-th frame. Two batons go round them, so that
	// they read the tracks in turn and write in turn.
	read, written := newRing(workers), newRing(workers)
	group, ctx := errgroup.WithContext(ctx)
	for i := range workers {
		group.Go(func() error {
			canvas, encode := scene.NewCanvas(f.size), newEncoder()
			for frame := i; frame < f.frames; frame += workers {
				var picture *scene.Picture
				if err := read.inTurn(ctx, i, func() error { picture = f.picture(frame); return nil }); err != nil {
					return err
				}
				canvas.Paint(picture)
				data := encode(frame, canvas.Image)
				if err := written.inTurn(ctx, i, func() error { return f.emit(w, data, frame) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (f *film) emit(w io.Writer, data []byte, frame int) error {
	_, err := w.Write(data)
	if err == nil && f.Progress != nil {
		f.Progress(frame+1, f.frames)
	}
	return err
}

// A ring passes one baton from each worker to the next.
type ring []chan struct{}

func newRing(workers int) ring {
	r := make(ring, workers)
	for i := range r {
		r[i] = make(chan struct{}, 1)
	}
	r[0] <- struct{}{}
	return r
}

// inTurn waits for the baton, does the work and, unless it fails, passes the baton on.
func (r ring) inTurn(ctx context.Context, worker int, work func() error) error {
	select {
	case <-ctx.Done():
	case <-r[worker]:
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := work(); err != nil {
		return err
	}
	r[(worker+1)%len(r)] <- struct{}{}
	return nil
}
