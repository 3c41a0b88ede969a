package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/render"
	"example.com/mocap/render/internal/scenetest"
	"example.com/mocap/skeleton"
)

const oddName = "</text><b a=\"&\x01\xff $x^2$"

func named(t *testing.T, clip *skeleton.Clip) render.Clip {
	return render.Clip{Clip: clip, Name: oddName, Body: scenetest.Body(t, clip)}
}

func modelWith(t *testing.T, curve ...modelfile.Point) []string {
	file, err := modelfile.New("test", 0, modelfile.Tensors{{Name: "w", Shape: []int{1}, Data: []float32{0}}})
	if err != nil {
		t.Fatal(err)
	}
	file.Curve = curve
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := safefile.Write(path, file.Encode); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestChartsDrawAndNamesStayText(t *testing.T) {
	walk, gappy := named(t, testrig.Walk{Turn: 20}.Clip()), named(t, testrig.Walk{}.Clip())
	for i := range gappy.Row(0) {
		gappy.Row(0)[i], gappy.Row(50)[i] = math.NaN(), math.NaN()
	}
	still, blank := walk, gappy
	still.Clip, blank.Clip = walk.Slice(3, 4), gappy.Slice(0, 1)
	model := modelWith(t, modelfile.Point{Step: 1, Error: 1}, modelfile.Point{Step: 9, Error: 0.2}, modelfile.Point{Layer: 1, Step: 1, Error: 0.5})
	for name, plot := range map[string]func() (*Chart, error){
		"learning": func() (*Chart, error) { return Learning(model, []string{oddName}) },
		"angles":   func() (*Chart, error) { return Angles(gappy) },
		"a joint":  func() (*Chart, error) { return Angles(still, "Head", "Hips", "Neck") },
		"path":     func() (*Chart, error) { return Path(walk, gappy, still, blank, walk) },
		"compare":  func() (*Chart, error) { return Compare(walk, gappy, blank) },
	} {
		t.Run(name, func(t *testing.T) {
			chart, err := plot()
			if err != nil {
				t.Fatal(err)
			}
			var svg, pixels bytes.Buffer
			if err := chart.SVG(&svg); err != nil {
				t.Fatal(err)
			}
			if text := textOf(t, &svg); !strings.Contains(text, `</text><b a="&`) {
				t.Errorf("the name is missing from %q", text)
			}
			for _, size := range [][2]int{{400, 300}, {16, 16}, {2000, 16}} {
				chart.Width, chart.Height = size[0], size[1]
				if err := chart.PNG(&pixels); err != nil {
					t.Fatal(err)
				}
				if img, err := png.Decode(&pixels); err != nil || img.Bounds().Dx() != size[0] || img.Bounds().Dy() != size[1] {
					t.Errorf("at %v: %v", size, err)
				}
			}
		})
	}
}

func textOf(t *testing.T, svg io.Reader) string {
	var text strings.Builder
	for decoder := xml.NewDecoder(svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(bytes.TrimSpace(data))
		}
	}
}

func TestGaitMeasuresIgnoreTheFilesLayout(t *testing.T) {
	clip := testrig.Walk{Crouch: 15}.Clip()
	want, got := measureGait(named(t, clip)), measureGait(named(t, testrig.Scaled(testrig.ZUp(testrig.Moved(clip, 130, skeleton.Vec{Y: 40})), 10)))
	if !floats.EqualApprox(got.thigh[0], want.thigh[0], 1e-6) || !floats.EqualApprox(got.knee[1], want.knee[1], 1e-6) || !floats.EqualApprox(got.height, want.height, 1e-6) {
		t.Error("the measures differ")
	}
	// The left foot lands, ahead of the body, in the first frame.
	if want.thigh[0][0] < want.thigh[1][0]+20 || floats.Min(want.knee[0]) < 20 || want.height[0] < 0.6 || want.height[0] > 0.9 {
		t.Errorf("thighs %g and %g, least knee %g, height %g", want.thigh[0][0], want.thigh[1][0], floats.Min(want.knee[0]), want.height[0])
	}
}

func TestLikeUnitsAreNeighbours(t *testing.T) {
	// Units 0, 3 and 5 follow one wave and 1 and 4 another; 2 is stuck.
	var activity [][]float32
	for frame := range 60 {
		a, b := float32(math.Sin(float64(frame))), float32(math.Sin(0.3*float64(frame)))
		activity = append(activity, []float32{a, b, 1, a + 0.1*b, b / 2, a + 0.3*b})
	}
	got := likeOrder(activity)
	if slices.Sort(got[3:5]); !slices.Equal(got, []int{0, 3, 5, 1, 4, 2}) {
		t.Errorf("order %v", got)
	}
}

func TestLongSeriesKeepTheirSpikes(t *testing.T) {
	values := make([]float64, 1e6)
	values[123457] = 5
	points, top := overTime(values, 0, 1), 0.0
	for _, p := range points {
		top = max(top, p.Y)
	}
	if len(points) > maxPoints || top != 5 {
		t.Errorf("%d points reach %g", len(points), top)
	}
}

func TestRefusals(t *testing.T) {
	walk := named(t, testrig.Walk{}.Clip())
	legless := walk
	legless.Body.Legs = nil
	for want, plot := range map[string]func() (*Chart, error){
		"those that do are Hips, ": func() (*Chart, error) { return Angles(walk, "Tail") },
		"no legs":                  func() (*Chart, error) { return Compare(walk, legless) },
		"no learning curve":        func() (*Chart, error) { return Learning(modelWith(t), []string{"m"}) },
		"120 seconds":              func() (*Chart, error) { return Hidden(nil, nil, 1e9, 1) },
	} {
		if _, err := plot(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
