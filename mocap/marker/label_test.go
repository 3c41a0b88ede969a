package marker

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecognise(t *testing.T) {
	for want, labels := range map[string]string{
		"Left asis Hips":              "LASI L.ASIS L_IAS Ann:LASI Ann_01_LASI LeftASIS asis_l L.ASIS_study lasi",
		"Right kneemedial RightUpLeg": "R.Knee.Medial R.Knee.Med R_FME RKNEin RMFC r_mknee_study RightMedialKnee RKNM",
		"Left ankle LeftLeg":          "LANK L_FAL LLMAL LLM L.Ankle.Lat LAnkleOut",
		"Left waistfront Hips":        "LFWT WaistLFront",
		" sacrum Hips":                "SACR V.Sacral VSAC",
		" occiput Head":               "Rear.Head",
		"  RightUpLeg":                "RTHI RTH3 R.Thigh.Rear RightUpLeg r_thigh1_study",
		"  RightLeg":                  "RSHA RSK1 RTIB RSHN RightLeg",
		"  Spine1":                    "RBAC-1",
		"":                            "*0 M1 Unlabeled_12 tail1 Knee RhindLeg1 # LF01",
	} {
		for label := range strings.FieldsSeq(labels) {
			got := ""
			if _, p, ok := recognise(label); ok {
				got = p.side + " " + p.landmark + " " + bones[p.bone].name
			}
			if got != want {
				t.Errorf("%s is %q, want %q", label, got, want)
			}
		}
	}
}

func TestNoLabelNamesTwoLandmarks(t *testing.T) {
	for side, table := range map[string][]landmark{"": midlineLandmarks, "Left": sidedLandmarks, "Right": sidedLandmarks} {
		for _, l := range table {
			for label := range strings.FieldsSeq(l.name + " " + l.labels) {
				if p, _ := lookUp(side[:min(1, len(side))] + label); p.landmark != l.name || p.side != side {
					t.Errorf("%s %s is %s %s, want %s", side, label, p.side, p.landmark, l.name)
				}
			}
		}
	}
}

func TestDocsListEveryLandmark(t *testing.T) {
	page, err := os.ReadFile("../../docs/markers.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range [][]landmark{midlineLandmarks, sidedLandmarks} {
		for _, l := range table {
			if !strings.Contains(strings.ToLower(string(page)), "`"+l.name+"`") {
				t.Errorf("%s is missing", l.name)
			}
		}
	}
}

func loadMapping(t *testing.T, text string) (Mapping, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "map.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadMapping(path)
}

func TestMappingFile(t *testing.T) {
	c := perform(lowerBody+" C7", 1, 0.3, 1)
	text := []byte("\ufeffOur markers\r\nPlace;Label\r\n")
	for i, label := range c.Labels {
		c.Labels[i] = fmt.Sprint("Ann:M", i)
		text = fmt.Appendf(text, "%s;M%d\r\n", strings.Replace(label, "C7", "Ignore", 1), i)
	}
	mapping, err := loadMapping(t, string(text))
	if err != nil {
		t.Fatal(err)
	}
	clip, report := c.solve(t, Options{Mapping: mapping})
	if mean, _ := c.miss(clip, "Leg", "Foot"); !(mean < 2) || len(report.Ignored) != 1 || len(report.Unplaced) != 0 {
		t.Errorf("joints miss by %.1f cm: %q", mean, report.Lines())
	}
	for text, want := range map[string]string{
		"M1,LASI\nM2,knee\n": "not a place", "M1,LASI\nM2\n": "needs a label", "M1,LASI\nM1,RASI\n": "another place",
	} {
		if _, err := loadMapping(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "2") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzMapping(f *testing.F) {
	path := filepath.Join(f.TempDir(), "lab.csv")
	f.Add("label,place\nM1,LASI\nAnn:M2,RightKneeMedial\nM3,LeftUpLeg\nWand,ignore\n")
	f.Add("M1;r_mknee_study\r\n\"M;2\";L.Ankle.Lat\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		mapping, err := LoadMapping(path)
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("no file in %q", err)
		}
		for label, target := range mapping {
			if _, known := lookUp(target); label == "" || target != "" && !known {
				t.Errorf("accepted %q at %q", label, target)
			}
		}
	})
}
