package marker

import (
	"fmt"
	"strings"

	"example.com/mocap/internal/table"
)

// A Mapping says where markers are whose labels are not recognised, or are
// misleading. A key is a label, with or without its subject's prefix. A value
// is any label that is recognised, such as LASI or LeftKnee; a joint such as
// LeftUpLeg, for a marker somewhere on its bone; or "" to ignore the marker.
type Mapping map[string]string

// LoadMapping reads a mapping file: a CSV table with the columns label and
// place, whose header row is optional. The place "ignore" leaves a marker out.
func LoadMapping(path string) (Mapping, error) {
	t, err := table.Load(path)
	if err != nil {
		return nil, err
	}
	rows, err := t.Rows()
	if err != nil {
		return nil, err
	}
	labels, targets := 0, 1
	for i, row := range rows { // A sheet may have a title above its header.
		if label, target := row.Column("label", "marker"), row.Column("place", "landmark"); label >= 0 && target >= 0 {
			labels, targets, rows = label, target, rows[i+1:]
			break
		}
	}
	mapping := Mapping{}
	for _, row := range rows {
		label, target := row.Cell(labels), row.Cell(targets)
		if label == "" || target == "" {
			return nil, row.Errorf("a row needs a label and a place, such as M1,LASI or M2,ignore")
		}
		if strings.EqualFold(target, "ignore") {
			target = ""
		} else if _, ok := lookUp(target); !ok {
			return nil, row.Errorf("%v", unknownPlace(target))
		}
		if earlier, ok := mapping[label]; ok && earlier != target {
			return nil, row.Errorf("%.40q already has another place: keep one of its rows", label)
		}
		mapping[label] = target
	}
	return mapping, nil
}

func (m Mapping) find(label string) (string, bool) {
	if target, ok := m[label]; ok {
		return target, true
	}
	target, ok := m[bare(label)]
	return target, ok
}

func unknownPlace(name string) error {
	return fmt.Errorf("%.40q is not a place on the body: give a landmark such as LASI or RightKnee, a joint such as LeftUpLeg, or ignore", name)
}
