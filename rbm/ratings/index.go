package ratings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Rating is what one user thinks of one item.
type Rating struct {
	User, Item string
	Value      float64
}

// maxLevels is the most values that a softmax unit has. A finer scale is cut
// into this many even steps.
const maxLevels = 12

// A side is the users or the items.
const (
	users = iota
	items
)

// entry is a rating by index.
type entry struct {
	at    [2]int32 // the user and the item
	level int32    // the nearest of the scale's levels
	value float32  // standardised
}

// scale is the set of values that ratings take.
type scale struct {
	Levels    []float64 `json:"levels"` // rising, on the data's scale
	Mean      float64   `json:"mean"`
	Deviation float64   `json:"deviation"`
}

func (s scale) standard(value float64) float32 { return float32((value - s.Mean) / s.Deviation) }

// raw returns a standardised value to the data's scale and range.
func (s scale) raw(value float32) float64 {
	return min(max(s.Mean+s.Deviation*float64(value), s.Levels[0]), s.Levels[len(s.Levels)-1])
}

func (s scale) nearest(value float64) int32 {
	k, _ := slices.BinarySearch(s.Levels, value)
	if k == len(s.Levels) || k > 0 && value-s.Levels[k-1] < s.Levels[k]-value {
		k--
	}
	return int32(k)
}

func newScale(values []float64) (scale, error) {
	s := scale{Levels: slices.Compact(slices.Sorted(slices.Values(values)))}
	if len(s.Levels) < 2 {
		return s, errors.New("there is nothing to learn: the ratings need at least two different values")
	}
	if s.Mean, s.Deviation = stat.PopMeanStdDev(values, nil); !(s.Deviation > 0) || math.IsInf(s.Deviation, 0) {
		return s, fmt.Errorf("the ratings run from %g to %g, which is not a usable scale", s.Levels[0], s.Levels[len(s.Levels)-1])
	}
	if len(s.Levels) > maxLevels {
		s.Levels = floats.Span(make([]float64, maxLevels), s.Levels[0], s.Levels[len(s.Levels)-1])
	}
	return s, nil
}

// index numbers users and items in order of name, and returns the ratings in
// that order too, so that the order of the input does not matter. Of several
// ratings of one item by one user, the last counts.
func index(given []Rating) (names [2][]string, entries []entry, s scale, err error) {
	number := [2]map[string]int32{{}, {}}
	for _, r := range given {
		number[users][r.User], number[items][r.Item] = 0, 0
	}
	for side := range number {
		names[side] = slices.Sorted(maps.Keys(number[side]))
		number[side] = numbered(names[side])
	}
	type numberedRating struct {
		at    [2]int32
		value float64
	}
	latest := make([]numberedRating, 0, len(given))
	for _, r := range slices.Backward(given) {
		latest = append(latest, numberedRating{[2]int32{number[users][r.User], number[items][r.Item]}, r.Value})
	}
	slices.SortStableFunc(latest, func(a, b numberedRating) int {
		return cmp.Or(cmp.Compare(a.at[users], b.at[users]), cmp.Compare(a.at[items], b.at[items]))
	})
	latest = slices.CompactFunc(latest, func(a, b numberedRating) bool { return a.at == b.at })

	values := make([]float64, len(latest))
	for i, r := range latest {
		values[i] = r.value
	}
	if s, err = newScale(values); err != nil {
		return names, nil, s, err
	}
	entries = make([]entry, len(latest))
	for i, r := range latest {
		entries[i] = entry{r.at, s.nearest(r.value), s.standard(r.value)}
	}
	return names, entries, s, nil
}

func numbered(names []string) map[string]int32 {
	number := make(map[string]int32, len(names))
	for i, name := range names {
		number[name] = int32(i)
	}
	return number
}

// group returns the entries of each of the count members of a side.
func group(entries []entry, side, count int) [][]entry {
	groups := make([][]entry, count)
	for _, e := range entries {
		groups[e.at[side]] = append(groups[e.at[side]], e)
	}
	return groups
}
