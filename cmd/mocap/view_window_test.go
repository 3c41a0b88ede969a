//go:build viewer

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A window is a running "mocap view", driven by xdotool.
type window struct {
	*testing.T
	cmd    *exec.Cmd
	stderr bytes.Buffer
	id     string
}

// needDisplay keeps these tests from typing on someone's desktop.
func needDisplay(t *testing.T) {
	if os.Getenv("MOCAP_TEST_WINDOW") == "" {
		t.Skip("needs a display of its own: run 'make test-window'")
	}
	t.Chdir(t.TempDir())
}

func openWindow(t *testing.T, args ...string) *window {
	w := &window{T: t, cmd: exec.CommandContext(t.Context(), "mocap", append([]string{"view"}, args...)...)}
	w.cmd.Stderr = &w.stderr
	if err := w.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = w.cmd.Wait() // close has checked the status, unless the test has failed already
		t.Log(w.stderr.String())
	})
	w.await("the window", func() bool {
		out, _ := exec.Command("xdotool", "search", "--name", "^mocap: ").Output()
		w.id = strings.TrimSpace(string(out))
		return w.id != ""
	})
	w.do("windowfocus --sync ID mousemove --window ID 700 300")
	return w
}

// do runs xdotool commands, in which ID stands for the window.
func (w *window) do(commands string) string {
	w.Helper()
	out, err := exec.Command("xdotool", strings.Fields(strings.ReplaceAll(commands, "ID", w.id))...).CombinedOutput()
	if err != nil {
		w.Fatalf("xdotool %s: %v: %s", commands, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *window) await(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (w *window) awaitTitle(want string) {
	w.Helper()
	w.await("the title "+want, func() bool { return w.do("getwindowname ID") == "mocap: "+want })
}

func (w *window) drag(from, to image.Point) {
	w.do(fmt.Sprintf("mousemove --window ID %d %d mousedown 1 mousemove --window ID %d %d mouseup 1", from.X, from.Y, to.X, to.Y))
}

// picture presses P and returns the nth picture saved.
func (w *window) picture(n int) image.Image {
	path := fmt.Sprintf("picture-%03d.png", n)
	w.do("key p")
	w.await(path, func() bool { _, err := os.Stat(path); return err == nil })
	return loadPNG(w.T, path)
}

func (w *window) close() {
	w.do("key Escape")
	if err := w.cmd.Wait(); err != nil {
		w.Fatal(err)
	}
}

func loadPNG(t *testing.T, path string) image.Image {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// limbs counts the strongly orange and strongly blue pixels in an area.
func limbs(img image.Image, area image.Rectangle) (left, right int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if r, _, b, _ := img.At(x, y).RGBA(); r > 4*b {
				left++
			} else if b > 4*r {
				right++
			}
		}
	}
	return left, right
}

// turned returns by how many degrees a recording turns to the left.
func turned(t *testing.T, path string) (degrees, seconds float64) {
	clip, err := mocap.Load(path, mocap.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		t.Fatal(err)
	}
	world, last := clip.Skeleton.Rest(), skeleton.Vec{}
	for frame := range clip.Frames() {
		clip.World(world, frame)
		facing := skeleton.Reject(world[body.Hips].Rot.Rotate(body.Forward), body.Up)
		if frame > 0 {
			degrees += math.Atan2(r3.Dot(r3.Cross(last, facing), body.Up), r3.Dot(last, facing)) * 180 / math.Pi
		}
		last = facing
	}
	return degrees, clip.Seconds()
}

func TestWindowSteersAndRecords(t *testing.T) {
	needDisplay(t)
	w := openWindow(t)
	w.awaitTitle("normal")
	w.do("key 1")
	w.awaitTitle("cat")
	w.drag(image.Pt(130, 83), image.Pt(280, 83)) // the second style's slider
	w.awaitTitle("50% cat + 50% chicken")
	w.do("key 7")
	w.awaitTitle("normal")

	for _, arrow := range []string{"Left", "d"} {
		w.do("keydown " + arrow + " sleep 0.5 key r")
		w.awaitTitle("normal, recording")
		w.do("sleep 2 key r")
		w.awaitTitle("normal")
		w.do("keyup " + arrow)
	}
	w.do("key Tab")
	w.awaitTitle("all styles")
	w.do("key r")
	w.awaitTitle("all styles, recording")
	w.close()

	for path, sign := range map[string]float64{"recording-001.bvh": 1, "recording-002.bvh": -1} {
		if degrees, seconds := turned(t, path); sign*degrees/seconds < 30 || seconds < 1.5 {
			t.Errorf("%s turns by %.0f° in %.1f s", path, degrees, seconds)
		}
	}
	if saved, _ := filepath.Glob("recording-*.bvh"); len(saved) != 12 {
		t.Errorf("closing should save one recording for each style; there are %v", saved)
	}
}

func TestWindowPlaysClips(t *testing.T) {
	needDisplay(t)
	if err := mocap.Save("walk.bvh", testrig.ZUp(testrig.Walk{}.Clip()), mocap.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	w := openWindow(t, "walk.bvh")
	w.do("key End Left")
	w.awaitTitle("walk, paused at frame 118")
	w.drag(image.Pt(1000, 644), image.Pt(20+1240*30/119, 644))
	w.awaitTitle("walk, paused at frame 30")

	stage := image.Rect(300, 80, 980, 600)
	if left, right := limbs(w.picture(1), stage); right < left || left < 1000 {
		t.Errorf("from its right, the figure has %d orange and %d blue pixels", left, right)
	}
	w.drag(image.Pt(900, 300), image.Pt(540, 300))
	if left, right := limbs(w.picture(2), stage); left < right {
		t.Errorf("from its left, the figure has %d orange and %d blue pixels", left, right)
	}
	w.do("windowsize --sync ID 800 900 sleep 0.5")
	img := w.picture(3)
	if left, _ := limbs(img, image.Rect(200, 100, 600, 780)); img.Bounds().Size() != image.Pt(800, 900) || left < 1000 {
		t.Errorf("resized, the picture is %v with %d orange pixels", img.Bounds(), left)
	}
	w.close()
}

func TestWindowScreenshot(t *testing.T) {
	needDisplay(t)
	if out, err := exec.Command("mocap", "view", "--screenshot", "shot.png").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if left, right := limbs(loadPNG(t, "shot.png"), image.Rect(500, 100, 1050, 600)); min(left, right) < 1000 {
		t.Errorf("the figure has %d orange and %d blue pixels", left, right)
	}
}
