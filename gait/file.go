package gait

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// FileKind is the kind that a model's file declares.
const FileKind = "gait"

// fileMeta is the JSON in a model's file.
type fileMeta struct {
	Settings Settings     `json:"settings"`
	Credit   string       `json:"credit,omitempty"`
	Joints   []fileJoint  `json:"joints"`
	Codec    *mocap.Codec `json:"codec"`
	Heels    [2]float64   `json:"heels"`
	Styles   []fileStyle  `json:"styles"`
}

type fileJoint struct {
	fileName
	Parent   int          `json:"parent"`
	Offset   skeleton.Vec `json:"offset"`
	Channels []int        `json:"channels,omitempty"`
	End      bool         `json:"end,omitempty"`
}

type fileStyle struct {
	fileName
	styleFacts
}

// A fileName keeps the bytes of a name that is not UTF-8, which JSON would change.
type fileName struct {
	Name  string `json:"name"`
	Bytes []byte `json:"name_bytes,omitempty"`
}

func newFileName(name string) fileName {
	if utf8.ValidString(name) {
		return fileName{Name: name}
	}
	return fileName{name, []byte(name)}
}

func (n fileName) text() string { return cmp.Or(string(n.Bytes), n.Name) }

// tensors returns views of style i's arrays, under their names in the file.
func (s *style) tensors(i int) modelfile.Tensors {
	width := []int{len(s.scale)}
	return modelfile.Tensors{
		{Name: "cycle", Shape: []int{s.cycle.Rows, s.cycle.Cols}, Data: s.cycle.Data},
		{Name: "moods", Shape: []int{s.moods.Rows, s.moods.Cols}, Data: s.moods.Data},
		{Name: "scale", Shape: width, Data: s.scale},
		{Name: "low", Shape: width, Data: s.low},
		{Name: "high", Shape: width, Data: s.high},
	}.Prefixed(fmt.Sprintf("style%d.", i))
}

// Save writes the model to a .safetensors file, whole or not at all.
func (m *Model) Save(path string) error { return safefile.Write(path, m.Encode) }

// Encode writes the model's file to w.
func (m *Model) Encode(w io.Writer) error {
	meta := fileMeta{Settings: m.Settings, Credit: m.Credit, Codec: m.codec, Heels: m.heels}
	for _, joint := range m.Skeleton.Joints {
		saved := fileJoint{fileName: newFileName(joint.Name), Parent: joint.Parent, Offset: joint.Offset, End: joint.End}
		for _, c := range joint.Channels {
			saved.Channels = append(saved.Channels, int(c))
		}
		meta.Joints = append(meta.Joints, saved)
	}
	tensors := m.network.Tensors().Prefixed("network.")
	for i, s := range m.styles {
		meta.Styles = append(meta.Styles, fileStyle{newFileName(m.names[i]), s.styleFacts})
		tensors = append(tensors, s.tensors(i)...)
	}
	return modelfile.Write(w, FileKind, meta, tensors, m.curve)
}

// Load reads a model's file.
func Load(path string) (*Model, error) {
	file, err := modelfile.Load(path)
	if err != nil {
		return nil, err
	}
	m, err := fromFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Decode reads a model's file from r.
func Decode(r io.Reader) (*Model, error) {
	file, err := modelfile.Decode(r)
	if err != nil {
		return nil, err
	}
	return fromFile(file)
}

func fromFile(file *modelfile.File) (*Model, error) {
	meta, err := modelfile.Meta[fileMeta](file, FileKind)
	if err != nil {
		return nil, err
	}
	if meta.Codec == nil || len(meta.Styles) == 0 || len(meta.Styles) > MaxStyles {
		return nil, errors.New("the model has no features or no styles")
	}
	m := &Model{Body: meta.Codec.Body, Settings: meta.Settings, Credit: meta.Credit, codec: meta.Codec, heels: meta.Heels, curve: file.Curve}
	if m.Skeleton, err = meta.skeleton(); err != nil {
		return nil, err
	}
	m.codec.Skeleton = m.Skeleton
	if err := m.codec.Check(); err != nil {
		return nil, err
	}
	if m.network, err = crbm.Load(m.Settings.network(m.width(), len(meta.Styles)), file.Tensors.Under("network.")); err != nil {
		return nil, err
	}
	for i, saved := range meta.Styles {
		s := newStyle(m.width())
		if err := file.Tensors.CopyTo(s.tensors(i)); err != nil {
			return nil, err
		}
		if s.styleFacts = saved.styleFacts; min(s.Speed, s.Cadence, s.Stir, s.Blur, s.Mood, s.Vigour) < 0 || max(s.Cadence/math.Pi, s.Blur, s.Mood, s.Vigour) > 1 || slices.Min(s.scale) <= 0 {
			return nil, fmt.Errorf("style %q has a speed, cadence, temper or scale that is out of range", saved.Name)
		}
		m.names, m.styles = append(m.names, saved.text()), append(m.styles, s)
	}
	return m, nil
}

func (meta fileMeta) skeleton() (*skeleton.Skeleton, error) {
	joints := make([]skeleton.Joint, len(meta.Joints))
	for j, saved := range meta.Joints {
		joints[j] = skeleton.Joint{Name: saved.text(), Parent: saved.Parent, Offset: saved.Offset, End: saved.End}
		for _, c := range saved.Channels {
			joints[j].Channels = append(joints[j].Channels, skeleton.Channel(min(uint(c), math.MaxUint8)))
		}
	}
	return skeleton.New(joints)
}
