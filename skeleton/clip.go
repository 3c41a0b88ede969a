package skeleton

// A Clip is a recorded or generated motion, as a file stores it.
type Clip struct {
	Skeleton  *Skeleton
	FrameTime float64   // seconds between frames
	Values    []float64 // one row of Skeleton.Width() channels a frame; NaN marks a gap
}

// Frames returns the number of frames.
func (c *Clip) Frames() int { return len(c.Values) / max(1, c.Skeleton.Width()) }

// Seconds returns the clip's length.
func (c *Clip) Seconds() float64 { return float64(c.Frames()) * c.FrameTime }

// Row returns a view of one frame's channel values.
func (c *Clip) Row(frame int) []float64 {
	width := c.Skeleton.Width()
	return c.Values[frame*width : (frame+1)*width]
}

// Pose sets local to one frame's pose.
func (c *Clip) Pose(local Pose, frame int) { c.Skeleton.Decode(local, c.Row(frame)) }

// World sets world to one frame's world transforms.
func (c *Clip) World(world Pose, frame int) {
	c.Pose(world, frame)
	c.Skeleton.Forward(world, world)
}

// Slice returns a view of the frames from start up to, but not including, end.
func (c *Clip) Slice(start, end int) *Clip {
	width := c.Skeleton.Width()
	return &Clip{c.Skeleton, c.FrameTime, c.Values[start*width : end*width]}
}

// Stream returns the clip's frames as a stream.
func (c *Clip) Stream() Stream {
	frame := 0
	return Stream{c.Skeleton, c.FrameTime, c.Frames(), func(local Pose) {
		c.Pose(local, frame)
		frame++
	}}
}

// A Stream is a motion that is read once, a frame at a time, so that its length
// costs no memory.
type Stream struct {
	Skeleton  *Skeleton
	FrameTime float64
	Frames    int
	Next      func(local Pose) // sets local to the next frame; call it at most Frames times
}

// Clip reads the whole stream.
func (s Stream) Clip() *Clip {
	clip := &Clip{s.Skeleton, s.FrameTime, make([]float64, s.Frames*s.Skeleton.Width())}
	local := s.Skeleton.Rest()
	for frame := range s.Frames {
		s.Next(local)
		if frame > 0 {
			copy(clip.Row(frame), clip.Row(frame-1))
		}
		s.Skeleton.Encode(clip.Row(frame), local)
	}
	return clip
}
