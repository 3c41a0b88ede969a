package dataset

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func npy(descr, fortran, shape, body string) string {
	return "\x93NUMPY\x01\x00\x00\x00{'descr': '" + descr + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }  \n" + body
}

const (
	idxImages = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x02\x01\x02\x03\x04\x05\x06\x07\xff"
	norbPair  = "\x55\x4c\x3d\x1e\x04\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x01\x02\x03\x04\x09\x09\x09\x09"
)

// caseFiles gives, for a file's content, its values, image size, columns and labels, or a part of its error.
var caseFiles = map[string]string{
	"1,2\n3,4.5\n":                          "[1 2 3 4.5] 0x0 [] []",
	"1.0e0 2\n3 4.5\n":                      "[1 2 3 4.5] 0x0 [] []",
	"Survey\n\na;b\n1;2\n3;4,5\n":           "[1 2 3 4.5] 0x0 [a b] []",
	",0,1,2\n0,5,6,7\n":                     "[5 6 7] 0x0 [] []",
	"Id,a,Label\n1,2,3.0\n2,4,5\n":          "[2 4] 0x0 [a] [3 5]",
	"1,2,cat\n3,4,dog\n":                    "[1 2 3 4] 0x0 [] [cat dog]",
	"a,b\n1,\nNA,4\n":                       "[1 NaN NaN 4] 0x0 [a b] []",
	"a,b,c\n1,2,3\n4,5\n":                   "f:3: this row has 2 cells and the first has 3",
	"a,b\n1,2\n3,x\n":                       `f:3: column 2 holds "x"`,
	"a,b\n1,#DIV/0!\n3,4\n":                 `f:2: column 2 holds "#DIV/0!"`,
	",0,1\n":                                "no rows",
	"1,1e300\n":                             "too large",
	"":                                      "no rows",
	idxImages:                               "[1 2 3 4 5 6 7 255] 2x2 [] []",
	idxImages[:20]:                          "cut short",
	norbPair:                                "[1 2 3 4] 2x2 [] []",
	npy("|u1", "True", "2, 3", "adbecf"):    "[97 98 99 100 101 102] 0x0 [] []",
	npy(">i2", "False", "1, 1", "\xff\xfe"): "[-2] 0x0 [] []",
	npy("<U3", "False", "1, 1", ""):         "type U3",
	npy("|u1", "False", "2,", "ab"):         "such as labels",
	npy("<f8", "False", "99999999999, 99999999999", ""): "cut short",
}

func TestCases(t *testing.T) {
	for content, want := range caseFiles {
		d, err := parseCases([]byte(content), "f", "")
		got := fmt.Sprintf("%v %dx%d %v %v", d.Cases.Data, d.Width, d.Height, d.Columns, d.Labels)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	dir := t.TempDir()
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	fmt.Fprint(w, idxImages)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	images := write(t, dir+"/a-images-idx3-ubyte.gz", zipped.String())
	write(t, dir+"/a-labels-idx1-ubyte", "\x00\x00\x08\x01\x00\x00\x00\x02\x07\x03")
	csv := write(t, dir+"/t.csv", "x,y\n1,2\n3,4\n")
	for _, c := range [][3]string{
		{images, "", "[7 3] <nil>"},
		{images, write(t, dir+"/names.txt", "kind\ncat\ndog\n"), "[cat dog] <nil>"},
		{images, write(t, dir+"/few.txt", "cat\n"), "has 1 labels"},
		{images, "nowhere", "no file of labels"},
		{csv, "Y", "[2 4] <nil>"},
		{csv, "1", "[1 3] <nil>"},
		{csv, "z", `no column "z"`},
	} {
		if d, err := Load(c[0], c[1]); !strings.Contains(fmt.Sprint(d.Labels, err), c[2]) {
			t.Errorf("%v: got %v, %v", c, d.Labels, err)
		}
	}
}

func TestImages(t *testing.T) {
	dir := t.TempDir()
	picture := func(name string, width int, pixels ...byte) {
		var buf bytes.Buffer
		if err := png.Encode(&buf, &image.Gray{Pix: pixels, Stride: width, Rect: image.Rect(0, 0, width, len(pixels)/width)}); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), buf.String())
	}
	picture("cat/1.png", 2, 0, 1, 2, 3)
	picture("dog/1.PNG", 2, 4, 5, 6, 255)
	write(t, dir+"/dog/._1.png", "a Mac's notes")
	if d, err := Load(dir, ""); fmt.Sprint(d.Cases.Data, d.Labels, err) != "[0 1 2 3 4 5 6 255] [cat dog] <nil>" {
		t.Error(d, err)
	}
	picture("wide.png", 3, 10, 11, 12, 20, 21, 22)
	if _, err := Load(dir, ""); err == nil || !strings.Contains(err.Error(), "wide.png is 3×2") {
		t.Error(err)
	}
	d, err := LoadPatches(dir, 3, 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	if p := d.Cases.Row(2); p[1] != p[0]+1 || p[2] != p[0]+10 {
		t.Errorf("%v is no patch of the third image", p)
	}
}

var ratingFiles = map[string]string{
	"1,7,4.5\n2,7,1\n":                          "[{1 7 4.5} {2 7 1}]",
	"1::7::4.5::99\n2::7::1::99\n":              "[{1 7 4.5} {2 7 1}]",
	"1 7 4.5\n2 7 1\n":                          "[{1 7 4.5} {2 7 1}]",
	"Rating;movie_id;User ID\n4,5;7;1\n1;7;2\n": "[{1 7 4.5} {2 7 1}]",
	",who,what,how\n0,1,7,4.5\n1,2.0,7,1\n":     "[{1 7 4.5} {2 7 1}]",
	"ann,\"Up, Up\",5\n":                        "[{ann Up, Up 5}]",
	"user,item,rating\nann,Up, 2,5\n":           "f:2: this row has 4 cells",
	"user,item,rating\n1,7\n":                   "f:2: column 3 is empty",
	"user,item,timestamp\n1,7,99\n":             "f:2: column 4 is empty",
	"zoe\u0308,7,1\n":                           "[{zo\u00eb 7 1}]",
	"user,item,rating\n":                        "no rows",
}

func TestRatings(t *testing.T) {
	for content, want := range ratingFiles {
		if got := fmt.Sprint(parseRatings([]byte(content), "f", true)); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func FuzzCases(f *testing.F) {
	for content := range caseFiles {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		d, err := parseCases(raw, "f", "")
		if m := d.Cases; err == nil && (m.Rows*m.Cols == 0 || len(m.Data) != m.Rows*m.Cols ||
			d.Labels != nil && len(d.Labels) != m.Rows || d.Width > 0 && d.Width*d.Height != m.Cols) {
			t.Errorf("accepted %+v", d)
		}
	})
}

func FuzzRatings(f *testing.F) {
	for content := range ratingFiles {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		all, _ := parseRatings(raw, "f", true)
		for _, r := range all {
			if r.User == "" || r.Item == "" || r.Value-r.Value != 0 {
				t.Errorf("accepted %+v", r)
			}
		}
	})
}
