package dataset

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // the formats of a folder of images
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	_ "golang.org/x/image/bmp" // and two more
	_ "golang.org/x/image/tiff"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm/preset"
)

// maxPixels limits one image.
const maxPixels = 1 << 27

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff"}

// imageFiles lists the images under dir, relative to it and in order, without hidden files.
func imageFiles(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(imageExtensions, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && names == nil {
		err = fmt.Errorf("%s holds no images (%s); name a folder of images, or one data file", dir, strings.Join(imageExtensions, " "))
	}
	return names, err
}

// loadImage returns an image's grey levels as a height × width matrix.
func loadImage(name string) (kernel.Matrix, error) {
	raw, err := os.ReadFile(name)
	if err != nil {
		return kernel.Matrix{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(raw))
	if pixels := int64(size.Width) * int64(size.Height); err == nil && (pixels < 1 || pixels > maxPixels) {
		err = fmt.Errorf("it is %d×%d, and the limit is %d pixels", size.Width, size.Height, maxPixels)
	}
	var picture image.Image
	if err == nil {
		picture, _, err = image.Decode(bytes.NewReader(raw))
	}
	if err != nil {
		return kernel.Matrix{}, fmt.Errorf("%s cannot be read as an image: %w", name, err)
	}
	box := picture.Bounds()
	grey := kernel.NewMatrix(box.Dy(), box.Dx())
	for y := range grey.Rows {
		for x := range grey.Cols {
			pixel := picture.At(box.Min.X+x, box.Min.Y+y)
			level, _, _, _ := color.Gray16Model.Convert(pixel).RGBA()
			_, _, _, alpha := pixel.RGBA()
			grey.Row(y)[x] = float32(level+0xffff-alpha) / 257 // over white, as a viewer shows it
		}
	}
	return grey, nil
}

// loadImages makes a case of each image. Their top sub-folders are their labels.
func loadImages(dir string) (d preset.Data, err error) {
	names, err := imageFiles(dir)
	if err != nil {
		return d, err
	}
	for i, name := range names {
		grey, err := loadImage(filepath.Join(dir, name))
		switch {
		case err != nil:
			return d, err
		case i == 0 && 4*int64(len(names))*int64(len(grey.Data)) > maxBytes:
			return d, fmt.Errorf("%s: %w", dir, errTooLarge)
		case i == 0:
			d = preset.Data{Cases: kernel.NewMatrix(len(names), len(grey.Data)), Width: grey.Cols, Height: grey.Rows, Labels: make([]string, len(names))}
		case grey.Cols != d.Width || grey.Rows != d.Height:
			return d, fmt.Errorf("%s is %d×%d but %s is %d×%d; make the images one size, or use the patches preset",
				filepath.Join(dir, name), grey.Cols, grey.Rows, names[0], d.Width, d.Height)
		}
		copy(d.Cases.Row(i), grey.Data)
		if folder, _, ok := strings.Cut(name, "/"); ok {
			d.Labels[i] = folder
		}
	}
	if slices.Max(d.Labels) == "" {
		d.Labels = nil
	}
	return d, nil
}

// LoadPatches cuts count square patches of the given side from random places in
// the images under dir, taking from each image in turn.
func LoadPatches(dir string, count, side int, seed uint64) (d preset.Data, err error) {
	if count < 1 || side < 1 || 4*float64(count)*float64(side)*float64(side) > float64(maxBytes) {
		return d, fmt.Errorf("%d patches of side %d are none, or over %d GiB", count, side, maxBytes>>30)
	}
	names, err := imageFiles(dir)
	if err != nil {
		return d, err
	}
	d = preset.Data{Cases: kernel.NewMatrix(count, side*side), Width: side, Height: side}
	random := kernel.NewRand(seed)
	for first, name := range names[:min(count, len(names))] {
		name = filepath.Join(dir, name)
		grey, err := loadImage(name)
		if err != nil {
			return d, err
		}
		if min(grey.Rows, grey.Cols) < side {
			return d, fmt.Errorf("%s is %d×%d, too small for patches of side %d", name, grey.Cols, grey.Rows, side)
		}
		for i := first; i < count; i += len(names) {
			x, y := int(random.Uint64(2*i)%uint64(grey.Cols-side+1)), int(random.Uint64(2*i+1)%uint64(grey.Rows-side+1))
			kernel.Copy(kernel.View(side, side, d.Cases.Row(i)), grey.Slice(y, y+side).Columns(x, x+side))
		}
	}
	return d, nil
}
