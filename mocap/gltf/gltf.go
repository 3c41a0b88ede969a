// Package gltf writes motion as binary glTF 2.0 (.glb), on a skinned mannequin.
//
// Streams come in their skeleton's own units and axes. The file is in metres
// with Y up. Every joint and End Site is a node, and the nodes' own pose, which
// is also the skin's bind pose, is the body's stance.
package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// maxBytes keeps a file below the 4 GB that its header can describe.
const maxBytes = 4_000_000_000

// An Animation is a named motion. It lasts from its first frame to its last, so
// a loop should end on a copy of its first frame.
type Animation struct {
	Name   string
	Stream skeleton.Stream
}

// Encode writes animations, which share one skeleton, as a .glb file. A joint
// holds still through a gap. Encode keeps the whole file in memory.
func Encode(w io.Writer, body skeleton.Body, animations ...Animation) error {
	if err := check(body, animations); err != nil {
		return err
	}
	e := &encoder{skeleton: animations[0].Stream.Skeleton, body: body, upright: skeleton.Between(body.Up, vec{Y: 1})}
	e.Asset = asset{Version: "2.0", Generator: "mocap"}
	e.stance = append(e.stance, body.Stance...)
	e.convert(e.stance)
	e.addNodes()
	e.addFigure()
	names := uniqueNames{}
	for _, a := range animations {
		e.addAnimation(names.take(cmp.Or(a.Name, "motion")), a.Stream)
	}
	return e.write(w)
}

func check(body skeleton.Body, animations []Animation) error {
	if len(animations) == 0 {
		return errors.New("a glTF file needs at least one animation")
	}
	size := 0.0
	for _, a := range animations {
		switch s := a.Stream; {
		case len(s.Skeleton.Joints) != len(body.Stance):
			return fmt.Errorf("animation %q has %d joints, but the body's stance has %d", a.Name, len(s.Skeleton.Joints), len(body.Stance))
		case s.Frames > 1 && !(s.FrameTime > 0):
			return fmt.Errorf("animation %q has no frame time", a.Name)
		case s.Frames > 1<<23:
			return fmt.Errorf("animation %q has %d frames, more than glTF's times can tell apart: split it", a.Name, s.Frames)
		}
		size += float64(a.Stream.Frames) * float64(4+16*a.Stream.Skeleton.Width()/3)
	}
	if size > maxBytes {
		return fmt.Errorf("the motion needs %.1f GB, and a .glb file holds 4: lower the frame rate or split it", size/1e9)
	}
	return nil
}

type vec = skeleton.Vec

type encoder struct {
	document
	skeleton *skeleton.Skeleton
	body     skeleton.Body
	upright  skeleton.Quat
	stance   skeleton.Pose // local, in the file's space
}

// convert takes a local pose to metres with Y up.
func (e *encoder) convert(local skeleton.Pose) {
	for j := range local {
		local[j].Pos = r3.Scale(e.body.Metres, local[j].Pos)
		if e.skeleton.Joints[j].Parent < 0 {
			local[j] = skeleton.Transform{Rot: e.upright}.Mul(local[j])
		}
	}
}

// uniqueNames numbers names that repeat, as engines bind animations by name.
type uniqueNames map[string]int

func (u uniqueNames) take(name string) string {
	name = strings.ToValidUTF8(name, "_")
	unique := name
	for u[unique] > 0 {
		u[name]++
		unique = fmt.Sprint(name, "_", u[name])
	}
	u[unique]++
	return unique
}

// addNodes makes node j of joint j, then one node above them and one for the mesh.
func (e *encoder) addNodes() {
	joints, names := e.skeleton.Joints, uniqueNames{}
	e.Nodes = make([]node, len(joints)+2)
	for j, joint := range joints {
		if !joint.End {
			e.Nodes[j].Name = names.take(cmp.Or(joint.Name, "joint"))
		}
	}
	for j, joint := range joints {
		if joint.End {
			e.Nodes[j].Name = names.take(e.Nodes[joint.Parent].Name + "_end")
		}
		e.Nodes[j].Translation, e.Nodes[j].Rotation = appendVec(nil, e.stance[j].Pos), appendQuat(nil, e.stance[j].Rot)
		parent := joint.Parent
		if parent < 0 {
			parent = len(joints)
		}
		e.Nodes[parent].Children = append(e.Nodes[parent].Children, j)
	}
	e.Nodes[len(joints)].Name = names.take("Armature")
	e.Nodes[len(joints)+1] = node{Name: names.take("Figure"), Mesh: new(0), Skin: new(0)}
	e.Scenes = []scene{{Nodes: []int{len(joints), len(joints) + 1}}}
}

func (e *encoder) addFigure() {
	world := e.skeleton.Rest()
	e.skeleton.Forward(world, e.stance)
	var binding skin
	var matrices []float32
	for j, t := range world {
		binding.Joints = append(binding.Joints, j)
		t = t.Inverse()
		for _, axis := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
			matrices = append(appendVec(matrices, t.Rot.Rotate(axis)), 0)
		}
		matrices = append(appendVec(matrices, t.Pos), 1)
	}
	binding.InverseBindMatrices = e.addFloats("MAT4", 0, matrices)
	e.Skins = []skin{binding}

	e.Meshes = []mesh{{Name: "Figure"}}
	for i, s := range newFigure(e.skeleton, &e.body, world).surfaces {
		if len(s.triangles) > 0 {
			e.Meshes[0].Primitives = append(e.Meshes[0].Primitives, e.addSurface(&s))
			e.Materials = append(e.Materials, materials[i])
		}
	}
}

func (e *encoder) addSurface(s *surface) primitive {
	var points, normals []float32
	for i, normal := range s.normals() {
		points, normals = appendVec(points, s.points[i]), appendVec(normals, normal)
	}
	return primitive{
		Material: len(e.Materials),
		Indices:  add(&e.document, accessor{ComponentType: uint32Type, Type: "SCALAR"}, indexTarget, s.triangles),
		Attributes: map[string]int{
			"POSITION":  e.addBounded("VEC3", vertexTarget, points),
			"NORMAL":    e.addFloats("VEC3", vertexTarget, normals),
			"JOINTS_0":  add(&e.document, accessor{ComponentType: uint16Type, Type: "VEC4"}, vertexTarget, s.joints),
			"WEIGHTS_0": e.addFloats("VEC4", vertexTarget, s.weights),
		},
	}
}

func appendVec(to []float32, v vec) []float32 {
	return append(to, float32(v.X), float32(v.Y), float32(v.Z))
}

func appendQuat(to []float32, q skeleton.Quat) []float32 {
	return append(to, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
}
