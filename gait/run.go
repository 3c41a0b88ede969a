package gait

import (
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
)

// A row is a frame as the model sees it: the codec's features, then the columns
// below. The heading is split in two. The guide is its slow part, which steering
// sets. The twist is the sway of the hips about the guide; it takes the place of
// the yaw delta, and velocities are in the guide's frame.
const twist = mocap.YawDelta

// The columns after the features, counted from the codec's width.
const (
	leftContact = iota
	rightContact
	nextTempo // the phase's next advance, over the style's mean cadence
	nextTurn  // the guide's next turn, in radians
	extraColumns
)

// guideWidth, in frames, smooths a stride's sway out of the heading.
const guideWidth = 0.5 * FrameRate

// A run is an unbroken stretch of one take.
type run struct {
	style int
	rows  kernel.Matrix // nextTempo is not yet divided by the cadence, which is the style's
	phase []float64     // nil if there is no full stride
	guide []float64

	repeat bool    // it is an earlier run again, sampled at other instants
	jerk   float64 // of the take, before it was filtered; 0 in a repeat
}

func newRun(m *mocap.Motion, style int) *run {
	n := m.Frames()
	r := &run{style: style, rows: kernel.NewMatrix(n, m.Width+extraColumns), phase: m.Phase(), guide: guideOf(m.Places)}
	contacts := m.Contacts()
	for t, at := range m.Places {
		row := r.rows.Row(t)
		copy(row, m.Row(t))
		from, to := m.Places[max(t, 1)-1], m.Places[max(t, 1)]
		left, ahead := mocap.Place{Yaw: r.guide[t]}.Local(to.X-from.X, to.Z-from.Z)
		row[twist], row[mocap.VelocityX], row[mocap.VelocityZ] = float32(at.Yaw-r.guide[t]), float32(left), float32(ahead)
		extra, next := row[m.Width:], min(t+1, n-1)
		extra[nextTurn] = float32(r.guide[next] - r.guide[next-1])
		if contacts != nil {
			extra[leftContact], extra[rightContact] = float32(contacts[t][0]), float32(contacts[t][1])
		}
		if r.phase != nil {
			extra[nextTempo] = float32(r.phase[next] - r.phase[next-1])
		}
	}
	return r
}

// guideOf smooths the heading about its overall trend, so that a steady turn
// goes on to the ends.
func guideOf(places []mocap.Place) []float64 {
	trend := (places[len(places)-1].Yaw - places[0].Yaw) / float64(len(places)-1)
	guide := make([]float64, len(places))
	for t, at := range places {
		guide[t] = at.Yaw - trend*float64(t)
	}
	guide = series.Smooth(guide, guideWidth)
	for t := range guide {
		guide[t] += trend * float64(t)
	}
	return guide
}
