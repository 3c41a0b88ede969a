package viewer

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/gait"
	"example.com/mocap/internal/series"
	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

// A walker is what the viewer needs of a [gait.Walker].
type walker interface {
	Next(local skeleton.Pose)
	Planted() [2]bool
	Hidden() []float32
	SetStyle(weights gait.Blend)
	SetSpeed(multiple float64) float64
	SetTurn(degrees float64) float64
	Wander()
}

// A cast is what the viewer needs of a [gait.Model].
type cast struct {
	skeleton  *skeleton.Skeleton
	body      skeleton.Body
	styles    []string
	newWalker func(style gait.Blend) walker
}

// A performer is a walker and its figure.
type performer struct {
	walker
	actor *scene.Actor
	local skeleton.Pose
}

const (
	slowest, fastest = gait.MinSpeed, gait.MaxSpeed
	sharpest         = gait.MaxTurn // degrees a second, on the slider
	keyTurn          = 60.0         // and from a key
	tapTime          = 0.15         // the least that a press of a key steers for
)

// A live show runs a model: one walker in a blend of styles, or one for each style.
type live struct {
	cast
	sliders     []float64 // each style's, from 0 to 1
	solo        *performer
	troupe      []*performer // made when first shown
	all         bool
	speed, turn float64 // speed is 0 while the walkers wander
	keyed       bool    // the turn is a key's, and ends with it
	tapLeft     float64
	paused      bool
	behind      float64 // seconds since the last frame was made
	scroll      float64 // rows of styles above the list
	activity    activity
	takes       []take // the recordings not yet saved
	recording   bool
}

func newLive(c cast, style gait.Blend) *live {
	l := &live{cast: c, sliders: slices.Clone(style)}
	if l.sliders == nil {
		l.sliders = l.only(0)
	}
	l.scroll = float64(max(0, floats.MaxIdx(l.sliders)-9)) // Ten rows always fit.
	l.solo = l.perform(l.blend())
	l.activity.add(l.solo.Hidden())
	return l
}

func (l *live) only(style int) gait.Blend {
	weights := make(gait.Blend, len(l.styles))
	weights[style] = 1
	return weights
}

// blend returns the sliders as weights that sum to 1.
func (l *live) blend() gait.Blend {
	return floats.ScaleTo(make(gait.Blend, len(l.sliders)), 1/floats.Sum(l.sliders), l.sliders)
}

func (l *live) perform(style gait.Blend) *performer {
	p := &performer{l.newWalker(style), scene.NewActor(l.skeleton, l.body, 0, gait.FrameTime), l.skeleton.Rest()}
	p.step()
	return p
}

func (p *performer) step() {
	p.Next(p.local)
	p.actor.Show(p.local, p.Planted())
}

func (l *live) onStage() []*performer {
	if l.all {
		return l.troupe
	}
	return []*performer{l.solo}
}

// name returns the label of a performer on the stage.
func (l *live) name(i int) string {
	if l.all {
		return l.styles[i]
	}
	return scene.BlendName(l.styles, l.blend())
}

func (l *live) advance(a *app, seconds float64) {
	if l.paused {
		return
	}
	for l.behind += seconds; l.behind >= gait.FrameTime; l.behind -= gait.FrameTime {
		l.followKeys(a)
		l.step()
		l.record(a)
	}
}

func (l *live) step() {
	stage := l.onStage()
	for _, p := range stage {
		p.step()
	}
	l.activity.add(stage[l.watched()].Hidden())
}

// watched returns which performer's hidden units are shown.
func (l *live) watched() int { return min(floats.MaxIdx(l.sliders), len(l.onStage())-1) }

func (l *live) pose() {
	for range int(scene.Memory / gait.FrameTime) {
		l.step()
	}
}

// followKeys turns for as long as a key is held.
func (l *live) followKeys(a *app) {
	l.tapLeft -= gait.FrameTime
	switch toLeft, toRight := a.held[keyLeft], a.held[keyRight]; {
	case !l.keyed:
	case toLeft && !toRight:
		l.steer(l.speed, keyTurn)
	case toRight && !toLeft:
		l.steer(l.speed, -keyTurn)
	case l.tapLeft < 0:
		l.steer(l.speed, 0)
		l.keyed = toLeft
	}
}

// steer takes the reins. A speed of 0 is the style's own.
func (l *live) steer(speed, turn float64) {
	l.speed, l.turn = series.Clamp(cmp.Or(speed, 1), slowest, fastest), turn
	l.direct()
}

func (l *live) wander() {
	l.speed, l.turn, l.keyed = 0, 0, false
	l.direct()
}

func (l *live) direct() {
	for _, p := range l.onStage() {
		if l.speed == 0 {
			p.Wander()
		} else {
			p.SetSpeed(l.speed)
			p.SetTurn(l.turn)
		}
	}
}

// setStyle moves the sliders, unless that would leave no style at all.
func (l *live) setStyle(a *app, sliders []float64) {
	if floats.Sum(sliders) > 0 {
		l.sliders = sliders
		l.solo.SetStyle(l.blend())
		l.showAll(a, false)
	}
}

func (l *live) showAll(a *app, all bool) {
	if all != l.all {
		_ = l.finish(a) // Other walkers make other recordings. A failure is shown, and tried again later.
		l.setAll(all)
	}
}

func (l *live) setAll(all bool) {
	for style := len(l.troupe); all && style < min(len(l.styles), render.MaxTracks); style++ {
		l.troupe = append(l.troupe, l.perform(l.only(style)))
	}
	l.all = all
	l.direct()
}

func (l *live) press(a *app, k key, repeat bool) {
	switch {
	case k == keyUp:
		l.steer(math.Round(10*cmp.Or(l.speed, 1)+1)/10, l.turn)
	case k == keyDown:
		l.steer(math.Round(10*cmp.Or(l.speed, 1)-1)/10, l.turn)
	case repeat:
	case k == keyLeft || k == keyRight:
		l.keyed, l.tapLeft = true, tapTime
		l.steer(l.speed, map[key]float64{keyLeft: keyTurn, keyRight: -keyTurn}[k])
	case k >= '0' && k <= '9':
		if style := int(k-'0'+9) % 10; style < len(l.styles) {
			l.setStyle(a, l.only(style))
		}
	case k == 'F':
		l.wander()
	case k == keyTab:
		l.showAll(a, !l.all)
	case k == 'R':
		l.toggleRecording(a)
	case k == ' ':
		l.paused = !l.paused
	}
}

func (l *live) help() []hint {
	return []hint{
		{"← →  A D", "turn"}, {"↑ ↓  W S", "faster, slower"}, {"F", "wander freely"}, {"1 to 9, 0", "switch style"},
		{"Tab", "all styles"}, {"R", "record a BVH"}, {"Space", "pause"},
	}
}

func (l *live) title() string {
	title := l.name(0)
	if l.all {
		title = "all styles"
	}
	if l.recording {
		title += ", recording"
	}
	if l.paused {
		title += ", paused"
	}
	return title
}
