package skeleton

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// head returns the joint at the top of the neck, or -1.
func (f *figure) head(sides []Side) int {
	if f.arms == nil {
		return -1
	}
	onward := func(j int) []int {
		return slices.DeleteFunc(slices.Clone(f.children[j]), func(k int) bool {
			return f.Joints[k].End || f.legs != nil && f.legs.within(f.survey, k)
		})
	}
	var neck []int
	for j := f.arms.fork(f.survey); ; {
		next := onward(j)
		centre := slices.IndexFunc(next, func(k int) bool { return sides[k] == Centre })
		// The skull is where the neck forks, into a jaw or eyes.
		if centre < 0 || len(neck) > 1 && len(next) > 1 {
			break
		}
		j = next[centre]
		neck = append(neck, j)
	}
	n := len(neck)
	if n == 0 {
		return -1
	}
	// Some rigs mark the crown with a joint: it is far up and never turns.
	if last := neck[n-1]; n > 2 && f.turning[last] == 0 && len(onward(last)) == 0 &&
		f.bone[last] > 0.25*f.arms.length && f.aboveShoulders(neck[n-2]) > 0.15*f.arms.length {
		return neck[n-2]
	}
	return neck[n-1]
}

func (f *figure) aboveShoulders(j int) float64 {
	return f.mean(func(world Pose) float64 { return Length(r3.Sub(world[j].Pos, f.arms.centre(world))) })
}

// height adds up the parts of a standing body. Those that skeletons often leave
// out, the soles and the crown, are taken in the usual proportion.
func (f *figure) height(body *Body) float64 {
	if f.legs == nil {
		extent := 0.0
		for _, world := range f.poses {
			tip := body.Hips
			for range 2 { // The farthest joint from the farthest joint.
				from := tip
				for j := body.Hips; j < body.Hips+f.size[body.Hips]; j++ {
					if length := Length(world.Line(from, j)); length > Length(world.Line(from, tip)) {
						tip, extent = j, max(extent, length)
					}
				}
			}
		}
		if extent == 0 {
			return 1
		}
		return extent
	}
	leg := f.legs.length
	if f.arms == nil {
		return 2.05 * leg
	}
	trunk := f.mean(func(world Pose) float64 { return Length(r3.Sub(f.arms.centre(world), f.legs.centre(world))) })
	head := 0.2 * (leg + trunk)
	if body.Head >= 0 {
		head = max(head, f.aboveShoulders(body.Head)+0.12*(leg+trunk))
	}
	return 1.1*leg + trunk + head
}

// metres returns the usual unit in which the body has a likely size. If there
// is none, it returns the unit that makes it an average adult.
func (f *figure) metres(height float64) float64 {
	const adult, acclaim = 1.7, 0.0254 / 0.45 // The second is the unit of CMU's and HDM05's captures.
	metric := []float64{1, 0.01, 0.001}
	switch {
	case f.legs == nil && f.arms == nil: // Anything from a hand to a horse.
		odd := func(unit float64) float64 { return math.Abs(math.Log(unit * height / 0.6)) }
		return slices.MinFunc(metric, func(a, b float64) int { return compareRoughly(odd(a), odd(b)) })
	case f.legs == nil:
		height = 3.2 * f.arms.length
	}
	for _, unit := range append(metric, 0.0254, acclaim, 0.1, 0.3048) {
		if tall := unit * height; tall > 1.3 && tall < 2.15 {
			return unit
		}
	}
	for _, unit := range metric { // A child, or a giant.
		if tall := unit * height; tall > 0.95 && tall < 2.6 {
			return unit
		}
	}
	return adult / height
}
