//go:build viewer

package viewer

import (
	"embed"
	"image"
	"image/color"

	"github.com/g3n/engine/gls"

	"example.com/mocap/render/internal/scene"
)

//go:embed shaders
var shaders embed.FS

// Everything is drawn as rectangles of pixels, each with this many vec4s of
// data for its fragment shader. The shaders follow [scene.Canvas] step by step.
const quadData = 6

// A painter paints pictures with OpenGL.
type painter struct {
	gl                          *gls.GLS
	floor, decal, solid, sprite *gls.Program
	size                        image.Point
	vertices                    []float32
	textures, stale             map[*image.Alpha]uint32 // used in this frame, and only in the last
}

func newPainter(gl *gls.GLS) (*painter, error) {
	p := &painter{gl: gl, textures: map[*image.Alpha]uint32{}, stale: map[*image.Alpha]uint32{}}
	for name, program := range map[string]**gls.Program{"floor": &p.floor, "decal": &p.decal, "solid": &p.solid, "sprite": &p.sprite} {
		*program = gl.NewProgram()
		for stage, files := range map[uint32][]string{gls.VERTEX_SHADER: {"quad.vert"}, gls.FRAGMENT_SHADER: {"common.frag", name + ".frag"}} {
			source := []byte("#version 330 core\n")
			for _, file := range files {
				text, err := shaders.ReadFile("shaders/" + file)
				if err != nil {
					return nil, err
				}
				source = append(source, text...)
			}
			(*program).AddShader(stage, string(source))
		}
		if err := (*program).Build(); err != nil {
			return nil, err
		}
	}
	gl.BindVertexArray(gl.GenVertexArray())
	gl.BindBuffer(gls.ARRAY_BUFFER, gl.GenBuffer())
	for i := range uint32(1 + quadData) {
		gl.EnableVertexAttribArray(i)
		gl.VertexAttribPointer(i, 4, gls.FLOAT, false, 16*(1+quadData), 16*i)
	}
	gl.Disable(gls.CULL_FACE)
	gl.Disable(gls.MULTISAMPLE) // The shaders smooth their own edges.
	gl.ClearColor(1, 1, 1, 1)
	return p, nil
}

func (p *painter) paint(picture *scene.Picture, size image.Point) {
	gl := p.gl
	p.size = size
	p.textures, p.stale = p.stale, p.textures
	gl.Viewport(0, 0, int32(size.X), int32(size.Y))
	gl.DepthMask(true)
	gl.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
	gl.Disable(gls.DEPTH_TEST)
	for i := range picture.Views {
		p.ground(&picture.Views[i])
	}
	p.solids(picture.Views)
	p.use(p.sprite)
	for _, s := range picture.Sprites {
		masked := float32(0)
		if s.Mask != nil {
			masked = 1
			p.flush()
			p.bind(s.Mask)
		}
		r := s.Rect
		p.quad(r, rgba(s.Color), vec4(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y), [4]float32{float32(s.Radius), masked})
	}
	p.flush()
	for mask, texture := range p.stale {
		gl.DeleteTextures(texture)
		delete(p.stale, mask)
	}
}

// ground paints a view's floor and what lies on it.
func (p *painter) ground(v *scene.View) {
	gl, lens := p.gl, v.Lens
	stage := [...][4]float32{
		vec4(lens.X, lens.Y, lens.Focal, lens.Height), vec4(lens.Sin, lens.Cos, v.FogStart, v.FogEnd),
		vec4(v.TileRight[0], v.TileRight[1], v.TileAhead[0], v.TileAhead[1]), vec4(v.TileOrigin[0], v.TileOrigin[1], 0, 0),
		rgba(scene.Sky), rgba(scene.LightTile), rgba(scene.DarkTile),
	}
	use := func(program *gls.Program) {
		p.use(program)
		gl.Uniform4fv(program.GetUniformLocation("stage"), int32(len(stage)), &stage[0][0])
	}
	use(p.floor)
	gl.Disable(gls.BLEND)
	p.quad(v.Rect)
	p.flush()
	gl.Enable(gls.BLEND)

	use(p.decal)
	decals := func(decals []scene.Decal, equation uint32, shadow float32) {
		gl.BlendEquation(equation)
		for _, d := range decals {
			p.quad(d.Box, rgba(d.Color), d.Start, d.Along, [4]float32{shadow})
		}
		p.flush()
	}
	decals(v.Shadows, gls.MIN, 1)
	decals(v.Marks, gls.FUNC_ADD, 0)
}

