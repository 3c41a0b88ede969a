// Package dataset reads the data that the RBM presets learn from: CSV and TSV,
// .npy, IDX, NORB's format, folders of images, and ratings. Any file may be gzipped.
//
// Cases are rows of float32, with the values that the file holds. Images are
// grey, from 0 (black) to 255, row by row from the top left. NaN is a missing value.
package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/mocap/internal/table"
	"example.com/mocap/rbm/preset"
)

// maxBytes limits a file's size, after unzipping, and the memory of its cases.
const maxBytes int64 = 8 << 30

var errTooLarge = fmt.Errorf("it holds over %d GiB of data; use a part of it", maxBytes>>30)

// Load reads the cases in a file or a folder of images. A file's format is told
// from its content.
//
// labels names a column of a table, or a file with one label for each case. If
// it is empty, labels come from a column called label, class or target, from a
// table's only column of text, from the file that lies beside MNIST's or NORB's
// images, or from the sub-folders that hold the images. There may be none.
func Load(path, labels string) (preset.Data, error) {
	column := labels
	if _, err := os.Stat(labels); err == nil {
		column = ""
	} else {
		labels = labelFile(path)
	}
	d, err := loadCases(path, column)
	if err != nil || labels == "" {
		return d, err
	}
	if d.Labels, err = loadLabels(labels, d.Cases.Rows); err != nil {
		return d, err
	}
	if len(d.Labels) != d.Cases.Rows {
		return d, fmt.Errorf("%s has %d labels, but %s has %d cases", labels, len(d.Labels), path, d.Cases.Rows)
	}
	return d, nil
}

// Files returns the files that Load reads for path, when it is given no labels.
func Files(path string) []string {
	files, _ := imageFiles(path) // none, unless it is a folder of images
	for i, name := range files {
		files[i] = filepath.Join(path, name)
	}
	return append(files, path, labelFile(path))
}

// labelFile returns the file of labels that lies beside an IDX or NORB file of
// images, named as MNIST and NORB name theirs, or "".
func labelFile(path string) string {
	dir, name := filepath.Split(path)
	other := strings.NewReplacer("images-idx3", "labels-idx1", "images.idx3", "labels.idx1", "-dat.mat", "-cat.mat").Replace(name)
	plain := strings.TrimSuffix(other, ".gz")
	for _, candidate := range []string{other, plain, plain + ".gz"} {
		if _, err := os.Stat(dir + candidate); err == nil && other != name {
			return dir + candidate
		}
	}
	return ""
}

func loadCases(path, labelColumn string) (preset.Data, error) {
	var raw []byte
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		raw, err = readFile(path)
	}
	switch {
	case err != nil:
		return preset.Data{}, err
	case labelColumn != "" && (info.IsDir() || arrayParser(raw) != nil):
		return preset.Data{}, fmt.Errorf("there is no file of labels called %s", labelColumn)
	case info.IsDir():
		return loadImages(path)
	}
	return parseCases(raw, path, labelColumn)
}

func parseCases(raw []byte, name, labelColumn string) (preset.Data, error) {
	parse := arrayParser(raw)
	if parse == nil {
		t, err := readTable(raw, name)
		if err != nil {
			return preset.Data{}, err
		}
		return tableCases(t, name, labelColumn)
	}
	a, err := parse(raw)
	if err != nil {
		return preset.Data{}, fmt.Errorf("%s: %w", name, err)
	}
	d, err := a.cases()
	if err != nil {
		return preset.Data{}, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

func readTable(raw []byte, name string) (*table.Table, error) {
	t, err := table.Read(bytes.NewReader(raw), name)
	if err != nil {
		return nil, fmt.Errorf("%w, or use .npy, IDX, NORB's format or a folder of images", err)
	}
	return t, nil
}

// loadLabels reads a file with a label for each of count cases.
func loadLabels(path string, count int) ([]string, error) {
	raw, err := readFile(path)
	if err != nil {
		return nil, err
	}
	var labels []string
	if parse := arrayParser(raw); parse != nil {
		a, err := parse(raw)
		if err == nil && len(a.values) != a.shape[0] {
			err = fmt.Errorf("its shape is %v; labels need one value for each case", a.shape)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, v := range a.values {
			labels = append(labels, strconv.FormatFloat(float64(v), 'f', -1, 32))
		}
		return labels, nil
	}
	t, err := readTable(raw, path)
	if err != nil {
		return nil, err
	}
	for row, err := range t.All() {
		if err != nil {
			return nil, err
		}
		if len(row.Cells) > 1 {
			return nil, row.Errorf("a file of labels has one column, and this row has %d", len(row.Cells))
		}
		labels = append(labels, label(row, 0))
	}
	if len(labels) == count+1 { // a header
		labels = labels[1:]
	}
	return labels, nil
}

// readFile returns a file's content, unzipped.
func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	raw, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(raw, []byte{0x1f, 0x8b}) {
		return raw, err
	}
	r, err := gzip.NewReader(bytes.NewReader(raw))
	if err == nil {
		raw, err = io.ReadAll(io.LimitReader(r, maxBytes+1))
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%s is cut short; copy it again", path)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case int64(len(raw)) > maxBytes:
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return raw, nil
}
