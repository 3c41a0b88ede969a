package marker

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A calibration fits the shape and the poses of some key frames together, so
// that the joints end up where the body is seen to bend.
type calibration struct {
	*fitter
	frames []int
	keys   [][]vec // each key frame's points
	poses  []*pose
}

// evidence is how many independent frames the keys count as against the tables
// of anatomy. Skin moves alike in every stride, so more frames are not more proof.
const evidence = 4

// keyFrames returns frames spread through the trial that show as much as
// possible, with every site in at least one where it can be.
func (t *trial) keyFrames(usable []bool) []int {
	const perSecond, fewest, most = 6, 12, 48
	var candidates, keys []int
	for frame, ok := range usable {
		if ok {
			candidates = append(candidates, frame)
		}
	}
	count := int(float64(len(candidates)) * t.set.FrameTime * perSecond)
	count = min(max(count, fewest), most, len(candidates))
	fullest := func(frames []int) int {
		return slices.MaxFunc(frames, func(a, b int) int { return t.seen(a) - t.seen(b) })
	}
	for k := range count {
		keys = append(keys, fullest(candidates[k*len(candidates)/count:(k+1)*len(candidates)/count]))
	}
	for _, s := range t.sites {
		hidden := func(frame int) bool { return IsGap(t.set.Row(frame)[s.column]) }
		if !slices.ContainsFunc(keys, func(frame int) bool { return !hidden(frame) }) {
			if showing := slices.DeleteFunc(slices.Clone(candidates), hidden); len(showing) > 0 {
				keys = append(keys, fullest(showing))
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// seen counts the sites that a frame shows.
func (t *trial) seen(frame int) int {
	row, count := t.set.Row(frame), 0
	for i := range t.sites {
		if !IsGap(row[t.sites[i].column]) {
			count++
		}
	}
	return count
}

// calibrate measures the subject, who is about size times the standard body.
func calibrate(t *trial, frames []int, size float64) *calibration {
	c := &calibration{fitter: newFitter(newShape(t.sites, size)), frames: frames}
	// At first a marker is only as sure as its place.
	for i, s := range t.sites {
		c.weights[i] = 1 / (skin*skin + r3.Norm2(toVec(s.spread))*cm*cm/3)
	}
	c.reach = 3 * outlier
	for _, frame := range frames {
		c.points = t.points(nil, frame)
		c.keys, c.poses = append(c.keys, c.points), append(c.poses, c.search())
	}
	for i := range t.sites {
		c.settle(i)
		c.weights[i] = 1 / (skin * skin)
	}
	c.shape.update()
	c.adjust(2)
	c.reach = outlier
	for k, p := range c.poses { // With a better shape, a better pose may be found.
		if c.points = c.keys[k]; c.strained(p) {
			if other := c.search(); c.cost(other) < c.cost(p) {
				p.set(other)
			}
		}
	}
	c.adjust(6)
	return c
}

// settle shifts site i to where its marker usually is on its bone.
func (c *calibration) settle(i int) {
	for axis := range 3 {
		var shifts []float64
		for k, p := range c.poses {
			local := p.world[c.shape.sites[i].bone].Inverse().Apply(c.keys[k][i])
			shifts = append(shifts, toArray(r3.Sub(local, c.shape.markers[i]))[axis])
		}
		if shift := median(shifts); !math.IsNaN(shift) {
			c.shape.shift(i)[axis] += shift
		}
	}
}

// adjust takes Gauss-Newton steps in the shape, with each key frame's pose
// eliminated from the equations (the Schur complement), and then refits the poses.
func (c *calibration) adjust(steps int) {
	const settled, longestStep = 0.002, 0.15
	n := len(c.shape.values)
	normal, right, coupling := mat.NewSymDense(n, nil), make([]float64, n), mat.NewDense(len(tree.chain), n, nil)
	var cholesky mat.Cholesky
	step := mat.NewVecDense(n, nil)
	for range steps {
		normal.Zero()
		clear(right)
		for k, p := range c.poses {
			c.points = c.keys[k]
			c.refine(p)
			c.addFrame(normal, right, coupling, p)
		}
		c.addAnatomy(normal, right)
		if !cholesky.Factorize(normal) || cholesky.SolveVecTo(step, mat.NewVecDense(n, right)) != nil {
			break
		}
		longest := mat.Norm(step, math.Inf(1))
		floats.AddScaled(c.shape.values, min(1, longestStep/longest), step.RawVector().Data)
		if c.shape.update(); longest < settled {
			break
		}
	}
	for k, p := range c.poses {
		c.points = c.keys[k]
		c.refine(p)
	}
}

// addFrame adds one key frame to the shape's equations.
func (c *calibration) addFrame(normal *mat.SymDense, right []float64, coupling *mat.Dense, p *pose) {
	coupling.Zero()
	upper := normal.RawSymmetric()
	var columns []int
	var rates []vec
	c.linearise(p, func(i int, weight float64, residual vec, slopes []vec) {
		columns, rates = c.shape.slopes(columns[:0], rates[:0], p, i)
		for a, column := range columns {
			rate := r3.Scale(weight, rates[a])
			right[column] += r3.Dot(rate, residual)
			for b := a; b < len(columns); b++ {
				upper.Data[column*upper.Stride+columns[b]] += r3.Dot(rate, rates[b])
			}
			for k, j := range tree.movers(c.shape.sites[i].bone) {
				coupling.RawRowView(j)[column] += r3.Dot(rate, slopes[k])
			}
		}
	})
	c.system.factor()
	for i, row := range slices.Backward(c.system.rows) {
		last, reduced := len(row)-1, coupling.RawRowView(i)
		floats.Scale(1/row[last], reduced)
		for k, j := range tree.chain[i][:last] {
			floats.AddScaled(coupling.RawRowView(j), -row[k], reduced)
		}
		floats.AddScaled(right, -c.system.right[i], reduced)
	}
	blas64.Syrk(blas.Trans, -1, coupling.RawMatrix(), 1, upper)
}

// slopes appends the shape's values that move site i, in order, and how fast each does.
func (s *shape) slopes(columns []int, rates []vec, p *pose, i int) ([]int, []vec) {
	var by [proportions]vec
	site := s.sites[i]
	for b, point := site.bone, site.at; b >= 0; b, point = tree.parent[b], bones[b].offset {
		for k, stretch := range bones[b].stretch {
			rate := p.world[b].Rot.Rotate(r3.Scale(point[k]*cm, axes[k]))
			if by[overall] = r3.Add(by[overall], rate); stretch != overall {
				by[stretch] = r3.Add(by[stretch], rate)
			}
		}
	}
	for column, rate := range by {
		if rate != (vec{}) {
			columns, rates = append(columns, column), append(rates, rate)
		}
	}
	for k, axis := range axes {
		columns, rates = append(columns, int(proportions)+3*i+k), append(rates, p.world[site.bone].Rot.Rotate(axis))
	}
	return columns, rates
}

// addAnatomy adds the pull of the tables on the shape. A marker that is far
// from its usual place lets go, so that it does not drag the joint with it.
func (c *calibration) addAnatomy(normal *mat.SymDense, right []float64) {
	weight := max(1, float64(len(c.poses))/evidence)
	pull := func(i int, stiffness, distance float64) {
		normal.SetSym(i, i, normal.At(i, i)+weight*stiffness)
		right[i] += weight * stiffness * distance
	}
	for i, spread := range proportionSpread {
		if proportion(i) == overall {
			pull(i, 1/(spread*spread), 0)
		} else {
			pull(i, 1/(spread*spread), -c.shape.values[i])
		}
	}
	for i, s := range c.shape.sites {
		for k, shift := range c.shape.shift(i) {
			spread := s.spread[k] * cm
			pull(int(proportions)+3*i+k, 1/(spread*spread+shift*shift/9), -shift)
		}
	}
}

// misfits returns the sites whose markers do not ride on their bones, or sit
// far from where their labels say.
func (c *calibration) misfits() []int {
	var bad []int
	for i, s := range c.shape.sites {
		var distances []float64
		for k, p := range c.poses {
			distances = append(distances, skeleton.Length(r3.Sub(c.keys[k][i], p.marker(c.shape, i))))
		}
		astray := median(distances) > 1.5*outlier
		for k, shift := range c.shape.shift(i) {
			astray = astray || math.Abs(shift) > (7+2.5*s.spread[k])*cm
		}
		if astray {
			bad = append(bad, i)
		}
	}
	return bad
}
