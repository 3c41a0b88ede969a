package marker

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// The heights in metres between which a file's own unit is believed.
const shortest, tallest = 0.6, 2.6

// findScale sets the trial's unit, and returns the subject's size as a multiple
// of the standard body's. It compares distances that change little with pose.
func (t *trial) findScale(report *Report) (float64, error) {
	standard := newShape(t.sites, 1)
	var ratios []float64
	for i := range t.sites {
		for j := range t.sites[:i] {
			a, b := &t.sites[i], &t.sites[j]
			if a.bone > b.bone {
				a, b = b, a
			}
			between := r3.Sub(standard.atRest(i), standard.atRest(j))
			near := a.bone == b.bone || a.bone == tree.parent[b.bone] || a.anchors() && b.anchors()
			if length := skeleton.Length(between); near && a.landmark != "" && b.landmark != "" && length > 15*cm {
				ratios = append(ratios, t.distance(a, b)/length)
			}
		}
	}
	size := median(ratios)
	if !(size > 1e-9) {
		return 0, errors.New("its landmarks are never seen together and apart, so the subject cannot be measured: fill the gaps or label the trial again")
	}
	t.metres = t.set.Metres
	if height := size * t.metres * standardHeight; !(height > shortest && height < tallest) {
		miss := func(metres float64) float64 { return math.Abs(math.Log(size * metres)) }
		name := "mm"
		for _, unit := range []string{"cm", "in", "dm", "ft", "m"} {
			if miss(UnitLength(unit)) < miss(UnitLength(name)) {
				name = unit
			}
		}
		if t.metres = UnitLength(name); miss(t.metres) > math.Ln2 {
			t.metres, name = 1/size, "those of a person 1.75 m tall"
		}
		if height > 0 {
			report.warn("the file's unit would make the subject %.3g m tall, so its lengths were read as %s", height, name)
		}
	}
	return size * t.metres, nil
}

// findUp returns the coordinate axis that is most likely up. The body is
// usually upright; for one that is not, the floor is usually at zero and the
// file may give a hint.
func findUp(s *shape, poses []*pose, hint vec) vec {
	const floorWeight, hintWeight = 0.6, 0.5
	var up vec
	best := math.Inf(-1)
	for i := range 6 {
		axis := r3.Scale(float64(1-i/3*2), axes[i%3])
		score := hintWeight * r3.Dot(hint, axis) * float64(len(poses))
		for _, p := range poses {
			p.place(s)
			feet := skeleton.Lerp(p.world[boneNamed("LeftFoot")].Pos, p.world[boneNamed("RightFoot")].Pos, 0.5)
			score += r3.Dot(axis, r3.Unit(r3.Sub(p.world[boneNamed("Neck")].Pos, feet)))
			lowest := math.Inf(1)
			for _, joint := range p.world {
				lowest = min(lowest, r3.Dot(axis, joint.Pos))
			}
			if lowest > -8*cm && lowest < 15*cm {
				score += floorWeight
			}
		}
		if score > best {
			best, up = score, axis
		}
	}
	return up
}
