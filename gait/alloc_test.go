//go:build !race

package gait

import (
	"testing"

	"example.com/mocap/skeleton"
)

// Under -race, sync.Pool drops what it is given.
func TestNextDoesNotAllocate(t *testing.T) {
	m := tiny()
	w, pose, other := m.NewWalker(WalkOptions{}), m.Skeleton.Rest(), m.Only(1)
	crowd, poses := m.NewCrowd(make([]WalkOptions, 3)), []skeleton.Pose{m.Skeleton.Rest(), m.Skeleton.Rest(), m.Skeleton.Rest()}
	allocations := testing.AllocsPerRun(100, func() {
		w.SetStyle(other)
		w.SetTurn(0)
		w.Next(pose)
		crowd.Next(poses)
	})
	if allocations > 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
