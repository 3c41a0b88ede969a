package scene

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var typeface = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gomedium.TTF)) })

// must is for calls that can fail only if the built-in font is damaged.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A Typesetter turns lines of text into masks, and remembers the recent ones.
// The zero value is ready to use.
type Typesetter struct {
	faces map[int]font.Face
	masks map[line]*image.Alpha
}

type line struct {
	text        string
	size, width int
}

// Set returns text in letters size pixels high, cut short to fit width.
func (t *Typesetter) Set(text string, size, width int) *image.Alpha {
	key := line{text, max(size, 1), width}
	if mask, ok := t.masks[key]; ok {
		return mask
	}
	if t.masks == nil || len(t.masks) > 1000 {
		t.faces, t.masks = map[int]font.Face{}, map[line]*image.Alpha{}
	}
	face, ok := t.faces[key.size]
	if !ok {
		face = must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(key.size), DPI: 72}))
		t.faces[key.size] = face
	}
	text = shorten(face, text, width)
	mask := image.NewAlpha(image.Rect(0, 0, font.MeasureString(face, text).Ceil()+1, key.size*4/3+1))
	(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.P(0, key.size)}).DrawString(text)
	t.masks[key] = mask
	return mask
}

// shorten cuts the middle out of a text that is too wide, since the names of
// takes tend to differ at their ends.
func shorten(face font.Face, text string, width int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	runes := []rune(text)
	for keep := min(len(runes)-1, width); keep >= 0 && font.MeasureString(face, text).Ceil() > width; keep-- {
		text = string(runes[:keep/2]) + "…" + string(runes[len(runes)-(keep+1)/2:])
	}
	return text
}

// Text adds a mask with its left edge, middle or right edge at a point, as align
// is 0, 0.5 or 1. It is centred on the point from top to bottom.
func (p *Picture) Text(mask *image.Alpha, at image.Point, align float64, c color.NRGBA) image.Rectangle {
	rect := mask.Rect.Add(at.Sub(image.Pt(int(align*float64(mask.Rect.Dx())), mask.Rect.Dy()/2)))
	p.Sprites = append(p.Sprites, Sprite{Rect: rect, Color: c, Mask: mask})
	return rect
}

// Label adds a name tag at the bottom of a view, in letters size pixels high.
func (p *Picture) Label(t *Typesetter, view image.Rectangle, text string, size int) {
	if text == "" {
		return
	}
	mask := t.Set(text, size, view.Dx()-2*size)
	at := image.Pt((view.Min.X+view.Max.X)/2, view.Max.Y-size*5/4)
	half := image.Pt(mask.Rect.Dx()/2+size*2/3, size*4/5)
	p.Box(image.Rectangle{at.Sub(half), at.Add(half)}, float64(size), Ink)
	p.Text(mask, at, 0.5, Paper)
}

// LabelSize returns the size of letters that suits a view.
func LabelSize(view image.Rectangle) int { return max(10, min(view.Dy()/24+2, view.Dx()/12)) }

// BlendName returns the label of a blend of styles whose weights sum to 1.
func BlendName(styles []string, weights []float64) string {
	var order []int
	for style, weight := range weights {
		if weight > 0 {
			order = append(order, style)
		}
	}
	if len(order) == 1 {
		return styles[order[0]]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var parts []string
	for _, style := range order[:min(len(order), 3)] {
		parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*weights[style], styles[style]))
	}
	if len(order) > len(parts) {
		parts = append(parts, fmt.Sprintf("%d more", len(order)-len(parts)))
	}
	return strings.Join(parts, " + ")
}
