package mocap

import (
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap/bvh"
	"example.com/mocap/mocap/gltf"
	"example.com/mocap/skeleton"
)

var saveExtensions = []string{".bvh", ".glb", ".csv", ".npy"}

// SaveOptions say how to write a motion file. The zero value works.
type SaveOptions struct {
	// Body is for the formats that need to know up and scale. By default it is detected.
	Body *skeleton.Body
	// Codec defines the features in an .npy file. By default one is fitted to the motion.
	Codec *Codec
	// Verbatim has [Save] keep angles that jump between frames, which in a .bvh file it would mend.
	Verbatim bool
}

// body returns the body of a stream. To detect it, it reads the stream and
// replaces it with a copy.
func (o SaveOptions) body(stream *skeleton.Stream) (skeleton.Body, error) {
	if o.Body != nil {
		return *o.Body, nil
	}
	clip := stream.Clip()
	*stream = clip.Stream()
	return skeleton.Detect(clip, skeleton.Hints{})
}

// CheckSave reports, before any work is done, why [Save] could not write path,
// or that it would replace one of inputs.
func CheckSave(path string, inputs ...string) error {
	if err := checkFormat(path); err != nil {
		return err
	}
	return safefile.Check(path, inputs...)
}

func checkFormat(path string) error {
	if !slices.Contains(saveExtensions, extension(path)) {
		return fmt.Errorf("cannot write %s: its name should end in one of %s", path, strings.Join(saveExtensions, ", "))
	}
	return nil
}

// Save writes clip whole or not at all, in the format that path's extension
// names. With .gz added, the file is gzipped.
//
//	.bvh  the skeleton and every channel
//	.glb  a skinned figure, in metres and Y up, with one animation named as the file
//	.csv  world positions in the clip's own units and axes
//	.npy  features, as float32, frames by [Codec.Names]
func Save(path string, clip *skeleton.Clip, options SaveOptions) error {
	if extension(path) == ".bvh" {
		encode := bvh.Encode
		if options.Verbatim {
			encode = bvh.EncodeVerbatim
		}
		return writeFile(path, func(w io.Writer) error { return encode(w, clip) })
	}
	return SaveStream(path, clip.Stream(), options)
}

// SaveStream is [Save] for a stream. BVH and CSV take constant memory.
func SaveStream(path string, stream skeleton.Stream, options SaveOptions) error {
	if err := checkFormat(path); err != nil {
		return err
	}
	if stem, ext := splitName(path); ext == ".glb" {
		return SaveAnimations(path, []gltf.Animation{{Name: stem, Stream: stream}}, options)
	}
	return writeFile(path, func(w io.Writer) error {
		switch extension(path) {
		case ".csv":
			return writePositions(w, stream)
		case ".npy":
			return writeFeatures(w, stream, options)
		}
		return bvh.EncodeStream(w, stream)
	})
}

// SaveAnimations writes several named motions of one skeleton to a .glb file.
func SaveAnimations(path string, animations []gltf.Animation, options SaveOptions) error {
	if extension(path) != ".glb" {
		return fmt.Errorf("cannot write %s: only a .glb file holds several animations", path)
	}
	if len(animations) == 0 {
		return fmt.Errorf("cannot write %s: there is no animation", path)
	}
	animations = slices.Clone(animations)
	body, err := options.body(&animations[0].Stream)
	if err != nil {
		return err
	}
	return writeFile(path, func(w io.Writer) error { return gltf.Encode(w, body, animations...) })
}

func writeFile(path string, write func(io.Writer) error) error {
	if !gzipped(path) {
		return safefile.Write(path, write)
	}
	return safefile.Write(path, func(w io.Writer) error {
		zipped, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		if err != nil {
			return err
		}
		if err := write(zipped); err != nil {
			return err
		}
		return zipped.Close()
	})
}
