package render

import (
	"image"
	"math"

	"example.com/mocap/mocap"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

// A Track is one motion to draw. Drawing uses up its stream.
type Track struct {
	Stream skeleton.Stream
	Body   skeleton.Body
	Floor  float64 // its height along the body's up: 0 for a generated walk
	Name   string  // shown under the figure

	// Caption, if set, is shown in place of Name. It is called for each picture.
	Caption func(seconds float64) string

	// Planted, if set, says whether the left and the right foot are on the floor
	// in the frame that the stream gave last. Planted feet leave prints.
	Planted func() [2]bool
}

// A Clip is a whole motion to be looked at, with its body from [skeleton.Detect].
type Clip struct {
	*skeleton.Clip
	Name  string
	Body  skeleton.Body
	First int // the number of its first frame in its file, if it is a part of one
}

// Track returns the clip's track, with its floor and footfalls found.
func (c Clip) Track() Track {
	stream, contacts, frame := c.Stream(), mocap.Contacts(c.Clip, c.Body), -1
	next := stream.Next
	stream.Next = func(local skeleton.Pose) {
		next(local)
		frame++
	}
	return Track{Stream: stream, Body: c.Body, Floor: scene.Floor(c.Clip, c.Body), Name: c.Name, Planted: func() [2]bool { return contacts[frame] }}
}

func (t Track) seconds() float64 { return float64(t.Stream.Frames) * t.Stream.FrameTime }

// A player reads a track up to the moments that are drawn.
type player struct {
	Track
	actor *scene.Actor
	pose  skeleton.Pose
	read  int
}

func newPlayer(t Track) *player {
	return &player{Track: t, actor: scene.NewActor(t.Stream.Skeleton, t.Body, t.Floor, t.Stream.FrameTime), pose: t.Stream.Skeleton.Rest()}
}

// view returns the stage at a time, no earlier than the last one asked for. A
// track that has ended holds its last pose.
func (p *player) view(cell image.Rectangle, orbit scene.Orbit, seconds float64) scene.View {
	frame := min(seconds/p.Stream.FrameTime, float64(p.Stream.Frames-1))
	for ; p.read <= int(math.Ceil(frame)); p.read++ {
		p.Stream.Next(p.pose)
		var planted [2]bool
		if p.Planted != nil {
			planted = p.Planted()
		}
		p.actor.Show(p.pose, planted)
	}
	return p.actor.View(cell, orbit, frame-float64(p.read-2))
}

func (p *player) label(seconds float64) string {
	if p.Caption != nil {
		return p.Caption(seconds)
	}
	return p.Name
}
