package skeleton

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// longestLimb is the most joints that a limb may have from root to tip.
const longestLimb = 32

// A limb is a leg or an arm, within the branch that starts at root.
type limb struct {
	root, base, middle, end int
	beyond                  []int   // the joints after end, out to the tip
	length                  float64 // from base through middle to end
}

type limbPair struct {
	limbs  [2]limb
	length float64 // the mean of the two
	width  float64 // half the distance between the bases, over length
}

// across returns the direction from the second limb to the first.
func (p *limbPair) across(world Pose) Vec { return Unit(world.Line(p.limbs[1].base, p.limbs[0].base)) }

func (p *limbPair) centre(world Pose) Vec { return world.Midpoint(p.limbs[0].base, p.limbs[1].base) }

// rise returns the direction from the ends to the bases.
func (p *limbPair) rise(world Pose) Vec {
	return Unit(r3.Sub(p.centre(world), world.Midpoint(p.limbs[0].end, p.limbs[1].end)))
}

func (p *limbPair) fork(s *survey) int { return s.Common(p.limbs[0].root, p.limbs[1].root) }

func (p *limbPair) within(s *survey, j int) bool {
	return s.Under(p.limbs[0].root, j) || s.Under(p.limbs[1].root, j)
}

func (p *limbPair) swap() { p.limbs[0], p.limbs[1] = p.limbs[1], p.limbs[0] }

func (s *survey) newLimbPair(limbs [2]limb) *limbPair {
	a, b := limbs[0], limbs[1]
	length := (a.length + b.length) / 2
	return &limbPair{limbs, length, s.distance(a.base, b.base) / 2 / length}
}

// stations returns the index of one joint for each place along path. Of several
// joints in one place it keeps the first of the freest that turn.
func (s *survey) stations(path []int) []int {
	rank := func(j int) float64 {
		_, free := s.Joints[j].Freedom()
		return float64(free) + min(0.5, math.Ceil(s.turning[j]))
	}
	kept := []int{0}
	for i := 1; i < len(path); i++ {
		switch last := &kept[len(kept)-1]; {
		case s.bone[path[i]] > 0.005*s.span[path[0]]:
			kept = append(kept, i)
		case rank(path[i]) > rank(path[*last]):
			*last = i
		}
	}
	return kept
}

// A chain is the stations from the root of a branch to its tip, measured.
type chain struct {
	n       int
	chord   [longestLimb][longestLimb]float64 // the straight distance between two stations
	along   [longestLimb]float64              // the distance from the root, by way of every station
	onTrunk [longestLimb]bool                 // whether a station is where the other side's branch starts
	forks   [longestLimb]int                  // how many stations up to this one fork, as into fingers
}

func (s *survey) newChain(path, stations []int, other int) *chain {
	c := &chain{n: len(stations)}
	for k, station := range stations {
		j := path[station]
		c.onTrunk[k] = s.bone[other] < 0.01*s.span[path[0]] && s.distance(j, other) < 0.01*s.span[path[0]]
		for i := range k {
			c.chord[i][k] = s.distance(path[stations[i]], j)
		}
		if k > 0 {
			c.along[k], c.forks[k] = c.along[k-1]+c.chord[k-1][k], c.forks[k-1]
		}
		if children := s.children[j]; len(children) > 1 && s.size[children[1]] > 2 {
			c.forks[k]++
		}
	}
	return c
}

// misfit says how unlike a limb it is to start at station i, bend at j and end
// at k. A limb is two long, straight and similar segments. Twist joints lie
// within them, a collar bone before the first, and a hand or foot after the second.
func (c *chain) misfit(i, j, k int) float64 {
	upper, lower := c.chord[i][j], c.chord[j][k]
	before, after := c.along[i]/(upper+lower), (c.along[c.n-1]-c.along[k])/(upper+lower)
	if upper > 2.2*lower || lower > 2*upper || !(before+after < 2) {
		return math.Inf(1)
	}
	crooked := func(i, k int) float64 { return math.Sqrt(max(0, 1-c.chord[i][k]/(c.along[k]-c.along[i]))) }
	odd := func(value, usual, spread float64) float64 {
		return (value - usual) * (value - usual) / (spread * spread)
	}
	// Cartoons have huge hands and feet, so their size counts for less as it grows.
	cost := odd(math.Log(upper/lower), 0.12, 0.3) + odd(before, 0.15, 0.3) + math.Log1p(odd(after, 0.3, 0.2)) +
		25*(crooked(i, j)+crooked(j, k)) + 4*float64(c.forks[k-1]-c.forks[i])
	if c.onTrunk[i] {
		cost += 3
	}
	return cost
}

// divide finds a limb along each of two paths from root to tip. If the paths are
// alike it divides both in the same way. Ends holds joints at which the limbs
// must end, or -1.
func (s *survey) divide(paths [2][]int, ends [2]int) (limbs [2]limb, ok bool) {
	for side, path := range paths {
		model := side
		if len(paths[0]) == len(paths[1]) {
			model = 0
		}
		stations := s.stations(paths[model])
		if len(stations) > longestLimb {
			return limbs, false
		}
		own := s.newChain(path, stations, paths[1-side][0])
		twin := own
		if len(paths[0]) == len(paths[1]) {
			twin = s.newChain(paths[1-side], stations, path[0])
		}
		joints := make([]int, len(stations))
		for i, station := range stations {
			joints[i] = path[station]
		}
		lowest := math.Inf(1)
		for k := 2; k < len(joints); k++ {
			if ends[side] >= 0 && s.distance(joints[k], ends[side]) > 0.01*s.span[path[0]] {
				continue
			}
			for j := range k {
				for i := range j {
					if cost := own.misfit(i, j, k) + twin.misfit(i, j, k); cost < lowest {
						length := own.chord[i][j] + own.chord[j][k]
						limbs[side], lowest = limb{path[0], joints[i], joints[j], joints[k], joints[k+1:], length}, cost
					}
				}
			}
		}
	}
	return limbs, limbs[0].length > 0 && limbs[1].length > 0
}

