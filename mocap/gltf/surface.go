package gltf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A surface is the triangles of one colour.
type surface struct {
	points    []vec
	joints    []uint16  // four a point
	weights   []float32 // four a point
	triangles []uint32
}

// A grip ties a point to joint a, and by a share of its weight to joint b.
type grip struct {
	a, b  int
	share float64
}

func rigid(joint int) grip { return grip{joint, joint, 0} }

// A ring is an elliptical cross-section.
type ring struct {
	centre     vec
	wide, deep float64 // radii along the X and Z axes of the tube's frame
	grip       grip
}

func (s *surface) addPoint(p vec, g grip) {
	share := float32(math.Round(g.share*256) / 256) // So that the two weights sum to exactly 1.
	switch {
	case share >= 1:
		g.a, g.b, share = g.b, 0, 0
	case share <= 0 || g.a == g.b:
		g.b, share = 0, 0
	}
	s.points = append(s.points, p)
	s.joints = append(s.joints, uint16(g.a), uint16(g.b), 0, 0)
	s.weights = append(s.weights, 1-share, share, 0, 0)
}

// addTube joins rings, which are in order along frame's Y axis, with the given
// number of sides. Each end is closed by a dome.
func (s *surface) addTube(frame skeleton.Quat, sides int, rings []ring) {
	steps := sides / 4
	dome := func(r ring, step int) ring {
		sin, cos := math.Sincos(math.Pi / 2 * float64(step) / float64(steps))
		return ring{r3.Add(r.centre, frame.Rotate(vec{Y: sin * min(r.wide, r.deep)})), cos * r.wide, cos * r.deep, r.grip}
	}
	var all []ring
	for step := -steps; step < 0; step++ {
		all = append(all, dome(rings[0], step))
	}
	all = append(all, rings...)
	for step := range steps {
		all = append(all, dome(rings[len(rings)-1], step+1))
	}

	// The first and last rings are single points.
	first := len(s.points)
	index := func(i, k int) uint32 {
		switch i {
		case 0:
			return uint32(first)
		case len(all) - 1:
			k = 0
		}
		return uint32(first + 1 + (i-1)*sides + k%sides)
	}
	for i, r := range all {
		for k := range sides {
			if int(index(i, k)) == len(s.points) {
				sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(sides))
				s.addPoint(r3.Add(r.centre, frame.Rotate(vec{X: r.wide * sin, Z: r.deep * cos})), r.grip)
			}
			if i > 1 {
				s.triangles = append(s.triangles, index(i-1, k), index(i-1, k+1), index(i, k+1))
			}
			if i > 0 && i < len(all)-1 {
				s.triangles = append(s.triangles, index(i-1, k), index(i, k+1), index(i, k))
			}
		}
	}
}

// normals returns each point's unit normal: the mean of its triangles', by area.
func (s *surface) normals() []vec {
	normals := make([]vec, len(s.points))
	for i := 0; i < len(s.triangles); i += 3 {
		corners := s.triangles[i : i+3]
		normal := r3.Triangle{s.points[corners[0]], s.points[corners[1]], s.points[corners[2]]}.Normal()
		for _, corner := range corners {
			normals[corner] = r3.Add(normals[corner], normal)
		}
	}
	for i, normal := range normals {
		normals[i] = cmp.Or(skeleton.Unit(normal), vec{Y: 1})
	}
	return normals
}
