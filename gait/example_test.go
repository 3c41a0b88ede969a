package gait_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/mocap/gait"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// From a folder of captures to a BVH.
func Example() {
	folder := madeUpCaptures() // holds march.bvh and sneak.bvh
	defer os.RemoveAll(folder)

	captures, err := gait.LoadCaptures([]string{folder}, gait.CaptureOptions{})
	check(err)
	model, err := gait.Train(captures, gait.Settings{Updates: 100}) // The zero Settings train for longer, and better.
	check(err)
	cues, err := model.Timeline("march", "sneak@4")
	check(err)
	walker := model.NewWalker(gait.WalkOptions{Seed: 1})
	walker.Schedule(cues)
	walker.SetTurn(20)
	check(mocap.SaveStream(filepath.Join(folder, "walk.bvh"), walker.Stream(10*gait.FrameRate), mocap.SaveOptions{}))

	fmt.Println(model.Styles(), walker.Style())
	// Output: [march sneak] [0 1]
}

// A game advances all its walkers at once, and steers each as it likes.
func ExampleCrowd() {
	model, err := gait.Load("../data/styles.safetensors")
	check(err)
	options, poses := make([]gait.WalkOptions, 10), make([]skeleton.Pose, 10)
	for i := range options {
		options[i], poses[i] = gait.WalkOptions{Style: model.Only(i), Seed: uint64(i)}, model.Skeleton.Rest()
	}
	crowd := model.NewCrowd(options)
	crowd.Walker(6).SetTurn(0)
	for range 2 * gait.FrameRate {
		crowd.Next(poses)
	}
	fmt.Printf("%s has gone %.0f m\n", model.Styles()[6], poses[6][model.Body.Hips].Pos.Z*model.Body.Metres)
	// Output: normal has gone 2 m
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func madeUpCaptures() string {
	folder, err := os.MkdirTemp("", "captures")
	check(err)
	check(errors.Join(
		mocap.Save(filepath.Join(folder, "march.bvh"), testrig.Walk{ArmSwing: 45, Vary: 0.1}.Clip(), mocap.SaveOptions{}),
		mocap.Save(filepath.Join(folder, "sneak.bvh"), testrig.Walk{Crouch: 15, Stride: 70, Vary: 0.1}.Clip(), mocap.SaveOptions{})))
	return folder
}
