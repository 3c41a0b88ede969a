package gait

import (
	"fmt"
	"slices"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/skeleton"
)

// bandSize is how many walkers share a sampler: enough to make full use of each
// weight that is fetched, and few enough to stay in a core's cache.
const bandSize = 48

// A Crowd is many walkers that advance together, on all cores and several times
// faster than one by one. Each walks exactly as it would alone.
type Crowd struct {
	walkers []*Walker
	poses   []skeleton.Pose
	band    func(i int)
}

// NewCrowd returns a crowd with a walker for each of options.
func (m *Model) NewCrowd(options []WalkOptions) *Crowd {
	c := &Crowd{}
	for band := range slices.Chunk(options, bandSize) {
		sampler := m.network.NewSampler(len(band), crbm.Sampling{})
		for row, o := range band {
			w := m.newWalker(o, sampler, row)
			w.crowded = true
			c.walkers = append(c.walkers, w)
		}
	}
	c.band = func(i int) {
		from, to := i*bandSize, min(len(c.walkers), (i+1)*bandSize)
		advance(c.walkers[from:to], c.poses[from:to])
	}
	return c
}

// Walker returns walker i, to steer or to ask about.
func (c *Crowd) Walker(i int) *Walker { return c.walkers[i] }

// Next sets each walker's pose to its next frame, without allocating.
func (c *Crowd) Next(poses []skeleton.Pose) {
	if len(poses) != len(c.walkers) {
		panic(fmt.Sprintf("gait: %d poses for %d walkers", len(poses), len(c.walkers)))
	}
	c.poses = poses
	kernel.Parallel((len(poses)+bandSize-1)/bandSize, c.band)
}
