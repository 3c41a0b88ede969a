package skeleton

import "math"

const degree = math.Pi / 180

// Decode sets local to the pose that one row of channel values describes.
func (s *Skeleton) Decode(local Pose, row []float64) {
	for j := range s.Joints {
		joint := &s.Joints[j]
		rot, pos := Identity, [3]float64{joint.Offset.X, joint.Offset.Y, joint.Offset.Z}
		for i, c := range joint.Channels {
			switch value := row[s.column[j]+i]; {
			case c.IsPosition():
				pos[c.Axis()] = value
			case c.IsRotation() && value != 0:
				rot = rot.turn(c.Axis(), value*degree)
			}
		}
		local[j] = Transform{rot, Vec{X: pos[0], Y: pos[1], Z: pos[2]}}
	}
}

// turn returns q times a rotation about a coordinate axis.
func (q Quat) turn(axis int, angle float64) Quat {
	s, c := math.Sincos(angle / 2)
	switch axis {
	case 0:
		return Quat{c*q.W - s*q.X, c*q.X + s*q.W, c*q.Y + s*q.Z, c*q.Z - s*q.Y}
	case 1:
		return Quat{c*q.W - s*q.Y, c*q.X - s*q.Z, c*q.Y + s*q.W, c*q.Z + s*q.X}
	}
	return Quat{c*q.W - s*q.Z, c*q.X + s*q.Y, c*q.Y - s*q.X, c*q.Z + s*q.W}
}

// Encode overwrites row with the channel values of local. Of the Euler angles
// that give a rotation it picks those nearest to what row held, so encoding
// successive frames into one row gives continuous curves. Motion that a joint
// has no channel for is dropped.
func (s *Skeleton) Encode(row []float64, local Pose) {
	for j := range s.Joints {
		values := row[s.column[j]:s.column[j+1]]
		pos := [3]float64{local[j].Pos.X, local[j].Pos.Y, local[j].Pos.Z}
		var (
			axes, slots [3]int
			near        [3]float64
			used        [3]bool
			n           int
		)
		for i, c := range s.Joints[j].Channels {
			switch {
			case c.IsPosition():
				values[i] = pos[c.Axis()]
			case c.IsRotation():
				axes[n], slots[n], used[c.Axis()] = c.Axis(), i, true
				if !math.IsNaN(values[i]) {
					near[n] = values[i] * degree
				}
				n++
			default:
				values[i] = 1
			}
		}
		if n == 0 {
			continue
		}
		for axis, k := 0, n; k < 3; axis++ {
			if !used[axis] {
				axes[k] = axis
				k++
			}
		}
		angles := local[j].Rot.euler(axes, near, n)
		for k := range n {
			values[slots[k]] = angles[k] / degree
		}
	}
}

// euler returns angles about three different axes whose product is q, as close
// as possible to near. Only the first n will be kept, so the rest should be 0.
func (q Quat) euler(axes [3]int, near [3]float64, n int) [3]float64 {
	v := [3]float64{q.X, q.Y, q.Z}
	x, y, z := v[axes[0]], v[axes[1]], v[axes[2]]
	if n == 1 {
		return [3]float64{unwrap(2*math.Atan2(x, q.W), near[0])}
	}
	if (axes[0]+1)%3 != axes[1] { // An odd order is an even one with the middle axis reversed.
		y, near[1] = -y, -near[1]
	}
	// For Rx(a)·Ry(b)·Rz(c), (w+y, x+z) points at (a+c)/2 and (w−y, x−z) at
	// (a−c)/2. At gimbal lock one of the two vanishes, and that angle is free.
	plus, minus := math.Sqrt((q.W+y)*(q.W+y)+(x+z)*(x+z)), math.Sqrt((q.W-y)*(q.W-y)+(x-z)*(x-z))
	sum, diff := math.Atan2(x+z, q.W+y), math.Atan2(x-z, q.W-y)
	switch {
	case plus < 1e-7:
		sum = (near[0] + near[2]) / 2
		if n == 2 {
			sum = diff
		}
	case minus < 1e-7:
		diff = (near[0] - near[2]) / 2
		if n == 2 {
			diff = sum
		}
	}
	middle := 2*math.Atan2(plus, minus) - math.Pi/2
	best := [3]float64{sum + diff, middle, sum - diff}
	other := [3]float64{sum + diff + math.Pi, math.Pi - middle, sum - diff + math.Pi}
	gain := 0.0
	for k := range 3 {
		best[k], other[k] = unwrap(best[k], near[k]), unwrap(other[k], near[k])
		gain += math.Abs(best[k]-near[k]) - math.Abs(other[k]-near[k])
	}
	if n == 2 {
		gain = math.Abs(best[2]) - math.Abs(other[2])
	}
	if gain > 0 {
		best = other
	}
	if (axes[0]+1)%3 != axes[1] {
		best[1] = -best[1]
	}
	return best
}

// unwrap adds whole turns to angle until it is within half a turn of near.
func unwrap(angle, near float64) float64 {
	return angle + 2*math.Pi*math.RoundToEven((near-angle)/(2*math.Pi))
}
