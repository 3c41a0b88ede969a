package skeleton

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// unlike is 0 for two branches of the same length and joint count, and grows as
// they differ.
func (s *survey) unlike(a, b int) float64 {
	differ := func(x, y float64) float64 { return math.Abs(x-y) / max(x, y, math.SmallestNonzeroFloat64) }
	cost := differ(s.branch(a), s.branch(b)) + differ(s.bone[a]+s.branch(a), s.bone[b]+s.branch(b))/2
	if s.size[a] != s.size[b] {
		cost += 0.1 + 0.3*differ(float64(s.size[a]), float64(s.size[b]))
	}
	if s.Joints[a].End != s.Joints[b].End {
		cost += math.Inf(1)
	}
	return cost
}

// match pairs joints of as with joints of bs, the most alike first, while they
// are less unlike than limit. Between equals, file order decides.
func (s *survey) match(as, bs []int, limit float64) [][2]int {
	type option struct {
		pair [2]int
		cost float64
	}
	var options []option
	as, bs = slices.Sorted(slices.Values(as)), slices.Sorted(slices.Values(bs))
	for i, a := range as {
		for k, b := range bs {
			if cost := s.unlike(a, b); a != b && cost < limit {
				options = append(options, option{[2]int{a, b}, cost + 0.02*math.Abs(float64(i-k))})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	var pairs [][2]int
	taken := map[int]bool{}
	for _, o := range options {
		if a, b := o.pair[0], o.pair[1]; !taken[a] && !taken[b] {
			taken[a], taken[b] = true, true
			pairs = append(pairs, o.pair)
		}
	}
	return pairs
}

// twinBranches returns the siblings that look like each other's mirror images,
// leaving out those that are inside another such pair.
func (s *survey) twinBranches() [][2]int {
	var twins [][2]int
	paired := make([]bool, len(s.Joints))
	for j := 0; j < len(s.Joints); j++ {
		if paired[j] {
			j += s.size[j] - 1
			continue
		}
		for _, pair := range s.match(s.children[j], s.children[j], 0.45) {
			if a, b := pair[0], pair[1]; !s.inLine(a, b) {
				paired[a], paired[b] = true, true
				twins = append(twins, pair)
			}
		}
	}
	return twins
}

// inLine reports whether one of two siblings forks into long branches and the
// other does not, as when a spine happens to be as long as a leg.
func (s *survey) inLine(a, b int) bool {
	bulk := func(j int) float64 {
		sum := 0.0
		for k := j; k < j+s.size[j]; k++ {
			if s.branch(k) > 0.25*s.branch(j) {
				sum += s.bone[k]
			}
		}
		return sum
	}
	x, y := bulk(a), bulk(b)
	return max(x, y) > 1.7*min(x, y)
}

// centroid returns the mean position of j and its descendants.
func (s *survey) centroid(world Pose, j int) Vec {
	var sum Vec
	for _, t := range world[j : j+s.size[j]] {
		sum = r3.Add(sum, t.Pos)
	}
	return r3.Scale(1/float64(s.size[j]), sum)
}

// setSides marks two branches as left and right, and pairs their joints.
func (s *survey) setSides(body *Body, left, right int) {
	for side, root := range map[Side]int{Left: left, Right: right} {
		for j := root; j < root+s.size[root]; j++ {
			body.Sides[j] = side
		}
	}
	for queue := [][2]int{{left, right}}; len(queue) > 0; queue = queue[1:] {
		a, b := queue[0][0], queue[0][1]
		body.Mirror[a], body.Mirror[b] = b, a
		queue = append(queue, s.match(s.children[a], s.children[b], math.Inf(1))...)
	}
}

// findSides fills in Sides and Mirror from the limbs, which are left first, and
// from the other twins that lie across the body, such as eyes.
func (s *survey) findSides(body *Body, limbs []*limbPair, twins [][2]int) {
	body.Sides = make([]Side, len(s.Joints))
	if len(limbs) == 0 {
		return
	}
	body.Mirror = make([]int, len(s.Joints))
	for j := range body.Mirror {
		body.Mirror[j] = j
	}
	symmetric := true
	for _, pair := range limbs {
		left, right := pair.limbs[0], pair.limbs[1]
		s.setSides(body, left.root, right.root)
		symmetric = symmetric && body.Mirror[left.base] == right.base && body.Mirror[left.middle] == right.middle &&
			body.Mirror[left.end] == right.end && max(left.length, right.length) < 1.25*min(left.length, right.length)
	}
	for _, twin := range twins {
		a, b := twin[0], twin[1]
		if slices.ContainsFunc(limbs, func(p *limbPair) bool { return p.within(s, a) || p.within(s, b) }) ||
			body.Sides[a] != Centre || body.Sides[b] != Centre {
			continue
		}
		leftness := s.mean(func(world Pose) float64 {
			return r3.Dot(Unit(r3.Sub(s.centroid(world, a), s.centroid(world, b))), limbs[0].across(world))
		})
		if leftness < 0 {
			a, b = b, a
		}
		if math.Abs(leftness) > 0.4 {
			s.setSides(body, a, b)
		}
	}
	if !symmetric {
		body.Mirror = nil
	}
}