// fanned reports whether j is one of four or more long siblings that all point
// one way, as fingers do.
func (s *survey) fanned(j int) bool {
	parent := s.Joints[j].Parent
	start := func(world Pose, root int) Vec {
		k := root
		for s.span[k] > 0.8*s.branch(root) {
			k = s.children[k][0]
		}
		return Unit(world.Line(parent, k))
	}
	count := 0
	for _, k := range s.children[parent] {
		if s.branch(k) > 0.5*s.branch(j) && 2*s.size[k] > s.size[j] &&
			s.mean(func(world Pose) float64 { return r3.Dot(start(world, j), start(world, k)) }) > 0.7 {
			count++
		}
	}
	return count >= 4
}

// limbPairs returns the twins that have the shape of limbs, longest first.
func (s *survey) limbPairs(twins [][2]int) []*limbPair {
	twins = slices.Clone(twins)
	slices.SortStableFunc(twins, func(a, b [2]int) int { return compareRoughly(s.span[b[0]], s.span[a[0]]) })
	var pairs []*limbPair
	for _, twin := range twins[:min(len(twins), 8)] {
		limbs, ok := s.divide([2][]int{s.descend(twin[0]), s.descend(twin[1])}, [2]int{-1, -1})
		if ok && !s.handLike(limbs[0]) && !s.handLike(limbs[1]) {
			pairs = append(pairs, s.newLimbPair(limbs))
		}
	}
	slices.SortStableFunc(pairs, func(a, b *limbPair) int { return compareRoughly(b.length, a.length) })
	return slices.DeleteFunc(pairs, func(p *limbPair) bool { return p.length < 0.2*s.span[p.fork(s)] })
}

func (s *survey) handLike(l limb) bool {
	return slices.ContainsFunc(s.Path(s.Joints[l.root].Parent, l.middle), s.fanned)
}

// legginess is positive for a pair that looks like legs, and negative for arms.
// Legs are close together, bend sharply into feet, and start near the root.
func (s *survey) legginess(p *limbPair) float64 {
	score := min(1, max(-1, (0.22-p.width)/0.08))
	if l := p.limbs[0]; len(l.beyond) > 0 {
		tip := l.beyond[len(l.beyond)-1]
		cos := s.mean(func(world Pose) float64 {
			return r3.Dot(Unit(world.Line(l.middle, l.end)), Unit(world.Line(l.end, tip)))
		})
		score += 1.5 * (0.7 - cos)
	}
	return score
}

// legsAndArms sorts the two longest pairs into legs and arms. Either may be nil.
func (s *survey) legsAndArms(pairs []*limbPair) (legs, arms *limbPair) {
	if len(pairs) == 0 {
		return nil, nil
	}
	first := pairs[0]
	next := slices.IndexFunc(pairs[1:], func(p *limbPair) bool { return s.belongTogether(first, p) })
	if next < 0 {
		if s.legginess(first) > 0 {
			return first, nil
		}
		return nil, first
	}
	second := pairs[1+next]
	top := s.Common(first.fork(s), second.fork(s))
	deeper := (s.distance(top, second.fork(s)) - s.distance(top, first.fork(s))) / first.length
	if s.legginess(first)-s.legginess(second)+3*math.Log(first.length/second.length)+min(2, max(-2, 4*deeper)) < 0 {
		return second, first
	}
	return first, second
}

// belongTogether reports whether two pairs can be the four limbs of one body.
func (s *survey) belongTogether(a, b *limbPair) bool {
	if s.Common(a.fork(s), b.fork(s)) < 0 || min(a.length, b.length) < 0.25*max(a.length, b.length) {
		return false
	}
	apart := s.mean(func(world Pose) float64 { return Length(r3.Sub(a.centre(world), b.centre(world))) })
	return apart > 0.2*a.length
}

// toe returns the joint nearest to where the ball of the foot should be.
func (s *survey) toe(l limb) int {
	if len(l.beyond) == 0 {
		return -1
	}
	ball := 0.7 * s.distance(l.end, l.beyond[len(l.beyond)-1])
	miss := func(j int) float64 {
		if s.Joints[j].End {
			return math.MaxFloat64
		}
		return math.Abs(s.distance(l.end, j) - ball)
	}
	return slices.MinFunc(l.beyond, func(a, b int) int { return compareRoughly(miss(a), miss(b)) })
}

// hinge returns the axis about which the limb bends, in the frame of the middle
// joint's parent. Usual gives the world axis to assume if the limb stays straight.
// A bend the opposite way counts only where its sine passes overbent.
func (s *survey) hinge(l limb, usual func(world Pose) Vec, overbent float64) Vec {
	frame := s.Joints[l.middle].Parent
	inFrame := func(measure func(world Pose) Vec) Vec {
		return s.meanVec(func(world Pose) Vec { return world[frame].Rot.Inverse().Rotate(measure(world)) })
	}
	seen := inFrame(func(world Pose) Vec {
		normal := r3.Cross(Unit(world.Line(l.base, l.middle)), Unit(world.Line(l.middle, l.end)))
		if r3.Dot(normal, usual(world)) < 0 && Length(normal) < overbent {
			return Vec{}
		}
		return r3.Scale(max(0, Length(normal)-0.25), normal) // Slight bends are often bow legs.
	})
	bone := Unit(inFrame(func(world Pose) Vec { return world.Line(l.base, l.middle) }))
	return Unit(Reject(r3.Add(seen, r3.Scale(1e-3, inFrame(usual))), bone))
}
