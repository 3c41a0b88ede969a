package marker

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

const (
	skin    = 1 * cm     // how far a marker usually strays from its bone
	outlier = 4 * cm     // the distance past which a marker's pull weakens
	give    = 2 * degree // how far a joint goes past its limit for a marker's usual pull
	damping = 1.0        // keeps the equations solvable where no marker is seen
)

// A fitter finds the pose that best explains one frame's markers. Its cost is
// a sum of squared distances in standard deviations: of the markers from the
// model's, of the joints from their usual angles and past their limits, and of
// the joints from where they just were.
type fitter struct {
	shape   *shape
	points  []vec     // where each site's marker is, or a gap
	weights []float64 // of each site's squared distance
	reach   float64   // see outlier
	before  *pose     // the neighbouring frame's pose, or nil
	inertia float64   // the weight of a squared change of angle since then

	system *system
	screws []screw
	slopes []vec
	trial  *pose
}

func newFitter(s *shape) *fitter {
	return &fitter{
		shape: s, weights: slices.Repeat([]float64{1 / (skin * skin)}, len(s.sites)), reach: outlier,
		system: newSystem(), screws: make([]screw, len(tree.chain)), trial: newPose(),
	}
}

// loss returns the cost of a squared distance, and its slope. It is the square
// itself for near markers, and grows ever slower for mislabelled ones.
func (f *fitter) loss(square float64) (cost, slope float64) {
	reach := f.reach * f.reach
	if square < reach {
		return square, 1
	}
	return reach * (2 - reach/square), reach * reach / (square * square)
}

// springs calls visit for each of the terms that pull on one joint angle.
func (f *fitter) springs(p *pose, visit func(b, i int, stiffness, distance float64)) {
	for b := 1; b < len(bones); b++ {
		for k, free := range bones[b].freedoms {
			i := tree.first[b] + k
			angle := p.angles[i]
			visit(b, i, 1/(free.spread*free.spread*degree*degree), free.rest*degree-angle)
			if angle < free.low*degree {
				visit(b, i, 1/(give*give), free.low*degree-angle)
			} else if angle > free.high*degree {
				visit(b, i, 1/(give*give), free.high*degree-angle)
			}
			if f.before != nil {
				visit(b, i, f.inertia, f.before.angles[i]-angle)
			}
		}
	}
}

// costs places p and returns the cost of its trunk and of each limb.
func (f *fitter) costs(p *pose) (costs [limbs]float64) {
	p.place(f.shape)
	for i, point := range f.points {
		if !IsGap(point) {
			cost, _ := f.loss(r3.Norm2(r3.Sub(point, p.marker(f.shape, i))))
			costs[tree.limb[f.shape.sites[i].bone]] += f.weights[i] * cost
		}
	}
	f.springs(p, func(b, _ int, stiffness, distance float64) { costs[tree.limb[b]] += stiffness * distance * distance })
	return costs
}

func (f *fitter) cost(p *pose) float64 {
	costs := f.costs(p)
	return floats.Sum(costs[:])
}

// linearise sets the system to the Gauss-Newton equations at p, which is placed.
// If each is not nil, it is given every seen marker's weight, its residual, and
// its velocity for each parameter that moves its bone.
func (f *fitter) linearise(p *pose, each func(site int, weight float64, residual vec, slopes []vec)) {
	s := f.system
	s.clear()
	p.screws(f.screws)
	for i, point := range f.points {
		if IsGap(point) {
			continue
		}
		at := p.marker(f.shape, i)
		residual := r3.Sub(point, at)
		_, weight := f.loss(r3.Norm2(residual))
		weight *= f.weights[i]
		slopes := f.slopes[:0]
		for _, j := range tree.movers(f.shape.sites[i].bone) {
			slope := r3.Add(r3.Cross(f.screws[j].spin, at), f.screws[j].drift)
			slopes = append(slopes, slope)
			slope = r3.Scale(weight, slope)
			s.right[j] += r3.Dot(slope, residual)
			row := s.rows[j][:len(slopes)]
			for k, other := range slopes {
				row[k] += r3.Dot(slope, other)
			}
		}
		if f.slopes = slopes; each != nil {
			each(i, weight, residual, slopes)
		}
	}
	f.springs(p, func(_, i int, stiffness, distance float64) { s.pull(i, stiffness, distance) })
	for i := range s.rows {
		s.pull(i, damping, 0)
	}
}

