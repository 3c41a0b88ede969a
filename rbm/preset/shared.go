package preset

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// Shared makes the bottom machine one of small patches, whose weights serve every
// position in an image. Its features are averaged over overlapping regions, and
// any layers above learn from those averages.
type Shared struct {
	Side    int `json:"side"`    // of a patch, in pixels
	Regions int `json:"regions"` // across an image, and down it
}

const (
	maxPatches    = 100_000 // that the bottom machine learns from
	patchesAtOnce = 1024    // about how many pass through it together
	maxRegions    = 64      // far above real use
)

// pooledDeviation is about the spread of a pooled feature. Each one's own would
// magnify those that are hardly ever on.
const pooledDeviation = 0.25

// upperPrefix marks the tensors of the layers above shared weights.
const upperPrefix = "upper."

func (a about) checkShared() error {
	switch r, s := a.Recipe, a.Recipe.Shared; {
	case s == nil:
		return nil
	case a.Width <= 0 || r.Classifier == Top || r.Background || r.Log || len(r.Stack.Layers) == 0:
		return errors.New("shared weights need images and a hidden layer, and do not go with labels at the top, Background or Log")
	case s.Side < 2 || s.Side > min(a.Width, a.Height):
		return fmt.Errorf("the side of a patch must be from 2 to %d for images of %d×%d, not %d", min(a.Width, a.Height), a.Width, a.Height, s.Side)
	case s.Regions < 1 || s.Regions > maxRegions:
		return fmt.Errorf("there must be from 1 to %d regions across an image, not %d", maxRegions, s.Regions)
	}
	return nil
}

// stacks returns the shape of the stack that takes the prepared data, and that of
// the one above its pooled features, which has no layers unless weights are shared.
func (r Recipe) stacks() (lower, upper rbm.StackConfig) {
	if lower = r.Stack; r.Shared != nil {
		lower.Layers = r.Stack.Layers[:1]
		upper = stack(rbm.Units{Kind: rbm.Gaussian, Size: r.features(1), Deviation: pooledDeviation}, r.Stack.Layers[1:]...)
	}
	return lower, upper
}

// features returns how many a case has in a hidden layer, counting from 1.
func (r Recipe) features(depth int) int {
	size := r.Stack.Layers[depth-1].Hidden.Size()
	if r.Shared != nil && depth == 1 {
		size *= r.Shared.Regions * r.Shared.Regions
	}
	return size
}

// standardise moves x to mean 0, and divides it by the root of its variance plus floor.
func standardise(x []float32, floor float64) {
	var mean float64
	for _, v := range x {
		mean += float64(v)
	}
	mean /= float64(len(x))
	variance := floor
	for _, v := range x {
		variance += (float64(v) - mean) * (float64(v) - mean) / float64(len(x))
	}
	scale := 1 / math.Sqrt(variance)
	for j, v := range x {
		x[j] = float32((float64(v) - mean) * scale)
	}
}

// standardImage returns a copy of a case as an image of mean 0 and variance 1, unless it is blank.
func (a about) standardImage(pixels []float32) rbm.Matrix {
	image := rbm.NewMatrix(a.Height, a.Width)
	copy(image.Data, pixels)
	standardise(image.Data, math.SmallestNonzeroFloat32)
	return image
}

// cut copies a patch of a standard image to dst, without its brightness and contrast.
func (s Shared) cut(dst []float32, image rbm.Matrix, x, y int) {
	const flat = 0.005 // a patch with less of its image's variance is mostly noise, and stays faint
	for row := range s.Side {
		copy(dst[row*s.Side:], image.Row(y + row)[x:x+s.Side])
	}
	standardise(dst, flat)
}

