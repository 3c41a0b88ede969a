package acclaim

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// The thigh's own X axis is the world's Y, and its own Y is the world's −X.
const legASF = `# a leg
:units
  length 0.45
  angle deg
:documentation
  begin anywhere
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name hip
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
  end
  begin
    name thigh
    direction 0 0 1
    length 2
    axis 0 0 90 XYZ
    dof rx ry
    limits (-inf inf)
           (-90 90)
  end
:hierarchy
  begin
    root hip
    hip thigh
  end
`

const legAMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 0 0 0 0 0\nthigh 0 0\n2\nroot 0 5 0 0 0 0\nthigh 90 90\n"

func read(asfText, amcText string) (*skeleton.Clip, []string, error) {
	asf, err := DecodeASF(strings.NewReader(asfText))
	if err != nil {
		return nil, nil, err
	}
	return asf.DecodeAMC(strings.NewReader(amcText))
}

func TestKneePosition(t *testing.T) {
	for name, c := range map[string]struct {
		edits []string
		want  skeleton.Vec
	}{
		"plain":        {nil, skeleton.Vec{X: 3, Y: 5}},
		"dof order":    {[]string{"dof rx ry", "dof ry rx"}, skeleton.Vec{X: 1, Y: 7}},
		"axis order":   {[]string{"0 0 90 XYZ", "0 90 90 zyx", "thigh 90 90", "thigh 90 0"}, skeleton.Vec{X: 3, Y: 5}},
		"radians":      {[]string{"angle deg", "angle rad", ":DEGREES", ":radians", "90", "1.5707963267948966"}, skeleton.Vec{X: 3, Y: 5}},
		"case":         {[]string{":root", ":ROOT", "begin", "BEGIN", "rx ry", "RX RY", "thigh 90", "Thigh 90", "\n", "\r\n"}, skeleton.Vec{X: 3, Y: 5}},
		"root turns":   {[]string{"0 5 0 0 0 0", "0 5 0 0 90 0"}, skeleton.Vec{Y: 5, Z: -3}},
		"root order":   {[]string{"TX TY TZ RX", "TY TX TZ RX", "position 0 0 0", "position 0 0 1"}, skeleton.Vec{X: 8, Z: 1}},
		"sliding bone": {[]string{"dof rx ry", "dof tx ty"}, skeleton.Vec{X: -89, Y: 95, Z: 2}},
		"held bone":    {[]string{":FULLY-SPECIFIED\n", "", "thigh 90 90\n", "", "thigh 0 0", "thigh 90 0"}, skeleton.Vec{X: 3, Y: 5}},
	} {
		edit := strings.NewReplacer(c.edits...).Replace
		clip, warnings, err := read(edit(legASF), edit(legAMC))
		if err != nil || len(warnings) > 0 || clip.Frames() != 2 || clip.FrameTime != 1.0/120 {
			t.Fatalf("%s: %v, %v", name, warnings, err)
		}
		world := clip.Skeleton.Rest()
		if clip.World(world, 1); !(r3.Norm(r3.Sub(world[3].Pos, c.want)) < 1e-6) {
			t.Errorf("%s: the knee is at %v, want %v", name, world[3].Pos, c.want)
		}
	}
}

func TestRateGapsAndACutFile(t *testing.T) {
	clip, warnings, err := read(legASF, ":SAMPLES-PER-SECOND 30\n"+legAMC+"4\nroot 0 0 0 0 0 0\nthigh nan 0\n5\nroot 0 0 0 0 0 0\n")
	if err != nil || clip.FrameTime != 1.0/30 || clip.Frames() != 3 || !math.IsNaN(clip.Row(2)[9]) {
		t.Fatalf("got %v, %v", clip, err)
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "frame 4 follows frame 2") || !strings.HasPrefix(warnings[1], "line 13: frame 5 lists 1") {
		t.Errorf("warnings are %q", warnings)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, edits := range map[string][]string{
		"line 15: found 2 values":                              {"direction 1 0 0", "direction 1 0"},
		"line 18: the bone from line 13 needs":                 {"length 1\n", "\n"},
		"line 24: bones that stretch":                          {"dof rx ry", "dof rx l"},
		`line 31: no bone is named "shin"`:                     {"hip thigh", "hip shin"},
		`line 31: bone "root" cannot also be a child`:          {"hip thigh", "hip root"},
		`line 19: the :hierarchy section does not join bone "`: {"hip thigh", "thigh thigh"},
		"no :root section":                                     {":root", ":other"},
		`line 8: the skeleton has no bone "arm"`:               {"thigh 90", "arm 90"},
		`line 8: bone "thigh" has 1 values here but 2`:         {"thigh 90 90", "thigh 90"},
		`line 6: bone "root" is listed twice in frame 1`:       {"\n2\n", "\n"},
		"line 9: frame 2 lists 1 bones but the first":          {"thigh 90 90", "\n3"},
		"line 1: this is not an AMC file":                      {":FULLY-SPECIFIED", "HIERARCHY"},
	} {
		edit := strings.NewReplacer(edits...).Replace
		if _, _, err := read(edit(legASF), edit(legAMC)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(legASF, legAMC)
	f.Add(strings.ReplaceAll(legASF, "rx ry", "tx rz"), ":SAMPLES-PER-SECOND 30\n:RADIANS\n7\nthigh nan 1e-7\n")
	f.Fuzz(func(t *testing.T, asf, amc string) {
		clip, _, err := read(asf, amc)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Fatalf("no line in %q", err)
		}
		if err == nil && (clip.Frames() == 0 || len(clip.Values) != clip.Frames()*clip.Skeleton.Width()) {
			t.Fatalf("%d values in rows of %d", len(clip.Values), clip.Skeleton.Width())
		}
	})
}
