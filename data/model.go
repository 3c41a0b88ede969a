package data

import (
	"bytes"
	_ "embed" // for the model
	"sync"

	"example.com/mocap/gait"
)

//go:embed styles.safetensors
var styles []byte

// Model returns the embedded model: ten styles of walk learnt from CMU's subject
// 137. Every call returns the same one, which is for reading only. Its Credit is
// the line that CMU asks for in work that uses its data.
func Model() *gait.Model { return embedded() }

var embedded = sync.OnceValue(func() *gait.Model {
	model, err := gait.Decode(bytes.NewReader(styles))
	if err != nil {
		panic("data: the embedded model is damaged: " + err.Error())
	}
	return model
})
