package gltf

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
)

// A document is the part of the glTF schema that this package writes.
type document struct {
	Asset       asset        `json:"asset"`
	Scene       int          `json:"scene"`
	Scenes      []scene      `json:"scenes"`
	Nodes       []node       `json:"nodes"`
	Skins       []skin       `json:"skins"`
	Meshes      []mesh       `json:"meshes"`
	Materials   []material   `json:"materials"`
	Animations  []animation  `json:"animations,omitempty"`
	Accessors   []accessor   `json:"accessors"`
	BufferViews []bufferView `json:"bufferViews"`
	Buffers     [1]buffer    `json:"buffers"`

	contents []func(io.Writer) error // each writes one buffer view
}

type (
	asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator"`
	}
	scene struct {
		Nodes []int `json:"nodes"`
	}
	node struct {
		Name        string    `json:"name"`
		Children    []int     `json:"children,omitempty"`
		Translation []float32 `json:"translation,omitempty"`
		Rotation    []float32 `json:"rotation,omitempty"`
		Mesh        *int      `json:"mesh,omitempty"`
		Skin        *int      `json:"skin,omitempty"`
	}
	skin struct {
		Joints              []int `json:"joints"`
		InverseBindMatrices int   `json:"inverseBindMatrices"`
	}
	mesh struct {
		Name       string      `json:"name"`
		Primitives []primitive `json:"primitives"`
	}
	primitive struct {
		Attributes map[string]int `json:"attributes"`
		Indices    int            `json:"indices"`
		Material   int            `json:"material"`
	}
	material struct {
		Name   string `json:"name"`
		Finish finish `json:"pbrMetallicRoughness"`
	}
	finish struct {
		Color     [4]float32 `json:"baseColorFactor"` // linear, not sRGB
		Metallic  float32    `json:"metallicFactor"`
		Roughness float32    `json:"roughnessFactor"`
	}
	animation struct {
		Name     string    `json:"name"`
		Channels []channel `json:"channels"`
		Samplers []sampler `json:"samplers"`
	}
	channel struct {
		Sampler int    `json:"sampler"`
		Target  target `json:"target"`
	}
	target struct {
		Node int    `json:"node"`
		Path string `json:"path"`
	}
	sampler struct {
		Input  int `json:"input"`
		Output int `json:"output"`
	}
	accessor struct {
		BufferView    int       `json:"bufferView"`
		ComponentType int       `json:"componentType"`
		Count         int       `json:"count"`
		Type          string    `json:"type"`
		Min           []float32 `json:"min,omitempty"`
		Max           []float32 `json:"max,omitempty"`
	}
	bufferView struct {
		Buffer     int   `json:"buffer"`
		ByteOffset int64 `json:"byteOffset"`
		ByteLength int64 `json:"byteLength"`
		Target     int   `json:"target,omitempty"`
	}
	buffer struct {
		ByteLength int64 `json:"byteLength"`
	}
)

// OpenGL's numbers for component types and buffer targets.
const (
	uint16Type, uint32Type, float32Type = 5123, 5125, 5126
	vertexTarget, indexTarget           = 34962, 34963
)

var widths = map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// add stores values, a multiple of four bytes, and returns their accessor's index.
func add[T float32 | uint16 | uint32](d *document, a accessor, target int, values []T) int {
	a.BufferView, a.Count = len(d.BufferViews), len(values)/widths[a.Type]
	size := int64(binary.Size(values))
	d.BufferViews = append(d.BufferViews, bufferView{ByteOffset: d.Buffers[0].ByteLength, ByteLength: size, Target: target})
	d.Buffers[0].ByteLength += size
	d.contents = append(d.contents, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, values) })
	d.Accessors = append(d.Accessors, a)
	return len(d.Accessors) - 1
}

func (d *document) addFloats(kind string, target int, values []float32) int {
	return add(d, accessor{ComponentType: float32Type, Type: kind}, target, values)
}

// addBounded is addFloats for positions and times, which must state their range.
func (d *document) addBounded(kind string, target int, values []float32) int {
	index, n := d.addFloats(kind, target, values), widths[kind]
	low, high := slices.Clone(values[:n]), slices.Clone(values[:n])
	for i, value := range values {
		low[i%n], high[i%n] = min(low[i%n], value), max(high[i%n], value)
	}
	d.Accessors[index].Min, d.Accessors[index].Max = low, high
	return index
}

// write lays out a .glb: a header, a chunk of JSON and a chunk of data.
func (d *document) write(to io.Writer) error {
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	text = append(text, "   "[:-len(text)&3]...)
	size, le := uint32(d.Buffers[0].ByteLength), binary.LittleEndian
	head := le.AppendUint32(le.AppendUint32([]byte("glTF"), 2), 28+uint32(len(text))+size)
	head = append(append(le.AppendUint32(head, uint32(len(text))), "JSON"...), text...)
	head = append(le.AppendUint32(head, size), "BIN\x00"...)
	w := bufio.NewWriter(to)
	if _, err := w.Write(head); err != nil {
		return err
	}
	for _, content := range d.contents {
		if err := content(w); err != nil {
			return err
		}
	}
	return w.Flush()
}
