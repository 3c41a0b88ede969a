// Package table reads CSV and TSV as spreadsheets save them, and keeps users'
// text as text in the CSV that we write.
//
// A table is UTF-8, or UTF-16 with a byte-order mark. Cells are separated by
// tabs, semicolons or commas, and lines end in LF, CRLF or CR. Cells lose their
// surrounding spaces, rows their trailing empty cells, and blank rows are left
// out. Lines count from 1 and columns from 0 (from 1 in messages).
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Table is a file of delimited text. It is not safe for concurrent use.
type Table struct {
	name      string
	text      string
	delimiter rune
	marks     *marks // found when a number first needs them
}

// Row is a row with at least one cell.
type Row struct {
	Line  int
	Cells []string
	Width int // the number of cells with the trailing empty ones
	table *Table
}

// Load reads the table at path.
func Load(path string) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer f.Close()
	return Read(f, path)
}

// Read reads a table from r. Errors, here and from its rows, begin with name.
func Read(r io.Reader, name string) (*Table, error) {
	var decoded strings.Builder
	if _, err := io.Copy(&decoded, transform.NewReader(r, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s is not a text table; save it as CSV in UTF-8", name)
	}
	t := &Table{name: name, text: text}
	if len(text) > 5 && strings.HasPrefix(text, "sep=") && text[5] == '\n' { // Excel's own declaration
		t.text, t.delimiter = text[5:], rune(text[4])
	} else {
		t.findDelimiter()
	}
	return t, nil
}

// findDelimiter picks the delimiter that splits the most of the first rows.
// A comma comes last, since beside either of the others it is a decimal mark.
func (t *Table) findDelimiter() {
	const sample = 20
	best, most := ',', 0
	for _, t.delimiter = range "\t;," {
		split, r := 0, t.reader()
		for range sample {
			cells, err := r.Read()
			if err != nil {
				break
			}
			if len(cells) > 1 {
				split++
			}
		}
		if split > most {
			best, most = t.delimiter, split
		}
	}
	t.delimiter = best
}

func (t *Table) reader() *csv.Reader {
	r := csv.NewReader(strings.NewReader(t.text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = t.delimiter, -1, true
	r.TrimLeadingSpace = t.delimiter != '\t'
	return r
}

// All yields the rows in order, or one error. A row's Cells are overwritten by the next.
func (t *Table) All() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for r := t.reader(); ; {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				yield(Row{}, fmt.Errorf(`%s:%d: a quotation mark is out of place; put the whole cell in "quotes" and double any inside it`, t.name, bad.StartLine))
				return
			}
			if err != nil {
				yield(Row{}, fmt.Errorf("%s: %w", t.name, err))
				return
			}
			used := 0
			for i := range cells {
				if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
					used = i + 1
				}
			}
			line, _ := r.FieldPos(0)
			if used > 0 && !yield(Row{line, cells[:used], len(cells), t}, nil) {
				return
			}
		}
	}
}

// Rows returns all the rows, the header included. An empty table is an error.
func (t *Table) Rows() ([]Row, error) {
	var rows []Row
	for row, err := range t.All() {
		if err != nil {
			return nil, err
		}
		row.Cells = slices.Clone(row.Cells)
		rows = append(rows, row)
	}
	if rows == nil {
		return nil, fmt.Errorf("%s is empty", t.name)
	}
	return rows, nil
}

// Cell returns the cell in a column, or "" if the row has none there.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Column returns the first column of a header row that has one of these names,
// in any case, or -1.
func (r Row) Column(names ...string) int {
	return slices.IndexFunc(r.Cells, func(cell string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(cell, name) })
	})
}

// Errorf returns an error that begins with the row's file and line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.table.name, r.Line, fmt.Errorf(format, args...))
}

// Text returns a cell that a spreadsheet shows as s and never runs as a formula.
// Pass it to encoding/csv, which does the quoting.
func Text(s string) string {
	if start := strings.TrimSpace(s); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + s
	}
	return s
}
