package marker_test

import (
	"fmt"
	"log"

	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

// A set usually comes from c3d.Decode or trc.Decode. This one is a single frame
// of someone standing, in millimetres with Z up.
func ExampleSolve() {
	set := &marker.Set{
		FrameTime: 0.01,
		Labels:    []string{"LASI", "RASI", "tail", "LKNE", "RKNE", "LANK", "RANK", "LHEE", "RHEE", "LTOE", "RTOE", "wand"},
		Points: []skeleton.Vec{
			{X: 70, Y: 120, Z: 985}, {X: 70, Y: -120, Z: 985}, {X: -125, Z: 1010},
			{Y: 150, Z: 490}, {Y: -150, Z: 490}, {Y: 135, Z: 70}, {Y: -135, Z: 70},
			{X: -70, Y: 90, Z: 45}, {X: -70, Y: -90, Z: 45}, {X: 140, Y: 95, Z: 50}, {X: 140, Y: -95, Z: 50},
			{X: 900, Z: 20},
		},
	}
	clip, report, err := marker.Solve(set, marker.Options{Mapping: marker.Mapping{"tail": "SACR"}})
	if err != nil {
		log.Fatal(err)
	}
	world := clip.Skeleton.Rest()
	clip.World(world, 0)
	fmt.Printf("the left knee is %.0f cm up\n", world[clip.Skeleton.Find("LeftLeg")].Pos.Y)
	fmt.Println("unit:", report.Metres, "up:", report.Up, "not placed:", report.Unplaced)
	// Output:
	// the left knee is 49 cm up
	// unit: 0.001 up: {0 0 1} not placed: [wand]
}
