package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// MP4 writes tracks as an H.264 film, as long as the longest of them. It runs
// the ffmpeg program. An odd width or height is padded by a pixel.
func MP4(ctx context.Context, w io.Writer, tracks []Track, o Options) error {
	o.FPS = cmp.Or(o.FPS, 30)
	if o.FPS < 1 || o.FPS > 240 {
		return optionErrorf("an MP4 plays at 1 to 240 frames a second, not %g", o.FPS)
	}
	f, err := newFilm(tracks, o)
	if err != nil {
		return err
	}
	ffmpeg, err := exec.LookPath("ffmpeg")
	if err != nil {
		return errors.New("an MP4 needs ffmpeg, which is not on the PATH: install it, or write a .gif")
	}
	// ffmpeg must seek in its output to put the index first, where players want it.
	dir, err := os.MkdirTemp("", "mocap-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "film.mp4")
	if err := f.pipe(ctx, exec.CommandContext(ctx, ffmpeg, "-v", "error",
		"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", f.size.X, f.size.Y), "-r", fmt.Sprint(o.FPS), "-i", "-",
		"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-c:v", "libx264", "-preset", "veryfast", "-crf", "20",
		"-pix_fmt", "yuv420p", "-colorspace", "smpte170m", "-movflags", "+faststart", path)); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// pipe runs ffmpeg with the film's raw pixels as its input.
func (f *film) pipe(ctx context.Context, ffmpeg *exec.Cmd) error {
	var complaint strings.Builder
	ffmpeg.Stderr = &complaint
	input, err := ffmpeg.StdinPipe()
	if err != nil {
		return err
	}
	if err := ffmpeg.Start(); err != nil {
		return err
	}
	raw := func(_ int, img *image.RGBA) []byte { return img.Pix }
	err = errors.Join(f.write(ctx, input, func() encoder { return raw }), input.Close())
	if failure := ffmpeg.Wait(); failure != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("ffmpeg failed (%w): %s", failure, strings.TrimSpace(complaint.String())))
	}
	return err
}
