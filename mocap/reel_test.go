package mocap

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// longBVH has more values than a reel holds, position channels that add to their
// offsets, and a last row that is cut short.
func longBVH() string {
	const joints = 200
	text := []byte("HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition\n" +
		strings.Repeat("JOINT b { OFFSET 0 5 0 CHANNELS 1 Yposition }\n", joints) + "}\nMOTION\nFrames: 1\nFrame Time: 0.01\n")
	for frame := range 2*reelValues/joints + 77 {
		text = fmt.Appendf(text, "%d%s\n", frame, strings.Repeat(" 0", joints))
	}
	return string(text) + "1 2"
}

func TestAReelGivesWhatLoadDoes(t *testing.T) {
	enterTree(t, map[string]string{"long.bvh": longBVH(), "small.bvh": ""})
	for _, path := range []string{"long.bvh", "small.bvh"} {
		var warnings [2][]string
		options := func(i int) LoadOptions {
			return LoadOptions{Warn: func(message string) { warnings[i] = append(warnings[i], message) }}
		}
		clip, _ := Load(path, options(0))
		reel, err := OpenReel(path, options(1))
		if err != nil || reel.Frames != clip.Frames() || !slices.Equal(warnings[0], warnings[1]) {
			t.Fatalf("%s: %v, warnings %q", path, err, warnings)
		}
		sample := reel.Sample(0, reel.Frames)
		for frame := range sample.Frames() {
			if len(sample.Values) > reelValues || !slices.Equal(sample.Row(frame), clip.Row(frame*reel.outline.Step)) {
				t.Fatalf("%s: frame %d of a sample of %d is wrong", path, frame, sample.Frames())
			}
		}
		for at := reel.Frames / 3; at < reel.Frames; {
			piece, err := reel.Piece(at, reel.Frames)
			if err != nil || len(piece.Values) > reelValues || !slices.Equal(piece.Values, clip.Slice(at, at+piece.Frames()).Values) {
				t.Fatalf("%s: the piece from frame %d is wrong (%v)", path, at, err)
			}
			at += piece.Frames()
		}
		reel.Close()
	}
}

func TestAReelReportsAFileThatShrinks(t *testing.T) {
	enterTree(t, map[string]string{"long.bvh": longBVH()})
	reel, err := OpenReel("long.bvh", LoadOptions{})
	if err != nil || os.Truncate("long.bvh", 50_000) != nil {
		t.Fatal(err)
	}
	defer reel.Close()
	_, err = reel.Piece(0, reel.Frames)
	wantCauses(t, err, "long.bvh: the file grew shorter")
}
