package data

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	servedASF = ":root\norder tx ty tz\n:bonedata\nbegin\nname leg\ndirection 0 -1 0\nlength 2\ndof rx\nend\n:hierarchy\nroot leg\n"
	servedAMC = ":FULLY-SPECIFIED\n1\nroot 0 2 0\nleg 10\n2\nroot 0 2 1\nleg 20\n"
)

func servePublisher(w http.ResponseWriter, r *http.Request) {
	content := servedAMC
	if path.Ext(r.URL.Path) == ".asf" {
		content = servedASF
	}
	_, _ = io.WriteString(w, content)
}

// localSet returns a set of the catalogue, published by a local server.
func localSet(t *testing.T, index int, handler http.HandlerFunc) Set {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	set := Catalogue()[index]
	set.URL = server.URL
	return set
}

func TestFetchedSetsAreReadyToTrain(t *testing.T) {
	for i, want := range []struct {
		first         string
		takes, styles int
	}{{"/subjects/137/137.asf", 10, 10}, {"/subjects/35/35.asf", 19, 2}} {
		var requests atomic.Int32
		set, folder := localSet(t, i, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 1 && r.URL.Path != want.first {
				t.Errorf("asked for %s, want %s", r.URL.Path, want.first)
			}
			servePublisher(w, r)
		}), filepath.Join(t.TempDir(), "new")
		for range 2 {
			if err := set.Fetch(t.Context(), folder, nil); err != nil {
				t.Fatal(err)
			}
		}
		takes, err := mocap.Takes([]string{folder}, "")
		if err != nil {
			t.Fatal(err)
		}
		styles := map[string]bool{}
		for _, take := range takes {
			styles[take.Style] = true
		}
		if len(takes) != want.takes || len(styles) != want.styles || int(requests.Load()) != want.takes+1 {
			t.Errorf("%s: %d takes in %d styles from %d requests", set.Name, len(takes), len(styles), requests.Load())
		}
		options := mocap.LoadOptions{Warn: func(message string) { t.Error(message) }}
		if err := mocap.LoadTakes(takes, options, func(int, *skeleton.Clip) error { return nil }); err != nil {
			t.Error(err)
		}
	}
}

func TestFailedFetchLeavesNoPartialFile(t *testing.T) {
	for cause, fail := range map[string]http.HandlerFunc{
		"404": http.NotFound,
		"unexpected EOF": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "9999")
			servePublisher(w, r)
		},
		"not an AMC":   func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Sign in</html>") },
		"lists 1 bone": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, servedAMC[:len(servedAMC)-7]) },
	} {
		set, folder := localSet(t, 0, func(w http.ResponseWriter, r *http.Request) {
			if path.Base(r.URL.Path) == "137_08.amc" {
				fail(w, r)
			} else {
				servePublisher(w, r)
			}
		}), t.TempDir()
		if err := set.Fetch(t.Context(), folder, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		var left []string
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
			left = append(left, name)
			return err
		})
		if err != nil || !slices.Equal(left, []string{".", "137.asf", "CREDIT.txt", "cat", "cat/137_04.amc"}) {
			t.Errorf("%s: left %v, %v", cause, left, err)
		}
	}
}