// patches cuts the same random places on every call, about as many from each image.
func (a about) patches(images rbm.Matrix) (rbm.Matrix, error) {
	if !complete(images) {
		return images, errors.New("the model shares its weights over an image, which can then have no missing values")
	}
	s, random := a.Recipe.Shared, kernel.NewRand(0)
	across, down := a.Width-s.Side+1, a.Height-s.Side+1
	patches := rbm.NewMatrix(min(images.Rows*across*down, maxPatches), s.Side*s.Side)
	for i := range images.Rows {
		image := a.standardImage(images.Row(i))
		for from, to := kernel.Split(patches.Rows, i, images.Rows); from < to; from++ {
			at := int(random.Uint64(from) % uint64(across*down))
			s.cut(patches.Row(from), image, at%across, at/across)
		}
	}
	return patches, nil
}

// shares returns, for each position along a line, its share in each region. It is
// split between the two nearest centres, so that a small shift changes little.
func shares(positions, regions int) rbm.Matrix {
	m := rbm.NewMatrix(positions, regions)
	for i := range positions {
		at := min(max((float64(i)+0.5)*float64(regions)/float64(positions)-0.5, 0), float64(regions-1))
		for r := range regions {
			m.Row(i)[r] = float32(max(1-math.Abs(at-float64(r)), 0))
		}
	}
	return m
}

// pool returns the bottom machine's hidden means, summed over each region in
// reading order. Each image's are scaled to a root mean square of 1, so that they
// say which features it has and not how much of it is object.
func (m *Model) pool(images rbm.Matrix) rbm.Matrix {
	a, s, machine := m.about, m.about.Recipe.Shared, m.stack.Machines[0]
	across, down := shares(a.Width-s.Side+1, s.Regions), shares(a.Height-s.Side+1, s.Regions)
	pooled := rbm.NewMatrix(images.Rows, a.Recipe.features(1))
	lines := min(1+patchesAtOnce/across.Rows, down.Rows)
	kernel.Parallel(images.Rows, func(i int) {
		image, sums := a.standardImage(images.Row(i)), pooled.Slice(i, i+1)
		patches, lineSums := rbm.NewMatrix(lines*across.Rows, s.Side*s.Side), rbm.NewMatrix(s.Regions, machine.Hidden.Size())
		bands := rbm.View(s.Regions, len(lineSums.Data), sums.Row(0))
		var hidden rbm.Matrix
		for y := range down.Rows {
			if y%lines == 0 {
				block := patches.Slice(0, min(lines, down.Rows-y)*across.Rows)
				for at := range block.Rows {
					s.cut(block.Row(at), image, at%across.Rows, y+at/across.Rows)
				}
				hidden = machine.HiddenMeans(m.whiten(block))
			}
			first := y % lines * across.Rows
			kernel.Gradient(lineSums, kernel.Term{X: across, Y: hidden.Slice(first, first+across.Rows)})
			for r, share := range down.Row(y) {
				kernel.AddScaled(bands.Slice(r, r+1), bands.Slice(r, r+1), share, rbm.View(1, bands.Cols, lineSums.Data))
			}
		}
		kernel.Scale(sums, float32(1/math.Sqrt(kernel.Dot(sums.Row(0), sums.Row(0))/float64(sums.Cols)+1e-20)), sums)
	})
	return pooled
}

// samplePatches runs the bottom machine's chain. No real patch has a mean square
// above 1, and the machine has learnt nothing there, so the chain is held below
// that: a free one may grow without limit.
func (m *Model) samplePatches(ctx context.Context, o rbm.Sampling) (rbm.Matrix, error) {
	machine := m.stack.Machines[0]
	c := machine.NewChain(o.Count, rbm.NewRand(o.Seed))
	for step := 1; ; step++ {
		c.Up(rbm.Matrix{})
		c.Down(step < o.Steps || !o.Means)
		machine.Decode(c.V, c.V)
		patches := m.restore(c.V)
		for i := range patches.Rows {
			if square := kernel.Dot(patches.Row(i), patches.Row(i)) / float64(patches.Cols); square > 1 {
				kernel.Scale(patches.Slice(i, i+1), float32(1/math.Sqrt(square)), patches.Slice(i, i+1))
			}
		}
		if step >= o.Steps || ctx.Err() != nil {
			return patches, ctx.Err()
		}
		machine.Encode(c.V, m.whiten(patches))
	}
}