// solids paints the figures twice: the pixels that a limb fills, with their
// depth, and then its edges, blended over what is behind them.
func (p *painter) solids(views []scene.View) {
	p.use(p.solid)
	p.bind(scene.Lighting())
	p.gl.Enable(gls.DEPTH_TEST)
	for edges := range 2 {
		p.gl.DepthMask(edges == 0)
		for _, v := range views {
			for _, s := range v.Solids {
				with := func(v [3]float32, w float32) [4]float32 { return [4]float32{v[0], v[1], v[2], w} }
				p.quad(s.Box, rgba(s.Color), with(s.Start, s.Radius), with(s.Axis, s.Growth),
					[4]float32{s.U[0], s.U[1], s.V[0], s.V[1]}, with(s.W, 0), vec4(float64(edges), v.Lens.Focal, 0, 0))
			}
		}
		p.flush()
	}
	p.gl.Disable(gls.DEPTH_TEST)
}

func (p *painter) use(program *gls.Program) {
	p.gl.UseProgram(program)
	p.gl.Uniform2f(program.GetUniformLocation("size"), float32(p.size.X), float32(p.size.Y))
}

// bind makes mask the texture that is drawn with.
func (p *painter) bind(mask *image.Alpha) {
	gl := p.gl
	if texture, ok := p.stale[mask]; ok {
		p.textures[mask] = texture
		delete(p.stale, mask)
	}
	if texture, ok := p.textures[mask]; ok {
		gl.BindTexture(gls.TEXTURE_2D, texture)
		return
	}
	p.textures[mask] = gl.GenTexture()
	gl.BindTexture(gls.TEXTURE_2D, p.textures[mask])
	gl.TexParameteri(gls.TEXTURE_2D, gls.TEXTURE_MIN_FILTER, gls.LINEAR)
	// OpenGL expects each row to start at a multiple of four bytes.
	size := mask.Rect.Size()
	stride := (size.X + 3) &^ 3
	pix := make([]uint8, stride*size.Y+1)
	for y := range size.Y {
		copy(pix[y*stride:], mask.Pix[y*mask.Stride:][:size.X])
	}
	gl.TexImage2D(gls.TEXTURE_2D, 0, gls.R8, int32(size.X), int32(size.Y), gls.RED, gls.UNSIGNED_BYTE, pix)
}

// quad queues a rectangle, as two triangles.
func (p *painter) quad(r image.Rectangle, data ...[4]float32) {
	for _, corner := range [...]image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, r.Min, r.Max, {r.Min.X, r.Max.Y}} {
		p.vertices = append(p.vertices, float32(corner.X), float32(corner.Y), 0, 0)
		for _, d := range data {
			p.vertices = append(p.vertices, d[:]...)
		}
		p.vertices = append(p.vertices, make([]float32, 4*(quadData-len(data)))...)
	}
}

func (p *painter) flush() {
	if len(p.vertices) > 0 {
		p.gl.BufferData(gls.ARRAY_BUFFER, 4*len(p.vertices), p.vertices, gls.STREAM_DRAW)
		p.gl.DrawArrays(gls.TRIANGLES, 0, int32(len(p.vertices)/(4*(1+quadData))))
		p.vertices = p.vertices[:0]
	}
}

func vec4[T int | float64](x, y, z, w T) [4]float32 {
	return [4]float32{float32(x), float32(y), float32(z), float32(w)}
}

func rgba(c color.NRGBA) [4]float32 {
	return [4]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
}
