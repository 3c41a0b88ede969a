package gait

import (
	"flag"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

var allSetsFlag = flag.Bool("all-sets", false, "compare Fill with nearest neighbours on cmu-137 and bandai too")

// A fillSet is captures at FrameRate, split into those to learn from and those to fill.
type fillSet struct {
	train []Clip
	held  []*skeleton.Clip
}

func loadFillSet(t *testing.T, name string) (set fillSet) {
	pattern := map[string]string{"cmu-35": "cmu-35/*.amc", "bandai": "bandai/*/*.bvh", "cmu-137": "cmu-137/bvh/*.bvh"}[name]
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(realdata.Path(t, "data/"+name)), pattern))
	if err != nil {
		t.Fatal(err)
	}
	for i, path := range paths {
		clip, err := mocap.Load(path, mocap.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		clip = mocap.Resample(clip.Stream(), FrameRate).Clip()
		style, held := filepath.Base(filepath.Dir(path)), i%8 == 1 && clip.Frames() >= 3*FrameRate
		switch name {
		case "cmu-35": // Thirteen walks, then runs.
			if style, held = "walk", i%3 == 1 && i < 13; i >= 13 {
				style = "run"
			}
		case "cmu-137": // One take a style: four seconds from the middle are held out.
			style = strings.TrimSuffix(filepath.Base(path), ".bvh")
			from, to := clip.Frames()/2-2*FrameRate, clip.Frames()/2+2*FrameRate
			set.held = append(set.held, clip.Slice(from, to))
			set.train = append(set.train, Clip{clip.Slice(0, from), style})
			clip, held = clip.Slice(to, clip.Frames()), false
		}
		if held {
			set.held = append(set.held, clip)
		} else {
			set.train = append(set.train, Clip{clip, style})
		}
	}
	return set
}

// A neighbourFiller fills each frame with the mean of the K training frames that
// are nearest in the known features, standardised, over a window of time.
type neighbourFiller struct {
	codec   *mocap.Codec
	motions []*mocap.Motion
	spread  []float64
}

func newNeighbourFiller(codec *mocap.Codec, clips []Clip) neighbourFiller {
	f := neighbourFiller{codec: codec}
	for _, clip := range clips {
		f.motions = append(f.motions, codec.Motion(clip.Stream()))
	}
	for i := range codec.Width() {
		var column []float64
		for _, m := range f.motions {
			for frame := range m.Frames() {
				column = append(column, float64(m.Row(frame)[i]))
			}
		}
		f.spread = append(f.spread, stat.StdDev(column, nil))
	}
	return f
}

var (
	neighbourCounts  = []int{1, 2, 4, 8, 16, 32, 64}
	neighbourWindows = []int{0, 3, 8, 15} // frames either side
)

// fill returns a clip for each window and K. Beyond the gap, a window sees the erased joints too.
func (f neighbourFiller) fill(truth *skeleton.Clip, from, to, limb int) (fills []*skeleton.Clip) {
	s, query := truth.Skeleton, f.codec.Motion(truth.Stream())
	distances := make([][][]float32, len(f.motions)) // by motion, its frame and the query's
	for k, m := range f.motions {
		for frame := range m.Frames() {
			row := make([]float32, query.Frames())
			for i, x := range m.Row(frame) {
				erased := i >= mocap.RootFeatures && s.Under(f.codec.Axes[i-mocap.RootFeatures].Joint, limb)
				weight := float32(1 / (f.spread[i] * f.spread[i]))
				for q := max(0, from-15); q < min(len(row), to+15); q++ {
					if d := x - query.Features[q*query.Width+i]; !erased || q < from || q >= to {
						row[q] += weight * d * d
					}
				}
			}
			distances[k] = append(distances[k], row)
		}
	}
	type neighbour struct {
		row      []float32
		distance float32
	}
	local, made := s.Rest(), s.Rest()
	for _, window := range neighbourWindows {
		first := len(fills)
		for range neighbourCounts {
			fills = append(fills, copyClip(truth))
		}
		for q := from; q < to; q++ {
			var nearest []neighbour
			for k, m := range f.motions {
				for frame := range m.Frames() {
					n := neighbour{row: m.Row(frame)}
					for lag := max(-window, -q); lag <= min(window, query.Frames()-1-q); lag++ {
						n.distance += distances[k][min(max(frame+lag, 0), m.Frames()-1)][q+lag]
					}
					if at := sort.Search(len(nearest), func(i int) bool { return nearest[i].distance > n.distance }); at < slices.Max(neighbourCounts) {
						nearest = slices.Insert(nearest[:min(len(nearest), slices.Max(neighbourCounts))], at, n)
					}
				}
			}
			for c, count := range neighbourCounts {
				mean := make([]float32, query.Width)
				for _, n := range nearest[:count] {
					for i, x := range n.row {
						mean[i] += x / float32(count)
					}
				}
				f.codec.Stand(made, mean, mocap.Place{})
				truth.Pose(local, q)
				for j := range local {
					if s.Under(j, limb) {
						local[j].Rot = made[j].Rot
					}
				}
				s.Encode(fills[first+c].Row(q), local)
			}
		}
	}
	return fills
}

