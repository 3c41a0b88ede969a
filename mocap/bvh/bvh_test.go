package bvh

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/mocap/skeleton"
)

const hierarchy = `HIERARCHY
ROOT hip
{
	OFFSET 0 1 0
	CHANNELS 4 Yrotation Xposition Yposition Zposition
	JOINT knee
	{
		OFFSET 0 -4 0.5
		CHANNELS 3 Zrotation Xrotation Yrotation
		End Site
		{
			OFFSET 0 -3 0
		}
	}
}
`

// clean is as Encode writes it. Its rows are lines 19 and 20.
const clean = hierarchy + "MOTION\nFrames: 2\nFrame Time: 0.04\n10 1 7.5 0 0 20 0\n20 2 7.25 0 -0.125 30 5\n"

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func decode(tb testing.TB, text string) (*skeleton.Clip, []string) {
	tb.Helper()
	clip, warnings, err := Decode(strings.NewReader(text))
	if err != nil {
		tb.Fatalf("%v in:\n%.2000s", err, text)
	}
	return clip, warnings
}

func encoded(tb testing.TB, clip *skeleton.Clip) string {
	tb.Helper()
	var out strings.Builder
	if err := Encode(&out, clip); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func TestDialectsReadAsTheCleanFile(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, c := range map[string]struct{ text, warning string }{
		"clean":            {clean, ""},
		"CRLF":             {edit("\n", "\r\n"), ""},
		"CR":               {edit("\n", "\r"), ""},
		"BOM":              {"\ufeff" + clean, ""},
		"UTF-16":           {utf16, ""},
		"blank lines":      {edit("\n", " \t\n\n"), ""},
		"no last newline":  {strings.TrimSpace(clean), ""},
		"DOS end mark":     {clean + "\x1a", ""},
		"comments":         {"# by a tool\n" + edit("MOTION", "// rows\nMOTION"), ""},
		"numbers":          {edit("0.04", ".04", "7.5", "75e-001", "7.25", "+7.250"), ""},
		"decimal commas":   {edit(".", ","), ""},
		"lower case":       {strings.ToLower(clean), ""},
		"upper case":       {edit("rotation", "ROTATION", "End Site", "END SITE"), ""},
		"numbered end":     {edit("End Site", "End Site4"), ""},
		"named end":        {edit("End Site", "End site knee_tip"), ""},
		"joined end":       {edit("End Site", "EndSite", "OFFSET 0 -3 0", "OFFSET 0 -3 0\nCHANNELS 0"), ""},
		"Frames Time":      {edit("Frame Time: ", "Frames Time :", "Frames: ", "Frames:"), ""},
		"braces":           {edit("hip\n{", "hip {", "knee\n\t{", "knee{", "Site\n\t\t{\n", "Site { ", "0\n\t\t}\n\t}", "0}}"), ""},
		"no MOTION":        {edit("MOTION\n", ""), "line 16: the MOTION keyword is missing"},
		"more rows":        {edit("Frames: 2", "Frames: 1"), "line 17: 1 frames are declared but 2 rows follow"},
		"two billion rows": {edit("Frames: 2", "Frames: 2000000000"), "2000000000 frames are declared but 2 rows"},
		"cut in a row":     {clean + "30 3 -", "line 21: the row has 3 values but the joints have 7"},
	} {
		clip, warnings := decode(t, c.text)
		if got := encoded(t, clip); got != clean {
			t.Errorf("%s: read as\n%s", name, got)
		}
		if all := strings.Join(warnings, "\n"); !strings.Contains(all, c.warning) || c.warning == "" && all != "" {
			t.Errorf("%s: warnings are %q, want %q", name, all, c.warning)
		}
	}
}

func TestStructuresSurviveARoundTrip(t *testing.T) {
	texts := []string{
		edit("\t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0 -3 0\n\t\t}\n", ""),
		edit("\tJOINT", "\tEnd Site\n\t{\n\t\tOFFSET 1 0 0\n\t}\n\tJOINT"),
		edit("MOTION", "ROOT prop\n{\n\tOFFSET 0 0 0\n\tCHANNELS 0\n}\nMOTION"),
		edit("3 Zrotation Xrotation Yrotation", "3 Xscale Zposition Yscale"),
		edit("7.5", "NaN", "-0.125", "0.12345678901234566", " 5\n", " 1e-17\n"),
		hierarchy + "MOTION\nFrames: 0\nFrame Time: 0.04\n",
	}
	for _, name := range []string{"left  knee", "rig:knee.L", "#1", "gen\xf4u", "Kniee\u00df\u00a0", "", "End", "End Site", "hip", "MOTION", "a {", "}"} {
		texts = append(texts, edit("knee", name))
	}
	for _, text := range texts {
		if clip, _ := decode(t, text); encoded(t, clip) != text {
			t.Errorf("%s\nbecame\n%s", text, encoded(t, clip))
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, text := range map[string]string{
		"line 1: the file is empty":                              "",
		"line 1: this is not a BVH file":                         "<html>",
		"line 15: the file ends where MOTION":                    hierarchy,
		"line 17: 2 frames are declared but no whole row":        hierarchy + "MOTION\nFrames: 2\nFrame Time: 1\n",
		"line 19: the row has 6 values but the joints have 7":    edit("0 20 0\n", "0 20\n0 "),
		"line 20: the row has 8 values but the joints have 7":    edit(" 5\n", " 5 6"),
		"line 20: the row has 6 values":                          edit(" 5\n", "\n"),
		`line 20: "7.2x" is not a number`:                        edit("7.25", "7.2x"),
		`line 19: "10," is not a number; separate`:               edit("10 1 7.5", "10, 1, 7.5,"),
		`line 21: "HIERARCHY" is not a number`:                   clean + clean,
		`line 9: found "Wrotation" where a channel`:              edit("Zrotation", "Wrotation"),
		"line 9: channel Xrotation is listed twice":              edit("Zrotation", "Xrotation"),
		`line 10: found "End" where a channel`:                   edit("CHANNELS 3", "CHANNELS 4"),
		`line 9: found "Yrotation" where a part of the joint`:    edit("CHANNELS 3", "CHANNELS 2"),
		`line 9: found "CHANNELS" where one of OFFSET's`:         edit("0 -4 0.5", "0 -4"),
		`joint "knee", from line 6, has no OFFSET`:               edit("OFFSET 0 -4 0.5", ""),
		`line 15: found "MOTION" where a part of the joint from`: edit("}\nMOTION", "MOTION"),
		"line 18: Frame Time is 0":                               edit("0.04", "0"),
		"line 17: -2 is not a number of frames":                  edit("Frames: 2", "Frames: -2"),
		"nest deeper than the limit":                             "ROOT a\n{\n" + strings.Repeat("JOINT b\n{\n", 5000),
		"more joints than the limit":                             strings.Repeat("ROOT a { OFFSET 0 0 0 } ", 100000),
		"name is longer than the limit":                          edit("knee", strings.Repeat("k", 1001)),
		"no joint has CHANNELS":                                  "ROOT a { OFFSET 0 0 0 }\nMOTION\nFrames: 0\nFrame Time: 1\n",
	} {
		if _, _, err := Decode(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARigNeedsNoMotion(t *testing.T) {
	for rest, frames := range map[string]int{"": 0, "MOTION\n": 0, "MOTION\nFrames: 9\nFrame Time: 1\n": 0, clean[len(hierarchy):]: 2} {
		clip, warnings, err := DecodeRig(strings.NewReader(hierarchy + rest))
		if err != nil || len(warnings) > 0 || clip.Frames() != frames || len(clip.Skeleton.Joints) != 3 || clip.FrameTime <= 0 {
			t.Errorf("%q: %v, %v, %v", rest, clip, warnings, err)
		}
	}
	if _, _, err := DecodeRig(strings.NewReader(hierarchy[:len(hierarchy)-2])); err == nil {
		t.Error("a cut hierarchy was read")
	}
}

func TestPositionChannelsReplaceOrAdd(t *testing.T) {
	for row, want := range map[string]skeleton.Vec{"0 -5 1": {Y: -5, Z: 1}, "0.125 0 0": {X: 0.125, Y: -4, Z: 0.5}} {
		clip, _ := decode(t, edit("Zrotation Xrotation Yrotation", "Xposition Yposition Zposition", "0 20 0", row, "-0.125 30 5", row))
		pose := clip.Skeleton.Rest()
		if clip.Pose(pose, 1); pose[1].Pos != want || pose[0].Pos.Y != 7.25 {
			t.Errorf("%s: the knee is at %v and the hip at %v", row, pose[1].Pos, pose[0].Pos)
		}
	}
}

func TestAnglesAreWrittenContinuously(t *testing.T) {
	clip, _ := decode(t, clean)
	clip.Values = nil
	for frame := range 200 { // The hip spins and the knee tumbles through gimbal lock, as an exporter wraps them.
		angle := math.Remainder(5*float64(frame), 360)
		z, x, y := 10.0, angle, 20.0
		if math.Abs(x) > 90 {
			z, x, y = z-180, math.Remainder(180-x, 360), y-180
		}
		clip.Values = append(clip.Values, angle, 0, 0, 0, z, x, y)
	}
	clip.Row(100)[0] = math.NaN()
	var streamed strings.Builder
	if err := EncodeStream(&streamed, clip.Stream()); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{encoded(t, clip), streamed.String()} {
		back, _ := decode(t, text)
		for frame := 1; frame < back.Frames(); frame++ {
			angle := 5 * float64(frame)
			if want := []float64{angle, 0, 0, 0, 10, angle, 20}; frame != 100 && !slices.Equal(back.Row(frame), want) {
				t.Fatalf("frame %d is %v, want %v", frame, back.Row(frame), want)
			}
		}
	}
}

func TestAFastTurnGoesTheShortWay(t *testing.T) {
	clip, _ := decode(t, clean)
	clip.Values = []float64{110, 0, 0, 0, 0, 0, 0, -110, 0, 0, 0, 0, 0, 0}
	if back, _ := decode(t, encoded(t, clip)); back.Row(1)[0] != 250 {
		t.Errorf("110° is followed by %v", back.Row(1))
	}
}

func TestStreamsKeepPositionsAsFineInAnyUnit(t *testing.T) {
	for offset, want := range map[string]string{"0 -400 0": " 1.123457 ", "0 -0.4 0": " 1.12345679 "} {
		clip, _ := decode(t, edit("0 -4 0.5", offset, "10 1 ", "10 1.123456789 "))
		var out strings.Builder
		if err := EncodeStream(&out, clip.Stream()); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("want %q in\n%s%v", want, out.String(), err)
		}
	}
}

// large returns a file of 96 channels, with numbers as CMU's conversions have them.
func large(frames int) []byte {
	text := []byte("HIERARCHY\n" + strings.Repeat("ROOT a { OFFSET 0 0 0 CHANNELS 3 Zrotation Yrotation Xrotation }\n", 32))
	text = fmt.Appendf(text, "MOTION\nFrames: %d\nFrame Time: .0083333\n", frames)
	random := rand.New(rand.NewPCG(1, 2))
	for range frames {
		for range 96 {
			text = fmt.Appendf(text, "%.4f ", 15*random.NormFloat64())
		}
		text = append(text, '\n')
	}
	return text
}

func decodeFile(tb testing.TB, path string) (*skeleton.Clip, error) {
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	clip, _, err := Decode(file)
	return clip, err
}

func tempFile(tb testing.TB, text []byte) string {
	path := filepath.Join(tb.TempDir(), "a.bvh")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestManyBlocks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	text := large(2000)
	var want []float64
	_, numbers, _ := strings.Cut(string(text), ".0083333\n")
	for word := range strings.FieldsSeq(numbers) {
		var value float64
		_, _ = fmt.Sscan(word, &value)
		want = append(want, value)
	}
	for _, declared := range []string{"2000", "900", "2100", "2000000000"} {
		clip, err := decodeFile(t, tempFile(t, bytes.Replace(text, []byte("2000"), []byte(declared), 1)))
		if err != nil || !slices.Equal(clip.Values, want) || cap(clip.Values) > 2*len(want) {
			t.Errorf("declaring %s: wrong values, or %v", declared, err)
		}
	}
	rows := bytes.SplitAfter(text, []byte("\n"))
	rows[1499], rows[1599] = []byte("1 2\n"), []byte("x\n")
	if _, err := decodeFile(t, tempFile(t, bytes.Join(rows, nil))); err == nil || !strings.HasPrefix(err.Error(), "line 1500:") {
		t.Errorf("got %v, want the first bad line, 1500", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(clean)
	f.Add(edit("\n", "\r", "hip\n{", "hip {", "7.5", "NaN", "30 5", "300 1e-7"))
	f.Add(edit("Zrotation Xrotation Yrotation", "Xposition Yposition Zscale", "MOTION", "ROOT { OFFSET 0 0 0 }"))
	f.Fuzz(func(t *testing.T, text string) {
		clip, _, err := Decode(strings.NewReader(text))
		if outline, _, outlineErr := DecodeOutline(strings.NewReader(text), 0); (outlineErr == nil) != (err == nil) || err == nil && outline.Frames != clip.Frames() {
			t.Fatalf("the outline gives %v, %v; the whole %v", outline, outlineErr, err)
		}
		if _, _, rigErr := DecodeRig(strings.NewReader(text)); rigErr != nil && err == nil {
			t.Fatalf("a sound file is refused as a rig: %v", rigErr)
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("no line in %q", err)
			}
			return
		}
		back, _ := decode(t, encoded(t, clip))
		if !reflect.DeepEqual(back.Skeleton, clip.Skeleton) || back.Frames() != clip.Frames() || back.FrameTime != clip.FrameTime {
			t.Fatalf("the round trip gives\n%s", encoded(t, back))
		}
	})
}

// BenchmarkDecode reads a 46 MB file.
func BenchmarkDecode(b *testing.B) {
	text := large(60000)
	path := tempFile(b, text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := decodeFile(b, path); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkEncodeStream writes a minute at 30 frames a second.
func BenchmarkEncodeStream(b *testing.B) {
	clip, _ := decode(b, string(large(1800)))
	for b.Loop() {
		if err := EncodeStream(io.Discard, clip.Stream()); err != nil {
			b.Fatal(err)
		}
	}
}
