package gait

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/mocap/skeleton"
)

// pathFiles gives the points or the error of each file, with Y up.
var pathFiles = map[string]string{
	"1,2\n3,4\n":                        "[{1 0 2} {3 0 4}]",
	"1,9,2\n3,9,4\n":                    "[{1 0 2} {3 0 4}]",
	"x,y\n1,2\n":                        "[{1 0 2}]",
	"east;north\r\n1,5;2\r\n":           "[{1.5 0 2}]",
	"t,Z (m),pos_x\n0,2,1\n":            "[{1 0 2}]",
	"Route\nversion,2\nz,x\nm,m\n2,1\n": "[{1 0 2}]",
	"x,z\nn/a,2\n3,4\n":                 `path.csv:2: column 1 holds "n/a"`,
	",2\n3,4\n":                         "path.csv:1: column 1 is empty",
	"1,9,\n3,9,4\n":                     "path.csv:1: column 3 is empty",
	"time,east,north\n0,1,2\n":          "path.csv:2: cannot tell which columns",
	"x,z\n":                             "no row has two numbers",
}

func loadPath(tb testing.TB, folder, text string) ([]skeleton.Vec, error) {
	tb.Helper()
	path := filepath.Join(folder, "path.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
	return LoadPoints(path, skeleton.Vec{Y: 1})
}

func TestPathFiles(t *testing.T) {
	for text, want := range pathFiles {
		if got := fmt.Sprint(loadPath(t, t.TempDir(), text)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func FuzzLoadPoints(f *testing.F) {
	for text := range pathFiles {
		f.Add(text)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		points, err := loadPath(t, folder, text)
		if err != nil && !strings.Contains(err.Error(), "path.csv") || err == nil && len(points) == 0 {
			t.Errorf("%d points, %v", len(points), err)
		}
	})
}
