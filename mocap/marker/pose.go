package marker

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A pose is the pelvis's transform and the joints' rotation vectors.
type pose struct {
	root   skeleton.Transform
	angles []float64     // by parameter; the pelvis's six are unused
	world  skeleton.Pose // of each bone, as of the last call to place
}

// newPose returns the body standing at ease.
func newPose() *pose {
	p := &pose{skeleton.Transform{Rot: skeleton.Identity}, make([]float64, len(tree.chain)), make(skeleton.Pose, len(bones))}
	for b := range bones {
		for i, f := range bones[b].freedoms {
			p.angles[tree.first[b]+i] = f.rest * degree
		}
	}
	return p
}

func (p *pose) set(q *pose) {
	p.root = q.root
	copy(p.angles, q.angles)
	copy(p.world, q.world)
}

// rotation returns the rotation vector of bone b, which is not the pelvis.
func (p *pose) rotation(b int) vec {
	var v [3]float64
	for i, f := range bones[b].freedoms {
		v[f.axis] = p.angles[tree.first[b]+i]
	}
	return toVec(v)
}

// place computes the world transforms.
func (p *pose) place(s *shape) {
	p.world[0] = p.root
	for b := 1; b < len(bones); b++ {
		p.world[b] = p.world[tree.parent[b]].Mul(skeleton.Transform{Rot: skeleton.Exp(p.rotation(b)), Pos: s.offsets[b]})
	}
}

// marker returns where the pose puts site i.
func (p *pose) marker(s *shape, i int) vec { return p.world[s.sites[i].bone].Apply(s.markers[i]) }

// move adds a multiple of step to the parameters. The pelvis moves and turns
// along its own axes, so that nothing depends on heading.
func (p *pose) move(step []float64, scale float64) {
	p.root = p.root.Mul(skeleton.Transform{
		Rot: skeleton.Exp(r3.Scale(scale, toVec([3]float64(step[3:])))),
		Pos: r3.Scale(scale, toVec([3]float64(step))),
	})
	p.root.Rot = p.root.Rot.Unit()
	for i := rootFreedoms; i < len(step); i++ {
		p.angles[i] += scale * step[i]
	}
}

// A screw is how a parameter moves the world: a point x goes at spin × x + drift.
type screw struct{ spin, drift vec }

// screws sets dst to the screw of every parameter.
func (p *pose) screws(dst []screw) {
	about := func(axis, centre vec) screw { return screw{axis, r3.Cross(centre, axis)} }
	for k, axis := range axes {
		axis = p.root.Rot.Rotate(axis)
		dst[k], dst[3+k] = screw{drift: axis}, about(axis, p.root.Pos)
	}
	for b := 1; b < len(bones); b++ {
		// The derivative of the exponential map at v is I + c1·[v]× + c2·[v]×².
		v, c1, c2 := p.rotation(b), 1.0/2, 1.0/6
		if angle := skeleton.Length(v); angle > 1e-4 && len(bones[b].freedoms) > 1 {
			sin, cos := math.Sincos(angle)
			c1, c2 = (1-cos)/(angle*angle), (angle-sin)/(angle*angle*angle)
		}
		for i, f := range bones[b].freedoms {
			once := r3.Cross(v, axes[f.axis])
			axis := r3.Add(axes[f.axis], r3.Add(r3.Scale(c1, once), r3.Scale(c2, r3.Cross(v, once))))
			dst[tree.first[b]+i] = about(p.world[tree.parent[b]].Rot.Rotate(axis), p.world[b].Pos)
		}
	}
}
