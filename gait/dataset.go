package gait

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
)

const (
	// spread is the typical standard deviation of a column as the network sees
	// it. Its visible units have a variance of 1, so this sets how finely it
	// tells poses apart.
	spread = 0.6
	// emphasis is the power to which a column's visible movement weighs it.
	emphasis = 0.7
	// One run in mirrorEvery is also learnt mirrored. Walks are never mirrored, so
	// more would only take training time from the captures.
	mirrorEvery = 3
)

// A rowMirror swaps left and right in a row. It is nil for a body that has no
// such symmetry.
type rowMirror mocap.Mirror

func (m rowMirror) apply(dst, src []float32) {
	width := len(src) - extraColumns
	mocap.Mirror(m).Apply(dst[:width], src[:width])
	to, from := dst[width:], src[width:]
	to[leftContact], to[rightContact] = from[rightContact], from[leftContact]
	to[nextTempo], to[nextTurn] = from[nextTempo], -from[nextTurn]
}

// sequences fits the model's styles to the captures, and returns what is left
// for the network to learn.
func (m *Model) sequences(c *Captures) ([]crbm.Sequence, error) {
	var mirror rowMirror
	if c.frames < plentyFrames {
		mirror = rowMirror(c.codec.Mirror())
	}
	memory := m.Settings.network(m.width(), len(c.styles)).Memory()
	byStyle := make([][]*run, len(c.styles))
	for _, r := range c.runs {
		if r.rows.Rows > memory {
			byStyle[r.style] = append(byStyle[r.style], r)
		}
	}
	m.styles = make([]*style, len(c.styles))
	sequences := make([][]crbm.Sequence, len(c.styles))
	err := each(len(c.styles), func(i int) (err error) {
		if len(byStyle[i]) == 0 {
			return fmt.Errorf("style %q is too short: no take has over %.1f s of motion, which is what the network looks back on", c.styles[i], float64(memory)*FrameTime)
		}
		// Training draws the styles evenly, and has no use for more frames than it draws.
		drawn := thinned(byStyle[i], max(mostDetours, m.Settings.Updates*batch/len(c.styles)))
		if m.styles[i], byStyle[i], err = fitStyle(drawn, c.codec, !m.Settings.Plain); err != nil {
			return fmt.Errorf("style %q: %w", c.styles[i], err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if m.Settings.Plain {
		m.shareMean()
	}
	err = each(len(c.styles), func(i int) error {
		for k, r := range byStyle[i] {
			sequences[i] = append(sequences[i], m.styles[i].sequence(r, nil))
			if mirror != nil && k%mirrorEvery == 0 {
				sequences[i] = append(sequences[i], m.styles[i].sequence(r, mirror))
			}
		}
		return nil
	})
	reach, all := c.codec.Reach(), slices.Concat(sequences...)
	for i, s := range m.styles {
		switch {
		case !m.Settings.Plain:
			s.fitScale(sequences[i], reach)
		case i == 0:
			s.fitScale(all, reach)
		default:
			copy(s.scale, m.styles[0].scale)
		}
	}
	err = cmp.Or(err, each(len(c.styles), func(i int) error {
		m.styles[i].standardise(sequences[i])
		isMirrored := func(q crbm.Sequence) bool { return q.Controls.Row(0)[mirrorControl] != 0 }
		captured, random := slices.DeleteFunc(slices.Clone(sequences[i]), isMirrored), rand.New(rand.NewPCG(m.Settings.Seed, uint64(i)))
		m.styles[i].fitMoods(captured, random)
		mirrored := slices.DeleteFunc(sequences[i], func(q crbm.Sequence) bool { return !isMirrored(q) })
		sequences[i] = append(mirrored, detourist{m.styles[i], random, captured, memory}.all(min(mostDetours, 2*plentyFrames/len(c.styles)))...)
		return nil
	}))
	return slices.Concat(sequences...), err
}

// shareMean gives every style the mean of them all, so that only the label tells
// them apart.
func (m *Model) shareMean() {
	mean := make([]float32, m.width())
	for _, s := range m.styles {
		s.addCycle(mean, &waves{1}, 1/float32(len(m.styles)))
	}
	for _, s := range m.styles {
		copy(s.cycle.Row(0), mean)
	}
}

// sequence returns a run's departures from the cycle, mirrored if a mirror is given.
func (s *style) sequence(r *run, mirror rowMirror) crbm.Sequence {
	n, width := r.rows.Rows, r.rows.Cols
	q := crbm.Sequence{Frames: kernel.NewMatrix(n, width), Controls: kernel.NewMatrix(n, controlCount), Label: r.style}
	departure := make([]float32, width)
	for t := range n {
		s.departure(departure, r, t)
		if copy(q.Frames.Row(t), departure); mirror != nil {
			mirror.apply(q.Frames.Row(t), departure)
		}
		r.beat(t, s.Cadence).controls(q.Controls.Row(t), mirror != nil)
	}
	return q
}

// fitScale standardises each column and then weighs it by how much it shows, so
// that hips outrank wrists.
func (s *style) fitScale(sequences []crbm.Sequence, reach []float64) {
	sizes, frames := make([]float64, len(s.scale)), 0
	for _, q := range sequences {
		for t := range q.Frames.Rows {
			for i, x := range q.Frames.Row(t) {
				sizes[i] += float64(x) * float64(x)
			}
		}
		frames += q.Frames.Rows
	}
	weights := make([]float64, len(sizes))
	for i := range sizes {
		sizes[i] = math.Sqrt(sizes[i] / float64(frames))
		if i < len(reach) {
			weights[i] = math.Pow(sizes[i]*reach[i], emphasis)
		}
	}
	usual := max(floats.Norm(weights, 2)/math.Sqrt(float64(len(reach))), 1e-6)
	floats.Scale(1/usual, weights)
	extra := weights[len(reach):]
	extra[leftContact], extra[rightContact], extra[nextTempo], extra[nextTurn] = 1, 1, 2, 1.5
	for i, size := range sizes {
		s.scale[i] = float32(max(size, 1e-9) / (spread * series.Clamp(weights[i], 0.05, 3)))
	}
}

// standardise divides departures by the style's scale, and notes their range.
func (s *style) standardise(sequences []crbm.Sequence) {
	for _, q := range sequences {
		for t := range q.Frames.Rows {
			row := q.Frames.Row(t)
			for i := range row {
				row[i] /= s.scale[i]
				if row[i] < s.low[i] {
					s.low[i] = row[i]
				} else if row[i] > s.high[i] {
					s.high[i] = row[i]
				}
			}
		}
	}
}

// lowestHeels returns how low each ankle goes in the captures, glitches aside.
func (c *Captures) lowestHeels() (heels [2]float64) {
	const samples = 4000
	var heights [2][]float64
	pose, every := c.codec.Skeleton.Rest(), 1+frameCount(c.runs)/samples
	for _, r := range c.runs {
		for t := 0; t < r.rows.Rows; t += every {
			c.codec.Stand(pose, r.rows.Row(t), mocap.Place{})
			c.codec.Skeleton.Forward(pose, pose)
			for side, leg := range c.codec.Body.Legs {
				heights[side] = append(heights[side], pose[leg.Ankle].Pos.Y)
			}
		}
	}
	for side := range heels {
		heels[side] = max(series.Quantile(heights[side], 0.02), mocap.Sole*c.codec.Body.Height/2)
	}
	return heels
}
