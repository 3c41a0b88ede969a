package gait

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
	"example.com/mocap/skeleton"
)

var addFixtures = flag.Bool("add-fixtures", false, "write any model fixture that is missing")

func TestAFileHoldsTheWholeModel(t *testing.T) {
	m := *tiny()
	m.names, m.Credit = []string{"caf\xe9", `"<a>"`}, "made up"
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	read := must(Load(path))
	if !bytes.Equal(encoded(t, read), encoded(t, &m)) || !slices.Equal(read.Styles(), m.names) {
		t.Errorf("the model changed; its styles are %q", read.Styles())
	}
	walk := func(m *Model) skeleton.Pose {
		return worldPoses(m.NewWalker(WalkOptions{Style: Blend{1, 2}}).Stream(50))[49]
	}
	if !slices.Equal(walk(read), walk(&m)) {
		t.Error("it walks differently")
	}
}

// The fixtures are never rewritten: every later version must open them.
func TestVersion1FilesOpenAndWalk(t *testing.T) {
	for name, settings := range map[string]Settings{
		"factored": {Hidden: []int{8}, Factors: 4, Order: 2, Updates: 200},
		"crbm":     {Kind: CRBM, Hidden: []int{8}, Order: 2, Units: rbm.ReLU, Updates: 200},
		"stack":    {Kind: CRBM, Hidden: []int{8, 6}, Order: 2, Updates: 200},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", "v1", name+".safetensors")
			if _, err := os.Stat(path); err != nil && *addFixtures {
				if err := must(Train(tinyCaptures(), settings)).Save(path); err != nil {
					t.Fatal(err)
				}
			}
			m := must(Load(path))
			if !slices.Equal(m.Styles(), []string{"brisk", "stoop"}) || !slices.Equal(m.Settings.Hidden, settings.Hidden) {
				t.Fatalf("it has the styles %q and the settings %+v", m.Styles(), m.Settings)
			}
			checkWalks(t, m, tinyCaptures(), styleScore, brokenScore, speedScore)
		})
	}
}

func TestABodyThatDoesNotFitItsSkeletonIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*skeleton.Body){
		"a knee at the root": func(b *skeleton.Body) { b.Legs[0].Hip, b.Legs[0].Knee = 0, 0 },
		"no stance":          func(b *skeleton.Body) { b.Stance = nil },
	} {
		m := must(Decode(bytes.NewReader(encoded(t, tiny()))))
		spoil(&m.codec.Body)
		if _, err := Decode(bytes.NewReader(encoded(t, m))); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// FuzzMeta changes a model's description under a right checksum, which random
// changes to the file would never get past. Its input is long, so run it with
// -fuzzminimizetime 1x, or all the time goes to shortening it.
func FuzzMeta(f *testing.F) {
	sound := must(modelfile.Load(filepath.Join("testdata", "v1", "factored.safetensors")))
	f.Add([]byte(must(modelfile.Meta[json.RawMessage](sound, FileKind))))
	f.Fuzz(func(t *testing.T, meta []byte) {
		file, err := modelfile.New(FileKind, json.RawMessage(meta), sound.Tensors)
		if err != nil {
			return
		}
		m, err := fromFile(file)
		if err != nil {
			return
		}
		w := m.NewWalker(WalkOptions{})
		w.SetTurn(0)
		if speed, _ := m.Pace(m.Only(0)); len(worldPoses(w.Stream(3))) != 3 || math.IsNaN(speed) {
			t.Errorf("an accepted model has the speed %v", speed)
		}
	})
}
