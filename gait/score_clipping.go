package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
)

const (
	// A clipping is half a second of poses, of which every other one is compared.
	clippingFrames = FrameRate / 2
	clippingPoses  = (clippingFrames + 1) / 2
	// otherStride is how many frames apart two clippings of a take must be to
	// count as different strides.
	otherStride = 20
	// A body that covers less than this many heights a second goes nowhere.
	leastSpeed = 0.05
)

// A trial is one style's scores in the making.
type trial struct {
	scores   [scoreCount]float64
	captured []kernel.Matrix // the poses of each excerpt
	queries  kernel.Matrix   // some generated clippings, then their mirror images
}

// compare works out every score but style, which needs the other trials.
func (g *gauge) compare(made *trace, c *Captures, parts []excerpt, queries int) trial {
	var (
		t      trial
		usual  [scoreCount]float64
		frames float64
	)
	for _, e := range parts {
		captured := g.trace(e.stream(c.codec))
		captured.jerk = e.jerk
		measures := captured.measures()
		floats.AddScaled(usual[:], float64(e.to-e.from), measures[:])
		t.captured, frames = append(t.captured, captured.poses), frames+float64(e.to-e.from)
	}
	for i, value := range made.measures() {
		least := 1e-7 * g.body.Height
		if i == slideScore || i == skateScore {
			least = 1e-5
		}
		t.scores[i] = ratio(value, usual[i]/frames, least)
	}
	if usual[speedScore]/frames*FrameRate < leastSpeed*g.body.Height {
		t.scores[speedScore], t.scores[slideScore], t.scores[skateScore] = math.NaN(), math.NaN(), math.NaN()
	}
	if !math.IsNaN(t.scores[livelyScore]) {
		t.scores[brokenScore] = brokenShare(made.liveliness(), usual[livelyScore]/frames)
	}

	captured, generated := newAlbum(t.captured...), newAlbum(made.poses)
	t.queries = g.bothWays(generated.clippings, queries)
	if gap := captured.strideGap(); gap > 1e-4*g.body.Height {
		t.scores[fidelityScore] = stat.Mean(captured.nearest(t.queries), nil) / gap
		t.scores[coverageScore] = stat.Mean(generated.nearest(g.bothWays(captured.clippings, 2*queries)), nil) / gap
	}
	return t
}

func brokenShare(liveliness []float64, usual float64) float64 {
	broken, stretches := 0, len(liveliness)/stretchFrames
	for i := range stretches {
		if x := stat.Mean(liveliness[i*stretchFrames:][:stretchFrames], nil) / usual; !(x > 0.4 && x < 2.5) {
			broken++
		}
	}
	return float64(broken) / float64(stretches)
}

// recognise scores how often a trial's clippings are nearest to its own captures.
func (g *gauge) recognise(trials []trial) {
	if len(trials) < 2 {
		return
	}
	distances := make([][][]float64, len(trials)) // by captured style, generated style and clipping
	_ = each(len(trials), func(i int) error {
		captured := newAlbum(trials[i].captured...)
		for _, t := range trials {
			distances[i] = append(distances[i], captured.nearest(t.queries))
		}
		return nil
	})
	for i := range trials {
		right := 0
		for q, own := range distances[i][i] {
			if !slices.ContainsFunc(distances, func(other [][]float64) bool { return other[i][q] < own }) {
				right++
			}
		}
		trials[i].scores[styleScore] = float64(right) / float64(len(distances[i][i]))
	}
}

// bothWays returns at most n clippings, followed by their mirror images, or by
// themselves again if the body has none.
func (g *gauge) bothWays(clippings kernel.Matrix, n int) kernel.Matrix {
	n = min(n, clippings.Rows)
	both := kernel.NewMatrix(2*n, clippings.Cols)
	for i := range n {
		row, image := clippings.Row(i*clippings.Rows/n), both.Row(n+i)
		copy(both.Row(i), row)
		copy(image, row)
		for pose := 0; pose < len(row); pose += 3 * len(g.joints) {
			for j, twin := range g.twins {
				copy(image[pose+3*j:][:3], row[pose+3*twin:])
				image[pose+3*j] *= -1
			}
		}
	}
	return both
}

// An album holds every clipping of some motions, to search by distance.
type album struct {
	clippings kernel.Matrix
	weights   *kernel.Weights
	halves    []float32 // minus half of each clipping's squared length
}

func newAlbum(motions ...kernel.Matrix) *album {
	width := motions[0].Cols
	a := &album{}
	for _, poses := range motions {
		a.halves = append(a.halves, make([]float32, poses.Rows-clippingFrames+1)...)
	}
	a.clippings = kernel.NewMatrix(len(a.halves), clippingPoses*width)
	i := 0
	for _, poses := range motions {
		for first := range poses.Rows - clippingFrames + 1 {
			row := a.clippings.Row(i)
			for k := range clippingPoses {
				copy(row[k*width:], poses.Row(first+2*k))
			}
			a.halves[i] = float32(-kernel.Dot(row, row) / 2)
			i++
		}
	}
	a.weights = kernel.NewWeights(a.clippings, kernel.Float32, true)
	return a
}

// search returns each query's distance to the nearest clipping. If skip is set,
// it leaves out those from skip(query) for twice otherStride.
func (a *album) search(queries kernel.Matrix, skip func(query int) int) []float64 {
	likeness := kernel.NewMatrix(queries.Rows, a.clippings.Rows)
	a.weights.MulT(likeness, queries, kernel.Repeat(a.halves, queries.Rows))
	distances := make([]float64, queries.Rows)
	for q := range distances {
		from, to := 0, 0
		if skip != nil {
			from, to = skip(q), skip(q)+2*otherStride-1
		}
		best, most := -1, float32(math.Inf(-1))
		for i, x := range likeness.Row(q) {
			if x > most && (i < from || i >= to) {
				best, most = i, x
			}
		}
		if distances[q] = math.Inf(1); best >= 0 {
			distances[q] = math.Sqrt(kernel.SquaredDistance(queries.Row(q), a.clippings.Row(best)))
		}
	}
	return distances
}

// nearest takes the result of bothWays, and returns how near the album comes to
// each clipping, mirrored or not.
func (a *album) nearest(both kernel.Matrix) []float64 {
	distances, n := a.search(both, nil), both.Rows/2
	for i := range n {
		distances[i] = min(distances[i], distances[n+i])
	}
	return distances[:n]
}

// strideGap returns the mean distance from a clipping to the nearest from another
// stride, or NaN if the album is too short to have one.
func (a *album) strideGap() float64 {
	every, some := 1+a.clippings.Rows/512, a.clippings
	some.Rows, some.Stride = (some.Rows+every-1)/every, every*some.Stride
	distances := a.search(some, func(query int) int { return query*every - otherStride + 1 })
	return stat.Mean(slices.DeleteFunc(distances, func(d float64) bool { return math.IsInf(d, 0) }), nil)
}
