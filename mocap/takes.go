package mocap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"example.com/mocap/skeleton"
)

// A Take is a motion file, or some of its frames, and the style that it shows.
type Take struct {
	Path       string
	Style      string
	Start, End int // frames of the file; an End of 0 is the file's end
}

// String returns the take's path, and its frames if it is not the whole file.
func (t Take) String() string {
	switch {
	case t.End > 0:
		return fmt.Sprintf("%s (frames %d:%d)", t.Path, t.Start, t.End)
	case t.Start > 0:
		return fmt.Sprintf("%s (frames %d:)", t.Path, t.Start)
	}
	return t.Path
}

func (t Take) cut(clip *skeleton.Clip) (*skeleton.Clip, error) {
	end := t.End
	if end == 0 {
		end = clip.Frames()
	}
	if t.Start == 0 && t.End == 0 {
		return clip, nil
	}
	if t.Start < 0 || t.Start >= end || end > clip.Frames() {
		return nil, fmt.Errorf("the file has %d frames; choose a range within 0:%[1]d", clip.Frames())
	}
	return clip.Slice(t.Start, end), nil
}

// Takes lists the takes in files, folders and manifests, in a stable order,
// without loading them. It reports every input that is wrong.
//
// Unless style names one for all, a file in a sub-folder of an input has that
// sub-folder's name as its style, and any other file its own stem. Inputs that
// are all folders with one parent count as its sub-folders. Folders' hidden
// files and files of other kinds are skipped. Of files that differ only in
// extension, the first of .bvh, .amc, .c3d and .trc is taken.
//
// A manifest is a CSV file with the columns file and style, and optionally
// start and end. Its paths are relative to its own folder.
func Takes(inputs []string, style string) ([]Take, error) {
	var f finder
	siblings := siblingFolders(inputs)
	for _, input := range inputs {
		before, failures := len(f.takes), len(f.errs)
		switch info, err := os.Stat(input); {
		case err != nil:
			f.errs = append(f.errs, aboutFile(input, err))
		case info.IsDir() && siblings:
			f.folder(input, filepath.Base(absolute(input)), []os.FileInfo{info})
		case info.IsDir():
			f.folder(input, "", []os.FileInfo{info})
		case isManifest(input):
			f.manifest(input, style != "")
		case extension(input) != ".asf": // A shell's * brings the skeleton along.
			f.file(input, "")
		default:
			continue
		}
		if len(f.takes) == before && len(f.errs) == failures {
			f.errs = append(f.errs, fmt.Errorf("%s: it holds no motion files (%s)", input, strings.Join(motionExtensions, ", ")))
		}
	}
	if len(f.takes) == 0 && len(f.errs) == 0 {
		return nil, errors.New("no motion files were given")
	}
	if len(f.errs) > 0 {
		return nil, errors.Join(f.errs...)
	}
	var takes []Take
	seen := make(map[Take]bool, len(f.takes))
	for _, take := range f.takes {
		if style != "" {
			take.Style = style
		}
		take.Style = norm.NFC.String(take.Style) // macOS splits the accents off file names.
		if !seen[take] {
			takes, seen[take] = append(takes, take), true
		}
	}
	return takes, nil
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// siblingFolders reports whether inputs hold several folders, all in one parent,
// and no motion file or manifest.
func siblingFolders(inputs []string) bool {
	folders := map[string]bool{}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if err != nil || !info.IsDir() || filepath.Dir(absolute(input)) != filepath.Dir(absolute(inputs[0])) {
			return false
		}
		folders[absolute(input)] = true
	}
	return len(folders) > 1
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// A finder gathers takes, and everything that was wrong on the way.
type finder struct {
	takes []Take
	errs  []error
}

func (f *finder) file(path, style string) {
	if style == "" {
		style, _ = splitName(path)
	}
	f.takes = append(f.takes, Take{Path: filepath.Clean(path), Style: style})
}

// folder follows links, except those back to one of the open folders.
func (f *finder) folder(path, style string, open []os.FileInfo) {
	entries, err := os.ReadDir(path)
	if err != nil {
		f.errs = append(f.errs, aboutFile(path, err))
	}
	held := map[string]int{} // for each stem, its take
	rank := func(path string) int { return slices.Index(motionExtensions, extension(path)) }
	for _, entry := range entries {
		name := entry.Name()
		if hidden(name) {
			continue
		}
		child := filepath.Join(path, name)
		if !entry.Type().IsRegular() {
			if info, err := os.Stat(child); err == nil && info.IsDir() {
				if !slices.ContainsFunc(open, func(o os.FileInfo) bool { return os.SameFile(o, info) }) {
					f.folder(child, cmp.Or(style, name), append(open, info))
				}
				continue
			}
		}
		stem, _ := splitName(name)
		switch i, twice := held[stem]; {
		case rank(name) < 0:
		case !twice:
			held[stem] = len(f.takes)
			f.file(child, style)
		case rank(name) < rank(f.takes[i].Path):
			f.takes[i].Path = child
		}
	}
}

// LoadTakes loads takes on all cores and calls use with each one's index and
// clip, from several goroutines and in any order. Only one file a core is held
// at a time, and a file is read once however many takes it has.
//
// It goes on after a failure. The error joins, in order, those of every file
// that could not be read and of every call of use, each after its take's name.
// Calls of options.Warn and options.Solved do not overlap.
func LoadTakes(takes []Take, options LoadOptions, use func(i int, clip *skeleton.Clip) error) error {
	options = options.oneAtATime()
	inFile := map[string][]int{}
	for i, take := range takes {
		inFile[take.Path] = append(inFile[take.Path], i)
	}
	errs := make([]error, len(takes))
	var workers sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for first, take := range takes {
		if inFile[take.Path][0] != first {
			continue
		}
		cores <- struct{}{}
		workers.Go(func() {
			defer func() { <-cores }()
			whole, err := Load(take.Path, options)
			if err != nil {
				errs[first] = err
				return
			}
			for _, i := range inFile[take.Path] {
				clip, err := takes[i].cut(whole)
				if err == nil {
					err = use(i, clip)
				}
				errs[i] = aboutFile(takes[i].String(), err)
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}
