package gait

import (
	"math"
	"math/rand/v2"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
)

// The network's own noise is forgotten within a frame, so with little data every
// walk would settle into the same few strides. Two slow pushes on its frames
// prevent that: a mood, which drifts at random along the directions in which the
// captures vary, and a habit, which leans against whatever the walk has lately done.
const (
	moodCount  = 24 // directions that a style keeps
	moodFrames = 20 // how long a mood lasts
	// restless is the size of the mood before a walk begins, so that seeds start
	// apart, and of the one that ends a stall in a style with no clock.
	restless             = 0.15
	habitRate, habitLeak = 0.001, 0.005
)

// fitMoods draws directions that have the covariance of standardised sequences:
// each is a sum of many frames with normal weights. It also measures their stir.
func (s *style) fitMoods(sequences []crbm.Sequence, random *rand.Rand) {
	const terms = 200
	for k := range moodCount {
		for range terms {
			q := sequences[random.IntN(len(sequences))]
			t := random.IntN(q.Frames.Rows)
			addScaled(s.moods.Row(k), q.Frames.Row(t), random.NormFloat64()/math.Sqrt(terms))
			s.Stir += math.Sqrt(kernel.SquaredDistance(q.Frames.Row(t), q.Frames.Row(max(0, t-window+1)))) / (terms * moodCount)
		}
	}
}

// A mind is one walker's mood and habit.
type mind struct {
	*rand.Rand
	mood, habit []float32
}

func newMind(width int, seed uint64) mind {
	return mind{rand.New(rand.NewPCG(seed, 0)), make([]float32, width), make([]float32, width)}
}

// push moves the mood on, toward a standard deviation of size times that of a
// blend's departures, and applies both pushes to a frame.
func (m mind) push(frame []float32, styles []*style, blend Blend, size float64) {
	addScaled(m.mood, m.mood, -1.0/moodFrames)
	k, gain := m.IntN(moodCount), size*math.Sqrt(2.0/moodFrames)*m.NormFloat64()
	for i, weight := range blend {
		if weight > 0 {
			addScaled(m.mood, styles[i].moods.Row(k), weight*gain)
		}
	}
	addScaled(frame, m.mood, 1)
	addScaled(frame, m.habit, -1)
}

// remember adds a frame to the habit.
func (m mind) remember(frame []float32) {
	addScaled(m.habit, m.habit, -habitLeak)
	addScaled(m.habit, frame, habitRate)
}

// addScaled adds gain times src to dst.
func addScaled(dst, src []float32, gain float64) {
	kernel.AddColumnSums(dst, float32(gain), kernel.View(1, len(dst), src))
}
