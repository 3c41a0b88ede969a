package marker

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/mocap/skeleton"
)

// A Report says how well a trial was solved, and what was left out.
type Report struct {
	RMS     float64      // the distance between seen markers and the model's, in metres
	Markers []Fit        // those that were used
	Height  float64      // the subject's, as estimated, in metres
	Metres  float64      // the length of the set's unit
	Up      skeleton.Vec // the set's axis that became Y
	Start   int          // the set's frame that is the clip's first, counting from 0

	Unplaced []string // labels that name no place on the subject
	Rejected []string // labels whose markers are not where the labels say
	Unseen   []string // labels whose markers are in no frame
	Ignored  []string // labels of computed points, and those that the mapping leaves out
	Unsolved []string // joints with no marker on or beyond them, which stay at ease
	Warnings []string // the set's, and then the solver's
}

// A Fit says how one marker was used.
type Fit struct {
	Label    string
	Joint    string  // the joint that carries it
	Landmark string  // or "" if it is only known to be somewhere on that joint's bone
	RMS      float64 // metres
	Seen     int     // frames
}

func (r *Report) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// Lines returns the report for a person to read: the error, and then whatever
// needs attention. Labels are quoted, so they are safe to print.
func (r *Report) Lines() []string {
	var worst Fit
	for _, m := range r.Markers {
		if m.RMS >= worst.RMS {
			worst = m
		}
	}
	lines := []string{fmt.Sprintf("marker error %.2f cm RMS over %d markers (worst %s, %.1f cm); subject about %.2f m tall",
		r.RMS/cm, len(r.Markers), list([]string{worst.Label}), worst.RMS/cm, r.Height)}
	for _, part := range []struct {
		title  string
		labels []string
	}{
		{"labels not placed (a mapping file can place them)", r.Unplaced},
		{"markers left out, as they are not where their labels say", r.Rejected},
		{"markers never seen", r.Unseen},
		{"joints with no markers, held at ease", r.Unsolved},
	} {
		if len(part.labels) > 0 {
			lines = append(lines, part.title+": "+list(part.labels))
		}
	}
	return append(lines, r.Warnings...)
}

// list joins labels, and quotes any that is not plain.
func list(labels []string) string {
	const most = 60
	var shown []string
	for _, label := range labels[:min(most, len(labels))] {
		if quoted := strconv.Quote(label[:min(len(label), maxLabel)]); len(quoted) != len(label)+2 || strings.Contains(label, ",") {
			label = quoted
		}
		shown = append(shown, label)
	}
	if len(labels) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(labels)-most))
	}
	if len(labels) == 0 {
		return "none"
	}
	return strings.Join(shown, ", ")
}
