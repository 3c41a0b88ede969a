package modelfile

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type about struct{ Styles []string }

func sample(tb testing.TB) *File {
	f, err := New("test", about{[]string{"cat"}}, Tensors{
		{"a.bias", []int{2}, []float32{1, -2}},
		{"a.weights", []int{2, 3}, []float32{1, 2, 3, 4, 5, 6.5}},
		{"none", []int{0, 3}, []float32{}},
	})
	if err != nil {
		tb.Fatal(err)
	}
	f.Curve = []Point{{0, 10, 0.5}}
	return f
}

func encode(tb testing.TB, f *File) []byte {
	var buf bytes.Buffer
	if err := f.Encode(&buf); err != nil {
		tb.Fatal(err)
	}
	return buf.Bytes()
}

func TestRoundTripIsExactAndDeterministic(t *testing.T) {
	f := sample(t)
	raw := encode(t, f)
	got, err := Parse(raw)
	if err != nil || !reflect.DeepEqual(got, f) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if meta, err := Meta[about](got, "test"); err != nil || meta.Styles[0] != "cat" {
		t.Error(meta, err)
	}
	if _, err := Meta[about](got, "gait"); err == nil {
		t.Error("accepted another kind")
	}
	slices.Reverse(f.Tensors)
	if !bytes.Equal(encode(t, f), raw) {
		t.Error("the bytes depend on the order of the tensors")
	}
}

func TestDamageIsRefusedWithItsCause(t *testing.T) {
	raw := encode(t, sample(t))
	swap := func(from, to string) []byte { return bytes.Replace(raw, []byte(from), []byte(to), 1) }
	for _, c := range []struct {
		raw  []byte
		want string
	}{
		{[]byte("HIERARCHY\nROOT"), "not a mocap model"},
		{swap(`"mocap"`, `"torch"`), "another program"},
		{swap(`"version":"1"`, `"version":"2"`), "install a newer mocap"},
		{swap("cat", "dog"), "checksum"},
		{swap("[2,3]", "[3,2]"), "checksum"},
		{append(slices.Clone(raw[:len(raw)-1]), 0), "checksum"},
	} {
		if _, err := Parse(c.raw); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	for n := 9; n < len(raw); n++ {
		if _, err := Parse(raw[:n]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("%d bytes: %v", n, err)
		}
	}
}

func TestNaNIsNeverWritten(t *testing.T) {
	f := sample(t)
	f.Tensors[1].Data[4] = float32(math.NaN())
	var buf bytes.Buffer
	if err := f.Encode(&buf); !errors.Is(err, ErrNotFinite) || buf.Len() > 0 {
		t.Errorf("%v after %d bytes", err, buf.Len())
	}
}

func TestTensors(t *testing.T) {
	all := sample(t).Tensors
	bias := make([]float32, 2)
	if err := all.Under("a.").CopyTo(Tensors{{"bias", []int{2}, bias}}); err != nil || bias[1] != -2 {
		t.Error(bias, err)
	}
	if _, err := all.Get("a.weights", 3, 2); err == nil || !strings.Contains(err.Error(), "shape [2 3]") {
		t.Error(err)
	}
	before := all.Digest()
	if all[0].Data[0]++; all.Digest() == before {
		t.Error("the digest ignores values")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(encode(f, sample(f)))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if file, err := Parse(raw); err == nil {
			if _, err := Parse(encode(t, file)); err != nil {
				t.Error(err)
			}
		}
	})
}
