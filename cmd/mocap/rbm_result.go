package main

import (
	"bufio"
	"encoding/csv"
	"errors"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/urfave/cli/v2"
	"gonum.org/v1/gonum/mat"

	"example.com/mocap/internal/safefile"
	"example.com/mocap/internal/table"
	"example.com/mocap/rbm"
)

// resultFile is where an rbm command writes: the file of -o, or standard output.
type resultFile struct {
	c    *cli.Context
	path string
}

func newResultFile(c *cli.Context, extensions ...string) (resultFile, error) {
	f := resultFile{c, c.String("output")}
	if f.path == "" {
		return f, nil
	}
	if !slices.ContainsFunc(extensions, f.is) {
		return f, usagef("-o takes a file ending in %s, not %s", strings.Join(extensions, ", "), f.path)
	}
	return f, safefile.Check(f.path, rbmInputs(c)...)
}

func (f resultFile) is(extension string) bool {
	return strings.EqualFold(filepath.Ext(f.path), extension)
}

func (f resultFile) write(content func(io.Writer) error) error {
	if f.path == "" {
		out := bufio.NewWriter(f.c.App.Writer)
		return errors.Join(content(out), out.Flush())
	}
	if err := safefile.Write(f.path, content); err != nil {
		return err
	}
	printf(f.c, "wrote %s", f.path)
	return nil
}

func (f resultFile) writePicture(picture image.Image) error {
	return f.write(func(w io.Writer) error { return png.Encode(w, picture) })
}

func (f resultFile) writeTable(t resultTable) error {
	if f.is(".npy") {
		return f.write(t.encodeNpy)
	}
	return f.write(t.encodeCSV)
}

// resultTable is columns of text and then columns of numbers. An .npy holds only the numbers.
type resultTable struct {
	textNames   []string
	text        [][]string // for each row, or nil
	numberNames []string   // if nil, prefix and a count from 1
	prefix      string
	numbers     rbm.Matrix
}

// addText makes cells, if there are any, the one column of text.
func (t *resultTable) addText(name string, cells []string) {
	if cells != nil {
		t.textNames, t.text = []string{name}, slices.Collect(slices.Chunk(cells, 1))
	}
}

func (t resultTable) encodeNpy(w io.Writer) error {
	wide := mat.NewDense(t.numbers.Rows, t.numbers.Cols, nil)
	wide.Apply(func(i, j int, _ float64) float64 { return float64(t.numbers.Row(i)[j]) }, wide)
	return npy.Write(w, wide)
}

func (t resultTable) encodeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	var cells []string
	begin := func(text []string) {
		cells = cells[:0]
		for _, cell := range text {
			if _, err := strconv.Atoi(cell); err != nil { // a class such as -1 is no formula
				cell = table.Text(cell)
			}
			cells = append(cells, cell)
		}
	}
	begin(slices.Concat(t.textNames, t.numberNames))
	for j := len(t.numberNames); j < t.numbers.Cols; j++ {
		cells = append(cells, t.prefix+strconv.Itoa(j+1))
	}
	err := out.Write(cells)
	for i := 0; i < t.numbers.Rows && err == nil; i++ {
		if cells = cells[:0]; t.text != nil {
			begin(t.text[i])
		}
		for _, v := range t.numbers.Row(i) {
			cells = append(cells, strconv.FormatFloat(float64(v), 'g', -1, 32))
		}
		err = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}
