package marker

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A place is where on the body a label says that its marker is.
type place struct {
	side       string // "Left", "Right" or ""
	landmark   string // "" for anywhere on the bone
	bone       int
	at, spread [3]float64 // centimetres on the standard body
}

// placeKey names a place by its side and one of its labels.
type placeKey struct{ side, label string }

// anywhereOn returns the place of a marker that is somewhere on a bone.
func anywhereOn(b int) place {
	if strings.HasSuffix(bones[b].name, radius) {
		b = tree.parent[b]
	}
	return place{bone: b, at: bones[b].middle, spread: bones[b].extent}
}

var places = sync.OnceValue(func() map[placeKey]place {
	all := map[placeKey]place{}
	for _, side := range []string{"", "Left", "Right"} {
		for _, entry := range boneWords {
			if b := max(boneNamed(entry.bone), boneNamed(side+entry.bone)); b >= 0 {
				for word := range strings.FieldsSeq(entry.words) {
					all[placeKey{side, word}] = anywhereOn(b)
				}
			}
		}
		list := sidedLandmarks
		if side == "" {
			list = midlineLandmarks
		}
		for _, l := range list {
			p := place{side, l.name, max(boneNamed(l.bone), boneNamed(side+l.bone)), l.at, l.spread}
			if side == "Right" {
				p.at[0] = -p.at[0]
			}
			for label := range strings.FieldsSeq(l.name + " " + l.labels) {
				all[placeKey{side, simplify.Replace(label)}] = p
			}
		}
	}
	return all
})

func landmarkAt(side, name string) place { return places()[placeKey{side, simplify.Replace(name)}] }

var (
	simplify = strings.NewReplacer("lateral", "lat", "medial", "med", "study", "", "marker", "")
	sides    = map[string]string{"l": "Left", "left": "Left", "lt": "Left", "r": "Right", "right": "Right", "rt": "Right"}
	// word matches the parts of R.Knee_Med, WaistLFront and LASI.
	word = regexp.MustCompile(`[A-Z][a-z]+|[A-Z]+|[a-z]+|[0-9]+`)
	// capitals finds where an initial meets a capitalised word, as in LFront.
	capitals = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	// quantity matches the labels of a model's outputs, which not every file declares.
	quantity = regexp.MustCompile(`(?i)angle|force|moment|power|grf|velocity|accel|cent(re|er)ofmass`)
)

// maxLabel is the length of the longest label that can be recognised.
const maxLabel = 128

// readings returns the ways to split a label into a side and the rest.
func readings(label string) []placeKey {
	words := word.FindAllString(capitals.ReplaceAllString(label, "$1 $2"), -1)
	join := func(words []string) string { return simplify.Replace(strings.ToLower(strings.Join(words, ""))) }
	whole := join(words)
	all := []placeKey{{"", whole}}
	for i, w := range words {
		if side := sides[strings.ToLower(w)]; side != "" {
			all = append(all, placeKey{side, join(slices.Concat(words[:i], words[i+1:]))})
		}
	}
	for _, mark := range []string{"left", "right", "l", "r"} {
		if rest, ok := strings.CutPrefix(whole, mark); ok {
			all = append(all, placeKey{sides[mark], rest})
		}
	}
	return all
}

// lookUp returns the place that a label with no subject's prefix names.
func lookUp(label string) (place, bool) {
	if len(label) > maxLabel {
		return place{}, false
	}
	all := readings(label)
	for _, key := range all {
		if p, ok := places()[key]; ok {
			return p, true
		}
	}
	for _, key := range all { // Thigh2, or a second trajectory such as RBAC-1.
		if p, ok := places()[placeKey{key.side, strings.TrimRight(key.label, "0123456789")}]; ok {
			return anywhereOn(p.bone), true
		}
	}
	for _, key := range all { // R.Thigh.Rear
		for end := len(key.label); end >= 4; end-- {
			stem := key.label[:end]
			if p, ok := places()[placeKey{key.side, stem}]; ok && (end > 4 && p.landmark == "" || longWords[stem]) {
				return anywhereOn(p.bone), true
			}
		}
	}
	return place{}, false
}

// longWords are the whole words of four letters that may start a label.
var longWords = map[string]bool{"head": true, "hand": true, "foot": true, "shin": true, "heel": true, "calf": true}

// recognise splits a label into a subject's prefix, such as "Ann:" or "Ann_", and a place.
func recognise(label string) (subject string, p place, ok bool) {
	for start := strings.LastIndexByte(label, ':') + 1; len(label) <= maxLabel; {
		if p, ok = lookUp(label[start:]); ok {
			return label[:start], p, true
		}
		next := strings.IndexAny(label[start:], "_ .-")
		if next < 0 {
			break
		}
		start += next + 1
	}
	return "", place{}, false
}

// bare returns a label without a prefix such as "Ann:".
func bare(label string) string { return label[strings.LastIndexByte(label, ':')+1:] }

// computed returns the labels that a gait model added to a trial: its angles and
// forces, and Plug-in-Gait's four points for each bone, such as PELO, PELA, PELL and PELP.
func computed(labels []string) map[string]bool {
	present, found := map[string]bool{}, map[string]bool{}
	for _, label := range labels {
		present[label] = true
	}
	for _, label := range labels {
		stem, origin := strings.CutSuffix(label, "O")
		if origin && present[stem+"A"] && present[stem+"L"] && present[stem+"P"] {
			found[label], found[stem+"A"], found[stem+"L"], found[stem+"P"] = true, true, true, true
		} else if quantity.MatchString(bare(label)) {
			found[label] = true
		}
	}
	return found
}
