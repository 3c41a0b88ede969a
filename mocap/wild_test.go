package mocap

import (
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/skeleton"
)

// damaged lists the real files that must be refused.
var damaged = []string{"brekel__hands", "bvhio__header_only", "coda__named_end_sites", "kinect__three_roots"}

// worldPoints returns every joint's position in every step-th frame.
func worldPoints(clip *skeleton.Clip, step int) (frames [][]skeleton.Vec) {
	world := clip.Skeleton.Rest()
	for frame := 0; frame < clip.Frames(); frame += step {
		clip.World(world, frame)
		points := make([]skeleton.Vec, len(world))
		for j := range world {
			points[j] = world[j].Pos
		}
		frames = append(frames, points)
	}
	return frames
}

// mismatch returns the largest distance between matching points, in body heights.
// It is NaN if they differ in number or in which are missing.
func mismatch(t *testing.T, clip *skeleton.Clip, got, want [][]skeleton.Vec) float64 {
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		t.Fatal(err)
	}
	got1, want1 := slices.Concat(got...), slices.Concat(want...)
	if len(got1) != len(want1) {
		return math.NaN()
	}
	worst := 0.0
	for i := range got1 {
		if !math.IsNaN(r3.Norm2(got1[i])) || !math.IsNaN(r3.Norm2(want1[i])) {
			worst = max(worst, skeleton.Length(r3.Sub(got1[i], want1[i])))
		}
	}
	return worst / body.Height
}

// independentReader prints, for each file, the positions in every 25th frame.
const independentReader = `
import json, sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import bvh
for path in sys.argv[2:]:
    print(json.dumps([[dict(zip("XYZ", p)) for p in frame] for frame in bvh.positions(bvh.read(path).cut(step=25)).tolist()]))
`

func TestRealBVHFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every real file")
	}
	paths, _ := filepath.Glob(filepath.Join(realdata.Path(t, "data/wild/bvh"), "*.bvh"))
	var files []string // for the independent reader
	var clips []*skeleton.Clip
	for _, path := range paths {
		name, _ := splitName(path)
		mended := false
		clip, err := Load(path, LoadOptions{Warn: func(message string) { mended = mended || !strings.Contains(message, "rows follow") }})
		if slices.Contains(damaged, name) {
			if err == nil || !regexp.MustCompile(name+`\.bvh: line \d+: `).MatchString(err.Error()) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		again := filepath.Join(t.TempDir(), name+".bvh")
		saved(t, again, clip)
		if off := mismatch(t, clip, worldPoints(mustLoad(t, again), 1), worldPoints(clip, 1)); !(off < 1e-7) {
			t.Errorf("%s: a round trip moves a joint by %g of the height", name, off)
		}
		if len(Gaps(clip)) == 0 {
			if files, clips = append(files, again), append(clips, clip); !mended {
				files, clips = append(files, path), append(clips, clip)
			}
		}
	}
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import scipy").Run() != nil {
		t.Skip("the independent reader needs Python with SciPy")
	}
	out, err := exec.Command(python, append([]string{"-c", independentReader, realdata.Path(t, "judge")}, files...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out[max(0, len(out)-600):])
	}
	results := json.NewDecoder(strings.NewReader(string(out)))
	worst := 0.0
	for i, clip := range clips {
		var want [][]skeleton.Vec
		if err := results.Decode(&want); err != nil {
			t.Fatal(err)
		}
		off := mismatch(t, clip, worldPoints(clip, 25), want)
		if worst = max(worst, off); !(off < 1e-7) {
			t.Errorf("%s: a joint is off by %g of the height", files[i], off)
		}
	}
	t.Logf("%d files agree to %.1g of the height", len(files), worst)
}

func TestRealAMCsMatchTheirBVHTwins(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every real file")
	}
	data := realdata.Path(t, "data")
	twins := map[string]string{
		"wild/asf/cmu__02_01.amc": "wild/bvh/cmu__02_01_walk.bvh", "wild/asf/cmu__01_01.amc": "wild/bvh/assimp__01_01.bvh",
	}
	for trial, style := range map[string]string{
		"04": "cat", "08": "chicken", "12": "dinosaur", "16": "drunk", "20": "gangly",
		"24": "graceful", "29": "normal", "33": "old", "38": "sexy", "42": "strong",
	} {
		twins["cmu-137/amc/137_"+trial+".amc"] = "cmu-137/bvh/" + style + ".bvh"
	}
	for amcPath, bvhPath := range twins {
		amc, twin := mustLoad(t, filepath.Join(data, amcPath)), mustLoad(t, filepath.Join(data, bvhPath))
		twin = twin.Slice(twin.Frames()-amc.Frames(), twin.Frames()) // Some have a T-pose added.
		// The published conversions lose the length of each bone that has several
		// children: the thorax and both wrists. The twins get those back.
		for _, name := range []string{"lowerneck", "lclavicle", "rclavicle", "lhand", "lthumb", "rhand", "rthumb"} {
			j := amc.Skeleton.Find(name)
			if twin.Skeleton.Joints[j].Offset != (skeleton.Vec{}) {
				t.Fatalf("%s has the bone before %s", bvhPath, name)
			}
			twin.Skeleton.Joints[j].Offset = amc.Skeleton.Joints[j].Offset
		}
		off := mismatch(t, amc, worldPoints(amc, 7), worldPoints(twin, 7))
		if t.Logf("%s: %.1g", amcPath, off); !(off < 1e-4) {
			t.Errorf("%s is off its twin by %g of the height", amcPath, off)
		}
	}
}

// BenchmarkLoadAMC reads a capture of 23 seconds.
func BenchmarkLoadAMC(b *testing.B) {
	path := realdata.Path(b, "data/wild/asf/cmu__01_01.amc")
	for b.Loop() {
		mustLoad(b, path)
	}
}

// BenchmarkResample takes a capture of 23 seconds from 120 to 30 frames a second.
func BenchmarkResample(b *testing.B) {
	clip := mustLoad(b, realdata.Path(b, "data/wild/bvh/assimp__01_01.bvh"))
	for b.Loop() {
		Resample(clip.Stream(), 30).Clip()
	}
}
