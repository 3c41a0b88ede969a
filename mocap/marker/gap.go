package marker

import (
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// guessFade is the time in seconds in which trust in a filled gap halves.
const guessFade = 0.15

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
	defer func(inertia float64) { k.inertia = inertia }(k.inertia)
	k.inertia *= 10 // A hidden limb should stay much as it was.
	needed := nearGaps(gaps, s)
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
			for i, list := range gaps {
				if passed[i] == len(list) {
					continue
				}
				g, bone := &list[passed[i]], k.now.world[k.shape.sites[i].bone]
				if backward {
					g = &list[len(list)-1-passed[i]]
				}
				if frame < g.start || frame >= g.end {
					local[i] = nearby(k.shape.markers[i], bone.Inverse().Apply(k.points[i]))
				} else if g.note(frame, s, bone.Apply(local[i]), backward) {
					passed[i]++
				}
			}
		}
	}
}

// note records one pass's guess at a frame, and reports whether the pass is now through the gap.
func (g *gap) note(frame int, s span, guess vec, backward bool) bool {
	point := &g.points[frame-g.start]
	if backward {
		*point = skeleton.Lerp(*point, guess, g.share(frame, s))
		return frame == g.start
	}
	*point = guess
	return frame == g.end-1
}

// nearGaps reports which frames of s must be tracked to fill the gaps: those
// in or beside one, and runs between that cost less to track than to skip.
func nearGaps(gaps [][]gap, s span) []bool {
	const searchCost = 30 // in frames tracked
	needed := make([]bool, s.end-s.start)
	for _, list := range gaps {
		for _, g := range list {
			for frame := max(s.start, g.start-1); frame < min(s.end, g.end+1); frame++ {
				needed[frame-s.start] = true
			}
		}
	}
	last := -searchCost
	for n := range needed {
		if needed[n] {
			for between := last + 1; between < n && n-last < searchCost; between++ {
				needed[between] = true
			}
			last = n
		}
	}
	return needed
}

// nearby returns seen, unless it is too far from usual to be the same marker.
func nearby(usual, seen vec) vec {
	if skeleton.Length(r3.Sub(seen, usual)) < outlier {
		return seen
	}
	return usual
}
