// Package trc reads marker trajectories from TRC files, the text format of
// Motion Analysis and OpenSim.
//
// Points keep the file's units and axes: one row of markers a frame. The limits
// are those of [marker.Set], and 4 MiB for a line.
package trc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/mocap/internal/lines"
	"example.com/mocap/mocap/marker"
)

type decoder struct {
	reader      *lines.Reader
	failure     error  // of the reader
	block, rest []byte // lines as read, since leading tabs count, and those not yet split
	text        string // the current line
	line        int    // the current line's number
	size        int    // bytes read so far
	separator   string // between fields; "" for runs of spaces
	fields      []string
	header      map[string]string // by lower-case key
	set         marker.Set

	unnamed             bool    // whether rows may go on past the named markers
	numbers             []int   // each row's frame number
	firstTime, lastTime float64 // of the rows
}

// Decode reads a TRC file. Errors give the line.
func Decode(r io.Reader) (*marker.Set, error) {
	d := &decoder{reader: lines.NewReader(r), separator: "\t"}
	err := d.readHeader()
	if err == nil {
		err = d.readRows()
	}
	if d.failure != nil && !errors.Is(d.failure, io.EOF) {
		return nil, d.failure
	}
	if err != nil {
		return nil, lines.Errorf(max(1, d.line), "%v", err)
	}
	d.restoreSkipped()
	if err := d.findRate(); err != nil {
		return nil, err
	}
	return &d.set, nil
}

// next splits the next line that is not blank into d.fields.
func (d *decoder) next() bool {
	for d.failure == nil {
		if len(d.rest) == 0 {
			d.block, _, d.failure = d.reader.Block(d.block)
			d.rest = d.block
			continue
		}
		var line []byte
		line, d.rest, _ = bytes.Cut(d.rest, []byte{'\n'})
		d.text = string(line)
		d.line++
		d.size += len(line)
		if d.split(); slices.ContainsFunc(d.fields, filled) {
			return true
		}
	}
	return false
}

func (d *decoder) split() {
	if d.separator == "" {
		d.fields = strings.Fields(d.text)
		return
	}
	d.fields = d.fields[:0]
	for field := range strings.SplitSeq(d.text, d.separator) {
		d.fields = append(d.fields, strings.TrimSpace(strings.Trim(field, `"`)))
	}
}

func filled(field string) bool { return field != "" }

// findSeparator splits the current line by the separator that it uses.
func (d *decoder) findSeparator() {
	d.separator = ""
	for _, separator := range []string{"\t", ";", ","} {
		if strings.Count(d.text, separator) >= 2 {
			d.separator = separator
			break
		}
	}
	d.split()
}

func (d *decoder) readHeader() error {
	const headerLines = 20
	var keys []string
	d.header = map[string]string{}
	for i := 0; i < headerLines && d.next(); i++ {
		d.findSeparator()
		switch first := strings.ToLower(d.fields[0]); {
		case strings.HasPrefix(first, "frame") && len(d.fields) > 2:
			return d.readLabels(d.fields[2:])
		case first == "datarate":
			keys = slices.Clone(d.fields)
		case keys != nil:
			for k := range min(len(keys), len(d.fields)) {
				d.header[strings.ToLower(keys[k])] = d.fields[k]
			}
			keys = nil
		}
	}
	return errors.New("not a TRC file: no line of its header starts with Frame# and Time and names the markers")
}

// readLabels takes a label from every third field if that is how they are laid
// out, so that a marker with no name keeps its columns.
func (d *decoder) readLabels(fields []string) error {
	var packed, spaced []string
	aligned := true
	for i, field := range fields {
		if field == "" {
			continue
		}
		packed, aligned = append(packed, field), aligned && i%3 == 0
		for len(spaced) < i/3 {
			spaced = append(spaced, fmt.Sprintf("*%d", len(spaced)))
		}
		spaced = append(spaced, field)
	}
	if d.set.Labels = packed; aligned {
		d.set.Labels = spaced
	}
	count := len(d.set.Labels)
	if count == 0 || count > marker.MaxMarkers {
		return fmt.Errorf("%d markers are named, not 1 to %d: export the body's labelled markers", count, marker.MaxMarkers)
	}
	d.set.Metres = marker.UnitLength(d.header["units"])
	if declared, err := strconv.Atoi(d.header["nummarkers"]); err == nil && declared != count {
		d.warn("the header declares %d markers, but names %d", declared, count)
		d.unnamed = declared > count
	}
	return nil
}

func (d *decoder) warn(format string, a, b int) {
	d.set.Warnings = append(d.set.Warnings, fmt.Sprintf(format, a, b))
}

