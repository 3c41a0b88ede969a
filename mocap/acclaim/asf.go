// Package acclaim reads Acclaim skeleton (ASF) and motion (AMC) files.
//
// Lengths stay as the files write them, which for CMU is 0.056444 m a unit.
// Each bone becomes a joint at the bone's start, and each last bone also gets
// an End Site. A clip has one row a frame: three rotations a joint, in degrees,
// after three positions for the root and for any bone that slides.
package acclaim

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

const degree = math.Pi / 180

var unitAxes = [3]skeleton.Vec{{X: 1}, {Y: 1}, {Z: 1}}

// An ASF is a skeleton, with what is needed to read its motions.
type ASF struct {
	Skeleton *skeleton.Skeleton
	bones    []*bone
	named    map[string]*bone
	folded   map[string]*bone // by name in lower case
	angle    float64          // radians in one of the file's angle units
}

type bone struct {
	name      string
	line      int
	index     int // in ASF.bones
	joint     int // in the skeleton
	direction skeleton.Vec
	length    float64
	angles    skeleton.Vec // the bone's own axes, as turns about X, Y and Z
	order     string       // the order of those turns
	axes      skeleton.Quat
	dof       []skeleton.Channel
	parent    *bone
	children  []*bone
	depth     int // 1 for the root, and 0 until it has a joint
}

type asfReader struct {
	ASF
	section  string
	current  *bone // between begin and end
	position skeleton.Vec
}

// DecodeASF reads a skeleton file. Errors start with their line.
func DecodeASF(r io.Reader) (*ASF, error) {
	root := &bone{name: "root", order: "xyz", line: 1}
	a := asfReader{ASF: ASF{named: map[string]*bone{}, folded: map[string]*bone{}, angle: degree}}
	a.add(root)
	text := lines.NewReader(r)
	for {
		line, err := text.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		words := strings.FieldsFunc(string(line), func(r rune) bool { return r <= ' ' })
		if i := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); i >= 0 {
			words = words[:i]
		}
		if len(words) == 0 {
			continue
		}
		if err := a.line(words, text.Line); err != nil {
			return nil, lines.Errorf(text.Line, "%w", err)
		}
	}
	if len(root.dof) == 0 {
		return nil, lines.Errorf(max(1, text.Line), "this is not a whole ASF file: it has no :root section with an order")
	}
	if err := a.build(); err != nil {
		return nil, err
	}
	return &a.ASF, nil
}

func (a *asfReader) line(words []string, line int) error {
	key := strings.ToLower(words[0])
	switch {
	case key[0] == ':':
		a.section = key
	case a.section == ":units" && key == "angle" && len(words) > 1:
		switch unit := strings.ToLower(words[1]); {
		case strings.HasPrefix(unit, "rad"):
			a.angle = 1
		case !strings.HasPrefix(unit, "deg"):
			return fmt.Errorf("the angle unit is %.40q; it should be deg or rad", words[1])
		}
	case a.section == ":root":
		return a.rootField(key, words[1:])
	case a.section == ":bonedata":
		return a.boneField(key, words[1:], line)
	case a.section == ":hierarchy" && key != "begin" && key != "end":
		return a.link(words)
	}
	return nil
}

func (a *asfReader) rootField(key string, values []string) (err error) {
	switch root := a.bones[0]; key {
	case "order":
		root.dof, err = parseDOF(values)
	case "axis":
		root.order, err = parseOrder(values)
	case "position":
		a.position, err = parseVec(values)
	case "orientation":
		root.angles, err = parseVec(values)
	}
	return err
}

func (a *asfReader) boneField(key string, values []string, line int) (err error) {
	b := a.current
	switch {
	case key == "begin" && b != nil:
		return fmt.Errorf("the bone from line %d has no end", b.line)
	case key == "begin" && len(a.bones) == skeleton.MaxJoints:
		return fmt.Errorf("there are more bones than the limit of %d", skeleton.MaxJoints)
	case key == "begin":
		a.current = &bone{line: line, order: "xyz", index: len(a.bones), length: math.NaN()}
	case b == nil:
		return fmt.Errorf("found %.40q where begin should be", key)
	case key == "end" && (b.name == "" || math.IsNaN(b.length) || b.length != 0 && b.direction == skeleton.Vec{}):
		return fmt.Errorf("the bone from line %d needs a name, a direction and a length", b.line)
	case key == "end":
		a.add(b)
		a.current = nil
	case key == "name":
		if b.name = strings.Join(values, " "); a.named[b.name] != nil {
			return fmt.Errorf("there is already a bone named %.40q", b.name)
		}
	case key == "direction":
		b.direction, err = parseVec(values)
	case key == "length":
		b.length, err = parseFinite(strings.Join(values, " "))
	case key == "axis":
		if b.angles, err = parseVec(values[:min(3, len(values))]); err == nil && len(values) > 3 {
			b.order, err = parseOrder(values[3:])
		}
	case key == "dof":
		b.dof, err = parseDOF(values)
	}
	return err
}

