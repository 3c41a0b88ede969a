package skeleton

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Vec is a point or a direction.
type Vec = r3.Vec

// Quat is a rotation, as a unit quaternion.
type Quat struct{ W, X, Y, Z float64 }

// Identity is the rotation that turns nothing.
var Identity = Quat{W: 1}

// AxisAngle returns the rotation by angle about the unit vector axis.
func AxisAngle(axis Vec, angle float64) Quat {
	s, c := math.Sincos(angle / 2)
	return Quat{c, s * axis.X, s * axis.Y, s * axis.Z}
}

// Exp returns the rotation about v by an angle of v's length.
func Exp(v Vec) Quat {
	angle := Length(v)
	if angle < 1e-9 {
		return Quat{1, v.X / 2, v.Y / 2, v.Z / 2}
	}
	return AxisAngle(r3.Scale(1/angle, v), angle)
}

// Log is the inverse of [Exp]. The result is at most π long.
func (q Quat) Log() Vec {
	v := Vec{X: q.X, Y: q.Y, Z: q.Z}
	if q.W < 0 {
		v = r3.Scale(-1, v)
	}
	sin := Length(v)
	if sin < 1e-9 {
		return r3.Scale(2, v)
	}
	return r3.Scale(2*math.Atan2(sin, math.Abs(q.W))/sin, v)
}

// Between returns the smallest rotation that turns direction a to direction b,
// or [Identity] if either has no length.
func Between(a, b Vec) Quat {
	size := math.Sqrt(r3.Norm2(a) * r3.Norm2(b))
	if size == 0 {
		return Identity
	}
	w, axis := size+r3.Dot(a, b), r3.Cross(a, b)
	if w < 1e-12*size { // Opposite: any perpendicular axis will do.
		w, axis = 0, Vec{Y: -a.Z, Z: a.Y}
		if math.Abs(a.X) > math.Abs(a.Z) {
			axis = Vec{X: -a.Y, Y: a.X}
		}
	}
	return Quat{w, axis.X, axis.Y, axis.Z}.Unit()
}

// Basis returns the rotation that takes the X, Y and Z axes to the right-handed
// orthonormal vectors x, y and z.
func Basis(x, y, z Vec) Quat {
	// Each candidate is the answer times one of its own components. The sum of
	// the four diagonal terms is 4, so one of them is at least 1.
	switch {
	case x.X+y.Y+z.Z >= 0:
		return Quat{1 + x.X + y.Y + z.Z, y.Z - z.Y, z.X - x.Z, x.Y - y.X}.Unit()
	case x.X >= y.Y && x.X >= z.Z:
		return Quat{y.Z - z.Y, 1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z}.Unit()
	case y.Y >= z.Z:
		return Quat{z.X - x.Z, x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y}.Unit()
	}
	return Quat{x.Y - y.X, z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z}.Unit()
}

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		q.W*r.W - q.X*r.X - q.Y*r.Y - q.Z*r.Z,
		q.W*r.X + q.X*r.W + q.Y*r.Z - q.Z*r.Y,
		q.W*r.Y - q.X*r.Z + q.Y*r.W + q.Z*r.X,
		q.W*r.Z + q.X*r.Y - q.Y*r.X + q.Z*r.W,
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{q.W, -q.X, -q.Y, -q.Z} }

// Dot returns the cosine of half the angle between q and r, up to sign.
func (q Quat) Dot(r Quat) float64 { return q.W*r.W + q.X*r.X + q.Y*r.Y + q.Z*r.Z }

// Unit returns q scaled to length 1.
func (q Quat) Unit() Quat {
	k := 1 / math.Sqrt(q.Dot(q))
	return Quat{k * q.W, k * q.X, k * q.Y, k * q.Z}
}

// Add returns q plus weight times whichever of r and −r is nearer to q.
// The [Quat.Unit] of such a sum is a weighted mean of nearby rotations.
func (q Quat) Add(r Quat, weight float64) Quat {
	if q.Dot(r) < 0 {
		weight = -weight
	}
	return Quat{q.W + weight*r.W, q.X + weight*r.X, q.Y + weight*r.Y, q.Z + weight*r.Z}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec) Vec {
	x, y, z := 2*(q.Y*v.Z-q.Z*v.Y), 2*(q.Z*v.X-q.X*v.Z), 2*(q.X*v.Y-q.Y*v.X)
	return Vec{X: v.X + q.W*x + q.Y*z - q.Z*y, Y: v.Y + q.W*y + q.Z*x - q.X*z, Z: v.Z + q.W*z + q.X*y - q.Y*x}
}

// Slerp returns the rotation a fraction t of the short way from q to r.
func (q Quat) Slerp(r Quat, t float64) Quat {
	return q.Mul(Exp(r3.Scale(t, q.Inverse().Mul(r).Log())))
}

// Length returns the length of v. It skips the overflow guards of [r3.Norm],
// which cost more than the rest of a joint's kinematics.
func Length(v Vec) float64 { return math.Sqrt(r3.Norm2(v)) }

// Lerp returns the point a fraction t of the way from a to b.
func Lerp(a, b Vec, t float64) Vec { return r3.Add(a, r3.Scale(t, r3.Sub(b, a))) }
