package acclaim

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

type amcReader struct {
	*ASF
	clip     *skeleton.Clip
	warnings []string
	angle    float64
	full     bool // every frame must list the same bones

	pose     skeleton.Pose
	row      []float64
	frames   int   // how many have begun
	number   int   // the current frame's, as the file writes it
	start    int   // the line of that number
	listed   []int // for each bone, the value of frames when it was last listed
	count    int   // bones listed in the current frame
	expected int   // bones listed in the first
	skipped  bool
}

// DecodeAMC reads a motion of this skeleton. The rate is 120 frames a second
// unless the file gives one. Errors and warnings start with their line.
func (a *ASF) DecodeAMC(r io.Reader) (clip *skeleton.Clip, warnings []string, err error) {
	m := amcReader{
		ASF: a, clip: &skeleton.Clip{Skeleton: a.Skeleton, FrameTime: 1.0 / 120}, angle: a.angle,
		pose: a.Skeleton.Rest(), row: make([]float64, a.Skeleton.Width()), listed: make([]int, len(a.bones)),
	}
	text := lines.NewReader(r)
	for {
		line, err := text.Next()
		if errors.Is(err, io.EOF) {
			return m.finish(max(1, text.Line))
		}
		if err != nil {
			return nil, nil, err
		}
		if err := m.line(line, text.Line); err != nil {
			return nil, nil, lines.Errorf(text.Line, "%w", err)
		}
	}
}

func (m *amcReader) line(text []byte, line int) error {
	word, rest := lines.Word(text)
	switch {
	case word[0] == '#':
		return nil
	case word[0] == ':':
		return m.keyword(strings.ToUpper(string(word)), rest)
	case len(rest) == 0 && word[0] >= '0' && word[0] <= '9':
		return m.begin(string(word), line)
	case m.frames == 0:
		return fmt.Errorf("this is not an AMC file: it has %.40q where a frame number should be", word)
	}
	b := m.named[string(word)]
	if b == nil {
		if b = m.find(string(word)); b == nil {
			return fmt.Errorf("the skeleton has no bone %.40q; is it the right ASF file?", word)
		}
	}
	return m.move(b, rest)
}

func (m *amcReader) keyword(key string, value []byte) error {
	switch key {
	case ":DEGREES":
		m.angle = degree
	case ":RADIANS":
		m.angle = 1
	case ":FULLY-SPECIFIED":
		m.full = true
	case ":SAMPLES-PER-SECOND":
		rate, err := lines.Number(value)
		if err != nil || !(rate >= 0.1 && rate <= 1e5) {
			return fmt.Errorf("%.40q is not a frame rate from 0.1 to 100000", value)
		}
		m.clip.FrameTime = 1 / rate
	}
	return nil
}

// begin ends one frame and starts the next.
func (m *amcReader) begin(word string, line int) error {
	number, err := strconv.Atoi(word)
	if err != nil {
		return fmt.Errorf("%.40q is not a frame number", word)
	}
	if m.frames > 0 {
		if err := m.incomplete(); err != nil {
			return fmt.Errorf("%w; mend the frame or export the file again", err)
		}
		if len(m.clip.Values)+2*len(m.row) > lines.MaxValues {
			return fmt.Errorf("the file holds more than the limit of %d values; split it", lines.MaxValues)
		}
		m.store()
		if number != m.number+1 && !m.skipped {
			m.skipped = true
			m.warn(line, "frame %d follows frame %d; frames are read as evenly spaced", number, m.number)
		}
	}
	m.frames, m.number, m.start, m.count = m.frames+1, number, line, 0
	return nil
}

func (m *amcReader) warn(line int, format string, args ...any) {
	m.warnings = append(m.warnings, lines.Errorf(line, format, args...).Error())
}

func (m *amcReader) incomplete() error {
	switch {
	case m.count == 0:
		return fmt.Errorf("frame %d lists no bone", m.number)
	case m.full && m.frames > 1 && m.count != m.expected:
		return fmt.Errorf("frame %d lists %d bones but the first frame lists %d", m.number, m.count, m.expected)
	}
	return nil
}

func (m *amcReader) store() {
	if m.frames == 1 {
		m.expected = m.count
	}
	m.Skeleton.Encode(m.row, m.pose)
	if values := m.clip.Values; cap(values)-len(values) < len(m.row) {
		m.clip.Values = slices.Grow(values, max(len(values), 16*len(m.row)))
	}
	m.clip.Values = append(m.clip.Values, m.row...)
}

func (m *amcReader) finish(line int) (*skeleton.Clip, []string, error) {
	if err := m.incomplete(); err == nil {
		m.store()
	} else {
		m.warn(m.start, "%v; the file ends there, so that frame is left out", err)
	}
	if m.clip.Frames() == 0 {
		return nil, nil, lines.Errorf(line, "the file holds no frames")
	}
	unlisted := func(b *bone) bool { return len(b.dof) > 0 && m.listed[b.index] == 0 }
	if i := slices.IndexFunc(m.bones, unlisted); i >= 0 {
		m.warn(line, "no frame lists bone %.40q, so it stays at rest; is it the right ASF file?", m.bones[i].name)
	}
	return m.clip, m.warnings, nil
}

// move poses one bone: its rotation is C·R·C⁻¹, where C holds its axes.
func (m *amcReader) move(b *bone, text []byte) error {
	var values [6]float64
	n, _, err := lines.Numbers(values[:], text)
	switch {
	case err != nil:
		return err
	case n != len(b.dof):
		return fmt.Errorf("bone %.40q has %d values here but %d in the ASF file", b.name, n, len(b.dof))
	case m.listed[b.index] == m.frames:
		return fmt.Errorf("bone %.40q is listed twice in frame %d", b.name, m.number)
	}
	m.listed[b.index] = m.frames
	m.count++
	turn, slide := skeleton.Identity, skeleton.Vec{}
	for i, c := range b.dof {
		if c.IsPosition() {
			slide = r3.Add(slide, r3.Scale(values[i], unitAxes[c.Axis()]))
		} else if math.Abs(values[i]) > 1e-12 || math.IsNaN(values[i]) {
			turn = skeleton.AxisAngle(unitAxes[c.Axis()], values[i]*m.angle).Mul(turn)
		}
	}
	if b.parent != nil {
		slide = b.axes.Rotate(slide)
	}
	m.pose[b.joint] = skeleton.Transform{
		Rot: b.axes.Mul(turn).Mul(b.axes.Inverse()),
		Pos: r3.Add(m.Skeleton.Joints[b.joint].Offset, slide),
	}
	return nil
}
