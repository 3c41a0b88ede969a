package mocap

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"example.com/mocap/mocap/acclaim"
	"example.com/mocap/skeleton"
)

func loadASF(path string) (asf *acclaim.ASF, err error) {
	err = readFile(path, func(r io.Reader) error {
		asf, err = acclaim.DecodeASF(r)
		return err
	})
	return asf, err
}

func loadRest(path string) (*skeleton.Clip, error) {
	asf, err := loadASF(path)
	if err != nil {
		return nil, err
	}
	rest := &skeleton.Clip{Skeleton: asf.Skeleton, FrameTime: 1.0 / 120, Values: make([]float64, asf.Skeleton.Width())}
	asf.Skeleton.Encode(rest.Values, asf.Skeleton.Rest())
	return rest, nil
}

func decodeAMC(r io.Reader, path string, options LoadOptions) (*skeleton.Clip, []string, error) {
	asf, err := skeletonOf(path, options)
	if err != nil {
		return nil, nil, err
	}
	return asf.DecodeAMC(r)
}

// skeletonOf loads the skeleton of an AMC file.
func skeletonOf(amc string, options LoadOptions) (*acclaim.ASF, error) {
	if options.ASF != "" {
		return loadASF(options.ASF)
	}
	stem, _ := splitName(amc)
	// CMU's naming, 35.asf for 35_01.amc, needs no listing of a large folder.
	for end := len(stem); end > 0; end = strings.LastIndexByte(stem[:end], '_') {
		path := filepath.Join(filepath.Dir(amc), stem[:end]+".asf")
		if _, err := os.Stat(path); err == nil {
			return loadASF(path)
		}
	}
	found := asfFiles(filepath.Dir(amc))
	if len(found) == 0 {
		found = asfFiles(filepath.Join(filepath.Dir(amc), ".."))
	}
	best, exact := likest(stem, found)
	switch {
	case len(best) == 0:
		return nil, errors.New("there is no ASF skeleton file beside it; put one there, or name one with --skeleton")
	case len(best) > 1:
		return nil, fmt.Errorf("its skeleton could be %s or %s; name one with --skeleton", best[0], best[1])
	case !exact:
		options.warn(fmt.Sprintf("%s: using the skeleton %s; if that is another subject's, name the right one with --skeleton", amc, best[0]))
	}
	return loadASF(best[0])
}

func asfFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // An unreadable folder holds no skeleton that we can use.
	for _, entry := range entries {
		if extension(entry.Name()) == ".asf" && !hidden(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// likest returns the paths whose stems start with most of stem's words, and
// whether they have no other words.
func likest(stem string, paths []string) (best []string, exact bool) {
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	want, bestScore := words(stem), 0
	for _, path := range paths {
		name, _ := splitName(path)
		have, shared := words(name), 0
		for shared < min(len(want), len(have)) && want[shared] == have[shared] {
			shared++
		}
		score := 2 * shared
		if shared == len(have) {
			score++
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, path)
		}
	}
	return best, bestScore%2 == 1
}
