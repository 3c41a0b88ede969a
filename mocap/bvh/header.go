package bvh

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

// A header reads everything before the rows. After its first error it reads no
// more, and every word is empty.
type header struct {
	text *lines.Reader
	rest []byte // what is left of the current line
	err  error
	rig  bool // the motion may be missing

	joints               []skeleton.Joint
	frames               float64
	framesLine, timeLine int
	warnings             []string
}

func (h *header) fail(format string, args ...any) {
	if h.err == nil {
		h.err = lines.Errorf(max(1, h.text.Line), format, args...)
	}
}

func (h *header) warn(line int, format string, args ...any) {
	h.warnings = append(h.warnings, lines.Errorf(line, format, args...).Error())
}

// unexpected fails on word, which stands where want should.
func (h *header) unexpected(word, want string) {
	if word == "" {
		h.fail("the file ends where %s should be; export it again", want)
	}
	h.fail("found %.40q where %s should be", word, want)
}

// more moves on to the next word, if there is one.
func (h *header) more() bool {
	for h.err == nil {
		h.rest = bytes.TrimLeftFunc(h.rest, func(r rune) bool { return r <= ' ' || r == ':' })
		if len(h.rest) > 0 && h.rest[0] != '#' && !bytes.HasPrefix(h.rest, []byte("//")) {
			return true
		}
		var err error
		if h.rest, err = h.text.Next(); errors.Is(err, io.EOF) {
			break
		}
		h.err = err
	}
	return false
}

// word returns the next word or brace, or "" at the end.
func (h *header) word() string {
	if !h.more() {
		return ""
	}
	n := bytes.IndexFunc(h.rest, func(r rune) bool { return r <= ' ' || r == ':' || r == '{' || r == '}' })
	if n < 0 {
		n = len(h.rest)
	}
	word := string(h.rest[:max(1, n)])
	h.rest = h.rest[len(word):]
	return word
}

func (h *header) number(what string) float64 {
	word := h.word()
	value, err := lines.Number([]byte(word))
	if err != nil || math.IsNaN(value) {
		h.unexpected(word, what)
		return 0
	}
	return value
}

// read returns a clip with no frames yet.
func (h *header) read() (*skeleton.Clip, error) {
	word := h.word()
	for ; strings.EqualFold(word, "HIERARCHY") || strings.EqualFold(word, "ROOT"); word = h.word() {
		if strings.EqualFold(word, "ROOT") {
			h.joint(-1, 1, false)
		}
	}
	switch {
	case len(h.joints) == 0 && word == "":
		h.fail("the file is empty")
	case len(h.joints) == 0:
		h.fail("this is not a BVH file: it has %.40q where HIERARCHY and ROOT should be", word)
	case strings.EqualFold(word, "MOTION"):
		word = h.word()
	case strings.EqualFold(word, "Frames"):
		h.warn(h.text.Line, "the MOTION keyword is missing")
	case word != "" || !h.rig:
		h.unexpected(word, "MOTION")
	}
	frameTime := 0.0
	if word != "" || !h.rig {
		frameTime = h.timing(word)
	}
	h.framesLine = cmp.Or(h.framesLine, h.text.Line)
	if h.err != nil {
		return nil, h.err
	}
	s, err := skeleton.New(h.joints)
	if err != nil {
		return nil, lines.Errorf(h.framesLine, "%w", err)
	}
	if s.Width() == 0 {
		return nil, lines.Errorf(h.framesLine, "no joint has CHANNELS, so the file holds no motion")
	}
	return &skeleton.Clip{Skeleton: s, FrameTime: frameTime}, nil
}

// timing reads the frame count, whose keyword is word, and the frame time.
func (h *header) timing(word string) float64 {
	if !strings.EqualFold(word, "Frames") {
		h.unexpected(word, `"Frames:"`)
	}
	h.frames, h.framesLine = h.number("the number of frames"), h.text.Line
	if h.frames < 0 || h.frames != math.Floor(h.frames) {
		h.fail("%v is not a number of frames", h.frames)
	}
	if word = h.word(); strings.EqualFold(word, "Frame") || strings.EqualFold(word, "Frames") {
		word = "Frame" + h.word()
	}
	if !strings.EqualFold(word, "FrameTime") {
		h.unexpected(word, `"Frame Time:"`)
	}
	frameTime := h.number("the frame time")
	h.timeLine = h.text.Line
	if rest := lines.Trim(h.rest); len(rest) > 0 && rest[0] != '#' {
		h.unexpected(string(rest), "the end of the line")
	}
	return frameTime
}

