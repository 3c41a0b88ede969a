package render

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"

	"example.com/mocap/render/internal/scene"
)

const maxPoses = 100

// PNG writes a row of poses for each track, evenly spaced from its first frame
// to its last. A single pose is the middle one.
func PNG(ctx context.Context, w io.Writer, tracks []Track, o Options) error {
	if err := o.check(tracks); err != nil {
		return err
	}
	poses := cmp.Or(o.Poses, 8)
	if poses > maxPoses {
		return optionErrorf("a strip holds up to %d poses, not %d", maxPoses, poses)
	}
	size, cells, err := o.layout(len(tracks)*poses, poses, image.Pt(200, 300))
	if err != nil {
		return err
	}
	var picture scene.Picture
	var letters scene.Typesetter
	letterSize := scene.LabelSize(cells[0])
	for row, track := range tracks {
		p, last := newPlayer(track), ""
		for i, cell := range cells[row*poses:][:poses] {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			share := 0.5
			if poses > 1 {
				share = float64(i) / float64(poses-1)
			}
			seconds := share * (track.seconds() - track.Stream.FrameTime)
			picture.Views = append(picture.Views, p.view(cell, o.orbit(), seconds))
			clock := letters.Set(fmt.Sprintf("%.2f s", seconds), letterSize-1, cell.Dx())
			picture.Text(clock, cell.Min.Add(image.Pt(letterSize/2, letterSize)), 0, scene.Muted)
			if label := p.label(seconds); label != last {
				picture.Label(&letters, cell, label, letterSize)
				last = label
			}
		}
	}
	canvas := scene.NewCanvas(size)
	canvas.Paint(&picture)
	return png.Encode(w, canvas.Image)
}
