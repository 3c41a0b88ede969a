//go:build !viewer

package viewer

import "errors"

func open(*app) (display, error) {
	return nil, errors.New("this build has no window: build with 'go build -tags viewer ./cmd/mocap', or use 'mocap render'")
}
