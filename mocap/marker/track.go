package marker

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	longestDropout = 0.5 // seconds with too few markers that are bridged
	longestPause   = 0.5 // seconds between searches while a fit stays poor
	usualSpeed     = 20  // radians a second; it weighs a joint's change between frames
	// worthAJump is what a pose far from the last must save: the cost of a stray marker.
	worthAJump = outlier * outlier / (skin * skin)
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
		onTrunk := 0
		for i := range t.sites {
			if s := &t.sites[i]; !IsGap(t.set.Row(frame)[s.column]) && tree.limb[s.bone] == 0 {
				onTrunk++
			}
		}
		usable[frame] = count >= max(5, most*2/5) && (onTrunk >= 2 || count >= most*2/3)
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

// astray reports whether p leaves site i's marker, a trusted one, unexplained.
func (f *fitter) astray(p *pose, i int) bool {
	return f.weights[i] > 0.5/(skin*skin) && r3.Norm2(r3.Sub(f.points[i], p.marker(f.shape, i))) > 2*outlier*2*outlier
}

// strained reports whether any marker is astray.
func (f *fitter) strained(p *pose) bool {
	for i := range f.points {
		if f.astray(p, i) {
			return true
		}
	}
	return false
}

// A tracker follows the body from frame to frame.
type tracker struct {
	*fitter
	trial      *trial
	now, spare *pose
	recorded   []vec   // the frame's points before any were swapped back
	expected   []vec   // where the last pose put each site
	strays     []bool  // which sites were astray in the last frame
	swaps      int     // pairs of labels that were swapped back in this frame
	wait       float64 // seconds until it may search again
	pause      float64 // what wait was last set to
}

func newTracker(t *trial, s *shape) *tracker {
	f := newFitter(s)
	f.before = newPose()
	f.inertia = 1 / math.Pow(usualSpeed*max(t.set.FrameTime, 1.0/120), 2)
	return &tracker{
		fitter: f, trial: t, now: newPose(), spare: newPose(),
		expected: make([]vec, len(t.sites)), strays: make([]bool, len(t.sites)),
	}
}

// step fits the current points, starting from the last pose.
func (k *tracker) step() {
	k.before.set(k.now)
	k.recorded = append(k.recorded[:0], k.points...)
	k.unswap()
	cost := k.refine(k.now)
	if k.strained(k.now) { // A quick limb may have outrun the markers' reach.
		k.spare.set(k.before)
		k.reach = 4 * outlier
		k.refine(k.spare)
		if k.reach = outlier; k.refine(k.spare) < cost-worthAJump {
			k.now.set(k.spare)
		}
	}
	k.wait -= k.trial.set.FrameTime
	if k.inDoubt() && k.wait <= 0 {
		k.pause = min(2*k.pause+k.trial.set.FrameTime, longestPause)
		k.wait = k.pause
		k.reconsider()
	}
	if k.swaps == 0 && !k.strained(k.now) {
		k.wait, k.pause = 0, 0
	}
}

// inDoubt notes which markers are astray, and reports whether the cause may be
// the pose rather than one or two distant ghosts that last a frame.
func (k *tracker) inDoubt() bool {
	const distant = 20 * cm
	count, credible := 0, false
	for i, was := range k.strays {
		if k.strays[i] = k.astray(k.now, i); k.strays[i] {
			near := r3.Norm2(r3.Sub(k.points[i], k.now.marker(k.shape, i))) < distant*distant
			count, credible = count+1, credible || was || near
		}
	}
	return credible || count > 2 || k.swaps > 0
}

// unswap exchanges any two points that have each jumped to where the other was.
func (k *tracker) unswap() {
	k.swaps = 0
	miss := func(i, j int) float64 { return r3.Norm2(r3.Sub(k.points[i], k.expected[j])) }
	for i := range k.expected {
		k.expected[i] = k.now.marker(k.shape, i)
	}
	for i := range k.points {
		if !(miss(i, i) > outlier*outlier) {
			continue
		}
		for j := range k.points {
			if 4*(miss(i, j)+miss(j, i)) < min(miss(i, i), miss(j, j)) {
				k.points[i], k.points[j] = k.points[j], k.points[i]
				k.swaps++
				break
			}
		}
	}
}

// reconsider solves the frame afresh, with its labels as recorded, in case the
// tracking has gone astray.
func (k *tracker) reconsider() {
	before := k.before
	k.before = nil
	toBeat := k.cost(k.now)
	if k.swaps == 0 {
		toBeat -= worthAJump
	}
	k.points, k.recorded = k.recorded, k.points
	if other := k.search(); k.cost(other) < toBeat {
		k.now.set(other)
		k.swaps = 0
	} else {
		k.points, k.recorded = k.recorded, k.points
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
