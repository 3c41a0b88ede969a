package mocap

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

const (
	// stillAngle and stillShift are the standard deviations, in radians and in
	// body heights, below which motion is only the rounding of a file's numbers.
	stillAngle = 5e-5
	stillShift = 2e-5
	// surveyFrames is the most frames of one clip that a survey reads.
	surveyFrames = 4000
)

// A Survey sums up how the joints of some clips move, to fit a [Codec] without
// holding the clips. Its zero value is empty.
type Survey struct {
	frames float64
	hipsUp skeleton.Vec // the world's up in the hips' frame
	// Sums of outer products for each joint: of its quaternion, and of its
	// displacement from its offset with a 1 appended.
	spins, shifts [][16]float64
	first         skeleton.Pose
}

// NewSurvey surveys the frames of a clip that have no gap.
func NewSurvey(clip *skeleton.Clip, body skeleton.Body) *Survey {
	s := clip.Skeleton
	survey := &Survey{spins: make([][16]float64, len(s.Joints)), shifts: make([][16]float64, len(s.Joints))}
	local := s.Rest()
	for frame := 0; frame < clip.Frames(); frame += 1 + clip.Frames()/surveyFrames {
		if floats.HasNaN(clip.Row(frame)) {
			continue
		}
		clip.Pose(local, frame)
		if survey.first == nil {
			survey.first = append(survey.first, local...)
		}
		survey.frames++
		survey.hipsUp = r3.Add(survey.hipsUp, uprightHips(s, body, local).Rot.Inverse().Rotate(up))
		for j, t := range local {
			d := r3.Sub(t.Pos, s.Joints[j].Offset)
			addOuter(&survey.spins[j], [4]float64{t.Rot.W, t.Rot.X, t.Rot.Y, t.Rot.Z})
			addOuter(&survey.shifts[j], [4]float64{d.X, d.Y, d.Z, 1})
		}
	}
	return survey
}

func addOuter(sum *[16]float64, v [4]float64) {
	for i := range 4 {
		for k := i; k < 4; k++ {
			sum[4*i+k] += v[i] * v[k]
		}
	}
}

// Add adds the survey of other clips with the same joints.
func (s *Survey) Add(other *Survey) {
	if s.first == nil {
		s.first = other.first
	}
	if s.spins == nil {
		s.spins, s.shifts = make([][16]float64, len(other.spins)), make([][16]float64, len(other.spins))
	}
	s.frames += other.frames
	s.hipsUp = r3.Add(s.hipsUp, other.hipsUp)
	for j := range other.spins {
		floats.Add(s.spins[j][:], other.spins[j][:])
		floats.Add(s.shifts[j][:], other.shifts[j][:])
	}
}

// Codec returns the codec of the surveyed clips, on the given skeleton.
func (s *Survey) Codec(on *skeleton.Skeleton, body skeleton.Body) (*Codec, error) {
	if s.frames == 0 {
		return nil, errors.New("no frame is free of gaps")
	}
	c := &Codec{Skeleton: on, Body: body, Mean: append(skeleton.Pose(nil), s.first...)}
	for j, joint := range on.Joints {
		if on.Under(body.Hips, j) { // The root features stand for the hips and all above them.
			continue
		}
		if err := errors.Join(s.fitRotation(c, j), s.fitPosition(c, j, joint.Offset)); err != nil {
			return nil, err
		}
	}
	y := up
	if skeleton.Length(s.hipsUp) > 1e-6*s.frames {
		y = r3.Unit(s.hipsUp)
	}
	x := r3.Cross(y, body.Forward)
	if skeleton.Length(x) < 1e-3 {
		x = skeleton.Between(up, y).Rotate(skeleton.Vec{X: 1})
	}
	x = r3.Unit(x)
	c.Mean[body.Hips].Rot = skeleton.Basis(x, y, r3.Cross(x, y)).Inverse()
	return c, nil
}

// fitRotation takes the leading eigenvector of the quaternions' scatter as their
// mean. The other three, seen from the mean, are the principal axes of motion.
func (s *Survey) fitRotation(c *Codec, j int) error {
	spread, vectors, err := eigen(mat.NewSymDense(4, s.spins[j][:]))
	if err != nil {
		return err
	}
	column := func(k int) skeleton.Quat {
		return skeleton.Quat{W: vectors.At(0, k), X: vectors.At(1, k), Y: vectors.At(2, k), Z: vectors.At(3, k)}
	}
	c.Mean[j].Rot = column(3)
	for k := 2; k >= 0; k-- {
		if 2*math.Sqrt(spread[k]/s.frames) > stillAngle {
			q := column(3).Inverse().Mul(column(k))
			c.Axes = append(c.Axes, Axis{Joint: j, Dir: skeleton.Vec{X: q.X, Y: q.Y, Z: q.Z}})
		}
	}
	return nil
}

func (s *Survey) fitPosition(c *Codec, j int, offset skeleton.Vec) error {
	sums := mat.NewSymDense(4, s.shifts[j][:])
	mean := []float64{sums.At(0, 3) / s.frames, sums.At(1, 3) / s.frames, sums.At(2, 3) / s.frames}
	c.Mean[j].Pos = r3.Add(offset, skeleton.Vec{X: mean[0], Y: mean[1], Z: mean[2]})
	var scatter mat.SymDense
	scatter.SymRankOne(sums.SliceSym(0, 3), -s.frames, mat.NewVecDense(3, mean))
	spread, vectors, err := eigen(&scatter)
	if err != nil {
		return err
	}
	for k := 2; k >= 0; k-- {
		if math.Sqrt(spread[k]/s.frames) > stillShift*c.Body.Height {
			dir := skeleton.Vec{X: vectors.At(0, k), Y: vectors.At(1, k), Z: vectors.At(2, k)}
			c.Axes = append(c.Axes, Axis{Joint: j, Shift: true, Dir: dir})
		}
	}
	return nil
}

// eigen returns the eigenvalues of m in rising order, and its eigenvectors.
func eigen(m *mat.SymDense) ([]float64, *mat.Dense, error) {
	var (
		solver  mat.EigenSym
		vectors mat.Dense
	)
	if size := mat.Norm(m, 1); math.IsInf(size, 0) || math.IsNaN(size) || !solver.Factorize(m, true) {
		return nil, nil, errors.New("a joint's values are too large to be motion")
	}
	solver.VectorsTo(&vectors)
	return solver.Values(nil), &vectors, nil
}
