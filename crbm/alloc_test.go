// The race detector makes sync.Pool drop what it holds.

//go:build !race

package crbm

import "testing"

func TestNextDoesNotAllocate(t *testing.T) {
	for _, name := range []string{"labelled", "factored", "factored relu", "factored stack"} {
		for _, rows := range []int{1, 70} {
			s := busy(shapes[name]).NewSampler(rows, Sampling{Steps: rows})
			if n := testing.AllocsPerRun(20, func() { s.Y().Data[0]++; s.Next() }); n != 0 {
				t.Errorf("%s, %d rows: %v allocations a frame", name, rows, n)
			}
		}
	}
}
