package marker

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A site is a marker that has a place on the body.
type site struct {
	place
	column int // in the set
}

// A trial is a set whose markers have places.
type trial struct {
	set    *Set
	sites  []site
	metres float64 // the length of the set's unit
}

// points sets dst to one frame's position of each site, in metres.
func (t *trial) points(dst []vec, frame int) []vec {
	row := t.set.Row(frame)
	dst = dst[:0]
	for _, s := range t.sites {
		dst = append(dst, r3.Scale(t.metres, row[s.column]))
	}
	return dst
}

// maxSites bounds the work of calibration. The largest sets have about a hundred.
const maxSites = 256

// placeMarkers gives a place to every marker of one subject that it can.
func placeMarkers(set *Set, mapping Mapping, report *Report) (*trial, error) {
	seen := make([]bool, len(set.Labels))
	for frame := range set.Frames() {
		for column, p := range set.Row(frame) {
			seen[column] = seen[column] || !IsGap(p)
		}
	}
	var (
		skip     = computed(set.Labels)
		subjects = map[string][]site{}
		votes    = map[string]int{}
		mapped   []site
		best     string
	)
	for column, label := range set.Labels {
		subject, p, ok := recognise(label)
		target, given := mapping.find(label)
		switch {
		case given && target == "", !given && skip[label]:
			report.Ignored = append(report.Ignored, label)
			continue
		case !seen[column]:
			report.Unseen = append(report.Unseen, label)
			continue
		case given:
			if p, ok = lookUp(target); !ok {
				return nil, unknownPlace(target)
			}
			if subject = strings.TrimSuffix(label, bare(label)); subject == "" {
				mapped = append(mapped, site{p, column})
				continue
			}
			if _, whole := mapping[label]; whole { // Naming a prefix chooses that subject.
				votes[subject] += MaxMarkers
			}
		case !ok:
			continue
		}
		subjects[subject] = append(subjects[subject], site{p, column})
		if votes[subject]++; votes[subject] > votes[best] {
			best = subject
		}
	}
	t := &trial{set: set, sites: append(subjects[best], mapped...)}
	if delete(subjects, best); len(t.sites) > 0 {
		t.mentionOthers(subjects, best, report)
	}
	if len(t.sites) > maxSites {
		return nil, fmt.Errorf("%d markers are on the body, and the limit is %d: ignore some in a mapping file", len(t.sites), maxSites)
	}
	t.readAsKeypoints()
	t.separateTwins()
	return t, t.checkCoverage(report)
}

func (t *trial) mentionOthers(others map[string][]site, chosen string, report *Report) {
	for _, sites := range others {
		if len(sites) >= 10 {
			report.warn("there is more than one subject, and the one with the prefix %q was solved: "+
				"to choose another, give one of its labels, with the prefix, in a mapping file", chosen)
			return
		}
	}
}

// find returns the site of a landmark, or nil.
func (t *trial) find(side, landmark string) *site {
	for i := range t.sites {
		if s := &t.sites[i]; s.side == side && s.landmark == landmark {
			return s
		}
	}
	return nil
}

// readAsKeypoints takes labels such as LKnee for joint centres in a set made
// from video. Such a set names the hips, and either has nothing on the pelvis,
// or has a neck and goes on to name markers that were inferred from the joints.
func (t *trial) readAsKeypoints() {
	onPelvis := func(s site) bool { return s.bone == 0 && s.landmark != "pelviscentre" }
	knee := t.find("Left", "knee")
	twice := slices.ContainsFunc(t.sites, func(s site) bool { return knee != nil && s.place == knee.place && s != *knee })
	if t.find("Left", "trochanter") == nil || t.find("Right", "trochanter") == nil ||
		slices.ContainsFunc(t.sites, onPelvis) && (!twice || t.find("", "neckcentre") == nil) {
		return
	}
	for _, side := range []string{"Left", "Right"} {
		for surface, centre := range keypoints {
			if s := t.find(side, surface); s != nil {
				s.place = landmarkAt(side, centre)
			}
		}
	}
}

