package render_test

import (
	"context"
	"log"
	"os"

	"example.com/mocap/mocap"
	"example.com/mocap/render"
	"example.com/mocap/skeleton"
)

func ExampleGIF() {
	clip, err := mocap.Load("walk.bvh", mocap.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		log.Fatal(err)
	}
	track := render.Clip{Clip: clip, Name: "walk", Body: body}.Track()
	if err := render.GIF(context.Background(), os.Stdout, []render.Track{track}, render.Options{}); err != nil {
		log.Fatal(err)
	}
}
