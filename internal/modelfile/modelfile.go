// Package modelfile reads and writes the one file format of every kind of
// model: a .safetensors file of little-endian, row-major float32 tensors.
//
// Its metadata has the keys format ("mocap"), version, kind, checksum, meta
// (JSON whose type belongs to the kind) and curve (JSON, the learning curve).
// The same model always gives the same bytes.
package modelfile

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

// Version is the format version that Encode writes and the newest that Decode reads.
const Version = 1

// Ext is the extension of a model file.
const Ext = ".safetensors"

// ErrNotFinite is the cause when a tensor holds NaN or an infinity.
var ErrNotFinite = errors.New("holds a value that is not a finite number")

var errNotModel = errors.New("not a mocap model file")

// File is the content of a model file.
type File struct {
	Kind    string          // which package reads it, such as "gait"
	Meta    json.RawMessage // see New and Meta
	Curve   []Point
	Tensors Tensors
}

// Point is one point of a learning curve.
type Point struct {
	Layer int     `json:"layer"` // the layer in training, from 0
	Step  int     `json:"step"`  // updates of that layer so far
	Error float64 `json:"error"` // mean squared reconstruction error of a visible unit
}

// New returns a file of the given kind with meta as its JSON metadata. JSON
// holds only UTF-8: keep text that may be anything else as []byte.
func New[M any](kind string, meta M, tensors Tensors) (*File, error) {
	text, err := json.Marshal(meta)
	if err != nil {
		return nil, fmt.Errorf("the model's description cannot be saved: %w", err)
	}
	return &File{Kind: kind, Meta: text, Tensors: tensors}, nil
}

// Write encodes the file that [New] makes, with a learning curve.
func Write[M any](w io.Writer, kind string, meta M, tensors Tensors, curve []Point) error {
	f, err := New(kind, meta, tensors)
	if err != nil {
		return err
	}
	f.Curve = curve
	return f.Encode(w)
}

// Meta returns the metadata of f, which must be of the given kind.
func Meta[M any](f *File, kind string) (M, error) {
	var meta M
	if f.Kind != kind {
		return meta, fmt.Errorf("this is a model of kind %q, and one of kind %q is needed", f.Kind, kind)
	}
	if err := json.Unmarshal(f.Meta, &meta); err != nil {
		return meta, fmt.Errorf("the model's description is damaged: %w", err)
	}
	return meta, nil
}

// Encode writes f. It writes nothing if a tensor is misshapen or not finite.
func (f *File) Encode(w io.Writer) error {
	views := make(map[string]safetensors.TensorView, len(f.Tensors))
	for _, t := range f.Tensors {
		if err := t.check(); err != nil {
			return err
		}
		if _, twice := views[t.Name]; twice {
			return fmt.Errorf("two tensors are called %q", t.Name)
		}
		shape := make([]uint64, len(t.Shape))
		for i, n := range t.Shape {
			shape[i] = uint64(n)
		}
		view, err := safetensors.NewTensorView(safetensors.F32, shape, appendFloats(nil, t.Data))
		if err != nil {
			return err
		}
		views[t.Name] = view
	}
	curve, err := json.Marshal(f.Curve)
	if err != nil {
		return fmt.Errorf("the learning curve %w", ErrNotFinite)
	}
	info := map[string]string{
		"format": "mocap", "version": strconv.Itoa(Version),
		"kind": f.Kind, "meta": string(f.Meta), "curve": string(curve),
	}
	info["checksum"] = checksum(info, views)
	return safetensors.SerializeToWriter(views, info, w)
}

// checksum is the SHA-256 of the kind, meta and curve, then of each tensor's
// name, shape and bytes in order of name.
func checksum(info map[string]string, views map[string]safetensors.TensorView) string {
	sum := sha256.New()
	sum.Write([]byte(info["kind"] + "\n" + info["meta"] + "\n" + info["curve"] + "\n"))
	for _, name := range slices.Sorted(maps.Keys(views)) {
		sum.Write(fmt.Appendf(nil, "%s%v\n", name, views[name].Shape()))
		sum.Write(views[name].Data())
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

// Load reads the model file at path. Its errors name the file.
func Load(path string) (*File, error) {
	var f *File
	r, err := os.Open(path)
	if err == nil {
		defer r.Close()
		f, err = Decode(r)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Decode reads a model file from r. It reads little of any other kind of file.
func Decode(r io.Reader) (*File, error) {
	buffered := bufio.NewReader(r)
	if start, err := buffered.Peek(9); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if len(start) < 9 || start[8] != '{' {
		return nil, errNotModel
	}
	raw, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	return Parse(raw)
}

// Parse reads a model file from raw, which it does not keep. The tensors come
// back in order of name.
func Parse(raw []byte) (*File, error) {
	info, err := header(raw)
	if err != nil {
		return nil, err
	}
	content, err := safetensors.Deserialize(raw)
	if err != nil {
		return nil, fmt.Errorf("the model file is cut short or damaged (%w); copy or train it again", err)
	}
	views := make(map[string]safetensors.TensorView, content.Len())
	for _, t := range content.Tensors() {
		views[t.Name] = t.TensorView
	}
	if checksum(info, views) != info["checksum"] {
		return nil, errors.New("the model file is damaged: its checksum does not match; copy or train it again")
	}
	f := &File{Kind: info["kind"], Meta: json.RawMessage(info["meta"])}
	if err := json.Unmarshal([]byte(info["curve"]), &f.Curve); err != nil {
		return nil, fmt.Errorf("the model's learning curve is damaged: %w", err)
	}
	for name, view := range views {
		t, err := tensor(name, view)
		if err != nil {
			return nil, err
		}
		f.Tensors = append(f.Tensors, t)
	}
	slices.SortFunc(f.Tensors, func(a, b Tensor) int { return strings.Compare(a.Name, b.Name) })
	return f, nil
}

// header returns the metadata alone, so that a newer file is refused for its
// version and not for something that this version cannot read in it.
func header(raw []byte) (map[string]string, error) {
	if len(raw) < 9 || raw[8] != '{' {
		return nil, errNotModel
	}
	size := binary.LittleEndian.Uint64(raw)
	if size > uint64(len(raw)-8) {
		return nil, errors.New("the model file is cut short; copy or train it again")
	}
	var head struct {
		Info map[string]string `json:"__metadata__"`
	}
	if err := json.Unmarshal(raw[8:8+size], &head); err != nil {
		return nil, fmt.Errorf("the model file's header is damaged: %w", err)
	}
	version, err := strconv.Atoi(head.Info["version"])
	if err != nil || version < 1 || head.Info["format"] != "mocap" {
		return nil, fmt.Errorf("%w: it holds tensors from another program", errNotModel)
	}
	if version > Version {
		return nil, fmt.Errorf("the model has format version %d and this mocap reads up to %d; install a newer mocap", version, Version)
	}
	return head.Info, nil
}

func tensor(name string, view safetensors.TensorView) (Tensor, error) {
	if view.DType() != safetensors.F32 {
		return Tensor{}, fmt.Errorf("tensor %q is %v, not F32", name, view.DType())
	}
	raw := view.Data()
	t := Tensor{Name: name, Data: make([]float32, len(raw)/4)}
	for _, n := range view.Shape() {
		t.Shape = append(t.Shape, int(n))
	}
	for i := range t.Data {
		t.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return t, t.check()
}
