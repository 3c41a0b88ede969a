package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestFetchFromAMirror(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".asf") {
			fmt.Fprint(w, ":root\norder tx ty tz\n")
		} else {
			fmt.Fprint(w, "1\nroot 0 0 0\n")
		}
	}))
	defer server.Close()
	t.Chdir(t.TempDir())
	var out strings.Builder
	fetch := func(set string) error {
		app := &cli.App{Name: "mocap", Commands: []*cli.Command{dataCommand()}, Writer: &out}
		return run(t.Context(), app, []string{"mocap", "data", "fetch", set, "--mirror", server.URL})
	}
	err := fetch("cmu-35")
	_, missing := os.Stat(filepath.Join("cmu-35", "run", "35_17.amc"))
	if err := errors.Join(err, missing); err != nil || !strings.Contains(out.String(), "NSF EIA-0196217") {
		t.Errorf("printed %q: %v", out.String(), err)
	}
	if err := fetch("cmu-1"); err == nil || !strings.Contains(err.Error(), "the sets are cmu-137, cmu-35") {
		t.Errorf("an unknown set gives %v", err)
	}
}
