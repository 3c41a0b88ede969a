package preset

import (
	"image"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Picture draws cases in the data's units as tiles, across to a row, on one grey
// scale. Cases of a model that whitens lose their own mean, as patches do in papers.
func (m *Model) Picture(cases rbm.Matrix, across int) *image.Gray {
	shown := rbm.NewMatrix(cases.Rows, cases.Cols)
	kernel.Copy(shown, cases)
	if m.about.Recipe.Log {
		logLevels(shown)
	}
	low, high := bounds(shown)
	if m.whitener != nil {
		for row := range slices.Chunk(shown.Data, shown.Cols) {
			var mean float32
			for _, v := range row {
				mean += v / float32(len(row))
			}
			for j := range row {
				row[j] -= mean
			}
		}
		// The scale comes from the training data, so that pictures compare.
		spread := m.whitener.Backward.Data
		high = 1.5 * float32(math.Sqrt(kernel.Dot(spread, spread)/float64(shown.Cols)))
		low = -high
	}
	return m.tiles(shown, across, func([]float32) (float32, float32) { return low, high })
}

// Filters draws the weights of up to count units of the first hidden layer,
// across to a row. Each has its own scale, on which mid grey is zero.
func (m *Model) Filters(count, across int) *image.Gray {
	weights := m.stack.Machines[0].Weights
	filters := rbm.NewMatrix(min(count, weights.Cols), m.about.Recipe.Stack.Visible.Size())
	for unit := range filters.Rows {
		for j := range filters.Cols {
			filters.Row(unit)[j] = weights.Row(j)[unit]
		}
	}
	return m.tiles(filters, across, func(tile []float32) (low, high float32) {
		high = max(slices.Max(tile), -slices.Min(tile))
		return -high, high
	})
}

// tiles lays out the rows of x. Those that are not images are folded into squares.
func (m *Model) tiles(x rbm.Matrix, across int, scale func(tile []float32) (black, white float32)) *image.Gray {
	width := m.about.Width
	if s := m.about.Recipe.Shared; s != nil {
		width = s.Side
	} else if width == 0 {
		width = int(math.Ceil(math.Sqrt(float64(x.Cols))))
	}
	height, across := (x.Cols+width-1)/width, min(across, x.Rows)
	down := (x.Rows + across - 1) / across
	zoom := max(1, 40/max(width, height))
	picture := image.NewGray(image.Rect(0, 0, across*(zoom*width+1)+1, down*(zoom*height+1)+1))
	for i := range picture.Pix {
		picture.Pix[i] = white
	}
	for i := range x.Rows {
		low, high := scale(x.Row(i))
		left, top := 1+i%across*(zoom*width+1), 1+i/across*(zoom*height+1)
		for j, v := range x.Row(i) {
			level := uint8(min(max(white*(v-low)/max(high-low, 1e-30), 0), white) + 0.5)
			for k := range zoom * zoom {
				picture.Pix[picture.PixOffset(left+j%width*zoom+k%zoom, top+j/width*zoom+k/zoom)] = level
			}
		}
	}
	return picture
}