// fillErrors returns the mean squared errors over some frames of the joints under
// limb: of their world positions, and of their local rotations in degrees.
func fillErrors(made, truth *skeleton.Clip, from, to, limb int) (errors [2]float64) {
	s := truth.Skeleton
	a, b, count := s.Rest(), s.Rest(), 0.0
	for frame := from; frame < to; frame++ {
		made.Pose(a, frame)
		truth.Pose(b, frame)
		for j := limb; j < len(a) && s.Under(j, limb); j++ {
			errors[1] += r3.Norm2(a[j].Rot.Inverse().Mul(b[j].Rot).Log()) * (180 / math.Pi) * (180 / math.Pi)
		}
		s.Forward(a, a)
		s.Forward(b, b)
		for j := limb; j < len(a) && s.Under(j, limb); j++ {
			errors[0], count = errors[0]+r3.Norm2(r3.Sub(a[j].Pos, b[j].Pos)), count+1
		}
	}
	return [2]float64{errors[0] / count, errors[1] / count}
}

// spineOf returns the joint that carries the upper body.
func spineOf(m *Model) int {
	j := m.Body.Head
	for !m.Skeleton.Under(m.Body.Legs[0].Hip, m.Skeleton.Joints[j].Parent) {
		j = m.Skeleton.Joints[j].Parent
	}
	return j
}

// TestFillAgainstNeighbours erases two seconds of held-out walks, and compares the
// squared error with that of nearest neighbours at their best K: matched a frame
// at a time, as in the papers, and over the best window.
func TestFillAgainstNeighbours(t *testing.T) {
	for _, name := range []string{"cmu-35", "cmu-137", "bandai"} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() || name != "cmu-35" && !*allSetsFlag {
				t.Skip("it trains a model at full length; give -all-sets and leave out -short")
			}
			set := loadFillSet(t, name)
			captures, err := NewCaptures(set.train, skeleton.Hints{})
			if err != nil {
				t.Fatal(err)
			}
			m, err := Train(captures, Settings{})
			if err != nil {
				t.Fatal(err)
			}
			neighbours := newNeighbourFiller(m.codec, set.train)
			for _, part := range []struct {
				name  string
				limbs []int
			}{{"leg", []int{m.Body.Legs[0].Hip, m.Body.Legs[1].Hip}}, {"upper body", []int{spineOf(m)}}} {
				errors := erasedErrors(t, m, &neighbours, set.held, part.limbs)
				if name == "cmu-35" {
					t.Logf("%-10s positions rms %.2f with the built-in model", part.name, 100*m.Body.Metres*math.Sqrt(erasedErrors(t, builtIn(), nil, set.held, part.limbs)[0][0]))
				}
				for k, measure := range []string{"positions", "angles"} {
					ours, theirs := errors[k][0], errors[k][1:]
					single, windowed := ours/slices.Min(theirs[:len(neighbourCounts)]), ours/slices.Min(theirs)
					size := math.Sqrt(ours) * []float64{100 * m.Body.Metres, 1}[k]
					t.Logf("%-10s %-9s rms %.2f; squared error over neighbours': %.2f by frame, %.2f by window", part.name, measure, size, single, windowed)
					// The aim is half the neighbours' error. The upper body falls short of it: see docs/fill.md.
					if k == 0 && (windowed > 0.8 || part.name == "leg" && single > 0.5) {
						t.Errorf("%s: the positions' error is too near the neighbours'", part.name)
					}
				}
			}
		})
	}
}

// erasedErrors returns the mean of each of fillErrors: for Fill, then for every window and K.
func erasedErrors(t *testing.T, m *Model, neighbours *neighbourFiller, held []*skeleton.Clip, limbs []int) (errors [2][]float64) {
	for k := range errors {
		errors[k] = make([]float64, 1+len(neighbourWindows)*len(neighbourCounts))
	}
	for _, truth := range held {
		from, to := truth.Frames()/2-FrameRate, truth.Frames()/2+FrameRate
		for _, limb := range limbs {
			filled := mustFill(t, m, erased(t, truth, from, to, truth.Skeleton.Joints[limb].Name))
			fills := []*skeleton.Clip{filled.Clip}
			if neighbours != nil {
				fills = append(fills, neighbours.fill(truth, from, to, limb)...)
			}
			for i, made := range fills {
				for k, e := range fillErrors(made, truth, from, to, limb) {
					errors[k][i] += e / float64(len(held)*len(limbs))
				}
			}
		}
	}
	return errors
}
