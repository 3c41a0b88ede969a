package trc

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const clean = `PathFileType|4|(X/Y/Z)|walk.trc
DataRate|CameraRate|NumFrames|NumMarkers|Units
50.0|50.0|3|2|mm
Frame#|Time|Ann:LASI|||R.Knee||
||X1|Y1|Z1|X2|Y2|Z2

1|0.00|1.5|2|3|4|5|6
2|0.02||||7|8|9
3|0.04|1|1|1|||
`

const cleanSet = `["Ann:LASI" "R.Knee"] [{1.5 2 3} {4 5 6} {NaN NaN NaN} {7 8 9} {1 1 1} {NaN NaN NaN}] 0.02 0.001`

// edit returns the clean file with each old string replaced in turn, and bars as tabs.
func edit(oldNew ...string) string {
	text := clean
	for i := 0; i < len(oldNew); i += 2 {
		text = strings.ReplaceAll(text, oldNew[i], oldNew[i+1])
	}
	return strings.ReplaceAll(text, "|", "\t")
}

type variant struct{ text, warning string }

func variants(tb testing.TB) map[string]variant {
	tb.Helper()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit())
	if err != nil {
		tb.Fatal(err)
	}
	return map[string]variant{
		"clean":             {edit(), ""},
		"CRLF and BOM":      {"\ufeff" + edit("\n", "\r\n"), ""},
		"CR":                {edit("\n", "\r"), ""},
		"UTF-16":            {wide, ""},
		"Latin-1 path":      {edit("walk", "w\xe4lk"), ""},
		"padded":            {edit("\n", "||||\n", "|3|2|", "|   3|  2|"), ""},
		"trimmed":           {edit("|||\n", ""), ""},
		"no blank line":     {edit("\n\n", "\n"), ""},
		"packed labels":     {edit("LASI|||", "LASI|"), ""},
		"commas":            {edit("|", ","), ""},
		"decimal commas":    {edit(".0", ",0", "1.5", "1,5"), ""},
		"semicolons":        {edit(".0", ",0", "1.5", "1,5", "|", ";"), ""},
		"spaces":            {edit("2||||", "2|NaN|NaN|NaN|", "1|||\n", "1|nan|nan|nan\n", "|", "  "), ""},
		"zeros for gaps":    {edit("2||||", "2|0|0.0|0|"), ""},
		"half a marker":     {edit("2||||", "2|5||5|"), ""},
		"no rate":           {edit("50.0|50.0", "0|0"), ""},
		"miscounts markers": {edit("|3|2|", "|3|4|", "|6\n", "|6|1|2\n"), "declares 4 markers, but names 2"},
		"unnamed markers":   {edit("|6\n", "|6|1|2|3\n"), "rows hold 3 markers"},
		"two billion":       {edit("|3|2|", "|2000000000|2|"), "2000000000 frames, but the file has 3"},
		"cut short":         {edit() + "4\t0.06\t1", "line 10, the last"},
		"sums below":        {edit() + "\t\t\t12.5\n", "line 10"},
		"stale rate":        {edit("50.0|50.0", "200|200"), "DataRate is 200"},
	}
}

func TestVariantsReadAsClean(t *testing.T) {
	for name, v := range variants(t) {
		set, err := Decode(strings.NewReader(v.text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := fmt.Sprintf("%q %v %v %v", set.Labels, set.Points, set.FrameTime, set.Metres); got != cleanSet {
			t.Errorf("%s: %s", name, got)
		}
		if got := strings.Join(set.Warnings, "\n"); !strings.Contains(got, v.warning) || v.warning == "" && got != "" {
			t.Errorf("%s: warnings %q", name, got)
		}
	}
}

func TestSkippedFramesAreGaps(t *testing.T) {
	set, err := Decode(strings.NewReader(edit("3|0.04", "5|0.08")))
	if err != nil || set.Frames() != 5 || set.FrameTime != 0.02 || fmt.Sprint(set.Row(3)[0], set.Row(4)[0]) != "{NaN NaN NaN} {1 1 1}" {
		t.Errorf("%+v, %v", set, err)
	}
}

func TestMarkerWithNoNameKeepsItsColumns(t *testing.T) {
	set, err := Decode(strings.NewReader(edit("Ann:LASI", "")))
	if err != nil || fmt.Sprint(set.Labels, set.Row(0)[1]) != "[*0 R.Knee] {4 5 6}" {
		t.Errorf("%+v, %v", set, err)
	}
}

func TestDamage(t *testing.T) {
	header, _, _ := strings.Cut(edit(), "\n\n")
	for want, text := range map[string]string{
		"line 1: not a TRC file":       "",
		"line 4: 0 markers":            edit("Ann:LASI", "", "R.Knee", ""),
		"line 5: the file ends":        header,
		`line 7: field 4 is "two"`:     edit("1.5|2", "1.5|two"),
		"line 7: the row has 7 fields": edit("|5|6", "|5"),
		"line 8: the row has 9 fields": edit("|8|9", "|8|9|1"),
		"line 8: the row has 5 fields": edit("|", " "),
		"set DataRate":                 edit("50.0", "", "0.02", "0", "0.04", "0"),
		"nearly all fields":            edit("R.Knee||", strings.Repeat("M|||", 4000)) + strings.Repeat("1\t0\n", 1000),
		"line 10":                      edit() + strings.Repeat("1", 5<<20),
	} {
		if _, err := Decode(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, v := range variants(f) {
		f.Add(v.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := Decode(strings.NewReader(text))
		if err == nil && (set.Frames() == 0 || len(set.Points) != set.Frames()*len(set.Labels) || !(set.FrameTime > 0)) {
			t.Errorf("%d points, %d labels, %g s a frame", len(set.Points), len(set.Labels), set.FrameTime)
		}
	})
}
