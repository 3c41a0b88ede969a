package viewer

import (
	"image"

	"example.com/mocap/render/internal/scene"
)

const activityFrames = 48

// An activity is the hidden units' recent values, from 0 to 1.
type activity struct {
	rows   [activityFrames][]float32 // a ring
	frames int
	mask   *image.Alpha // nil when stale
}

func (h *activity) add(hidden []float32) {
	row := &h.rows[h.frames%activityFrames]
	*row = append((*row)[:0], hidden...)
	h.frames++
	h.mask = nil
}

// draw adds the units from left to right, with the newest frame at the top.
func (h *activity) draw(a *app, rect image.Rectangle) {
	if h.mask == nil || h.mask.Rect.Size() != rect.Size() {
		h.mask = image.NewAlpha(image.Rectangle{Max: rect.Size()})
		for y := range rect.Dy() {
			age := y * activityFrames / rect.Dy()
			if age >= h.frames {
				break
			}
			row, strength := h.rows[(h.frames-1-age)%activityFrames], 255*(1-0.6*float32(age)/activityFrames)
			for x := 0; x < rect.Dx() && len(row) > 0; x++ {
				h.mask.Pix[y*h.mask.Stride+x] = uint8(strength * max(0, min(1, row[x*len(row)/rect.Dx()])))
			}
		}
	}
	a.Box(rect, 0, scene.Sky)
	a.Sprites = append(a.Sprites, scene.Sprite{Rect: rect, Color: scene.Right, Mask: h.mask})
}
