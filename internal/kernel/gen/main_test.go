package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("fitted constants may differ in their last bit from those made on amd64")
	}
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
			t.Errorf("%s is stale (%v): run go generate ./internal/kernel", name, err)
		}
	}
}
