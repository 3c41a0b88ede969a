package marker

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// Options adjust [Solve]. The zero value suits the common marker sets.
type Options struct {
	Mapping Mapping
	Up      skeleton.Vec // the set's up direction; zero finds it from the body
}

// Solve scales a humanoid to the subject of set and fits it to every frame.
//
// The clip runs from the first frame that shows enough of the body to the last.
// Where the body is lost for over half a second between them, its rows are NaN.
// If the markers are not those of a person, or too few, the error says what to do.
func Solve(set *Set, options Options) (*skeleton.Clip, *Report, error) {
	if set.Frames() == 0 || len(set.Labels) == 0 || !(set.FrameTime > 0) {
		return nil, nil, errors.New("a marker set needs labels, a frame of points and a frame time")
	}
	if set.Frames() > maxFrames {
		return nil, nil, fmt.Errorf("it has %d frames, and the limit is %d: split the trial", set.Frames(), maxFrames)
	}
	report := &Report{Warnings: slices.Clone(set.Warnings)}
	t, err := placeMarkers(set, options.Mapping, report)
	if err != nil {
		return nil, nil, err
	}
	c, err := t.measure(report)
	if err != nil {
		return nil, nil, err
	}
	report.Unplaced, report.Metres, report.Height = t.unplaced(report), t.metres, c.shape.height()
	if report.Up = r3.Unit(options.Up); options.Up == (vec{}) {
		report.Up = findUp(c.shape, c.poses, set.Up)
	}
	body, err := newHumanoid(c.shape, report.Up)
	if err != nil {
		return nil, nil, err
	}
	for b, bone := range bones {
		if parent := tree.parent[b]; b > 0 && !c.shape.carries(b) && c.shape.carries(parent) && !strings.HasSuffix(bone.name, "ToeBase") {
			report.Unsolved = append(report.Unsolved, strings.Replace(bone.name, radius, "Hand", 1))
		}
	}
	return t.animate(c.shape, body, report), report, nil
}

// measure calibrates the model, and drops the markers that contradict it.
func (t *trial) measure(report *Report) (*calibration, error) {
	size, err := t.findScale(report)
	if err != nil {
		return nil, err
	}
	t.settleVariants(size)
	for placed, round := len(t.sites), 0; ; round++ {
		keys := t.keyFrames(t.usable())
		if len(keys) == 0 {
			return nil, errors.New("no frame shows enough of the body's markers at once: fill the gaps or label the trial again")
		}
		c := calibrate(t, keys, size)
		misfits := c.misfits()
		if len(misfits) == 0 {
			return c, nil
		}
		for _, i := range slices.Backward(misfits) {
			report.Rejected = append(report.Rejected, t.set.Labels[t.sites[i].column])
			t.sites = slices.Delete(t.sites, i, i+1)
		}
		if len(report.Rejected) > placed/4 || round == 3 || t.checkCoverage(report) != nil {
			return nil, fmt.Errorf("the markers do not fit a human body (%s are not where their labels say): check that left and right "+
				"are not swapped and that no axis is mirrored, or correct the labels in a mapping file (--markers FILE)", list(report.Rejected))
		}
	}
}

// animate solves every frame, and adds the errors to the report.
func (t *trial) animate(s *shape, body *humanoid, report *Report) *skeleton.Clip {
	usable := t.usable()
	all := spans(usable, t.set.FrameTime)
	start, end := all[0].start, all[len(all)-1].end
	clip := &skeleton.Clip{Skeleton: body.Skeleton, FrameTime: t.set.FrameTime, Values: slices.Repeat([]float64{math.NaN()}, (end-start)*body.Width())}
	for _, site := range t.sites {
		report.Markers = append(report.Markers, Fit{
			Label: t.set.Labels[site.column], Joint: body.Joints[body.joint[site.bone]].Name, Landmark: site.landmark,
		})
	}
	row, tracker, lost := make([]float64, body.Width()), newTracker(t, s), end-start
	swapped := 0
	for _, span := range all {
		lost -= span.end - span.start
		tracker.follow(span, usable, func(frame int, p *pose) {
			body.encode(row, p)
			copy(clip.Row(frame-start), row)
			swapped += min(1, tracker.swaps)
			for i, point := range tracker.points {
				if usable[frame] && !IsGap(t.set.Row(frame)[t.sites[i].column]) {
					report.Markers[i].RMS += r3.Norm2(r3.Sub(point, p.marker(s, i)))
					report.Markers[i].Seen++
				}
			}
		})
	}
	report.finish()
	if report.Start = start; end-start < len(usable) {
		report.warn("the first %d and last %d of %d frames show too few markers, and were left out", start, len(usable)-end, len(usable))
	}
	if lost > 0 {
		report.warn("%d frames within the trial show too few markers, and are left as gaps", lost)
	}
	if swapped > 0 {
		report.warn("labels are swapped in %d frames, and were swapped back", swapped)
	}
	t.mentionLostLimbs(span{start, end}, usable, report)
	return clip
}

// mentionLostLimbs warns of limbs whose motion had to be made up for a while.
func (t *trial) mentionLostLimbs(s span, usable []bool, report *Report) {
	for limb, name := range []string{"left arm", "right arm", "left leg", "right leg"} {
		sites := slices.DeleteFunc(slices.Clone(t.sites), func(s site) bool {
			return tree.limb[s.bone] != limb+1 || strings.HasSuffix(bones[s.bone].name, "Shoulder")
		})
		var run, longest span
		for frame := s.start; frame < s.end && len(sites) > 0; frame++ {
			row := t.set.Row(frame)
			if run.end = frame + 1; !usable[frame] || slices.ContainsFunc(sites, func(s site) bool { return !IsGap(row[s.column]) }) {
				run.start = run.end
			} else if run.end-run.start > longest.end-longest.start {
				longest = run
			}
		}
		if float64(longest.end-longest.start)*t.set.FrameTime > longestDropout {
			report.warn("the %s is hidden in the clip's frames %d:%d, so its pose there is a guess", name, longest.start-s.start, longest.end-s.start)
		}
	}
}

// finish turns the markers' sums of squares into errors.
func (r *Report) finish() {
	seen := 0
	for i, m := range r.Markers {
		r.RMS, seen = r.RMS+m.RMS, seen+m.Seen
		r.Markers[i].RMS = math.Sqrt(m.RMS / float64(cmp.Or(m.Seen, 1)))
	}
	if r.RMS = math.Sqrt(r.RMS / float64(seen)); r.RMS > 3*cm {
		r.warn("the marker error is high: check the result, and look for markers that fall off or labels that jump during the trial")
	}
}