// checkCounts compares the rows that were read with what the header declared.
func (h *header) checkCounts(clip *skeleton.Clip, rows int) error {
	switch {
	case rows == 0 && h.rig:
	case rows == 0 && h.frames > 0:
		return lines.Errorf(h.framesLine, "%.0f frames are declared but no whole row follows; export the file again", h.frames)
	case float64(rows) != h.frames:
		h.warn(h.framesLine, "%.0f frames are declared but %d rows follow; using the %d", h.frames, rows, rows)
	}
	switch {
	case clip.FrameTime == 0 && rows <= 1: // A pose has no rate.
		clip.FrameTime = 1.0 / 30
	case clip.FrameTime < 1e-5 || clip.FrameTime > 10:
		return lines.Errorf(h.timeLine, "Frame Time is %v; it must be the seconds between frames, from 0.00001 to 10, such as 0.033333", clip.FrameTime)
	}
	return nil
}

// maxName is the most bytes in a joint's name.
const maxName = 1000

var inlineBody = regexp.MustCompile(`(?i)\{\s*OFFSET\s`)

// name reads the rest of the line and the opening brace, which may be on it.
func (h *header) name() string {
	line := lines.Trim(h.rest)
	if at := inlineBody.FindIndex(line[:min(len(line), 2*maxName)]); at != nil {
		h.rest = line[at[0]+1:]
		return string(lines.Trim(line[:at[0]]))
	}
	name := string(line)
	h.rest = nil
	if before, ok := strings.CutSuffix(name, "{"); ok && (!h.more() || h.rest[0] != '{') {
		return string(lines.Trim([]byte(before)))
	}
	if word := h.word(); word != "{" {
		h.unexpected(word, `"{"`)
	}
	return name
}

// joint reads a joint or an End Site, from after its keyword to its closing brace.
func (h *header) joint(parent, depth int, end bool) {
	if depth > lines.MaxDepth {
		h.fail("joints nest deeper than the limit of %d", lines.MaxDepth)
	}
	if len(h.joints) == skeleton.MaxJoints {
		h.fail("there are more joints than the limit of %d", skeleton.MaxJoints)
	}
	j, line := len(h.joints), h.text.Line
	joint := skeleton.Joint{Name: h.name(), Parent: parent}
	if end {
		joint.Name = h.joints[parent].Name + "_end"
	}
	if len(joint.Name) > maxName && !end {
		h.fail("a joint's name is longer than the limit of %d bytes", maxName)
	}
	h.joints = append(h.joints, joint)
	placed := false
	for h.err == nil {
		switch word := h.word(); {
		case strings.EqualFold(word, "OFFSET") && !placed:
			const what = "one of OFFSET's three numbers"
			joint.Offset, placed = skeleton.Vec{X: h.number(what), Y: h.number(what), Z: h.number(what)}, true
		case strings.EqualFold(word, "CHANNELS") && joint.Channels == nil && len(h.joints) == j+1:
			joint.Channels = h.channels()
		case strings.EqualFold(word, "JOINT") && !end:
			h.joint(j, depth+1, false)
		case len(word) >= 3 && strings.EqualFold(word[:3], "End") && !end:
			h.joint(j, depth+1, true)
		case word == "}" && !placed:
			h.fail("joint %.40q, from line %d, has no OFFSET", joint.Name, line)
		case word == "}":
			joint.End = end && len(joint.Channels) == 0
			h.joints[j] = joint
			return
		default:
			h.unexpected(word, `a part of the joint from line `+strconv.Itoa(line)+`, or its "}",`)
		}
	}
}

var channelNamed = func() map[string]skeleton.Channel {
	named := map[string]skeleton.Channel{}
	for c := range skeleton.ZScale + 1 {
		named[strings.ToLower(c.String())] = c
	}
	return named
}()

func (h *header) channels() (channels []skeleton.Channel) {
	count := h.number("the number of channels")
	if count < 0 || count > 9 || count != math.Floor(count) {
		h.fail("a joint has 0 to 9 channels, not %v", count)
	}
	for h.err == nil && len(channels) < int(count) {
		word := h.word()
		c, ok := channelNamed[strings.ToLower(word)]
		if !ok {
			h.unexpected(word, "a channel such as Xposition or Zrotation")
		}
		if slices.Contains(channels, c) {
			h.fail("channel %v is listed twice", c)
		}
		channels = append(channels, c)
	}
	return channels
}
