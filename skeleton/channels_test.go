package skeleton

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

var rotationOrders = [][]Channel{
	{XRotation, YRotation, ZRotation}, {XRotation, ZRotation, YRotation}, {YRotation, XRotation, ZRotation},
	{YRotation, ZRotation, XRotation}, {ZRotation, XRotation, YRotation}, {ZRotation, YRotation, XRotation},
	{XRotation, ZRotation}, {ZRotation, XRotation}, {YRotation},
}

func oneJoint(t *testing.T, channels []Channel) *Skeleton {
	t.Helper()
	s, err := New([]Joint{{Name: "only", Parent: -1, Channels: channels}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDecodeMultipliesInListedOrder(t *testing.T) {
	axes := []Vec{{X: 1}, {Y: 1}, {Z: 1}}
	row, point := []float64{20, -50, 110}, Vec{X: 1, Y: 2, Z: 3}
	for _, order := range rotationOrders {
		s := oneJoint(t, order)
		pose, want := s.Rest(), point
		s.Decode(pose, row)
		for i, channel := range slices.Backward(order) {
			want = r3.Rotate(want, row[i]*degree, axes[channel.Axis()])
		}
		if got := pose[0].Apply(point); Length(r3.Sub(got, want)) > 1e-12 {
			t.Errorf("%v: got %v, want %v", order, got, want)
		}
	}
}

func TestEncodeFollowsCurvesThroughGimbalLockAndWholeTurns(t *testing.T) {
	for _, order := range rotationOrders {
		s := oneJoint(t, order)
		pose, row := s.Rest(), make([]float64, len(order))
		for frame := range 400 {
			want := []float64{1.7 * float64(frame), float64(frame), -2.3 * float64(frame)}
			s.Decode(pose, want)
			rot := pose[0].Rot
			s.Encode(row, pose)
			s.Decode(pose, row)
			if miss := Length(rot.Inverse().Mul(pose[0].Rot).Log()); miss > 1e-6 {
				t.Fatalf("%v frame %d: rotation is off by %g", order, frame, miss)
			}
			for i := range row {
				if math.Abs(row[i]-want[i]) > 2.5 {
					t.Fatalf("%v frame %d: got %v, want %v", order, frame, row, want)
				}
			}
		}
	}
}

func TestRotationConstructorsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		q := Quat{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}.Unit()
		x, y, z := q.Rotate(Vec{X: 1}), q.Rotate(Vec{Y: 1}), q.Rotate(Vec{Z: 1})
		for name, r := range map[string]Quat{"Exp": Exp(q.Log()), "Basis": Basis(x, y, z), "Slerp": Identity.Slerp(q, 1)} {
			if math.Abs(r.Dot(q)) < 1-1e-12 {
				t.Fatalf("%s gives %v, want %v", name, r, q)
			}
		}
		for _, to := range []Vec{y, r3.Scale(-1, x)} {
			if got := Between(x, to).Rotate(x); Length(r3.Sub(got, to)) > 1e-9 {
				t.Fatalf("Between turns %v to %v, want %v", x, got, to)
			}
		}
	}
}
