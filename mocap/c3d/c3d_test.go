package c3d

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

// A fixture describes a file in which point i of frame f is at (f mod 1000, i+1, −2.5).
// Point 0 of frame 1 is a gap.
type fixture struct {
	processor
	floats       bool
	labels       []string
	frames, last int // as stored, and as the header says
	extra        func(fixture) []byte
}

func (f fixture) words(values ...int) (b []byte) {
	var order binary.AppendByteOrder = binary.LittleEndian
	if f.processor == mips {
		order = binary.BigEndian
	}
	for _, v := range values {
		b = order.AppendUint16(b, uint16(v))
	}
	return b
}

func (f fixture) real(v float32) []byte {
	if f.processor == dec {
		v *= 4
	}
	bits := int(math.Float32bits(v))
	if f.processor == intel {
		return f.words(bits, bits>>16)
	}
	return f.words(bits>>16, bits)
}

func (f fixture) record(group int, name string, body ...byte) []byte {
	return slices.Concat([]byte{byte(-len(name)), byte(group)}, []byte(name), f.words(len(body)+3), body, []byte{0})
}

func (f fixture) strings(name string, values ...string) []byte {
	body := []byte{0xff, 2, 8, byte(len(values))}
	for _, v := range values {
		body = fmt.Appendf(body, "%-8s", v)
	}
	return f.record(1, name, body...)
}

func (f fixture) bytes() []byte {
	const analog = 3
	pad := func(b []byte) []byte { return append(b, make([]byte, -len(b)&(blockSize-1))...) }
	section := slices.Concat([]byte{1, 0x50, 1, byte(f.processor)}, f.strings("UNITS", "mm\x00\x00"), f.record(-1, "POINT"), f.record(-2, "TRIAL"))
	name := "LABELS"
	for part := range slices.Chunk(f.labels, 255) {
		section, name = append(section, f.strings(name, part...)...), "LABELS2"
	}
	if f.extra != nil {
		section = append(section, f.extra(f)...)
	}
	section = pad(section)
	scale := float32(0.5)
	if f.floats {
		scale = -1
	}
	b := slices.Concat([]byte{2, 0x50}, f.words(len(f.labels), analog, 1, f.last, 0), f.real(scale), f.words(2+len(section)/blockSize, 1), f.real(50))
	b = append(pad(b), section...)
	put := func(values ...float32) {
		for _, v := range values {
			if f.floats {
				b = append(b, f.real(v)...)
			} else {
				b = append(b, f.words(int(v/scale))...)
			}
		}
	}
	for frame := range f.frames {
		for i := range f.labels {
			residual := float32(1)
			if frame == 1 && i == 0 {
				residual = -1
			}
			put(float32(frame%1000), float32(i+1), -2.5, residual)
		}
		put(make([]float32, analog)...)
	}
	return pad(b)
}

func small() fixture {
	return fixture{processor: intel, labels: []string{"Ann:LASI", "RKNE", "RKNE"}, frames: 4, last: 4}
}

