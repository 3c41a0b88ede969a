package marker

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

const (
	longestDropout = 0.5  // seconds with too few markers that are bridged
	searchInterval = 0.1  // seconds between searches while a fit stays poor
	guessFade      = 0.15 // seconds in which trust in a filled gap halves
	usualSpeed     = 8    // radians a second; it weighs a joint's change between frames
)

// A span is the frames from start up to, but not including, end.
type span struct{ start, end int }

// usable reports which frames show enough of the body to be solved alone.
func (t *trial) usable() []bool {
	counts, most := make([]int, t.set.Frames()), 0
	for frame := range counts {
		counts[frame] = t.seen(frame)
		most = max(most, counts[frame])
	}
	usable := make([]bool, len(counts))
	for frame, count := range counts {
		anchors := 0
		for i := range t.sites {
			if s := &t.sites[i]; !IsGap(t.set.Row(frame)[s.column]) && tree.limb[s.bone] == 0 {
				anchors++
			}
		}
		usable[frame] = count >= max(5, most*2/5) && (anchors >= 2 || count >= most*2/3)
	}
	return usable
}

// spans joins usable frames across short dropouts.
func spans(usable []bool, frameTime float64) []span {
	var all []span
	for frame, ok := range usable {
		switch last := len(all) - 1; {
		case !ok:
		case last >= 0 && float64(frame-all[last].end)*frameTime <= longestDropout:
			all[last].end = frame + 1
		default:
			all = append(all, span{frame, frame + 1})
		}
	}
	return all
}

// strained reports whether p leaves more than a stray marker unexplained.
func (f *fitter) strained(p *pose) bool {
	for i, point := range f.points {
		if f.weights[i] > 0.5/(skin*skin) && r3.Norm2(r3.Sub(point, p.marker(f.shape, i))) > 2*outlier*2*outlier {
			return true
		}
	}
	return false
}

// A tracker follows the body from frame to frame.
type tracker struct {
	*fitter
	trial *trial
	now   *pose
	wait  float64 // seconds until it may search again
	pause float64 // what wait was last set to
}

func newTracker(t *trial, s *shape) *tracker {
	f := newFitter(s)
	f.before = newPose()
	f.inertia = 1 / math.Pow(usualSpeed*max(t.set.FrameTime, 1.0/120), 2)
	return &tracker{fitter: f, trial: t, now: newPose()}
}

// step fits the current points, starting from the last pose.
func (k *tracker) step() {
	k.before.set(k.now)
	k.refine(k.now)
	if k.wait -= k.trial.set.FrameTime; !k.strained(k.now) {
		k.wait, k.pause = 0, 0
		return
	}
	if k.wait > 0 {
		return
	}
	// A limb came back far from where it was lost, or a label jumped. Another
	// pose must explain at least one more marker to be worth the jump.
	k.pause = min(2*k.pause+k.trial.set.FrameTime, 5*searchInterval)
	k.wait = k.pause
	before, other := k.before, k.search()
	k.before = nil
	if k.cost(other) < k.cost(k.now)-outlier*outlier/(skin*skin) {
		k.now.set(other)
	}
	k.before = before
}

// follow solves a span and calls emit with each frame's pose, in order.
//
// A hidden limb would stay where it was lost and jump when it is seen again. So
// the span is tracked forwards and backwards first, and each gap is filled by
// fading from what the one pass says into what the other does.
func (k *tracker) follow(s span, usable []bool, emit func(frame int, p *pose)) {
	gaps := k.trial.gaps(s, usable)
	k.guess(gaps, s, usable)
	k.start(s.start)
	open := make([]int, len(gaps)) // each site's current or next gap
	for frame := s.start; frame < s.end; frame++ {
		k.points = k.trial.points(k.points, frame)
		for i := range gaps {
			k.weights[i] = 1 / (skin * skin)
			if open[i] < len(gaps[i]) && frame >= gaps[i][open[i]].start {
				g := &gaps[i][open[i]]
				k.points[i] = g.points[frame-g.start]
				k.weights[i] *= g.trust(frame, s, k.trial.set.FrameTime)
				if frame == g.end-1 {
					open[i]++
				}
			}
		}
		if frame == s.start {
			k.now.set(k.search())
		}
		k.step()
		emit(frame, k.now)
	}
}

