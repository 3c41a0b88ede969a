package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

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
	SetStyle(weights blend)
	SetSpeed(multiple float64)
	SetTurn(degreesPerSecond float64)
	Wander()
}

type blend = []float64

// A cast is what the viewer needs of a [gait.Model].
type cast struct {
	skeleton  *skeleton.Skeleton
	body      skeleton.Body
	styles    []string
	frameTime float64
	newWalker func(style blend) walker
}

// A performer is a walker and its figure.
type performer struct {
	walker
	actor *scene.Actor
	local skeleton.Pose
}

const (
	slowest, fastest = 0.5, 1.5 // multiples of a style's speed
	sharpest         = 90.0     // degrees a second, on the slider
	keyTurn          = 60.0     // and from a key
	tapTime          = 0.15     // the least that a press of a key steers for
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

func newLive(c cast, style blend) *live {
	l := &live{cast: c, sliders: slices.Clone(style)}
	if l.sliders == nil {
		l.sliders = l.only(max(0, slices.Index(c.styles, "normal")))
	}
	l.solo = l.perform(l.blend())
	l.activity.add(l.solo.Hidden())
	return l
}

func (l *live) only(style int) blend {
	weights := make(blend, len(l.styles))
	weights[style] = 1
	return weights
}

// blend returns the sliders as weights that sum to 1.
func (l *live) blend() blend {
	return floats.ScaleTo(make(blend, len(l.sliders)), 1/floats.Sum(l.sliders), l.sliders)
}

func (l *live) perform(style blend) *performer {
	p := &performer{l.newWalker(style), scene.NewActor(l.skeleton, l.body, 0, l.frameTime), l.skeleton.Rest()}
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
	weights := l.blend()
	var order []int
	for style, weight := range weights {
		if weight > 0 {
			order = append(order, style)
		}
	}
	if len(order) == 1 {
		return l.styles[order[0]]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var parts []string
	for _, style := range order[:min(len(order), 3)] {
		parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*weights[style], l.styles[style]))
	}
	if len(order) > len(parts) {
		parts = append(parts, fmt.Sprintf("%d more", len(order)-len(parts)))
	}
	return strings.Join(parts, " + ")
}

func (l *live) advance(a *app, seconds float64) {
	if l.paused {
		return
	}
	for l.behind += seconds; l.behind >= l.frameTime; l.behind -= l.frameTime {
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
	for range int(scene.Memory / l.frameTime) {
		l.step()
	}
}

// followKeys turns for as long as a key is held.
func (l *live) followKeys(a *app) {
	l.tapLeft -= l.frameTime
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
	if all == l.all {
		return
	}
	_ = l.finish(a) // Other walkers make other recordings. A failure is shown, and tried again later.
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
