package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// encode writes clips as animations that are all named walk.
func encode(t *testing.T, clips ...*skeleton.Clip) []byte {
	t.Helper()
	var animations []Animation
	for _, clip := range clips {
		animations = append(animations, Animation{"walk", clip.Stream()})
	}
	var out bytes.Buffer
	if err := Encode(&out, must(skeleton.Detect(clips[0], skeleton.Hints{})), animations...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func save(t *testing.T, name string, glb []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name+".glb")
	if err := os.WriteFile(path, glb, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// A file is a .glb read back.
type file struct {
	document
	data []byte
}

func parse(t *testing.T, glb []byte) *file {
	t.Helper()
	end := 20 + binary.LittleEndian.Uint32(glb[12:])
	f := &file{data: glb[end+8:]}
	if err := json.Unmarshal(glb[20:end], &f.document); err != nil || int(binary.LittleEndian.Uint32(glb[8:])) != len(glb) {
		t.Fatalf("wrong length, or %v", err)
	}
	return f
}

func read[T float32 | uint16](f *file, index int) []T {
	a := f.Accessors[index]
	values := make([]T, a.Count*widths[a.Type])
	must(binary.Decode(f.data[f.BufferViews[a.BufferView].ByteOffset:], binary.LittleEndian, values))
	return values
}

func toVec(v []float32) vec { return vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }

// world plays an animation, and returns the joints' world transforms at one frame.
func (f *file) world(s *skeleton.Skeleton, animation, frame int) skeleton.Pose {
	nodes := slices.Clone(f.Nodes)
	a := f.Animations[animation]
	for _, c := range a.Channels {
		output := a.Samplers[c.Sampler].Output
		keys, key := read[float32](f, output), min(frame, f.Accessors[output].Count-1)
		if c.Target.Path == "rotation" {
			nodes[c.Target.Node].Rotation = keys[4*key:]
		} else {
			nodes[c.Target.Node].Translation = keys[3*key:]
		}
	}
	world := s.Rest()
	for j := range world {
		v := toVec(nodes[j].Rotation)
		world[j] = skeleton.Transform{Rot: skeleton.Quat{W: float64(nodes[j].Rotation[3]), X: v.X, Y: v.Y, Z: v.Z}, Pos: toVec(nodes[j].Translation)}
	}
	s.Forward(world, world)
	return world
}

// awkward rewrites a rig's clip in inches, with Z up and a nonsense rest pose.
func awkward(clip *skeleton.Clip) *skeleton.Clip {
	return testrig.Scaled(testrig.AlongX(testrig.ZUp(clip)), 1/2.54)
}

func TestAnimationsPlayInMetresWithYUp(t *testing.T) {
	clips := []*skeleton.Clip{testrig.Walk{Turn: 150}.Clip(), testrig.Walk{Stand: 1, Seconds: 6}.Clip()}
	f := parse(t, encode(t, awkward(clips[0]), awkward(clips[1])))
	if f.Animations[0].Name != "walk" || f.Animations[1].Name != "walk_2" {
		t.Errorf("the animations are named %q and %q", f.Animations[0].Name, f.Animations[1].Name)
	}
	for i, clip := range clips {
		if got := f.Accessors[f.Animations[i].Samplers[0].Input].Max[0]; math.Abs(float64(got)-clip.Seconds()+clip.FrameTime) > 1e-6 {
			t.Errorf("animation %d ends at %v s", i, got)
		}
		want := clip.Skeleton.Rest()
		for frame := 0; frame < clip.Frames(); frame += 7 {
			clip.World(want, frame)
			for j, got := range f.world(clip.Skeleton, i, frame) {
				if skeleton.Length(r3.Sub(got.Pos, r3.Scale(0.01, want[j].Pos))) > 1e-5 {
					t.Fatalf("animation %d, frame %d: joint %d is at %v m, want %v cm", i, frame, j, got.Pos, want[j].Pos)
				}
			}
		}
	}
}

func TestSkinFollowsTheBonesAndTellsLeftFromRight(t *testing.T) {
	clip := awkward(testrig.Walk{ArmSwing: 50}.Clip())
	f := parse(t, encode(t, clip))
	world, binds := f.world(clip.Skeleton, 0, 68), read[float32](f, f.Skins[0].InverseBindMatrices)
	lowest, highest := math.Inf(1), 0.0
	for _, p := range f.Meshes[0].Primitives {
		points, joints := read[float32](f, p.Attributes["POSITION"]), read[uint16](f, p.Attributes["JOINTS_0"])
		weights, name := read[float32](f, p.Attributes["WEIGHTS_0"]), f.Materials[p.Material].Name
		for i := range len(points) / 3 {
			var at vec
			for k := 4 * i; k < 4*i+4; k++ {
				m, bound := binds[16*joints[k]:], toVec(binds[16*joints[k]+12:])
				for axis := range 3 {
					bound = r3.Add(bound, r3.Scale(float64(points[3*i+axis]), toVec(m[4*axis:])))
				}
				at = r3.Add(at, r3.Scale(float64(weights[k]), world[joints[k]].Apply(bound)))
			}
			lowest, highest = min(lowest, at.Y), max(highest, at.Y)
			if side := at.X - world[0].Pos.X; name == "Left" && side < -0.02 || name == "Right" && side > 0.02 || math.Abs(side) > 0.4 {
				t.Fatalf("a point of %s is at %v", name, at)
			}
		}
	}
	if math.Abs(lowest) > 0.01 || math.Abs(highest-1.73) > 0.06 {
		t.Errorf("the figure stands from %v to %v m", lowest, highest)
	}
}

func TestNamesStayTextAndUnique(t *testing.T) {
	joints := slices.Clone(testrig.Build{}.Skeleton().Joints)
	joints[1].Name, joints[2].Name, joints[3].Name, joints[4].Name = `</b>"é\`, "Hips", "", "caf\xe9"
	var got []string
	for _, n := range parse(t, encode(t, &skeleton.Clip{Skeleton: must(skeleton.New(joints))})).Nodes[:6] {
		got = append(got, n.Name)
	}
	if want := []string{"Hips", `</b>"é\`, "Hips_2", "joint", "caf_", "caf__end"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEncodeRefuses(t *testing.T) {
	clip := testrig.Walk{Build: testrig.Build{Fingers: 13}}.Clip()
	body := must(skeleton.Detect(clip, skeleton.Hints{}))
	for want, stream := range map[string]skeleton.Stream{
		"body's stance has": testrig.Walk{}.Stream(),
		"no frame time":     {Skeleton: clip.Skeleton, Frames: 2},
		"can tell apart":    {Skeleton: clip.Skeleton, Frames: 2e9, FrameTime: 1},
		"file holds 4":      {Skeleton: clip.Skeleton, Frames: 2e6, FrameTime: 1},
	} {
		if err := Encode(io.Discard, body, Animation{Stream: stream}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestKhronosValidatorFindsNothing(t *testing.T) {
	if exec.Command("node", "-e", `require("gltf-validator")`).Run() != nil {
		t.Skip("needs Node.js, with npm's gltf-validator on NODE_PATH")
	}
	walk := testrig.Walk{Turn: 150}.Clip()
	gappy := testrig.Renamed(walk)
	gappy.Row(0)[4], gappy.Row(9)[0], gappy.Row(9)[20] = math.NaN(), math.NaN(), math.NaN()
	args := []string{"testdata/validate.js", save(t, "two", encode(t, walk, walk))}
	for name, clip := range map[string]*skeleton.Clip{
		"awkward":   testrig.UnderRoot(awkward(testrig.Walk{Build: testrig.Build{Fingers: 3, Twist: true, Spine: 5}}.Clip())),
		"gaps":      gappy,
		"one frame": walk.Slice(0, 1),
		"no frames": walk.Slice(0, 0),
		"no legs":   testrig.Without(walk, "LeftUpLeg", "RightUpLeg"),
		"no head":   testrig.Without(walk, "Neck", "LeftToeBase", "RightToeBase"),
		"one joint": testrig.Without(walk, "LeftUpLeg", "RightUpLeg", "Spine"),
	} {
		args = append(args, save(t, name, encode(t, clip)))
	}
	if out, err := exec.Command("node", args...).CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestBlenderImportsTheRightPositions(t *testing.T) {
	if _, err := exec.LookPath("blender"); err != nil || testing.Short() {
		t.Skip("needs Blender, and a few seconds")
	}
	clip := testrig.Walk{Turn: 50}.Clip()
	path := save(t, "walk", encode(t, awkward(clip)))
	blender := exec.Command("blender", "-b", "--python-exit-code", "1", "-P", "testdata/blender.py", "--", path, "77", path+".json")
	if out, err := blender.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var got map[string][]float32
	if err := json.Unmarshal(must(os.ReadFile(path+".json")), &got); err != nil || len(got) != len(clip.Skeleton.Joints) {
		t.Fatalf("%d bones, %v", len(got), err)
	}
	want := clip.Skeleton.Rest()
	clip.World(want, 77)
	for j, joint := range clip.Skeleton.Joints {
		if !joint.End && skeleton.Length(r3.Sub(toVec(got[joint.Name]), r3.Scale(0.01, want[j].Pos))) > 1e-4 {
			t.Errorf("%s is at %v m, want %v cm", joint.Name, got[joint.Name], want[j].Pos)
		}
	}
}

func BenchmarkEncodeMinute150Joints(b *testing.B) {
	clip := testrig.Walk{Build: testrig.Build{Fingers: 13}, Seconds: 60}.Clip()
	body := must(skeleton.Detect(clip, skeleton.Hints{}))
	for b.Loop() {
		if err := Encode(io.Discard, body, Animation{"walk", clip.Stream()}); err != nil {
			b.Fatal(err)
		}
	}
}
