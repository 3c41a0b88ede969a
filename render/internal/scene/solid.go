package scene

import (
	"image"
	"image/color"
	"sync"
)

// ramps holds each colour of the figure under every light.
var ramps = sync.OnceValue(func() map[color.NRGBA]*[256]pixel {
	all := map[color.NRGBA]*[256]pixel{Trunk: {}, Left: {}, Right: {}}
	for c, ramp := range all {
		for i := range ramp {
			ramp[i] = pack(Lit(c, float64(i)/255))
		}
	}
	return all
})

func (c *Canvas) solids(solids []Solid) {
	var all image.Rectangle
	for i := range solids {
		all = all.Union(solids[i].Box)
		c.solid(&solids[i])
	}
	for y := all.Min.Y; y < all.Max.Y; y++ {
		depth := c.depth[y*c.Image.Rect.Dx()+all.Min.X:][:all.Dx()]
		for i := range depth {
			depth[i] = noDepth
		}
	}
}

// solid paints a limb as a ball that slides from t = 0 to 1. Over a pixel, the
// square of the ball's half thickness is a quadratic in t, whose peak gives the
// outline. The surface seen is the ball's that comes nearest to the eye.
func (c *Canvas) solid(s *Solid) {
	width, ramp, lighting := c.Image.Rect.Dx(), ramps()[s.Color], Lighting().Pix
	ex, ey, ez := s.Axis[0], s.Axis[1], s.Axis[2]
	curve := ex*ex + ey*ey - s.Growth*s.Growth
	flat, lean := 1/curve, ez/sqrt(curve*(curve+ez*ez))
	for y := s.Box.Min.Y; y < s.Box.Max.Y; y++ {
		dy := float32(y) + 0.5 - s.Start[1]
		entered := false
		for x := s.Box.Min.X; x < s.Box.Max.X; x++ {
			dx := float32(x) + 0.5 - s.Start[0]
			u, v := s.U[0]*dx+s.U[1]*dy, s.V[0]*dx+s.V[1]*dy
			peak := (s.Radius*s.Growth + u*ex + v*ey) * flat
			ball := func(t float32) (nu, nv, radius float32) { return u - t*ex, v - t*ey, s.Radius + t*s.Growth }

			nu, nv, radius := ball(saturate(peak))
			square := nu*nu + nv*nv
			if square >= (radius+0.5)*(radius+0.5) {
				if entered { // The outline is convex.
					break
				}
				continue
			}
			entered = true
			cover := saturate(radius + 0.5 - sqrt(square))

			t := saturate(peak + lean*root(s.Radius*s.Radius-u*u-v*v+peak*peak*curve))
			nu, nv, radius = ball(t)
			nw := root(radius*radius - nu*nu - nv*nv)
			depth := s.Start[2] + (t*ez+nw-s.W[0]*dx-s.W[1]*dy)/s.W[2]
			at := y*width + x
			// Fading over a pixel of depth smooths the line where two limbs meet.
			front := saturate(0.5 + depth - c.depth[at])
			if front == 0 {
				continue
			}
			if cover*front > 0.5 {
				c.depth[at] = depth
			}
			nx, ny, nz := nu*s.U[0]+nv*s.V[0]+nw*s.W[0], nu*s.U[1]+nv*s.V[1]+nw*s.W[1], nw*s.W[2]
			k := (lightingSize/2 - 0.01) / sqrt(nx*nx+ny*ny+nz*nz+1e-9)
			light := lighting[int(lightingSize/2+k*ny)*lightingSize+int(lightingSize/2+k*nx)]
			c.blend(at, ramp[light], uint32(255*cover*front))
		}
	}
}

// root is the square root, or 0 for a number below 0.
func root(x float32) float32 {
	if x > 0 {
		return sqrt(x)
	}
	return 0
}
