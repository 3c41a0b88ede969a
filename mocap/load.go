package mocap

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/mocap/mocap/bvh"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

// LoadOptions say how to read a motion file. The zero value suits most files.
type LoadOptions struct {
	// ASF is the skeleton file of AMC files. By default it is found beside each.
	ASF string
	// Rig accepts a BVH file with a skeleton but no motion, as a clip with no frames.
	Rig bool
	// Markers adjust how C3D and TRC files are solved.
	Markers marker.Options
	// Solved, if set, is given each marker file's points and how well they were
	// fitted. The report is nil if they could not be.
	Solved func(path string, set *marker.Set, report *marker.Report)
	// Warn, if set, is told what was odd about a file that could still be read.
	Warn func(message string)
}

// motionExtensions are those of the files that hold a take, best first.
var motionExtensions = []string{".bvh", ".amc", ".c3d", ".trc"}

// ErrExtension is the cause when [Load] does not know a file's extension.
var ErrExtension = errors.New("not a motion file: its name should end in one of " + strings.Join(motionExtensions, ", "))

// Load reads a motion file in the format that its extension names. With .gz
// added, the file is gzipped.
//
//	.bvh  Biovision hierarchy
//	.amc  Acclaim motion, with its ASF skeleton
//	.asf  Acclaim skeleton, as one frame at rest
//	.c3d  markers, solved for joint angles as [marker.Solve] describes
//	.trc  the same
func Load(path string, options LoadOptions) (*skeleton.Clip, error) {
	if extension(path) == ".asf" {
		return loadRest(path)
	}
	var clip *skeleton.Clip
	var warnings []string
	err := readFile(path, func(r io.Reader) (err error) {
		switch extension(path) {
		case ".bvh":
			decode := bvh.Decode
			if options.Rig {
				decode = bvh.DecodeRig
			}
			clip, warnings, err = decode(r)
		case ".amc":
			clip, warnings, err = decodeAMC(r, path, options)
		case ".c3d", ".trc":
			clip, warnings, err = solveMarkers(r, path, options)
		default:
			err = ErrExtension
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		options.warn(path + ": " + warning)
	}
	return clip, nil
}

func (o LoadOptions) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}

// oneAtATime returns options whose observers may be called from any goroutine.
func (o LoadOptions) oneAtATime() LoadOptions {
	var mutex sync.Mutex
	locked := o
	locked.Warn = func(message string) {
		mutex.Lock()
		defer mutex.Unlock()
		o.warn(message)
	}
	if o.Solved != nil {
		locked.Solved = func(path string, set *marker.Set, report *marker.Report) {
			mutex.Lock()
			defer mutex.Unlock()
			o.Solved(path, set, report)
		}
	}
	return locked
}

func gzipped(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// splitName returns a file's stem and its extension in lower case, less any ".gz".
func splitName(path string) (stem, ext string) {
	name := filepath.Base(path)
	if gzipped(name) {
		name = name[:len(name)-len(".gz")]
	}
	ext = filepath.Ext(name)
	return strings.TrimSuffix(name, ext), strings.ToLower(ext)
}

func extension(path string) string {
	_, ext := splitName(path)
	return ext
}

// openFile returns a file's content, unzipped, and the file to close.
func openFile(path string) (io.Reader, io.Closer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	if !gzipped(path) {
		return file, file, nil
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return unzipped, file, nil
}

// readFile calls read with a file's content, unzipped, and names the file in any error.
func readFile(path string, read func(io.Reader) error) error {
	content, file, err := openFile(path)
	if err == nil {
		defer file.Close()
		err = read(content)
	}
	if gzipped(path) && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)) {
		err = errors.New("the gzip data is cut short; copy or download the file again")
	}
	return aboutFile(path, err)
}

// aboutFile starts err with path, once.
func aboutFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == path {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
