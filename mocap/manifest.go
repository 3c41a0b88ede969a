package mocap

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/mocap/internal/table"
)

func isManifest(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return ext == ".csv" || ext == ".tsv"
}

// manifestColumns are the columns' indices, or -1.
type manifestColumns struct{ file, style, start, end int }

// nearRange matches headings that were probably meant as start or end.
var nearRange = regexp.MustCompile(`(?i)^((start|end)([^a-z]|frame|time)|frame[ _]?(start|end)$|stop$)`)

// manifest adds a manifest's takes. If styled, they need no style of their own.
func (f *finder) manifest(path string, styled bool) {
	t, err := table.Load(path)
	var rows []table.Row
	if err == nil {
		rows, err = t.Rows()
	}
	if err != nil {
		f.errs = append(f.errs, err)
		return
	}
	// A sheet may have a title or notes above its header.
	rows = rows[max(0, slices.IndexFunc(rows, func(row table.Row) bool { return row.Column("file") >= 0 })):]
	header := rows[0]
	columns := manifestColumns{header.Column("file"), header.Column("style"), header.Column("start"), header.Column("end")}
	if columns.file < 0 || columns.style < 0 && !styled {
		f.errs = append(f.errs, header.Errorf("a manifest starts with the header file,style or file,style,start,end"))
		return
	}
	if i := slices.IndexFunc(header.Cells, nearRange.MatchString); i >= 0 && (columns.start < 0 || columns.end < 0) {
		f.errs = append(f.errs, header.Errorf("column %q would be ignored; for a range, name the columns start and end and give frame numbers", header.Cells[i]))
		return
	}
	for _, row := range rows[1:] {
		take, err := columns.take(row, filepath.Dir(path))
		switch {
		case len(row.Cells) > len(header.Cells):
			err = row.Errorf("the row has %d cells but the header has %d; put a name with a comma in quotes", len(row.Cells), len(header.Cells))
		case err == nil && take.Style == "" && !styled:
			err = row.Errorf("the style is empty")
		}
		if err != nil {
			f.errs = append(f.errs, err)
		} else {
			f.takes = append(f.takes, take)
		}
	}
}

func (c manifestColumns) take(row table.Row, folder string) (take Take, err error) {
	if row.Cell(c.file) == "" {
		return take, row.Errorf("the row names no file")
	}
	take.Style = row.Cell(c.style)
	take.Path = filepath.Clean(strings.ReplaceAll(row.Cell(c.file), `\`, "/"))
	if !filepath.IsAbs(take.Path) {
		take.Path = filepath.Join(folder, take.Path)
	}
	if _, err := os.Stat(take.Path); errors.Is(err, fs.ErrNotExist) {
		return take, row.Errorf("there is no file %q; paths are relative to the manifest's folder", take.Path)
	}
	if take.Start, err = frameCell(row, c.start); err != nil {
		return take, err
	}
	if take.End, err = frameCell(row, c.end); err != nil {
		return take, err
	}
	if row.Cell(c.end) != "" && take.End <= take.Start {
		return take, row.Errorf("end (%d) must be after start (%d); leave it empty for the file's end", take.End, take.Start)
	}
	return take, nil
}

func frameCell(row table.Row, column int) (int, error) {
	if row.Cell(column) == "" {
		return 0, nil
	}
	frame, err := row.Float(column)
	if err == nil && (frame < 0 || frame > math.MaxInt32 || frame != math.Floor(frame)) {
		err = row.Errorf("%.40q is not a frame number; start and end count whole frames from 0", row.Cell(column))
	}
	return int(frame), err
}
