package crbm

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Sequence is an unbroken run of frames to train on. Training reads its
// matrices in place, and no history crosses from one sequence to another.
type Sequence struct {
	// Frames has a row for each frame, with no gaps between the rows.
	Frames Matrix
	// Label is from 0 to Config.Labels−1, or 0 for a model with no labels.
	Label int
	// Controls has a row of Config.Controls values for each frame. If it is
	// empty they are all zero.
	Controls Matrix
}

func (c Config) check(s Sequence) error {
	switch {
	case s.Frames.Rows <= c.Memory():
		return fmt.Errorf("it has %d frames, and the model needs at least %d", s.Frames.Rows, c.Memory()+1)
	case s.Frames.Cols != c.Visible:
		return fmt.Errorf("its frames have %d values, and the model's have %d", s.Frames.Cols, c.Visible)
	case s.Frames.Stride != s.Frames.Cols:
		return errors.New("its frames have gaps between them: copy them to a matrix of their own")
	case s.Label < 0 || s.Label >= max(c.Labels, 1):
		return fmt.Errorf("it has label %d, and the model has %d labels", s.Label, c.Labels)
	case s.Controls.Rows*s.Controls.Cols > 0 && (s.Controls.Rows != s.Frames.Rows || s.Controls.Cols != c.Controls):
		return fmt.Errorf("its controls are %d × %d, and must be %d × %d", s.Controls.Rows, s.Controls.Cols, s.Frames.Rows, c.Controls)
	}
	for _, m := range []Matrix{s.Frames, s.Controls} {
		for i := range m.Rows {
			if !kernel.Finite(m.Row(i)) {
				return fmt.Errorf("frame %d holds a value that is not a finite number", i)
			}
		}
	}
	return nil
}

// cacheBytes is the most memory spent on keeping the lower layers' hidden means.
// Beyond it they are worked out for each case as it is drawn, to the same bits.
var cacheBytes = 160 << 20

// corpus is the training cases of one layer. A case is a frame with enough before it.
type corpus struct {
	sequences []Sequence
	below     []*packedLayer
	span      int      // the frames that make one case
	lifted    []Matrix // each sequence as this layer sees it, or nil
	labels    []labelCases
}

// labelCases numbers the cases of the sequences that share a label.
type labelCases struct {
	sequences []int
	ends      []int // the number of cases up to the end of each
}

func countCases(sequences []Sequence, span int) int {
	n := 0
	for _, s := range sequences {
		n += s.Frames.Rows - span + 1
	}
	return n
}

func newCorpus(sequences []Sequence, c Config, below []*packedLayer) *corpus {
	d := &corpus{sequences: sequences, below: below, span: (len(below)+1)*c.Order + 1}
	d.labels = make([]labelCases, max(c.Labels, 1))
	totals := make([]int, len(d.labels))
	for i, s := range sequences {
		totals[s.Label] += countCases(sequences[i:i+1], d.span)
		l := &d.labels[s.Label]
		l.sequences, l.ends = append(l.sequences, i), append(l.ends, totals[s.Label])
	}
	d.labels = slices.DeleteFunc(d.labels, func(l labelCases) bool { return len(l.ends) == 0 })

	if len(below) == 0 || 4*slices.Max(c.Hidden[:len(below)])*countCases(sequences, 1) <= cacheBytes {
		d.lifted = make([]Matrix, len(sequences))
		kernel.Parallel(len(sequences), func(i int) {
			frames := sequences[i].Frames
			d.lifted[i] = lift(below, frames, liftRoom(below, frames.Rows))
		})
	}
	return d
}

// draw returns the n'th case of a run, as a sequence and the first frame of its
// span. Labels take turns, and random picks among a label's cases.
func (d *corpus) draw(n, random uint64) (sequence, first int) {
	l := &d.labels[n%uint64(len(d.labels))]
	first = int(random % uint64(l.ends[len(l.ends)-1]))
	i := sort.SearchInts(l.ends, first+1)
	if i > 0 {
		first -= l.ends[i-1]
	}
	return l.sequences[i], first
}

// window returns a case as one row: the layer's history, then its frame.
func (d *corpus) window(sequence, first, order int, room []Matrix) Matrix {
	var frames Matrix
	if d.lifted != nil {
		frames = d.lifted[sequence].Slice(first, first+order+1)
	} else {
		frames = lift(d.below, d.sequences[sequence].Frames.Slice(first, first+d.span), room)
	}
	return rbm.View(1, frames.Rows*frames.Cols, frames.Data)
}
