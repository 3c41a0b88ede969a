package gait

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
)

// A temper is how freely a style walks.
type temper struct {
	Mood   float64 // the size of its random drift; see [mind]
	Vigour float64 // the share of the network's departures from the cycle that shows
}

// tempers run from tame to free. How much freedom a style can take depends on how
// alike its captured strides are and how near the other styles lie, so training
// ends by trying them.
var tempers = []temper{{0.006, 0.7}, {0.006, 0.85}, {0.006, 1}, {0.014, 1}, {0.028, 1}, {0.06, 1}}

const (
	usualTemper = 4
	// A trial walk lasts a minute, or down to a quarter of that if there are many styles.
	trialFrames, trialStyles = 60 * FrameRate, 15
	// A trial walk is compared with this many of the most similar other styles.
	rivalCount = 9
	// Margins inside the goals of [Goals].
	leastStyle, leastFidelity, mostFidelity = 0.97, 0.35, 0.85
)

// temper gives each style the temper nearest to the usual one whose walks are in
// that style, and neither copy the captures nor stray from them. It blurs the
// cycle of one that jitters more than they do.
func (m *Model) temper(c *Captures) {
	g, runs := newGauge(m.Skeleton, m.Body), make([][]*run, len(m.styles))
	for _, r := range c.runs {
		if !r.repeat {
			runs[r.style] = append(runs[r.style], r)
		}
	}
	poses, means := make([][]kernel.Matrix, len(runs)), make([][]float32, len(runs))
	_ = each(len(runs), func(i int) error {
		for _, e := range excerpts(runs[i], framesCompared(len(runs))) {
			poses[i] = append(poses[i], g.trace(e.stream(c.codec)).poses)
		}
		means[i] = meanRow(poses[i])
		return nil
	})
	_ = each(len(runs), func(i int) error {
		var rivals []kernel.Matrix
		for _, k := range nearestRows(means, i, rivalCount) {
			rivals = append(rivals, evenly(poses[k], 6)...)
		}
		captured, frames := 0.0, float64(frameCount(runs[i]))
		for _, r := range runs[i] {
			captured += r.jerk * float64(r.rows.Rows) / frames
		}
		m.styles[i].Blur = 0
		jerk := m.temperStyle(i, g, newAlbum(poses[i]...), rivals)
		m.styles[i].Blur = series.Ramp(jerk/(captured+1e-9*m.Body.Height), 0.95, 1.2)
		if c.frames > plentyFrames {
			runtime.GC() // or the trials' garbage would grow as large as the captures
		}
		return nil
	})
}

// temperStyle returns the jerk of its last trial.
func (m *Model) temperStyle(i int, g *gauge, own *album, rivals []kernel.Matrix) (jerk float64) {
	gap := own.strideGap()
	if m.styles[i].Cadence == 0 || !(gap > 1e-4*m.Body.Height) {
		return 0 // There is no cycle to keep to, or no two different strides to measure by.
	}
	var others *album
	if rivals != nil {
		others = newAlbum(rivals...)
	}
	// fault is positive for a walk that is too free, and negative for one too tame.
	fault := func(level int) float64 {
		m.styles[i].temper = tempers[level]
		w := m.NewWalker(WalkOptions{Style: m.Only(i), Seed: m.Settings.Seed})
		made := g.trace(w.Stream(max(trialFrames/4, trialFrames*trialStyles/max(trialStyles, len(m.styles)))))
		jerk = made.jerk
		queries := g.bothWays(newAlbum(made.poses).clippings, 200)
		near, style := own.nearest(queries), 1.0
		if others != nil {
			for q, rival := range others.nearest(queries) {
				if rival < near[q] {
					style -= 1 / float64(len(near))
				}
			}
		}
		fidelity := stat.Mean(near, nil) / gap
		return cmp.Or(max(0, fidelity-mostFidelity, 2*(leastStyle-style)), min(0, fidelity-leastFidelity))
	}
	best, least := usualTemper, fault(usualTemper)
	step := -int(math.Copysign(1, least))
	for level := best + step; least != 0 && level >= 0 && level < len(tempers); level += step {
		if f := fault(level); math.Abs(f) < math.Abs(least) && (step < 0 || f <= 0) {
			best, least = level, f
		}
	}
	m.styles[i].temper = tempers[best]
	return jerk
}

func meanRow(matrices []kernel.Matrix) []float32 {
	mean, rows := make([]float32, matrices[0].Cols), 0
	for _, m := range matrices {
		for t := range m.Rows {
			rows++
			lerp(mean, mean, m.Row(t), 1/float32(rows))
		}
	}
	return mean
}

// nearestRows returns the places of the n other rows that are nearest to row i.
func nearestRows(rows [][]float32, i, n int) []int {
	var order []int
	distances := make([]float64, len(rows))
	for k, row := range rows {
		if distances[k] = kernel.SquaredDistance(row, rows[i]); k != i {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return order[:min(n, len(order))]
}
