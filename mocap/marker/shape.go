package marker

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// A shape is what stays the same through a trial: the subject's proportions,
// and where each marker sits on its bone.
type shape struct {
	sites []site
	// values holds the proportions, and then three numbers for each site: its
	// marker's shift from the usual place.
	values []float64

	offsets []vec // of each bone's joint, in its parent's frame
	markers []vec // of each site, in its bone's frame
}

// newShape returns the standard body, size times as large.
func newShape(sites []site, size float64) *shape {
	s := &shape{
		sites: sites, values: make([]float64, int(proportions)+3*len(sites)),
		offsets: make([]vec, len(bones)), markers: make([]vec, len(sites)),
	}
	s.values[overall] = size
	s.update()
	return s
}

// shift returns a view of site i's three values.
func (s *shape) shift(i int) []float64 { return s.values[int(proportions)+3*i:][:3] }

// update recomputes the offsets and markers from the values.
func (s *shape) update() {
	for b := 1; b < len(bones); b++ {
		s.offsets[b] = s.scaled(tree.parent[b], bones[b].offset)
	}
	for i, site := range s.sites {
		s.markers[i] = r3.Add(s.scaled(site.bone, site.at), toVec([3]float64(s.shift(i))))
	}
}

// scaled returns where a point on a bone of the standard body is on the subject's.
func (s *shape) scaled(b int, point [3]float64) vec {
	for k, stretch := range bones[b].stretch {
		scale := s.values[overall]
		if stretch != overall {
			scale += s.values[stretch]
		}
		point[k] *= scale * cm
	}
	return toVec(point)
}

// atRest returns where site i is in the T-pose.
func (s *shape) atRest(i int) vec {
	point := s.markers[i]
	for b := s.sites[i].bone; b > 0; b = tree.parent[b] {
		point = r3.Add(point, s.offsets[b])
	}
	return point
}

// height estimates the subject's standing height.
func (s *shape) height() float64 {
	head := boneNamed("Head")
	height := s.scaled(head, bones[head].tip).Y + 2*cm*s.values[overall] // The toe joint is above the sole.
	for b := head; b > 0; b = tree.parent[b] {
		height += s.offsets[b].Y
	}
	for b := boneNamed("LeftToeBase"); b > 0; b = tree.parent[b] {
		height -= s.offsets[b].Y
	}
	return height
}

// carries reports whether any marker is on bone b or beyond it.
func (s *shape) carries(b int) bool {
	return slices.ContainsFunc(s.sites, func(site site) bool { return slices.Contains(tree.movers(site.bone), tree.first[b]) })
}
