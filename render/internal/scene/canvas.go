package scene

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"example.com/mocap/internal/series"
)

// A Canvas paints pictures in software. Every edge is smoothed by the share of
// the pixel that it covers, so nothing is sampled twice.
type Canvas struct {
	Image  *image.RGBA
	depth  []float32 // of the nearest solid, and noDepth between views
	shadow []uint8   // and 0 between views
}

const noDepth = -math.MaxFloat32

// NewCanvas returns a canvas of a size in pixels.
func NewCanvas(size image.Point) *Canvas {
	c := &Canvas{image.NewRGBA(image.Rectangle{Max: size}), make([]float32, size.X*size.Y), make([]uint8, size.X*size.Y)}
	for i := range c.depth {
		c.depth[i] = noDepth
	}
	return c
}

// Paint replaces the image with p, whose views must lie inside it.
func (c *Canvas) Paint(p *Picture) {
	fill(c.Image.Pix, pack(Paper))
	for i := range p.Views {
		view := &p.Views[i]
		c.floor(view)
		c.shadows(view)
		for _, mark := range view.Marks {
			tint, opacity := pack(mark.Color), float32(mark.Color.A)
			c.decal(&view.Lens, &mark, func(at int, cover float32) { c.blend(at, tint, uint32(cover*opacity)) })
		}
		c.solids(view.Solids)
	}
	for _, sprite := range p.Sprites {
		c.sprite(sprite)
	}
}

// A pixel is a colour as an image.RGBA stores it, red lowest.
type pixel = uint32

func pack(c color.NRGBA) pixel { return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | 255<<24 }

func fill(pix []uint8, p pixel) {
	if len(pix) == 0 {
		return
	}
	binary.LittleEndian.PutUint32(pix, p)
	for n := 4; n < len(pix); n *= 2 {
		copy(pix[n:], pix[:n])
	}
}

// mix returns the pixel share/256 of the way from a to b.
func mix(a, b pixel, share uint32) pixel {
	const redBlue, green = 0xff00ff, 0xff00
	return ((a&redBlue*(256-share)+b&redBlue*share)>>8)&redBlue | ((a&green*(256-share)+b&green*share)>>8)&green | 255<<24
}

// blend paints over the pixel with index at, with an opacity from 0 to 255.
func (c *Canvas) blend(at int, p pixel, opacity uint32) {
	pix := c.Image.Pix[4*at:]
	binary.LittleEndian.PutUint32(pix, mix(binary.LittleEndian.Uint32(pix), p, opacity+opacity>>7))
}

// A row is the line of floor that one row of pixels sees. The camera never
// rolls, so it has one depth.
type row struct {
	depth, y float64
	dx, dy   float64 // the ground that one pixel spans
}

func (l *Lens) row(y int) row {
	up := (l.Y - float64(y) - 0.5) / l.Focal
	depth := l.Height / max(l.Sin-up*l.Cos, 1e-6)
	return row{depth, depth * (l.Cos + up*l.Sin), depth / l.Focal, depth * depth / (l.Height * l.Focal)}
}

func (c *Canvas) floor(v *View) {
	for y := v.Rect.Min.Y; y < v.Rect.Max.Y; y++ {
		pix := c.Image.Pix[c.Image.PixOffset(v.Rect.Min.X, y):][:4*v.Rect.Dx()]
		r := v.Lens.row(y)
		if r.depth >= v.FogEnd {
			fill(pix, pack(Sky))
			continue
		}
		fog := series.Ramp(r.depth, v.FogStart, v.FogEnd)
		dark, light := pack(Mix(DarkTile, Sky, fog)), pack(Mix(LightTile, Sky, fog))
		var tones [32]pixel
		for i := range 17 {
			tones[i] = mix(dark, light, uint32(16*i))
		}
		left := (float64(v.Rect.Min.X) + 0.5 - v.Lens.X) * r.dx
		var waves [2]wave
		for i := range waves {
			waves[i] = newWave(v.TileOrigin[i]+left*v.TileRight[i]+r.y*v.TileAhead[i], r.dx*v.TileRight[i], r.dy*v.TileAhead[i])
		}
		a, b := waves[0], waves[1]
		for ; len(pix) >= 4; pix = pix[4:] {
			binary.LittleEndian.PutUint32(pix, tones[(a.value()*b.value()+4096+256)>>9&31])
			a.phase += a.step
			b.phase += b.step
		}
	}
}

