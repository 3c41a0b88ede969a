package mocap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/mocap/mocap/gltf"
	"example.com/mocap/skeleton"
)

const (
	smallBVH = "HIERARCHY\nROOT =a,\"b\"\n{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Yposition Zposition Zrotation\n" +
		"JOINT tip\n{\nOFFSET 2 0 0\nCHANNELS 0\nEnd Site\n{\nOFFSET 1 0 0\n}\n}\n}\n" +
		"MOTION\nFrames: 3\nFrame Time: 0.5\n0 1 0 0\n1 1 0 90\n2 1 0 180\n"
	smallASF = ":root\norder tx ty tz\n:bonedata\nbegin\nname leg\ndirection 0 -1 0\nlength %d\nend\n:hierarchy\nroot leg\n"
	smallAMC = "1\nroot 0 2 0\n"
)

// enterTree makes files in a new current folder. An empty content is smallBVH.
func enterTree(tb testing.TB, files map[string]string) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, content := range files {
		if content == "" {
			content = smallBVH
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			tb.Fatal(err)
		}
	}
}

func mustLoad(tb testing.TB, path string) *skeleton.Clip {
	tb.Helper()
	clip, err := Load(path, LoadOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return clip
}

func saved(t *testing.T, path string, clip *skeleton.Clip) string {
	t.Helper()
	if err := Save(path, clip, SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func wantCauses(t *testing.T, err error, causes ...string) {
	t.Helper()
	messages := strings.Split(filepath.ToSlash(fmt.Sprint(err)), "\n")
	if !slices.EqualFunc(messages, causes, strings.HasPrefix) {
		t.Errorf("got %q, want %q", messages, causes)
	}
}

func TestGzipRoundTripAndCutFiles(t *testing.T) {
	enterTree(t, map[string]string{"a.bvh": ""})
	clip := mustLoad(t, "a.bvh")
	zipped := saved(t, "b.BVH.gz", clip)
	if back := mustLoad(t, "b.BVH.gz"); !reflect.DeepEqual(back, clip) || zipped[0] != 0x1f {
		t.Errorf("read back %v", back)
	}
	for size := range len(zipped) {
		if err := os.WriteFile("cut.bvh.gz", []byte(zipped[:size]), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Load("cut.bvh.gz", LoadOptions{})
		wantCauses(t, err, "cut.bvh.gz: the gzip data is cut short")
	}
}

func TestPositionsCSV(t *testing.T) {
	enterTree(t, map[string]string{"a.bvh": ""})
	want := `time,"'=a,""b"".x","'=a,""b"".y","'=a,""b"".z",tip.x,tip.y,tip.z` + "\n0,0,1,0,2,1,0\n0.5,1,1,0,1,3,0\n1,2,1,0,0,1,0\n"
	if got := saved(t, "a.csv", mustLoad(t, "a.bvh")); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestFeaturesNPY(t *testing.T) {
	enterTree(t, map[string]string{"a.bvh": ""})
	clip := mustLoad(t, "a.bvh")
	clip.Values = []float64{0, 1, 0, math.NaN(), 1, 1, 0, 0, 4, 1, 4, 0}
	if err := Save("a.npy", clip, SaveOptions{Body: &skeleton.Body{Up: skeleton.Vec{Y: 1}, Forward: skeleton.Vec{Z: 1}, Height: 1, Head: -1}}); err != nil {
		t.Fatal(err)
	}
	raw, _ := os.ReadFile("a.npy")
	content := string(raw)
	start := 10 + int(binary.LittleEndian.Uint16([]byte(content[8:])))
	width := (len(content) - start) / 4 / 3
	if start%64 != 0 || width < RootFeatures || !strings.Contains(content[:start], fmt.Sprintf("'shape': (3, %d)", width)) {
		t.Errorf("the header is %q, before %d bytes", content[:start], len(content)-start)
	}
	features := make([]float32, 3*width)
	if _, err := binary.Decode([]byte(content[start:]), binary.LittleEndian, features); err != nil {
		t.Fatal(err)
	}
	var travelled [3]float64
	for frame := range travelled {
		row := features[frame*width:]
		travelled[frame] = math.Hypot(float64(row[VelocityX]), float64(row[VelocityZ]))
	}
	if !math.IsNaN(travelled[0]) || travelled[1] != 0 || !(math.Abs(travelled[2]-5) < 1e-5) {
		t.Errorf("travelled %v, want a gap, 0 and 5", travelled)
	}
	other := slider(t, 30, 3, func(float64) (x, turn, bend float64) { return })
	wantCauses(t, Save("b.npy", clip, SaveOptions{Codec: &Codec{Skeleton: other.Skeleton}}), "the features belong to a skeleton with other joints")
}

func TestAnimationsKeepTheirNames(t *testing.T) {
	enterTree(t, map[string]string{"a.bvh": ""})
	clip := mustLoad(t, "a.bvh")
	if !strings.Contains(saved(t, "stroll.glb", clip), `"name":"stroll"`) {
		t.Error("the animation is not named as the file")
	}
	both := []gltf.Animation{{Name: "cat", Stream: clip.Stream()}, {Name: "old", Stream: clip.Stream()}}
	wantCauses(t, SaveAnimations("two.bvh", both, SaveOptions{}), "cannot write two.bvh: only a .glb")
	err := SaveAnimations("two.glb", both, SaveOptions{})
	content, _ := os.ReadFile("two.glb")
	if err != nil || !strings.Contains(string(content), `"name":"cat"`) || !strings.Contains(string(content), `"name":"old"`) {
		t.Errorf("an animation is missing: %v", err)
	}
}

func TestSkeletonIsFoundForAnAMC(t *testing.T) {
	asf := func(length int) string { return fmt.Sprintf(smallASF, length) }
	enterTree(t, map[string]string{
		"1.asf": asf(1), "13.asf": asf(13), "13_01.amc": smallAMC, "run/1_02.amc": smallAMC, "14_01.amc": smallAMC,
		"one/Actor.ASF": asf(5), "one/._Actor.ASF": "junk", "one/jump.amc": smallAMC, "one/actor-2.amc": smallAMC, "no/ne/a.amc": smallAMC,
	})
	for _, c := range []struct {
		amc, asf string
		length   float64
		warns    bool
	}{
		{"13_01.amc", "", 13, false}, {"run/1_02.amc", "", 1, false}, {"14_01.amc", "1.asf", 1, false},
		{"one/jump.amc", "", 5, true}, {"one/actor-2.amc", "", 5, false},
	} {
		warned := false
		clip, err := Load(c.amc, LoadOptions{ASF: c.asf, Warn: func(string) { warned = true }})
		if err != nil || clip.Skeleton.Joints[2].Offset.Y != -c.length || warned != c.warns {
			t.Errorf("%v: warned %v, %v", c, warned, err)
		}
	}
	_, ambiguous := Load("14_01.amc", LoadOptions{})
	_, missing := Load("no/ne/a.amc", LoadOptions{})
	wantCauses(t, errors.Join(ambiguous, missing), "14_01.amc: its skeleton could be 1.asf or 13.asf", "no/ne/a.amc: there is no ASF")
}

func TestTakesAndTheirStyles(t *testing.T) {
	enterTree(t, map[string]string{
		"set/old.v2.BVH.gz": "", "set/cat/b.bvh": "", "set/cat/day 1/a.bvh": "", "set/ga\u0301i/c.amc": "", "set/s.asf": "",
		"set/notes.csv": "", "set/cat/b.amc": "", "set/cat/b.c3d": "", "set/.git/x.bvh": "", "set/cat/._b.bvh": "", "set/__MACOSX/cat/b.bvh": "",
		"list/m.csv":     "\ufeffStyle;File;End;Start\r\nslow;..\\set\\cat\\b.bvh;3;1\r\n\r\nfast;../set/cat/b.bvh;;\r\n",
		"list/files.csv": "Takes of Monday\nfile\n../set/cat/b.bvh\n",
	})
	_ = os.Symlink("..", "set/cat/loop") // Where links cannot be made, there is no loop to skip.
	for _, c := range []struct{ inputs, style, want string }{
		{"set", "", "cat=set/cat/b.bvh cat=set/cat/day 1/a.bvh g\u00e1i=set/ga\u0301i/c.amc old.v2=set/old.v2.BVH.gz"},
		{"set/ga\u0301i", "", "c=set/ga\u0301i/c.amc"},
		{"set/cat/b.bvh ./set/cat/b.bvh set/s.asf", "", "b=set/cat/b.bvh"},
		{"set/ga\u0301i/ set/__MACOSX", "", "g\u00e1i=set/ga\u0301i/c.amc __MACOSX=set/__MACOSX/cat/b.bvh"},
		{"list/m.csv", "", "slow=set/cat/b.bvh (frames 1:3) fast=set/cat/b.bvh"},
		{"list/files.csv set/ga\u0301i", "me", "me=set/cat/b.bvh me=set/ga\u0301i/c.amc"},
	} {
		takes, err := Takes(strings.Fields(c.inputs), c.style)
		var got []string
		for _, take := range takes {
			got = append(got, take.Style+"="+filepath.ToSlash(take.String()))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.inputs, got, err, c.want)
		}
	}
}

func TestEveryWrongInputIsReported(t *testing.T) {
	enterTree(t, map[string]string{
		"a.bvh": "", "empty/x.txt": "", "bare.csv": "a.bvh,cat\n", "near.csv": "file,style,start_frame\na.bvh,cat,1\n",
		"m.csv": "file,style,start,end\nb.bvh,cat\na.bvh,\na.bvh,cat,1.5,2\na.bvh,cat,2,2\na.bvh,cat,0,1,2\na.bvh,cat\n",
	})
	_, err := Takes([]string{"gone", "empty", "bare.csv", "near.csv", "m.csv"}, "")
	wantCauses(t, err, "gone: ", "empty: it holds no motion files", "bare.csv:1: a manifest starts with",
		`near.csv:1: column "start_frame" would be ignored`,
		`m.csv:2: there is no file "b.bvh"`, "m.csv:3: the style is empty", `m.csv:4: "1.5" is not a frame number`,
		"m.csv:5: end (2) must be after", "m.csv:6: the row has 5 cells")
}

func TestLoadTakesReportsEveryBadFile(t *testing.T) {
	enterTree(t, map[string]string{"a.bvh": smallBVH + "3 1 0 0\n", "bad.bvh": smallBVH + "1 2\n", "c.bvh": ""})
	takes := []Take{
		{Path: "bad.bvh"}, {Path: "a.bvh", Start: 1, End: 3}, {Path: "a.bvh", End: 9}, {Path: "c.bvh"}, {Path: "bad.bvh", Start: 1},
	}
	var firsts [5]float64
	warnings := 0
	err := LoadTakes(takes, LoadOptions{Warn: func(string) { warnings++ }}, func(i int, clip *skeleton.Clip) error {
		if firsts[i] = clip.Values[0]; clip.Frames() == 3 {
			return errors.New("too short")
		}
		return nil
	})
	wantCauses(t, err, "bad.bvh: line 22: the row has 2", "a.bvh (frames 0:9): the file has 4 frames", "c.bvh: too short")
	if warnings != 1 || firsts[1] != 1 {
		t.Errorf("%d warnings, first values %v", warnings, firsts)
	}
}

func TestGaps(t *testing.T) {
	clip := slider(t, 30, 6, func(float64) (x, turn, bend float64) { return })
	clip.Row(1)[2], clip.Row(2)[0], clip.Row(5)[2] = math.NaN(), math.NaN(), math.NaN()
	if got, want := Gaps(clip), []Gap{{1, 3, []int{0, 1}}, {5, 6, []int{1}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkManyShortTakes finds and loads 5,000 files of three frames.
func BenchmarkManyShortTakes(b *testing.B) {
	files := map[string]string{}
	for i := range 5000 {
		files[fmt.Sprintf("%d/%d.bvh", i%100, i)] = ""
	}
	enterTree(b, files)
	for b.Loop() {
		var loaded atomic.Int32
		takes, err := Takes([]string{"."}, "")
		err = errors.Join(err, LoadTakes(takes, LoadOptions{}, func(int, *skeleton.Clip) error {
			loaded.Add(1)
			return nil
		}))
		if err != nil || loaded.Load() != 5000 {
			b.Fatal(loaded.Load(), err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	folder := f.TempDir()
	path := filepath.Join(folder, "takes.csv")
	if err := os.WriteFile(filepath.Join(folder, "a.bvh"), []byte(smallBVH), 0o666); err != nil {
		f.Fatal(err)
	}
	f.Add("file,style,start,end\na.bvh,cat,0,2\na.bvh,\"o,ld\",1,\n")
	f.Add("Takes\r\n\r\nStyle;File;Start frame\r\ncat;.\\a.bvh;1,0\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		takes, err := Takes([]string{path}, "")
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("no file in %q", err)
		}
		for _, take := range takes {
			if take.Style == "" || take.Start < 0 || take.End != 0 && take.End <= take.Start {
				t.Errorf("accepted %#v", take)
			}
		}
	})
}