func (d *decoder) readRows() error {
	var stray, lastStray int
	for d.next() {
		if len(d.numbers) == 0 {
			if d.findSeparator(); slices.ContainsFunc(d.fields[:min(3, len(d.fields))], isAxisTitle) {
				continue
			}
		}
		if !slices.ContainsFunc(d.fields[:min(2, len(d.fields))], filled) { // Someone's sums in a spreadsheet.
			stray, lastStray = stray+1, d.line
		} else if err := d.readRow(); err != nil {
			return err
		}
	}
	if stray > 0 {
		d.warn("%d rows with no frame number or time were left out, the last on line %d", stray, lastStray)
	}
	if len(d.numbers) == 0 {
		return errors.New("the file ends before its first frame; copy or export it again")
	}
	if declared, err := strconv.Atoi(d.header["numframes"]); err == nil && declared != len(d.numbers) {
		d.warn("the header declares %d frames, but the file has %d", declared, len(d.numbers))
	}
	return nil
}

func isAxisTitle(field string) bool { return field != "" && field[0]|0x20 == 'x' }

func (d *decoder) readRow() error {
	width, used := 2+3*len(d.set.Labels), len(d.fields)
	for used > 0 && d.fields[used-1] == "" {
		used--
	}
	// Writers drop the separators of gaps at the end of a row, so it may be short
	// by whole markers. Between spaces, nothing says which markers are missing.
	short := len(d.fields) < width && (d.separator == "" || used%3 != 2)
	if short || used > width && !d.unnamed && used%3 != 2 {
		err := fmt.Errorf("the row has %d fields, but %d markers need %d: mend the row or export again", used, len(d.set.Labels), width)
		if line := d.line; short && len(d.numbers) > 0 {
			if !d.next() {
				d.warn("line %d, the last, is cut short after %d fields and was left out", line, used)
				return nil
			}
			d.line = line
		}
		return err
	}
	if used > width && !d.unnamed {
		d.warn("rows hold %d markers, but only the %d with names were read", (used-2)/3, len(d.set.Labels))
		d.unnamed = true
	}
	if !d.fits(len(d.set.Points) + len(d.set.Labels)) {
		return fmt.Errorf("over the limit of %d markers × frames, or nearly all fields are missing: split or crop the trial", marker.MaxPoints)
	}
	var v [3]float64
	for i := range width {
		value, err := d.number(i)
		switch {
		case err != nil || i == 0 && !(math.Abs(value) < math.MaxInt32/2):
			return fmt.Errorf("field %d is %.40q, not a number: mend it, or leave a missing marker's fields empty", i+1, d.fields[i])
		case i == 0:
			d.numbers = append(d.numbers, int(value))
		case i == 1:
			if d.lastTime = value; len(d.numbers) == 1 {
				d.firstTime = value
			}
		default:
			if v[(i-2)%3] = value; (i-2)%3 == 2 {
				d.set.Points = append(d.set.Points, marker.Point(v[0], v[1], v[2]))
			}
		}
	}
	return nil
}

// fits reports whether so many points are within the limit, and in proportion
// to the file: gaps that it leaves unwritten must not fill memory.
func (d *decoder) fits(points int) bool { return points <= min(marker.MaxPoints, 1<<18+2*d.size) }

// number returns the row's ith field, or NaN if it is empty.
func (d *decoder) number(i int) (float64, error) {
	if i >= len(d.fields) || d.fields[i] == "" {
		return math.NaN(), nil
	}
	return lines.Number([]byte(d.fields[i]))
}

// restoreSkipped puts gaps where rising frame numbers skip, so that time runs evenly.
func (d *decoder) restoreSkipped() {
	step := math.MaxInt
	for i := 1; i < len(d.numbers); i++ {
		step = min(step, d.numbers[i]-d.numbers[i-1])
	}
	if step != 1 {
		return
	}
	first, width := d.numbers[0], len(d.set.Labels)
	frames := d.numbers[len(d.numbers)-1] - first + 1
	if frames == len(d.numbers) {
		return
	}
	d.warn("the frame numbers span %d frames, of which %d have no row", frames, frames-len(d.numbers))
	if frames > marker.MaxPoints/width || !d.fits(frames*width) {
		return
	}
	rows := d.set
	d.set.Points = slices.Repeat(append(rows.Points[:0:0], marker.Gap()), frames*width)
	for i, number := range d.numbers {
		copy(d.set.Row(number-first), rows.Row(i))
	}
}

// findRate takes DataRate, which is exact, unless the times contradict it by
// more than their rounding: resampling tools often leave it as it was.
func (d *decoder) findRate() error {
	valid := func(rate float64) bool { return rate >= marker.MinRate && rate <= marker.MaxRate }
	rate, _ := lines.Number([]byte(d.header["datarate"])) // A bad one is not valid.
	seconds := d.lastTime - d.firstTime
	timed := float64(d.set.Frames()-1) / seconds
	switch {
	case valid(timed) && !valid(rate):
		rate = timed
	case valid(timed) && math.Abs(timed/rate-1) > 0.05+0.01/seconds:
		d.warn("DataRate is %d, but the Time column gives %d frames a second, which was used", int(math.Round(rate)), int(math.Round(timed)))
		rate = timed
	case !valid(rate):
		return fmt.Errorf("neither DataRate nor the Time column gives %d to %d frames a second: set DataRate on line 3", marker.MinRate, marker.MaxRate)
	}
	d.set.FrameTime = 1 / rate
	return nil
}
