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
	track := trackInPieces(c.Clip, c.Frames(), c.Body, func(int) *skeleton.Clip { return c.Clip })
	track.Name = c.Name
	return track
}

// ReelTrack is [Clip.Track] for a reel's frames from start up to end. If the file
// fails while it is being drawn, fail is told why, and should stop the drawing.
func ReelTrack(reel *mocap.Reel, start, end int, body skeleton.Body, fail func(error)) Track {
	sample := reel.Sample(start, end)
	return trackInPieces(sample, end-start, body, func(read int) *skeleton.Clip {
		piece, err := reel.Piece(start+read, end)
		if err != nil {
			fail(err)
			return sample
		}
		return piece
	})
}

// trackInPieces finds the floor in a sample of a motion, and footfalls in each of
// the pieces that follow the frames read so far.
func trackInPieces(sample *skeleton.Clip, frames int, body skeleton.Body, nextPiece func(read int) *skeleton.Clip) Track {
	var (
		piece       *skeleton.Clip
		contacts    [][2]bool
		read, frame int // in the motion and in the piece
	)
	next := func(local skeleton.Pose) {
		if frame++; frame >= len(contacts) {
			piece, frame = nextPiece(read), 0
			contacts = mocap.Contacts(piece, body)
		}
		piece.Pose(local, frame)
		read++
	}
	return Track{
		Stream: skeleton.Stream{Skeleton: sample.Skeleton, FrameTime: sample.FrameTime, Frames: frames, Next: next},
		Body:   body, Floor: scene.Floor(sample, body), Planted: func() [2]bool { return contacts[frame] },
	}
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
