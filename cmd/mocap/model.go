package main

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/mocap/data"
	"example.com/mocap/gait"
	"example.com/mocap/internal/modelfile"
)

// loadModel reads a model of walks, or returns the embedded one if path is empty.
func loadModel(path string) (*gait.Model, error) {
	if path == "" {
		return data.Model(), nil
	}
	model, err := gait.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, unknown := data.Model().Blend(path); unknown == nil {
			err = fmt.Errorf("%w; for the built-in style, write --style %s", err, path)
		}
	}
	return model, err
}

// splitModel parts an optional first argument, the model, from the rest.
func splitModel(args []string) (model string, rest []string) {
	if len(args) > 0 && hasExtension(args[0], modelfile.Ext) {
		return args[0], args[1:]
	}
	return "", args
}