// refine moves p downhill until little is to be gained, and returns its cost.
func (f *fitter) refine(p *pose) float64 {
	const iterations, halvings, enough, longestStep = 25, 5, 0.05, 0.7
	cost := f.cost(p)
	for range iterations {
		f.linearise(p, nil)
		f.system.factor()
		expected := floats.Dot(f.system.right, f.system.right)
		step := f.system.solve()
		scale := min(1, longestStep/floats.Norm(step[3:], math.Inf(1)))
		last := cost
		for range halvings {
			f.trial.set(p)
			f.trial.move(step, scale)
			if tried := f.cost(f.trial); tried < cost {
				cost = tried
				p.set(f.trial)
				break
			}
			scale /= 3
		}
		if expected < 10*enough || last-cost < enough {
			break
		}
	}
	return cost
}

// seeds are the postures from which a search starts: rotation vectors of the
// left limbs, in degrees.
var seeds = []struct{ arm, foreArm, upLeg, leg [3]float64 }{
	{[3]float64{0, 0, -70}, [3]float64{0, -35, 0}, [3]float64{-15, 0, 0}, [3]float64{25, 0, 0}},
	{[3]float64{-40, -60, 0}, [3]float64{0, -80, 0}, [3]float64{-80, 0, 15}, [3]float64{90, 0, 0}},
	{[3]float64{-80, 0, 50}, [3]float64{0, -50, 0}, [3]float64{10, 20, 30}, [3]float64{60, 0, 0}},
}

// search finds a pose with no other to start from. It aligns the trunk, tries
// each seed, and keeps the best of each limb.
func (f *fitter) search() *pose {
	defer func(before *pose, reach float64) { f.before, f.reach = before, reach }(f.before, f.reach)
	reach := f.reach
	f.before = nil
	root := f.align()
	best := newPose()
	least := slices.Repeat([]float64{math.Inf(1)}, limbs)
	for _, seed := range seeds {
		p := newPose()
		p.root = root
		for name, v := range map[string][3]float64{"Arm": seed.arm, "ForeArm": seed.foreArm, "UpLeg": seed.upLeg, "Leg": seed.leg} {
			p.turn(boneNamed("Left"+name), v)
			p.turn(boneNamed("Right"+name), [3]float64{v[0], -v[1], -v[2]})
		}
		for _, f.reach = range []float64{math.Inf(1), 3 * reach, reach} {
			f.refine(p)
		}
		for limb, cost := range f.costs(p) {
			if cost < least[limb] {
				least[limb] = cost
				best.takeLimb(p, limb)
			}
		}
	}
	f.refine(best)
	return best
}

// turn sets bone b's rotation vector, in degrees.
func (p *pose) turn(b int, v [3]float64) {
	for i, f := range bones[b].freedoms {
		p.angles[tree.first[b]+i] = v[f.axis] * degree
	}
}

// takeLimb copies one limb, or the trunk, from q.
func (p *pose) takeLimb(q *pose, limb int) {
	if limb == 0 {
		p.root = q.root
	}
	for b := range bones {
		if tree.limb[b] == limb {
			copy(p.angles[tree.first[b]:tree.first[b+1]], q.angles[tree.first[b]:])
		}
	}
}

// align returns the rigid motion that best takes the standing body to the
// markers (Kabsch's method). The limbs count only where the trunk leaves it open.
func (f *fitter) align() skeleton.Transform {
	standing := newPose()
	standing.place(f.shape)
	var from, to vec
	var total float64
	cross := r3.NewMat(nil)
	var term r3.Mat
	for i, point := range f.points {
		if IsGap(point) {
			continue
		}
		weight, model := 0.005, standing.marker(f.shape, i)
		if f.shape.sites[i].anchors() {
			weight = 1
		}
		total, from, to = total+weight, r3.Add(from, r3.Scale(weight, model)), r3.Add(to, r3.Scale(weight, point))
		term.Outer(weight, point, model)
		cross.Add(cross, &term)
	}
	term.Outer(1/total, to, from)
	cross.Sub(cross, &term)
	var svd mat.SVD
	if total == 0 || !svd.Factorize(cross, mat.SVDFull) {
		return standing.root
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	frame := func(m *mat.Dense) skeleton.Quat { // The third axis follows from the two strongest.
		x, y := toVec([3]float64(mat.Col(nil, 0, m))), toVec([3]float64(mat.Col(nil, 1, m)))
		return skeleton.Basis(x, y, r3.Cross(x, y))
	}
	rot := frame(&u).Mul(frame(&v).Inverse())
	return skeleton.Transform{Rot: rot, Pos: r3.Scale(1/total, r3.Sub(to, rot.Rotate(from)))}
}
