package gait

import "math"

// A beat is the state of the clock and the guide in one frame: what the network
// is told besides the style.
type beat struct {
	phase, tempo, turn float64
	clocked            bool
}

// beat returns frame t's beat for a style's cadence, which is 0 without a clock.
func (r *run) beat(t int, cadence float64) beat {
	extra := r.rows.Row(max(t, 1) - 1)[r.rows.Cols-extraColumns:]
	b := beat{tempo: 1, turn: float64(extra[nextTurn])}
	if cadence > 0 {
		b.phase, b.tempo, b.clocked = r.phase[t], float64(extra[nextTempo])/cadence, true
	}
	return b
}

// The network's controls.
const (
	cosControl = iota // of the phase; both are 0 without a clock
	sinControl
	tempoControl
	turnControl
	mirrorControl // 1 in a mirror image, so that a limp stays on its own side
	controlCount
)

// controls sets the network's controls.
func (b beat) controls(dst []float32, mirrored bool) {
	side := 1.0
	if dst[mirrorControl] = 0; mirrored {
		side, dst[mirrorControl] = -1, 1 // The other foot leads: half a cycle on.
	}
	var sin, cos float64
	if b.clocked {
		sin, cos = math.Sincos(b.phase)
	}
	dst[cosControl], dst[sinControl] = float32(side*cos), float32(side*sin)
	dst[tempoControl], dst[turnControl] = float32(2*(b.tempo-1)), float32(side*b.turn*FrameRate)
}

// beatOf undoes [beat.controls], for a clocked frame that is not mirrored.
func beatOf(controls []float32) beat {
	return beat{
		phase: math.Atan2(float64(controls[sinControl]), float64(controls[cosControl])), clocked: true,
		tempo: 1 + float64(controls[tempoControl])/2, turn: float64(controls[turnControl]) / FrameRate,
	}
}
