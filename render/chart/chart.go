// Package chart plots models and motion with gonum/plot, as PNG or SVG.
//
// Time is in seconds, angles are in degrees and lengths are in metres, by the
// unit that a clip's body gives. Sizes are in pixels. Left is orange and right
// is blue, as in package render.
package chart

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"example.com/mocap/render/internal/scene"
)

// A Chart is a titled grid of plots.
type Chart struct {
	// Width and Height start at a size that suits the chart. Changing them
	// scales the lettering too.
	Width, Height int

	title  string
	legend []entry
	panels [][]*plot.Plot // by row; nil leaves a space
	layout vg.Point       // the size that the lettering is chosen for
	square bool           // a unit is as long across as it is up
}

// An entry names a colour.
type entry struct {
	name  string
	color color.Color
}

// pixelsPerPoint makes a chart sharp at the width of a page.
const pixelsPerPoint = 1.5

func newChart(title string, width, height vg.Length, panels [][]*plot.Plot, legend ...entry) *Chart {
	return &Chart{
		Width: int(pixelsPerPoint * width), Height: int(pixelsPerPoint * height),
		title: title, legend: legend, panels: panels, layout: vg.Point{X: width, Y: height},
	}
}

// PNG writes the chart as pixels.
func (c *Chart) PNG(w io.Writer) error {
	img := image.NewRGBA(image.Rect(0, 0, c.Width, c.Height))
	canvas := vgimg.NewWith(vgimg.UseImage(img), vgimg.UseDPI(max(1, int(72*c.scale()))))
	c.draw(draw.New(canvas))
	return png.Encode(w, canvas.Image())
}

// SVG writes the chart as lines and text.
func (c *Chart) SVG(w io.Writer) error {
	canvas := vgsvg.New(vg.Length(float64(c.Width)/c.scale()), vg.Length(float64(c.Height)/c.scale()))
	c.draw(draw.New(canvas))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// Few machines have Liberation, and Arial has the same widths. vgsvg calls its
	// PNG images JPEG, and does not let them stretch.
	_, err := strings.NewReplacer(
		`style="font-family:Liberation Sans`, `style="font-family:Liberation Sans,Arial,sans-serif`,
		`href="data:image/jpg`, `href="data:image/png`,
		`<image `, `<image preserveAspectRatio="none" `,
	).WriteString(w, svg.String())
	return err
}

// scale returns the pixels to a point.
func (c *Chart) scale() float64 {
	return min(float64(c.Width)/float64(c.layout.X), float64(c.Height)/float64(c.layout.Y))
}

func (c *Chart) draw(page draw.Canvas) {
	const margin = 18
	page.SetColor(scene.Paper)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -margin, margin/2, -margin)
	page.FillText(lettering(15, scene.Ink), vg.Point{X: page.Min.X, Y: page.Max.Y - 6}, plain(c.title, 100))
	at := vg.Point{X: page.Min.X, Y: page.Max.Y - 8}
	for i, e := range c.legend {
		style, name := lettering(10, scene.Muted), plain(e.name, 48)
		if i == 0 || at.X+18+style.Width(name) > page.Max.X {
			at = vg.Point{X: page.Min.X, Y: at.Y - 18}
		}
		page.StrokeLine2(draw.LineStyle{Color: e.color, Width: 3}, at.X, at.Y, at.X+13, at.Y)
		page.FillText(style, vg.Point{X: at.X + 18, Y: at.Y}, name)
		at.X += 32 + 1.12*style.Width(name) // An SVG may be shown in a wider font.
	}
	page.Max.Y = at.Y - 18
	tiles := draw.Tiles{Rows: len(c.panels), Cols: len(c.panels[0]), PadX: 20, PadY: 12}
	for i, row := range plot.Align(c.panels, tiles, page) {
		for j, cell := range row {
			if p := c.panels[i][j]; p != nil && c.square {
				squared(*p, cell).Draw(cell)
			} else if p != nil {
				p.Draw(cell)
			}
		}
	}
}

// squared returns p with one axis widened, so that both have the same scale.
func squared(p plot.Plot, cell draw.Canvas) *plot.Plot {
	// The ticks' labels, and so the room that is left, change with the range.
	for range 2 {
		area := p.DataCanvas(cell)
		width, height := float64(area.Size().X), float64(area.Size().Y)
		perPoint := max((p.X.Max-p.X.Min)/width, (p.Y.Max-p.Y.Min)/height)
		x, y := (p.X.Min+p.X.Max)/2, (p.Y.Min+p.Y.Max)/2
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = x-perPoint*width/2, x+perPoint*width/2, y-perPoint*height/2, y+perPoint*height/2
	}
	return &p
}

func lettering(size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

// plain returns a user's text as one line that XML can hold, of at most so many letters.
func plain(s string, letters int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s))
	if len(runes) <= letters {
		return string(runes)
	}
	return string(runes[:letters/2]) + "…" + string(runes[len(runes)-letters/2+1:])
}

// newPanel returns an empty plot in the house style.
func newPanel(title, x, y string) *plot.Plot {
	p := plot.New()
	restyle := func(style *text.Style, size vg.Length, c color.Color) {
		style.Font, style.Color = lettering(size, c).Font, c
	}
	p.BackgroundColor = nil
	p.Title.Text, p.Title.Padding, p.X.Label.Text, p.Y.Label.Text = plain(title, 44), 4, x, y
	restyle(&p.Title.TextStyle, 11, scene.Ink)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, 10, scene.Muted)
		restyle(&axis.Tick.Label, 9, scene.Muted)
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
		axis.Padding, axis.Label.Padding, axis.Tick.Length, axis.Tick.Marker = 0, 4, 3, roundTicks{}
	}
	rule := draw.LineStyle{Color: scene.LightTile, Width: 0.75}
	p.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	return p
}

// seriesColor returns the colour of line i, where lines are not sides of a body.
func seriesColor(i int) color.NRGBA {
	colors := [...]color.NRGBA{
		scene.Right, scene.Left, {22, 163, 127, 255}, {160, 94, 214, 255}, {222, 68, 96, 255},
		scene.Trunk, {196, 166, 20, 255}, {30, 184, 214, 255}, {150, 98, 60, 255}, scene.Ink,
	}
	return colors[i%len(colors)]
}
