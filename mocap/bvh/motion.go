package bvh

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"example.com/mocap/internal/lines"
)

// A motion reads the rows. Workers take turns to read a block of lines and claim
// room for its values, then parse their blocks at the same time.
type motion struct {
	width int
	block []byte // the buffer of next

	mutex   sync.Mutex
	text    *lines.Reader
	all     []float64   // the values, while they fit in the room that the header declared
	extra   [][]float64 // those of each later block
	count   int
	err     error // the error on the earliest line
	errLine int
	cut     error // about a last row that stops short
}

func (m *motion) read() ([]float64, error) {
	var workers sync.WaitGroup
	var work func(helpers int)
	work = func(helpers int) {
		var text []byte
		for blocks := 0; ; blocks++ {
			var values []float64
			var line int
			if text, values, line = m.claim(text); text == nil {
				return
			}
			if blocks == 2 && helpers > 0 { // Small files are not worth a thread.
				workers.Go(func() { work(helpers - 1) })
			}
			m.parse(values, text, line)
		}
	}
	work(runtime.GOMAXPROCS(0) - 1)
	workers.Wait()
	if m.err != nil {
		return nil, m.err
	}
	if len(m.extra) > 0 {
		m.all = slices.Concat(append([][]float64{m.all}, m.extra...)...)
	}
	return m.whole(m.all), nil
}

// next is read for one block, which it does not keep. At the end it returns [io.EOF].
func (m *motion) next() ([]float64, error) {
	m.extra = nil
	text, values, line := m.claim(m.block)
	if m.block = text; text == nil {
		return nil, cmp.Or(m.err, io.EOF)
	}
	if m.parse(values, text, line); m.err != nil {
		return nil, m.err
	}
	return m.whole(values), nil
}

// whole returns the last values less a row that stopped short.
func (m *motion) whole(values []float64) []float64 {
	if m.cut != nil {
		return values[:len(values)-m.width]
	}
	return values
}

// claim returns the next block, room for its values and its first line's number.
func (m *motion) claim(buffer []byte) (text []byte, values []float64, line int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.err != nil {
		return nil, nil, 0
	}
	line = m.text.Line + 1
	text, rows, err := m.text.Block(buffer)
	// A value takes two bytes, so parsing fails before it needs more than this.
	n := min(rows, len(text)/(2*m.width)+1) * m.width
	if m.count += n; m.count > lines.MaxValues {
		err = lines.Errorf(line, "the file holds more than the limit of %d values; split it", lines.MaxValues)
	}
	if err != nil {
		if !errors.Is(err, io.EOF) {
			m.err, m.errLine = err, line
		}
		return nil, nil, 0
	}
	if len(m.extra) == 0 && m.count <= cap(m.all) {
		m.all = m.all[:m.count]
		return text, m.all[m.count-n:], line
	}
	values = make([]float64, n)
	m.extra = append(m.extra, values)
	return text, values, line
}

func (m *motion) parse(values []float64, text []byte, line int) {
	for ; len(text) > 0; line++ {
		n, rest, err := lines.Numbers(values[:min(m.width, len(values))], text)
		switch {
		case err == nil && n == m.width:
			values = values[n:]
		case err != nil || n > 0:
			m.reject(text, line, n, err)
			return
		}
		text = rest
	}
}

// reject records the bad row that text starts with, of which n values were read.
func (m *motion) reject(text []byte, line, n int, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	words := len(bytes.FieldsFunc(text, func(r rune) bool { return r <= ' ' }))
	switch {
	case !bytes.Contains(text, []byte{'\n'}) && n < m.width && words <= n+1 && words < m.width:
		m.cut = lines.Errorf(line, "the row has %d values but the joints have %d channels", words, m.width)
	case m.err != nil && m.errLine < line:
	case err != nil:
		m.err, m.errLine = lines.Errorf(line, "%w", err), line
	default:
		m.errLine = line
		m.err = lines.Errorf(line, "the row has %d values but the joints have %d channels; mend the row or export the file again", n, m.width)
	}
}
