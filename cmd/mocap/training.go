package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/internal/safefile"
)

// trainer is a training run that advances a step at a time.
type trainer interface {
	// Step does a fraction of a second's work. It fails if training diverges.
	Step() error
	// Progress counts steps; the run is over when done reaches total.
	Progress() (done, total int)
	// Checkpoint writes all that Restore needs to go on exactly as this run would.
	Checkpoint(w io.Writer) error
	// Restore continues, in a trainer just made from the same data and settings, from a checkpoint.
	Restore(r io.Reader) error
}

// training is a job for the driver behind "mocap train" and "mocap rbm train".
type training struct {
	trainer  trainer
	output   string                // from modelOutput
	data     string                // identifies the data, as Tensors.Digest does
	settings string                // every setting that affects the result
	save     func(io.Writer) error // writes the finished model
}

// checkpointEvery is the most training that a crash loses, unless checkpoints
// are so slow that they would take over a twentieth of the time.
var checkpointEvery = 3 * time.Second

// trainingFlags are the flags that the driver reads, with --seed.
func trainingFlags() []cli.Flag {
	return []cli.Flag{
		outputFlag("write the model to `MODEL`.safetensors"),
		seedFlag(),
		&cli.BoolFlag{Name: "resume", Usage: "go on from the checkpoint of an interrupted run, if there is one", DisableDefaultText: true},
	}
}

// modelOutput is outputPath for a model. Call it before loading the data.
func modelOutput(c *cli.Context, inputs ...string) (string, error) {
	if path := c.String("output"); path != "" && !strings.EqualFold(filepath.Ext(path), modelfile.Ext) {
		return "", usagef("a model's name ends in %s; try -o %s", modelfile.Ext, strings.TrimSuffix(path, filepath.Ext(path))+modelfile.Ext)
	}
	path, err := outputPath(c, inputs...)
	if err != nil {
		return "", err
	}
	return path, safefile.Check(checkpointPath(path), inputs...)
}

func checkpointPath(model string) string { return model + ".checkpoint" }

// run trains to the end and writes the model. Until then the work is kept in a
// checkpoint beside it, so an older model of the same name stays as it is.
func (t training) run(c *cli.Context) error {
	if err := t.resume(c); err != nil {
		return err
	}
	if err := t.train(c); err != nil {
		return err
	}
	if err := safefile.Write(t.output, t.save); err != nil {
		return t.failed(err)
	}
	if err := os.Remove(checkpointPath(t.output)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (t training) train(c *cli.Context) error {
	unsavedWork.Lock()
	defer unsavedWork.Unlock()
	bar := newProgress("training")
	defer bar.close()
	due := time.Now().Add(checkpointEvery)
	for {
		done, total := t.trainer.Progress()
		if done >= total {
			return nil
		}
		bar.update(done, total)
		if now, stopping := time.Now(), c.Err() != nil; stopping || now.After(due) {
			if err := safefile.Write(checkpointPath(t.output), t.checkpoint); err != nil {
				return t.failed(err)
			}
			if stopping {
				return fmt.Errorf("%w at %d%%; add --resume to the same command to go on", errInterrupted, 100*done/total)
			}
			due = time.Now().Add(max(checkpointEvery, 20*time.Since(now)))
		}
		if err := t.trainer.Step(); err != nil {
			return t.failed(err)
		}
	}
}

func (t training) failed(err error) error {
	if errors.Is(err, modelfile.ErrNotFinite) {
		err = fmt.Errorf("training diverged (%w); try a lower learning rate", err)
	}
	return fmt.Errorf("%w\n%s was not written", err, t.output)
}

// identity is the two lines that come before the trainer's own checkpoint.
func (t training) identity() (settings, data []byte) {
	return fmt.Appendf(nil, "mocap checkpoint with settings %q\n", t.settings), fmt.Appendf(nil, "of data %q\n", t.data)
}

func (t training) checkpoint(w io.Writer) error {
	settings, data := t.identity()
	if _, err := w.Write(append(settings, data...)); err != nil {
		return err
	}
	return t.trainer.Checkpoint(w)
}

func (t training) resume(c *cli.Context) error {
	path := checkpointPath(t.output)
	if !c.Bool("resume") {
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("%s holds an unfinished run; add --resume to go on with it, or delete it to start again", path)
		}
		return nil
	}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		notef(c, "there is no checkpoint %s; starting from the beginning", path)
		return nil
	}
	if err != nil {
		return err
	}
	settings, data := t.identity()
	saved, sameSettings := bytes.CutPrefix(saved, settings)
	saved, sameData := bytes.CutPrefix(saved, data)
	switch {
	case !sameSettings: // First, since the data as prepared depends on them.
		err = errors.New("it was made with other settings")
	case !sameData:
		err = errors.New("it was made from other data")
	default:
		err = t.trainer.Restore(bytes.NewReader(saved))
	}
	if err != nil {
		return fmt.Errorf("cannot resume from %s: %w; repeat the first command with --resume, or delete the checkpoint to start again", path, err)
	}
	done, total := t.trainer.Progress()
	notef(c, "resuming at %d%%", 100*done/max(total, 1))
	return nil
}