// separateTwins settles markers that claim one landmark. At a knee, ankle or
// elbow, the one nearer the other side of the body is medial; elsewhere the
// later one is only known to be on the bone.
func (t *trial) separateTwins() {
	for i := range t.sites {
		second := &t.sites[i]
		first := t.find(second.side, second.landmark)
		if second.landmark == "" || first == second {
			continue
		}
		across := t.find(map[string]string{"Left": "Right", "Right": "Left"}[second.side], second.landmark)
		medial, ok := medialTwin[second.landmark]
		// Two trajectories that are never seen together are pieces of one.
		if math.IsNaN(t.distance(first, second)) {
			continue
		}
		if !ok || across == nil || t.find(second.side, medial) != nil {
			second.place = anywhereOn(second.bone)
			continue
		}
		nearer := t.median(func(row []vec) float64 {
			return skeleton.Length(r3.Sub(row[first.column], row[across.column])) - skeleton.Length(r3.Sub(row[second.column], row[across.column]))
		})
		if nearer < 0 {
			second = first
		}
		second.place = landmarkAt(second.side, medial)
	}
}

// settleVariants tells apart, by measuring, places that share a label. TOE is
// the ball of the foot in gait laboratories and the tip in studios. The wrist's
// markers are on the skin, or at the ends of a bar strapped to its back.
func (t *trial) settleVariants(size float64) {
	apart := func(a, b *site, distance float64) bool {
		return a != nil && b != nil && t.distance(a, b)*t.metres > distance*size
	}
	for _, side := range []string{"Left", "Right"} {
		if toe := t.find(side, "toe"); apart(toe, t.find(side, "heel"), 24.5*cm) {
			toe.place = landmarkAt(side, "toetip")
		}
		if thumb, little := t.find(side, "wristthumb"), t.find(side, "wristlittle"); apart(thumb, little, 10*cm) {
			thumb.place, little.place = landmarkAt(side, "barthumb"), landmarkAt(side, "barlittle")
		}
	}
}

// median returns the median of a measure over a sample of the frames in which
// it is a number, or NaN.
func (t *trial) median(measure func(row []vec) float64) float64 {
	const samples = 300
	var values []float64
	for frame := 0; frame < t.set.Frames(); frame += 1 + t.set.Frames()/samples {
		values = append(values, measure(t.set.Row(frame)))
	}
	return median(values)
}

// median reorders values and returns the median of those that are numbers, or NaN.
func median(values []float64) float64 {
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// distance returns the usual distance between two markers, in the set's units.
func (t *trial) distance(a, b *site) float64 {
	return t.median(func(row []vec) float64 { return skeleton.Length(r3.Sub(row[a.column], row[b.column])) })
}

// anchors reports whether a site helps to find the pelvis with no earlier pose to go by.
func (s *site) anchors() bool {
	return s.landmark != "" && (s.bone <= boneNamed("Spine1") || s.landmark == "trochanter" ||
		s.landmark == "acromion" || s.landmark == "shouldercentre")
}

// checkCoverage says why the markers cannot be solved, if they cannot.
func (t *trial) checkCoverage(report *Report) error {
	var anchors, onLimbs, loose int
	for _, s := range t.sites {
		switch {
		case s.landmark == "":
			loose++
		case s.anchors():
			anchors++
		case tree.limb[s.bone] > 0:
			onLimbs++
		}
	}
	const fix = "in a mapping file (--markers FILE) with the columns label,place and rows such as M1,LASI"
	unplaced := t.unplaced(report)
	switch {
	case anchors >= 2 && onLimbs >= 2 && anchors+onLimbs >= 6:
		return nil
	case len(t.sites) == 0 && len(unplaced) == 0:
		return errors.New("no marker is seen in any frame: export the trial again with its trajectories reconstructed and labelled")
	case loose >= 6 && loose > len(unplaced):
		return fmt.Errorf("its %d markers on the body are clusters, which do not show where the joints are: export the trial "+
			"with landmarks on the pelvis and at the knees, ankles or feet, or say which markers are on landmarks %s", loose, fix)
	case len(unplaced) > len(t.sites):
		return fmt.Errorf("%d of its %d labels are not those of a human marker set (%s), and only people can be solved: "+
			"if this is a person, say where each marker is %s", len(unplaced), len(t.set.Labels), list(unplaced), fix)
	}
	return fmt.Errorf("only %d markers are on landmarks of the pelvis and trunk and %d on those of the limbs, where two of each and six "+
		"in all are needed: export the trial with more markers, or name those not placed (%s) %s", anchors, onLimbs, list(unplaced), fix)
}

// unplaced returns the labels that have no site and that report does not account for.
func (t *trial) unplaced(report *Report) []string {
	done := map[string]bool{}
	for _, label := range slices.Concat(report.Ignored, report.Unseen, report.Rejected) {
		done[label] = true
	}
	var labels []string
	for column, label := range t.set.Labels {
		if !done[label] && !slices.ContainsFunc(t.sites, func(s site) bool { return s.column == column }) {
			labels = append(labels, label)
		}
	}
	return labels
}
