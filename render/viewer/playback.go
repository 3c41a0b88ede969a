package viewer

import (
	"fmt"
	"image"
	"math"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

// A playback plays clips on one timeline. A clip that has ended holds its last pose.
type playback struct {
	reels        []*reel
	longest      *reel
	step         float64 // the shortest frame time
	time         float64
	rate         int // in rates
	paused, loop bool
	scrubbing    bool
	footfalls    [2]*image.Alpha
}

var rates = []float64{0.1, 0.25, 0.5, 1, 2, 4}

const trueSpeed = 3

func newPlayback(clips []render.Clip) (*playback, error) {
	if len(clips) == 0 || len(clips) > render.MaxTracks {
		return nil, fmt.Errorf("a window shows 1 to %d clips, not %d", render.MaxTracks, len(clips))
	}
	p := &playback{step: math.Inf(1), rate: trueSpeed, loop: true}
	for _, clip := range clips {
		if err := scene.Check(clip.Stream(), clip.Body); err != nil {
			return nil, fmt.Errorf("%s: %w", clip.Name, err)
		}
		r := &reel{
			Clip: clip, contacts: mocap.Contacts(clip.Clip, clip.Body), local: clip.Skeleton.Rest(),
			actor: scene.NewActor(clip.Skeleton, clip.Body, scene.Floor(clip.Clip, clip.Body), clip.FrameTime),
		}
		if p.longest == nil || r.end() > p.longest.end() {
			p.longest = r
		}
		p.reels, p.step = append(p.reels, r), min(p.step, clip.FrameTime)
	}
	return p, nil
}

// A reel is a clip that can be wound to any time.
type reel struct {
	render.Clip
	contacts [][2]bool
	actor    *scene.Actor
	local    skeleton.Pose
	shown    int // frames up to this one have been shown to the actor
}

// end returns the time of the last frame.
func (r *reel) end() float64 { return float64(r.Frames()-1) * r.FrameTime }

// seek brings the actor to a time, and returns how far that is between its last
// two frames. A jump replays what the actor would remember.
func (r *reel) seek(seconds float64) float64 {
	frame := min(seconds/r.FrameTime, float64(r.Frames()-1))
	need := int(math.Ceil(frame-1e-6)) + 1
	if start := int(max(0, frame-scene.Memory/r.FrameTime)); need < r.shown || start > r.shown {
		r.actor.Reset()
		r.shown = start
	}
	for ; r.shown < need; r.shown++ {
		r.Pose(r.local, r.shown)
		r.actor.Show(r.local, r.contacts[r.shown])
	}
	return frame - float64(need-2)
}

func (p *playback) advance(a *app, seconds float64) {
	p.scrubbing = p.scrubbing && a.drag != nil
	if p.paused || p.scrubbing {
		return
	}
	p.time += seconds * rates[p.rate]
	switch {
	case p.loop:
		p.time = math.Mod(p.time, p.longest.Seconds())
	case p.time >= p.longest.end():
		p.time, p.paused = p.longest.end(), true
	}
}

func (p *playback) pose() { p.time = p.longest.end() / 2 }

func (p *playback) press(_ *app, k key, repeat bool) {
	switch {
	case k == keyLeft:
		p.stepBy(-1)
	case k == keyRight:
		p.stepBy(1)
	case repeat:
	case k == ' ':
		p.toggle()
	case k == keyUp:
		p.rate = min(p.rate+1, len(rates)-1)
	case k == keyDown:
		p.rate = max(p.rate-1, 0)
	case k == keyHome:
		p.time = 0
	case k == keyEnd:
		p.time, p.paused = p.longest.end(), true
	case k == 'L':
		p.loop = !p.loop
	}
}

func (p *playback) toggle() {
	if p.paused = !p.paused; !p.paused && p.time >= p.longest.end() {
		p.time = 0
	}
}

func (p *playback) stepBy(frames float64) {
	p.paused, p.time = true, series.Clamp((math.Round(p.time/p.step)+frames)*p.step, 0, p.longest.end())
}

func (p *playback) help() []hint {
	return []hint{{"Space", "pause"}, {"← →", "step a frame"}, {"↑ ↓", "faster, slower"}, {"Home, End", "first, last frame"}, {"L", "loop"}}
}

func (p *playback) title() string {
	title := p.reels[0].Name
	if len(p.reels) > 1 {
		title = fmt.Sprintf("%d clips", len(p.reels))
	}
	if p.paused {
		title += fmt.Sprintf(", paused at frame %d", p.frame())
	}
	return title
}

// frame returns the longest clip's nearest frame.
func (p *playback) frame() int {
	return p.longest.First + min(int(math.Round(p.time/p.longest.FrameTime)), p.longest.Frames()-1)
}

func (p *playback) finish(*app) error { return nil }

func (p *playback) draw(a *app) image.Rectangle {
	bar := image.Rect(0, a.size.Y-a.px(92), a.size.X, a.size.Y)
	stage := a.drawHelp(image.Rect(0, 0, a.size.X, bar.Min.Y))
	a.stage(stage, len(p.reels), func(i int) (*scene.Actor, float64, string) {
		return p.reels[i].actor, p.reels[i].seek(p.time), p.reels[i].Name
	})
	a.panel(bar, nil)

	line := image.Rect(a.px(20), bar.Min.Y+a.px(4), a.size.X-a.px(20), bar.Min.Y+a.px(28))
	p.drawFootfalls(a, image.Rect(line.Min.X, line.Max.Y, line.Max.X, line.Max.Y+a.px(5)))
	a.slider(line, "timeline", 0, p.time/max(p.longest.end(), p.step), scene.Ink, func(share float64) {
		p.time, p.scrubbing = math.Round(share*p.longest.end()/p.step)*p.step, true
	})
	a.controls[len(a.controls)-1].rect.Max.Y += a.px(14) // The footfalls are part of the timeline.

	x, y := line.Min.X, bar.Min.Y+a.px(50)
	next := func(width, gap int) image.Rectangle {
		x += a.px(width + gap)
		return image.Rect(x-a.px(width+gap), y, x-a.px(gap), y+a.px(30))
	}
	play := "Pause"
	if p.paused {
		play = "Play"
	}
	a.push(next(30, 4), "←", false, func() { p.stepBy(-1) })
	a.push(next(64, 4), play, true, p.toggle)
	a.push(next(30, 16), "→", false, func() { p.stepBy(1) })
	a.push(next(30, 0), "−", false, func() { p.press(a, keyDown, false) })
	a.text(fmt.Sprintf("%g×", rates[p.rate]), 13, middle(next(48, 0)), centre, scene.Ink)
	a.push(next(30, 16), "+", false, func() { p.press(a, keyUp, false) })
	a.push(next(56, 0), "Loop", p.loop, func() { p.loop = !p.loop })
	clock := fmt.Sprintf("frame %d      %.2f of %.2f s", p.frame(), p.time, p.longest.Seconds())
	a.text(clock, 13, image.Pt(line.Max.X, y+a.px(15)), right, scene.Muted)
	return stage
}

// drawFootfalls adds a lane for each foot of the first clip, filled where it is planted.
func (p *playback) drawFootfalls(a *app, lane image.Rectangle) {
	r := p.reels[0]
	for side, mask := range p.footfalls {
		if mask == nil || mask.Rect.Size() != lane.Size() {
			mask = image.NewAlpha(image.Rectangle{Max: lane.Size()})
			for i := range mask.Pix {
				frame := math.Round(float64(i%lane.Dx()) / float64(lane.Dx()) * p.longest.end() / r.FrameTime)
				if frame < float64(r.Frames()) && r.contacts[int(frame)][side] {
					mask.Pix[i] = 255
				}
			}
			p.footfalls[side] = mask
		}
		a.Sprites = append(a.Sprites, scene.Sprite{
			Rect: lane.Add(image.Pt(0, side*a.px(7))), Color: scene.SideColor(skeleton.Left + skeleton.Side(side)), Mask: mask,
		})
	}
}
