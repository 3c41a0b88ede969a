package main

import "example.com/mocap/skeleton"

// ahead returns the same stream, made on another core while its reader works. Its
// source is at rest again once the last frame has been read.
func ahead(source skeleton.Stream) skeleton.Stream {
	const batches, batchFrames = 3, 32
	joints := len(source.Skeleton.Joints)
	free, ready := make(chan skeleton.Pose, batches), make(chan skeleton.Pose, batches)
	for range batches {
		free <- make(skeleton.Pose, batchFrames*joints)
	}
	go func() {
		for done := 0; done < source.Frames; done += batchFrames {
			batch := <-free
			for i := range min(batchFrames, source.Frames-done) {
				source.Next(batch[i*joints:][:joints])
			}
			ready <- batch
		}
	}()
	var batch skeleton.Pose
	stream, frame := source, 0
	stream.Next = func(local skeleton.Pose) {
		if frame == 0 {
			batch = <-ready
		}
		copy(local, batch[frame*joints:][:joints])
		if frame = (frame + 1) % batchFrames; frame == 0 {
			free <- batch
		}
	}
	return stream
}