func (a *ASF) add(b *bone) {
	a.bones = append(a.bones, b)
	a.named[b.name], a.folded[strings.ToLower(b.name)] = b, b
}

// find returns the bone with a name, in any case if none has it exactly.
func (a *ASF) find(name string) *bone {
	if b := a.named[name]; b != nil {
		return b
	}
	return a.folded[strings.ToLower(name)]
}

// link reads a parent and its children.
func (a *asfReader) link(names []string) error {
	var parent *bone
	for _, name := range names {
		switch b := a.find(name); {
		case b == nil:
			return fmt.Errorf("no bone is named %.40q", name)
		case parent == nil:
			parent = b
		case b.parent != nil || b.index == 0:
			return fmt.Errorf("bone %.40q cannot also be a child of %.40q", name, parent.name)
		default:
			b.parent, parent.children = parent, append(parent.children, b)
		}
	}
	return nil
}

func (a *asfReader) build() (err error) {
	var joints []skeleton.Joint
	var add func(b *bone, parent int, offset skeleton.Vec)
	add = func(b *bone, parent int, offset skeleton.Vec) {
		b.joint, b.depth, b.axes = len(joints), 1, skeleton.Identity
		if b.parent != nil {
			b.depth += b.parent.depth
		}
		for _, letter := range b.order {
			axis := unitAxes[letter-'x']
			b.axes = skeleton.AxisAngle(axis, r3.Dot(axis, b.angles)*a.angle).Mul(b.axes)
		}
		var channels []skeleton.Channel
		if parent < 0 || slices.ContainsFunc(b.dof, skeleton.Channel.IsPosition) {
			channels = append(channels, skeleton.XPosition, skeleton.YPosition, skeleton.ZPosition)
		}
		channels = append(channels, skeleton.ZRotation, skeleton.YRotation, skeleton.XRotation)
		joints = append(joints, skeleton.Joint{Name: b.name, Parent: parent, Offset: offset, Channels: channels})
		tip := r3.Scale(b.length, b.direction)
		for _, child := range b.children {
			add(child, b.joint, tip)
		}
		if len(b.children) == 0 {
			joints = append(joints, skeleton.Joint{Name: b.name + "_end", Parent: b.joint, Offset: tip, End: true})
		}
	}
	add(a.bones[0], -1, a.position)
	if a.current != nil {
		return lines.Errorf(a.current.line, "the bone that begins here has no end; is the file cut short?")
	}
	for _, b := range a.bones {
		if b.depth >= lines.MaxDepth {
			return lines.Errorf(b.line, "bones nest deeper than the limit of %d", lines.MaxDepth)
		}
		if b.depth == 0 {
			return lines.Errorf(b.line, "the :hierarchy section does not join bone %.40q to the root", b.name)
		}
	}
	if a.Skeleton, err = skeleton.New(joints); err != nil {
		return lines.Errorf(1, "%w", err)
	}
	return nil
}

func parseFinite(word string) (float64, error) {
	value, err := lines.Number([]byte(word))
	if err == nil && math.IsNaN(value) {
		err = fmt.Errorf("%.40q is not a finite number", word)
	}
	return value, err
}

func parseVec(words []string) (v skeleton.Vec, err error) {
	if len(words) != 3 {
		return v, fmt.Errorf("found %d values where 3 should be", len(words))
	}
	for i, field := range []*float64{&v.X, &v.Y, &v.Z} {
		if *field, err = parseFinite(words[i]); err != nil {
			break
		}
	}
	return v, err
}

func parseOrder(words []string) (string, error) {
	order := strings.ToLower(strings.Join(words, ""))
	if !slices.Contains([]string{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}, order) {
		return "", fmt.Errorf("%.40q is not an order of axes, such as XYZ", order)
	}
	return order, nil
}

func parseDOF(words []string) (dof []skeleton.Channel, err error) {
	for _, word := range words {
		i := slices.Index([]string{"tx", "ty", "tz", "rx", "ry", "rz"}, strings.ToLower(word))
		switch {
		case strings.EqualFold(word, "l"):
			return nil, errors.New("bones that stretch (dof l) are not supported; export the motion as BVH")
		case i < 0:
			return nil, fmt.Errorf("%.40q is not one of tx, ty, tz, rx, ry and rz", word)
		case slices.Contains(dof, skeleton.Channel(i)):
			return nil, fmt.Errorf("%s is listed twice", word)
		}
		dof = append(dof, skeleton.Channel(i))
	}
	return dof, nil
}
