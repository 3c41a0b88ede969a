package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
)

// eagerMocap is the command with a checkpoint as often as its cost allows.
func eagerMocap() {
	checkpointEvery = 0
	main()
}

func TestTrainingKilledAtRandomMomentsResumes(t *testing.T) {
	if testing.Short() {
		t.Skip("starts training 22 times")
	}
	t.Parallel()
	folder := t.TempDir()
	if err := mocap.Save(filepath.Join(folder, "walk.bvh"), testrig.Walk{Vary: 0.1}.Clip(), mocap.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	command := func(model string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "eager-mocap", "train", "walk.bvh", "--hidden", "32", "--factors", "16", "--updates", "6000", "--resume", "-o", model)
		cmd.Dir = folder
		return cmd
	}
	finish := func(model string) (file, messages []byte) {
		messages, err := command(model).CombinedOutput()
		if err == nil {
			file, err = os.ReadFile(filepath.Join(folder, model))
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, messages)
		}
		return file, messages
	}
	start := time.Now()
	want, _ := finish("whole.safetensors")
	whole, random := time.Since(start), rand.New(rand.NewPCG(1, 2))

	for range 20 {
		var messages bytes.Buffer
		cmd := command("broken.safetensors")
		cmd.Stderr = &messages
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		kill := time.AfterFunc(time.Duration(random.Float64()*float64(whole)/6), func() { _ = cmd.Process.Kill() })
		if err := cmd.Wait(); kill.Stop() && err != nil {
			t.Fatalf("a run failed by itself: %v\n%s", err, &messages)
		}
	}
	if got, messages := finish("broken.safetensors"); !bytes.Equal(got, want) {
		t.Errorf("the resumed model differs:\n%s", messages)
	}
}
