package preset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Data is a set of cases, as a file holds them.
type Data struct {
	Cases         rbm.Matrix // NaN is a missing value
	Width, Height int        // of a case that is an image; else 0
	Columns       []string   // the name of each column, or nil
	Labels        []string   // the class of each case, "" where unknown; or nil
}

// white is the level of a full pixel.
const white = 255

// bounds returns the least and the greatest value present.
func bounds(m rbm.Matrix) (low, high float32) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			if v < low { // never true of NaN, which min would keep
				low = v
			}
			if v > high {
				high = v
			}
		}
	}
	return low, high
}

// pixels reports whether d is grey levels: images, or columns that reach
// exactly 255, within 0 to 255 and not within 0 to 1.
func (d Data) pixels() bool {
	low, high := bounds(d.Cases)
	return low >= 0 && (high == white || d.Width > 0 && high > 1 && high < white)
}

func complete(m rbm.Matrix) bool {
	for i := range m.Rows {
		if !kernel.Finite(m.Row(i)) {
			return false
		}
	}
	return true
}

// inOrder returns d's cases with the columns that the model learnt from, in their order.
func (a about) inOrder(d Data) (rbm.Matrix, error) {
	size := a.columns()
	if d.Columns == nil || a.Columns == nil || slices.Equal(d.Columns, a.Columns) {
		if d.Cases.Cols != size {
			return rbm.Matrix{}, fmt.Errorf("a case has %d values, but the model learnt from cases of %d", d.Cases.Cols, size)
		}
		if d.Width > 0 && a.Width > 0 && d.Width != a.Width {
			return rbm.Matrix{}, fmt.Errorf("the images are %d×%d, but the model learnt from images of %d×%d", d.Width, d.Height, a.Width, a.Height)
		}
		return d.Cases, nil
	}
	cases := rbm.NewMatrix(d.Cases.Rows, size)
	for j, name := range a.Columns {
		from := slices.IndexFunc(d.Columns, func(c string) bool { return strings.EqualFold(c, name) })
		if from < 0 || slices.Index(a.Columns, name) < j {
			return cases, fmt.Errorf("the model needs one column called %q; use the columns of its training data", name)
		}
		kernel.Copy(cases.Columns(j, j+1), d.Cases.Columns(from, from+1))
	}
	return cases, nil
}

// scaled returns a copy of d's cases as the model takes them, but for whitening.
// With shared weights, those are patches of them.
func (a about) scaled(d Data) (rbm.Matrix, error) {
	raw, err := a.inOrder(d)
	if err != nil {
		return raw, err
	}
	if a.Recipe.Shared != nil {
		return a.patches(raw)
	}
	cases := rbm.NewMatrix(raw.Rows, raw.Cols)
	kernel.Copy(cases, raw)
	if a.Levels {
		if _, high := bounds(cases); high > 1 {
			for i := range cases.Data {
				cases.Data[i] /= white
			}
		}
	}
	if a.Recipe.Background {
		for i := range cases.Rows {
			belowBackground(cases.Row(i))
		}
	}
	if a.Recipe.Log {
		logLevels(cases)
	}
	return cases, nil
}

// shade is added to a grey level before its logarithm is taken, so that black has one.
const shade = 10

func logLevels(cases rbm.Matrix) {
	for i, v := range cases.Data {
		cases.Data[i] = float32(math.Log(float64(max(v+shade, 0.1))))
	}
}

// belowBackground measures an image down from the peak of its histogram, calls
// all that is brighter zero, and scales the rest to a root mean square of 1.
func belowBackground(image []float32) {
	var counts [white + 3]int
	for _, v := range image {
		if v >= 0 && v <= white {
			for bin := range 3 { // a peak may straddle two levels
				counts[int(v+0.5)+bin]++
			}
		}
	}
	peak := float32(slices.Index(counts[:], slices.Max(counts[:])) - 1)
	squares := float32(1) // so that a blank image stays blank
	for j, v := range image {
		if image[j] = max(peak-v, 0); image[j] > 0 {
			squares += image[j] * image[j] / float32(len(image))
		}
	}
	row := rbm.View(1, len(image), image)
	kernel.Scale(row, float32(1/math.Sqrt(float64(squares))), row)
}

// prepare returns d's cases as the bottom machine takes them.
func (m *Model) prepare(d Data) (rbm.Matrix, error) {
	cases, err := m.about.scaled(d)
	if err != nil {
		return cases, err
	}
	if m.whitener != nil && !complete(cases) {
		return cases, errors.New("the model whitens its data, which can then have no missing values")
	}
	cases = m.whiten(cases)
	return cases, m.about.Recipe.Stack.Visible.Check(cases)
}

func (m *Model) whiten(cases rbm.Matrix) rbm.Matrix {
	if m.whitener == nil {
		return cases
	}
	return m.whitener.Whiten(cases)
}

// restore reverses prepare, but for an image's or a patch's own background and contrast.
func (m *Model) restore(cases rbm.Matrix) rbm.Matrix {
	const typicalDepth = 40 // grey levels below white, for a state of 1
	if m.whitener != nil {
		cases = m.whitener.Restore(cases)
	}
	switch {
	case m.about.Recipe.Background:
		kernel.AddScaled(cases, kernel.Repeat(slices.Repeat([]float32{white}, cases.Cols), cases.Rows), -typicalDepth, cases)
	case m.about.Recipe.Log:
		kernel.Exp(cases, cases)
		kernel.Sub(cases, cases, kernel.Repeat(slices.Repeat([]float32{shade}, cases.Cols), cases.Rows))
	case m.about.Levels:
		kernel.Scale(cases, white, cases)
	}
	return cases
}