// start finds a frame's pose afresh.
func (k *tracker) start(frame int) {
	for i := range k.weights {
		k.weights[i] = 1 / (skin * skin)
	}
	k.points = k.trial.points(k.points, frame)
	k.now.set(k.search())
}

// A gap is a span in which one marker is hidden, and where it is guessed to be.
type gap struct {
	span
	points []vec
}

// gaps returns each site's gaps. A marker that is seen in no frame of s has none.
func (t *trial) gaps(s span, usable []bool) [][]gap {
	all := make([][]gap, len(t.sites))
	for i, site := range t.sites {
		for frame := s.start; frame < s.end; frame++ {
			start := frame
			for frame < s.end && (!usable[frame] || IsGap(t.set.Row(frame)[site.column])) {
				frame++
			}
			if frame > start && frame-start < s.end-s.start {
				all[i] = append(all[i], gap{span{start, frame}, make([]vec, frame-start)})
			}
		}
	}
	return all
}

// share returns how much of the guess at a frame comes from the backward pass.
func (g *gap) share(frame int, s span) float64 {
	switch {
	case g.start == s.start:
		return 1
	case g.end == s.end:
		return 0
	}
	return float64(frame-g.start+1) / float64(g.end-g.start+1)
}

// trust returns the weight of the guess at a frame, which falls with the time
// since or until the marker is seen.
func (g *gap) trust(frame int, s span, frameTime float64) float64 {
	since, until := frame-g.start+1, g.end-frame
	if g.start == s.start {
		since = until
	} else if g.end == s.end {
		until = since
	}
	return max(0.1, 1/(1+float64(min(since, until))*frameTime/guessFade))
}

// guess fills the gaps' points. Through a gap, a marker keeps the place on its
// bone that it had when it was last seen.
func (k *tracker) guess(gaps [][]gap, s span, usable []bool) {
	// Only the frames in gaps, and those beside them, need to be tracked.
	hidden := make([][]*gap, len(gaps))
	needed := make([]bool, s.end-s.start)
	for i := range gaps {
		for n := range gaps[i] {
			g := &gaps[i][n]
			hidden[i] = append(hidden[i], g)
			for frame := max(s.start, g.start-1); frame < min(s.end, g.end+1); frame++ {
				needed[frame-s.start] = true
			}
		}
	}
	local := make([]vec, len(gaps))
	for _, backward := range []bool{false, true} {
		copy(local, k.shape.markers)
		passed, tracking := make([]int, len(gaps)), false
		for n := range needed {
			frame := s.start + n
			if backward {
				frame = s.end - 1 - n
			}
			switch {
			case !needed[frame-s.start]:
				tracking = false
				continue
			case !tracking:
				k.start(frame)
				tracking = true
			case usable[frame]:
				k.points = k.trial.points(k.points, frame)
				k.step()
			}
			for i, list := range hidden {
				if passed[i] == len(list) {
					continue
				}
				g, bone := list[passed[i]], k.now.world[k.shape.sites[i].bone]
				if backward {
					g = list[len(list)-1-passed[i]]
				}
				if frame < g.start || frame >= g.end {
					local[i] = nearby(k.shape.markers[i], bone.Inverse().Apply(k.points[i]))
					continue
				}
				share, point := 1.0, &g.points[frame-g.start]
				if backward {
					share = g.share(frame, s)
				}
				*point = skeleton.Lerp(*point, bone.Apply(local[i]), share)
				if backward && frame == g.start || !backward && frame == g.end-1 {
					passed[i]++
				}
			}
		}
	}
}

// nearby returns seen, unless it is too far from usual to be the same marker.
func nearby(usual, seen vec) vec {
	if skeleton.Length(r3.Sub(seen, usual)) < outlier {
		return seen
	}
	return usual
}
