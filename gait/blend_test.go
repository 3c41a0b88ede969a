package gait

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

var named = &Model{names: []string{"cat", "old", "a+b", "at@home", "3:1", "Caf\u00e9"}}

func TestBlend(t *testing.T) {
	for spec, want := range map[string]Blend{
		"cat":                 {1, 0, 0, 0, 0, 0},
		" OLD ":               {0, 1, 0, 0, 0, 0},
		"cat:0.75 + old:0.25": {0.75, 0.25, 0, 0, 0, 0},
		"cat+old:3":           {0.25, 0.75, 0, 0, 0, 0},
		"a+b+cat":             {0.5, 0, 0.5, 0, 0, 0},
		"3:1":                 {0, 0, 0, 0, 1, 0},
		"cafe\u0301":          {0, 0, 0, 0, 0, 1},
	} {
		if got, err := named.Blend(spec); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q is %v, %v; want %v", spec, got, err, want)
		}
	}
}

func TestTimeline(t *testing.T) {
	want := []Cue{{named.Only(3), 0}, {named.Only(0), 2.5}, {named.Only(1), 4}}
	if got, err := named.Timeline("old@4", "at@home", "cat@2.5s"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for specs, cause := range map[string]string{
		"dog":         "the styles are cat, old",
		"cat:-1":      "from 0 up",
		"cat:0":       "no weight above 0",
		"cat@1":       "no style starts",
		"cat old":     "two styles start",
		"cat old@NaN": "must be seconds",
	} {
		if _, err := named.Timeline(strings.Fields(specs)...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", specs, err, cause)
		}
	}
}

func FuzzTimeline(f *testing.F) {
	f.Add("cat:0.5+a+b", "old@4")
	f.Fuzz(func(t *testing.T, first, second string) {
		cues, _ := named.Timeline(first, second)
		for _, cue := range cues {
			if !(math.Abs(floats.Sum(cue.Blend)-1) < 1e-9 && cue.Seconds >= 0) {
				t.Errorf("accepted %v", cue)
			}
		}
	})
}
