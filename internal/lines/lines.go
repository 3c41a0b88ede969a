// Package lines reads and writes the text of motion files: numbered lines, and
// rows of decimal numbers. Lines count from 1. Numbers have no units here.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLength is the longest line that is read, in bytes.
const maxLength = 4 << 20

// MaxValues is the most channel values that one file may hold: 2 GiB of them.
const MaxValues = 1 << 28

// MaxDepth is how deep a file's joints may nest.
const MaxDepth = 1000

// blockSize keeps a block and its numbers in one core's cache.
const blockSize = 64 << 10

// Errorf returns an error about one line.
func Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// A Reader reads text with any line ending and any byte order mark, a line or
// a block of lines at a time.
type Reader struct {
	Line int // how many lines have been returned or skipped

	source  io.Reader
	buffer  []byte
	pending []byte // whole lines in buffer that Next has yet to return
	partial []byte // the start of the line after those
	err     error
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader {
	return &Reader{source: transform.NewReader(bufio.NewReaderSize(r, blockSize/2), unicode.BOMOverride(transform.Nop))}
}

// Next returns the next line that is not blank, trimmed, or [io.EOF]. The line
// is valid until the next call.
func (r *Reader) Next() ([]byte, error) {
	for {
		if len(r.pending) == 0 {
			var err error
			if r.buffer, err = r.fill(r.buffer); err != nil {
				return nil, err
			}
			r.pending = r.buffer
		}
		var line []byte
		line, r.pending, _ = bytes.Cut(r.pending, []byte{'\n'})
		r.Line++
		if line = Trim(line); len(line) > 0 {
			return line, nil
		}
	}
}

// Block overwrites buffer with the next whole lines, or returns [io.EOF]. Each
// ends in '\n', unless the text ends without. It also counts those not blank.
func (r *Reader) Block(buffer []byte) (block []byte, filled int, err error) {
	if len(r.pending) > 0 {
		buffer = append(buffer[:0], r.pending...)
		block, r.pending = buffer, nil
	} else if block, err = r.fill(buffer); err != nil {
		return nil, 0, err
	}
	for line := range bytes.Lines(block) {
		r.Line++
		if len(Trim(line)) > 0 {
			filled++
		}
	}
	return block, filled, nil
}

func (r *Reader) fill(buffer []byte) ([]byte, error) {
	buffer = append(buffer[:0], r.partial...)
	r.partial = r.partial[:0]
	for r.err == nil {
		start := len(buffer)
		buffer = r.read(slices.Grow(buffer, blockSize), start+blockSize)
		start = max(0, start-1)
		endLines(buffer[start:])
		if first := bytes.IndexByte(buffer[start:], '\n'); start+first > maxLength || first < 0 && len(buffer) > maxLength {
			r.err = Errorf(r.Line+1, "it is longer than the limit of %d MiB; is this a text file?", maxLength>>20)
			return nil, r.err
		}
		if last := bytes.LastIndexByte(buffer[start:], '\n'); last >= 0 {
			r.partial = append(r.partial, buffer[start+last+1:]...)
			return buffer[:start+last+1], nil
		}
	}
	if len(buffer) > 0 && errors.Is(r.err, io.EOF) {
		return buffer, nil
	}
	return nil, r.err
}

// read extends buffer to size. Unlike [io.ReadFull], it tells a text that has
// ended from a source that was cut short.
func (r *Reader) read(buffer []byte, size int) []byte {
	for len(buffer) < size && r.err == nil {
		var n int
		n, r.err = r.source.Read(buffer[len(buffer):size])
		buffer = buffer[:len(buffer)+n]
	}
	return buffer
}

// endLines turns each lone carriage return but the last byte into a newline.
func endLines(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 || i == len(text)-1 {
			return
		}
		if text[i+1] != '\n' {
			text[i] = '\n'
		}
		text = text[i+1:]
	}
}

// Trim removes spaces and control characters from both ends of text.
func Trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// Word splits trimmed text into its first word and the trimmed rest.
func Word(text []byte) (word, rest []byte) {
	n := 0
	for n < len(text) && text[n] > ' ' {
		n++
	}
	return text[:n], Trim(text[n:])
}