func decode(t *testing.T, data []byte) *marker.Set {
	t.Helper()
	set, err := Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func encodings() (all []fixture) {
	for _, p := range []processor{intel, dec, mips} {
		for _, floats := range []bool{false, true} {
			f := small()
			f.processor, f.floats = p, floats
			all = append(all, f)
		}
	}
	return all
}

func TestEncodings(t *testing.T) {
	for _, f := range encodings() {
		set := decode(t, f.bytes())
		if !slices.Equal(set.Labels, f.labels) || set.Frames() != 4 || set.FrameTime != 0.02 || set.Metres != 0.001 || set.Warnings != nil ||
			set.Row(3)[2] != (skeleton.Vec{X: 3, Y: 3, Z: -2.5}) || !marker.IsGap(set.Row(1)[0]) {
			t.Errorf("processor %d, floats %v: %+v", f.processor, f.floats, set)
		}
	}
}

func TestLabelsRunOnAndAnglesAreLeftOut(t *testing.T) {
	f := small()
	f.labels = nil
	for i := range 300 {
		f.labels = append(f.labels, fmt.Sprint("M", i))
	}
	f.extra = func(f fixture) []byte { return append(f.strings("ANGLES", "M1"), f.strings("FORCES", "M298")...) }
	set := decode(t, f.bytes())
	if len(set.Labels) != 298 || set.Labels[1] != "M2" || set.Labels[297] != "M299" || set.Row(2)[297].Y != 300 {
		t.Errorf("labels %q", set.Labels)
	}
}

func TestLongTrials(t *testing.T) {
	const frames = 70001
	for name, f := range map[string]fixture{
		"stuck":   {last: maxWord},
		"wrapped": {last: frames & maxWord},
		"LONG_FRAMES": {last: maxWord, extra: func(f fixture) []byte {
			return f.record(1, "LONG_FRAMES", append([]byte{floatType, 0}, f.real(frames)...)...)
		}},
		"ACTUAL_END_FIELD": {last: maxWord, extra: func(f fixture) []byte {
			field := func(name string, n int) []byte {
				return f.record(2, name, append([]byte{wordType, 1, 2}, f.words(n, n>>16)...)...)
			}
			return append(field("ACTUAL_START_FIELD", 1), field("ACTUAL_END_FIELD", frames)...)
		}},
	} {
		f.processor, f.labels, f.frames = intel, []string{"A"}, frames
		if set := decode(t, f.bytes()); set.Frames() != frames || set.Warnings != nil {
			t.Errorf("%s: %d frames, %q", name, set.Frames(), set.Warnings)
		}
	}
}

func TestBytesAfterTheFramesAreIgnored(t *testing.T) {
	if set := decode(t, append(small().bytes(), bytes.Repeat([]byte{7}, 5000)...)); set.Frames() != 4 {
		t.Errorf("%d frames", set.Frames())
	}
}

func TestTwoBillionFramesDeclared(t *testing.T) {
	f := small()
	f.extra = func(f fixture) []byte {
		return f.record(1, "LONG_FRAMES", append([]byte{floatType, 0}, f.real(2e9)...)...)
	}
	set := decode(t, f.bytes()[:2*blockSize+100])
	if set.Frames() != 3 || cap(set.Points) > 100 || len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], "2000000000 frames, but the file ends after 3") {
		t.Errorf("%d frames, %q", set.Frames(), set.Warnings)
	}
}

func TestDamage(t *testing.T) {
	patch := func(at int, values ...byte) []byte {
		b := small().bytes()
		copy(b[at:], values)
		return b
	}
	for want, data := range map[string][]byte{
		"not a C3D file":        []byte("HIERARCHY"),
		"before its parameters": small().bytes()[:300],
		"before its first":      small().bytes()[:700],
		"no whole frame":        small().bytes()[:2*blockSize+5],
		"processor type 9":      patch(blockSize+3, 9),
		"no markers":            patch(2, 0, 0),
		"the limit is 4096":     patch(2, 0, 0x70),
		"POINT:SCALE":           patch(12, 0, 0, 0, 0),
		"POINT:DATA_START":      patch(16, 0, 0),
		"POINT:RATE":            patch(20, 0, 0, 0, 0),
	} {
		if _, err := Decode(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOneTrialInSixEncodings(t *testing.T) {
	var first *marker.Set
	for _, name := range []string{"pc_real", "pc_int", "dec_real", "dec_int", "sgi_real", "sgi_int"} {
		data, err := os.ReadFile(realdata.Path(t, "data/wild/markers/c3dorg__"+name+".c3d"))
		if err != nil {
			t.Fatal(err)
		}
		set := decode(t, data)
		if first == nil {
			first = set
		}
		same := func(a, b skeleton.Vec) bool { // One integer step is 0.28 mm.
			return marker.IsGap(a) && marker.IsGap(b) || skeleton.Length(r3.Sub(a, b)) < 0.5
		}
		if set.Frames() != 89 || len(set.Labels) != 36 || !slices.Equal(set.Labels, first.Labels) || !slices.EqualFunc(set.Points, first.Points, same) {
			t.Errorf("%s differs", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, fixture := range encodings() {
		f.Add(fixture.bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := Decode(bytes.NewReader(data))
		if err == nil && (set.Frames() == 0 || len(set.Points) != set.Frames()*len(set.Labels) || len(set.Points) > len(data) || !(set.FrameTime > 0)) {
			t.Errorf("%d points, %d labels, %g s a frame", len(set.Points), len(set.Labels), set.FrameTime)
		}
	})
}
