package gait

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"
)

// A Blend has a weight for each of a model's styles, in order. Only their
// proportions matter.
type Blend []float64

// A Cue starts a change to a style or blend at a time, in seconds.
type Cue struct {
	Blend   Blend
	Seconds float64
}

// Only returns the blend that is one style alone, given by its place in [Model.Styles].
func (m *Model) Only(style int) Blend {
	blend := make(Blend, len(m.names))
	blend[style] = 1
	return blend
}

// Blend parses a style's name, such as "cat", or a mixture, such as
// "cat:0.7+drunk:0.3". A name without a weight counts as 1.
func (m *Model) Blend(spec string) (Blend, error) {
	blend := make(Blend, len(m.names))
	parts := strings.Split(spec, "+")
	for len(parts) > 0 {
		// A name may itself hold a plus sign, so the longest that fits wins.
		n := len(parts)
		style, weight, err := m.weighted(strings.Join(parts, "+"))
		for err != nil && n > 1 {
			n--
			style, weight, err = m.weighted(strings.Join(parts[:n], "+"))
		}
		if err != nil {
			return nil, err
		}
		blend[style] += weight
		parts = parts[n:]
	}
	if !blend.usable() {
		return nil, fmt.Errorf("style %q has no weight above 0", spec)
	}
	blend.normaliseTo(blend)
	return blend, nil
}

// weighted parses NAME or NAME:WEIGHT.
func (m *Model) weighted(part string) (style int, weight float64, err error) {
	if style = m.find(part); style >= 0 {
		return style, 1, nil
	}
	name, number := part, ""
	if at := strings.LastIndexByte(part, ':'); at >= 0 {
		name, number = part[:at], part[at+1:]
	}
	if style = m.find(name); style < 0 {
		return 0, 0, fmt.Errorf("unknown style %q; the styles are %s", name, strings.Join(m.names, ", "))
	}
	weight, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(weight >= 0 && weight < 1e9) {
		return 0, 0, fmt.Errorf("the weight in %q must be a number from 0 up, as in %s:0.5", part, name)
	}
	return style, weight, nil
}

// find returns the style of that name, or else the only one that differs from it
// in case or surrounding spaces alone, or -1.
func (m *Model) find(name string) int {
	if style := slices.Index(m.names, name); style >= 0 {
		return style
	}
	tidy := func(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }
	alike := func(known string) bool { return strings.EqualFold(tidy(known), tidy(name)) }
	style := slices.IndexFunc(m.names, alike)
	if slices.ContainsFunc(m.names[style+1:], alike) {
		return -1
	}
	return style
}

// Timeline parses blends that each may end in "@SECONDS", such as "normal" and
// "cat@4", into cues in order of time. One of them must start at 0.
func (m *Model) Timeline(specs ...string) ([]Cue, error) {
	cues := make([]Cue, len(specs))
	for i, spec := range specs {
		blend, err := m.Blend(spec)
		if at := strings.LastIndexByte(spec, '@'); err != nil && at >= 0 {
			cues[i].Seconds, err = strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(spec[at+1:]), "s"), 64)
			if err != nil || !(cues[i].Seconds >= 0 && cues[i].Seconds < math.MaxInt32) {
				return nil, fmt.Errorf("the time in %q must be seconds from 0 up, as in %s@4", spec, spec[:at])
			}
			blend, err = m.Blend(spec[:at])
		}
		if err != nil {
			return nil, err
		}
		cues[i].Blend = blend
	}
	slices.SortStableFunc(cues, func(a, b Cue) int { return cmp.Compare(a.Seconds, b.Seconds) })
	if len(cues) == 0 || cues[0].Seconds > 0 {
		return nil, errors.New("no style starts the walk; give one without @")
	}
	for i := 1; i < len(cues); i++ {
		if cues[i].Seconds == cues[i-1].Seconds {
			return nil, fmt.Errorf("two styles start at %g s; blend them as a+b, or start one later, as in b@4", cues[i].Seconds)
		}
	}
	return cues, nil
}

func (b Blend) usable() bool {
	sum := floats.Sum(b)
	return sum > 0 && !math.IsInf(sum, 0) && floats.Min(b) >= 0
}

// normaliseTo divides, since the reciprocal of a tiny sum is infinite.
func (b Blend) normaliseTo(dst Blend) {
	sum := floats.Sum(b)
	for i, weight := range b {
		dst[i] = weight / sum
	}
}
