package viewer

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"example.com/mocap/gait"
	"example.com/mocap/internal/series"
	"example.com/mocap/render/internal/scene"
)

const rowHeight = 30 // points

func (l *live) draw(a *app) image.Rectangle {
	side := image.Rect(0, 0, a.px(288), a.size.Y)
	strip := image.Rect(side.Max.X+1, a.size.Y-a.px(88), a.size.X, a.size.Y)
	stage := a.drawHelp(image.Rect(strip.Min.X, 0, a.size.X, strip.Min.Y))
	performers := l.onStage()
	cells := a.stage(stage, len(performers), func(i int) (*scene.Actor, float64, string) {
		return performers[i].actor, l.behind / gait.FrameTime, l.name(i)
	})
	for i, cell := range cells {
		if l.all {
			corner := image.Rect(cell.Min.X, cell.Max.Y-a.px(32), cell.Max.X, cell.Max.Y)
			a.controls = append(a.controls, control{rect: corner, name: "label " + l.styles[i], click: func() { l.setStyle(a, l.only(i)) }})
		}
	}

	a.panel(side, func(notches float64) { l.scroll -= notches })
	inner := side.Inset(a.px(18))
	steering := image.Rect(inner.Min.X, inner.Max.Y-a.px(168), inner.Max.X, inner.Max.Y)
	l.drawStyles(a, image.Rect(inner.Min.X, inner.Min.Y, inner.Max.X, steering.Min.Y-a.px(8)))
	l.drawSteering(a, steering)

	a.panel(strip, nil)
	remark := fmt.Sprintf("%d units across, the last %.1f s down", len(performers[0].Hidden()), activityFrames*gait.FrameTime)
	if l.all {
		remark = l.name(l.watched()) + ": " + remark
	}
	a.heading(strip.Min.Add(image.Pt(a.px(18), a.px(16))), strip.Max.X-a.px(18), "HIDDEN UNITS", remark)
	l.activity.draw(a, image.Rect(strip.Min.X+a.px(18), strip.Min.Y+a.px(30), strip.Max.X-a.px(18), strip.Max.Y-a.px(10)))

	if l.recording {
		at := stage.Min.Add(image.Pt(a.px(22), a.px(24)))
		a.Box(image.Rectangle{at, at}.Inset(-a.px(6)), math.Inf(1), alarm)
		a.text(fmt.Sprintf("%.1f s", l.takes[0].clip.Seconds()), 14, at.Add(image.Pt(a.px(14), 0)), left, alarm)
	}
	return stage
}

// heading adds a section's name at a point, and a remark that ends at x.
func (u *ui) heading(at image.Point, x int, name, remark string) {
	u.text(name, 11, at, left, scene.Ink)
	u.text(remark, 11, image.Pt(x, at.Y), right, scene.Muted)
}

// row returns where the slider of row i goes in an area under a heading, and
// adds its value.
func (u *ui) row(area image.Rectangle, i int, value string) image.Rectangle {
	y := area.Min.Y + u.px(20+i*rowHeight)
	slider := image.Rect(area.Min.X+u.px(108), y, area.Max.X-u.px(44), y+u.px(rowHeight))
	u.text(value, 12, image.Pt(area.Max.X, middle(slider).Y), right, scene.Muted)
	return slider
}

func (l *live) drawStyles(a *app, area image.Rectangle) {
	rows := min(max(1, (area.Dy()-a.px(20))/a.px(rowHeight)), len(l.styles))
	l.scroll = series.Clamp(l.scroll, 0, float64(len(l.styles)-rows))
	first, remark := int(l.scroll), "drag to blend"
	if rows < len(l.styles) {
		remark = fmt.Sprintf("%d–%d of %d; scroll for more", first+1, first+rows, len(l.styles))
	}
	a.heading(area.Min.Add(image.Pt(0, a.px(6))), area.Max.X, "STYLE", remark)
	weights := l.blend()
	for i := range rows {
		style := first + i
		value, tint, ink, face, digit := "", scene.DarkTile, scene.Muted, scene.LightTile, scene.Muted
		if weights[style] > 0 && !l.all {
			value, tint, ink, face, digit = fmt.Sprintf("%.0f%%", 100*weights[style]), scene.Right, scene.Ink, scene.Right, scene.Paper
		}
		slider := a.row(area, i, value)
		a.slider(slider, l.styles[style], 0, l.sliders[style], tint, func(value float64) {
			sliders := slices.Clone(l.sliders)
			sliders[style] = math.Round(50*value) / 50
			l.setStyle(a, sliders)
		})
		y := middle(slider).Y
		if style < 10 {
			keycap := image.Rect(area.Min.X, y-a.px(9), area.Min.X+a.px(18), y+a.px(9))
			a.Box(keycap, float64(a.px(5)), face)
			a.text(fmt.Sprint((style+1)%10), 11, middle(keycap), centre, digit)
		}
		a.Text(a.letters.Set(l.styles[style], a.px(14), a.px(74)), image.Pt(area.Min.X+a.px(25), y), left, ink)
		name := image.Rect(area.Min.X, slider.Min.Y, slider.Min.X-a.px(8), slider.Max.Y)
		a.controls = append(a.controls, control{rect: name, name: "only " + l.styles[style], click: func() { l.setStyle(a, l.only(style)) }})
	}
}

func (l *live) drawSteering(a *app, area image.Rectangle) {
	a.heading(area.Min.Add(image.Pt(0, a.px(6))), area.Max.X, "STEERING", "arrow keys")
	speed, tint := cmp.Or(l.speed, 1), scene.Left
	values := [2]string{fmt.Sprintf("%.1f×", speed), fmt.Sprintf("%.0f°/s", math.Abs(l.turn))}
	if l.speed == 0 {
		values, tint = [2]string{"free", "free"}, scene.DarkTile
	}
	var sliders [2]image.Rectangle
	for i, name := range [...]string{"speed", "turn"} {
		sliders[i] = a.row(area, i, values[i])
		sliders[i].Min.X -= a.px(48)
		a.text(name, 14, image.Pt(area.Min.X, middle(sliders[i]).Y), left, scene.Ink)
	}
	a.slider(sliders[0], "speed", 0, (speed-slowest)/(fastest-slowest), tint, func(share float64) {
		l.steer(math.Round(10*(slowest+share*(fastest-slowest)))/10, l.turn)
	})
	a.slider(sliders[1], "turn", 0.5, 0.5-l.turn/(2*sharpest), tint, func(share float64) {
		l.keyed = false
		l.steer(l.speed, 5*math.Round((1-2*share)*sharpest/5))
	})

	cell := func(column, row int) image.Rectangle {
		corner := image.Pt(area.Min.X+column*(area.Dx()+a.px(8))/2, area.Max.Y-a.px(72-40*row))
		return image.Rectangle{corner, corner.Add(image.Pt((area.Dx()-a.px(8))/2, a.px(32)))}
	}
	a.push(cell(0, 0), "Wander", l.speed == 0, l.wander)
	a.push(cell(1, 0), "All styles", l.all, func() { l.showAll(a, !l.all) })
	a.push(cell(0, 1), "Pause", l.paused, func() { l.paused = !l.paused })
	a.push(cell(1, 1), "Record", l.recording, func() { l.toggleRecording(a) })
}
