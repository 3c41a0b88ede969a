package main

import (
	"fmt"
	"strings"

	"example.com/mocap/gait"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm/preset"
	"example.com/mocap/rbm/ratings"
)

// describeModel picks the description for a model's kind.
func describeModel(path string, file *modelfile.File) (description, error) {
	switch file.Kind {
	case gait.FileKind:
		return describeGait(path)
	case preset.Kind, ratings.Kind:
		return describeRBM(path)
	}
	return nil, fmt.Errorf("%s holds a model of kind %q, which this version cannot read", path, file.Kind)
}

type gaitInfo struct {
	File     string        `json:"file"`
	Kind     string        `json:"kind"`
	Joints   int           `json:"joints"`
	Features int           `json:"features"`
	Metres   float64       `json:"metres_per_unit"`
	Settings gait.Settings `json:"settings"`
	Styles   []styleInfo   `json:"styles"`
	Credit   string        `json:"credit,omitempty"`
}

type styleInfo struct {
	Name    string  `json:"name"`
	Speed   float64 `json:"metres_per_second"`
	Strides float64 `json:"strides_per_second"`
}

func describeGait(path string) (description, error) {
	m, err := gait.Load(path)
	if err != nil {
		return nil, err
	}
	info := gaitInfo{File: path, Kind: gait.FileKind, Features: m.Codec().Width(), Metres: m.Body.Metres, Settings: m.Settings, Credit: m.Credit}
	for _, joint := range m.Skeleton.Joints {
		if !joint.End {
			info.Joints++
		}
	}
	for i, name := range m.Styles() {
		speed, strides := m.Pace(m.Only(i))
		info.Styles = append(info.Styles, styleInfo{name, speed * m.Body.Metres, strides})
	}
	return info, nil
}

func (g gaitInfo) fields() []field {
	s := g.Settings
	network := fmt.Sprintf("%s, %s %v hidden units, order %d", s.Kind, strings.Trim(fmt.Sprint(s.Hidden), "[]"), s.Units, s.Order)
	if s.Factors > 0 {
		network += fmt.Sprintf(", %d factors", s.Factors)
	}
	if s.Plain {
		network += ", plain"
	}
	fields := []field{
		{"model", fmt.Sprintf("%d styles of motion", len(g.Styles))},
		{"skeleton", fmt.Sprintf("%d joints, %d features, %.4g m a unit", g.Joints, g.Features, g.Metres)},
		{"network", network},
		{"training", fmt.Sprintf("%d updates of CD-%d at rate %g, seed %d", s.Updates, s.Steps, s.Rate, s.Seed)},
	}
	for _, style := range g.Styles {
		pace := fmt.Sprintf("%.2f strides a second", style.Strides)
		if style.Strides == 0 {
			pace = "no clock"
		}
		fields = append(fields, field{"style", fmt.Sprintf("%s: %.2f m/s, %s", style.Name, style.Speed, pace)})
	}
	if g.Credit != "" {
		fields = append(fields, field{"credit", g.Credit})
	}
	return fields
}
