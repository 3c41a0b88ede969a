package dataset

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/mocap/internal/table"
	"example.com/mocap/rbm/ratings"
)

// LoadRatings reads a table of user, item and rating: the columns that a header
// calls so, or else the first three. Cells may also be joined by "::", as in
// MovieLens 1M, or by spaces.
func LoadRatings(path string) ([]ratings.Rating, error) { return loadRatings(path, true) }

// LoadPairs is LoadRatings for a table of users and items to predict. It reads
// no ratings, and sets each Value to NaN.
func LoadPairs(path string) ([]ratings.Rating, error) { return loadRatings(path, false) }

func loadRatings(path string, rated bool) ([]ratings.Rating, error) {
	raw, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseRatings(raw, path, rated)
}

// headings are what a header may call the user, item and rating, before any "id" or "name".
var headings = [3][]string{
	{"user", "customer", "reviewer", "uid"},
	{"item", "movie", "film", "product", "book", "isbn", "song", "joke", "iid"},
	{"rating", "score", "stars", "bookrating"},
}

// otherHeadings are those of columns that can be none of the three.
var otherHeadings = []string{"", "timestamp", "time", "date"}

func splitRating(cell string) []string {
	if fields := strings.Fields(cell); len(fields) > 1 && strings.ContainsAny(fields[0], "0123456789") && !strings.Contains(cell, "::") {
		return fields
	}
	return strings.Split(cell, "::")
}

// ratingColumns finds the user, item and rating from the first row, which may be a header.
func ratingColumns(first table.Row) (columns [3]int, header bool) {
	letters := strings.NewReplacer("_", "", "-", "", " ", "", ".", "")
	found := 0
	for role, words := range headings {
		columns[role] = slices.IndexFunc(first.Cells, func(cell string) bool {
			return slices.Contains(words, strings.TrimSuffix(strings.TrimSuffix(letters.Replace(strings.ToLower(cell)), "id"), "name")) ||
				slices.Contains(words, strings.ToLower(cell))
		})
		if columns[role] >= 0 {
			found++
		}
	}
	header = found > 1 || isText(first, 2)
	next := 0
	for role := range columns {
		for ; columns[role] < 0; next++ {
			if !slices.Contains(columns[:], next) && (next >= len(first.Cells) || !slices.Contains(otherHeadings, strings.ToLower(first.Cell(next)))) {
				columns[role] = next
			}
		}
	}
	return columns, header
}

func parseRatings(raw []byte, name string, rated bool) ([]ratings.Rating, error) {
	t, err := table.Read(bytes.NewReader(raw), name)
	if err != nil {
		return nil, err
	}
	var all []ratings.Rating
	var columns [3]int
	width := 0
	for row, err := range body(t, splitRating) {
		if err != nil {
			return nil, err
		}
		if width == 0 {
			var header bool
			width = row.Width
			if columns, header = ratingColumns(row); header {
				continue
			}
		}
		r := ratings.Rating{User: label(row, columns[0]), Item: label(row, columns[1]), Value: math.NaN()}
		switch {
		case len(row.Cells) > width:
			return nil, row.Errorf("this row has %d cells and the first has %d; quote any cell that holds a comma", len(row.Cells), width)
		case r.User == "" || r.Item == "":
			return nil, row.Errorf("a row needs a user in column %d and an item in column %d", columns[0]+1, columns[1]+1)
		case rated:
			if r.Value, err = row.Float(columns[2]); err != nil {
				return nil, err
			}
		}
		all = append(all, r)
	}
	if all == nil {
		return nil, fmt.Errorf("%s has no rows of user, item and rating", name)
	}
	return all, nil
}
