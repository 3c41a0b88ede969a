# Go alone builds and tests everything but the window, which needs the build tag "viewer".
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0)

.PHONY: build test test-kernels lint dist

# bin/mocap, with the window if this machine can build it.
build:
	@go build -tags viewer -o bin/ ./cmd/mocap 2>/dev/null || { \
		echo "Building without the window, which needs a C compiler and the OpenGL and X11 headers."; \
		go build -o bin/ ./cmd/mocap; }

test:
	go test $(TESTFLAGS) ./...

# "make test" covers every kernel path that this processor has. These are NEON, a
# processor with AVX2 alone, one with neither, and the build without assembly.
test-kernels:
	GOARCH=arm64 go test -exec qemu-aarch64 ./internal/kernel
	GOARCH=amd64 go test -exec "qemu-x86_64 -cpu Haswell" ./internal/kernel
	GOARCH=amd64 go test -exec "qemu-x86_64 -cpu Nehalem" ./internal/kernel
	go test -tags noasm ./internal/kernel

# Each build tag and architecture hides some files from the others.
lint:
	$(GOLANGCI_LINT) run
	$(GOLANGCI_LINT) run --build-tags viewer,noasm
	GOARCH=arm64 $(GOLANGCI_LINT) run ./internal/kernel/...

# Release archives in dist/. The one for this machine has the window if it builds here.
dist:
	go run ./internal/dist -version $(VERSION) $(PLATFORMS)

# Speed beside NumPy, PyTorch and JAX, which micromamba installs the first time.
.PHONY: bench
bench:
	@bench/compare.sh

# The embedded model, from CMU's subject 137: a folder with one file or sub-folder for each style.
CAPTURES ?= ../shared/data/cmu-137/bvh
.PHONY: model
model:
	go run ./cmd/mocap train $(CAPTURES) -o data/styles.safetensors \
		--credit "The data used in this project was obtained from mocap.cs.cmu.edu. The database was created with funding from NSF EIA-0196217."

.PHONY: demo pictures test-window bench-window
XVFB = xvfb-run -a -s '-screen 0 1920x1200x24 -noreset' env MOCAP_TEST_WINDOW=1

# Writes walk.bvh and walk.gif, then opens the window or says why it cannot.
demo:
	@scripts/window-packages || true
	@$(MAKE) --no-print-directory build
	bin/mocap demo --force
	@bin/mocap view || true

pictures:
	@scripts/window-packages xvfb xauth
	go build -tags viewer -o bin/ ./cmd/mocap
	scripts/pictures

# The real window, on a display of its own, driven by xdotool.
test-window:
	@scripts/window-packages xvfb xauth xdotool
	$(XVFB) go test -tags viewer -count 1 -p 1 -run 'Window|Shaders' ./render/viewer ./cmd/mocap

bench-window:
	@scripts/window-packages xvfb xauth
	$(XVFB) go test -tags viewer -run '^$$' -bench Window ./render/viewer

.PHONY: reference test-docs

reference:
	go test ./cmd/mocap -run Reference -update

# Runs the commands and the Go program that the README and the tutorial show.
test-docs:
	scripts/run-docs