// A wave is the tiles' stripes in one direction, along a row of pixels. Its phase
// is in fixed point, and wraps round every two tiles.
type wave struct {
	phase, step int32
	gain        int64
}

func newWave(start, dx, dy float64) wave {
	const tile = 1 << 31
	return wave{int32(int64(start * tile)), int32(int64(dx * tile)), int64(512 / (math.Abs(dx) + math.Abs(dy) + 1e-6))}
}

// value returns the stripe's mean over the pixel, from -64 to 64.
func (w wave) value() int64 {
	fromEdge := int64(w.phase^w.phase>>31) - 1<<30
	return max(-64, min(64, fromEdge*w.gain>>33))
}

// decal calls paint with the index and the covered share of each of d's pixels.
func (c *Canvas) decal(lens *Lens, d *Decal, paint func(at int, cover float32)) {
	width := c.Image.Rect.Dx()
	reach := 1 / (d.Along[0]*d.Along[0] + d.Along[1]*d.Along[1] + 1e-9)
	for y := d.Box.Min.Y; y < d.Box.Max.Y; y++ {
		r := lens.row(y)
		dx, dy, py := float32(r.dx), float32(r.dy), float32(r.y)-d.Start[1]
		for x := d.Box.Min.X; x < d.Box.Max.X; x++ {
			px := (float32(x)+0.5-float32(lens.X))*dx - d.Start[0]
			t := saturate((px*d.Along[0] + py*d.Along[1]) * reach)
			ox, oy := px-t*d.Along[0], py-t*d.Along[1]
			radius, blur := d.Start[2]+t*d.Along[2], d.Start[3]+t*d.Along[3]
			far, square := radius+blur+dy, ox*ox+oy*oy+1e-12
			if square > far*far {
				continue
			}
			distance := sqrt(square)
			blur += 0.5 * sqrt((ox*ox*dx*dx+oy*oy*dy*dy)/square)
			if cover := saturate(0.5 + 0.5*(radius-distance)/(blur+1e-6)); cover > 0 {
				paint(y*width+x, cover*cover*(3-2*cover))
			}
		}
	}
}

func (c *Canvas) shadows(v *View) {
	var all image.Rectangle
	for _, shadow := range v.Shadows {
		all = all.Union(shadow.Box)
		opacity := float32(shadow.Color.A)
		c.decal(&v.Lens, &shadow, func(at int, cover float32) { c.shadow[at] = max(c.shadow[at], uint8(cover*opacity)) })
	}
	for y := all.Min.Y; y < all.Max.Y; y++ {
		start := y*c.Image.Rect.Dx() + all.Min.X
		shadow := c.shadow[start:][:all.Dx()]
		for i, dark := range shadow {
			if dark > 0 {
				p := c.Image.Pix[4*(start+i):][:3]
				times := func(a, b uint8) uint8 { return uint8(uint32(a) * uint32(b) / 255) }
				c.blend(start+i, pack(color.NRGBA{R: times(p[0], Shade.R), G: times(p[1], Shade.G), B: times(p[2], Shade.B)}), uint32(dark))
			}
		}
		clear(shadow)
	}
}

func (c *Canvas) sprite(s Sprite) {
	area, tint := s.Rect.Intersect(c.Image.Rect), pack(s.Color)
	// Where the box is a pixel's distance inside a round corner's centre.
	inward := func(i, low, high int) float64 { return max(0, s.Radius-0.5-float64(min(i-low, high-1-i))) }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			cover := uint32(255)
			if s.Mask != nil {
				cover = uint32(s.Mask.AlphaAt(x-s.Rect.Min.X, y-s.Rect.Min.Y).A)
			} else if dx, dy := inward(x, s.Rect.Min.X, s.Rect.Max.X), inward(y, s.Rect.Min.Y, s.Rect.Max.Y); dx > 0 && dy > 0 {
				cover = uint32(255 * series.Clamp(s.Radius+0.5-math.Hypot(dx, dy), 0, 1))
			}
			c.blend(y*c.Image.Rect.Dx()+x, tint, cover*uint32(s.Color.A)/255)
		}
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// saturate holds x between 0 and 1.
func saturate(x float32) float32 {
	if x > 1 {
		return 1
	}
	if x > 0 {
		return x
	}
	return 0
}
