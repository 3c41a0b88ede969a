package skeleton

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	surveyFrames = 96 // frames that detection looks at
	surveyForks  = 32 // children of one joint that detection looks at, longest first
)

// A survey is a few world poses of a clip, and measurements of its joints.
type survey struct {
	*Skeleton
	poses    []Pose
	children [][]int   // longest first
	bone     []float64 // mean distance from the parent
	span     []float64 // the longest run of bones below the joint
	size     []int     // the joint and its descendants, counted
	turning  []float64 // how much the joint rotates in its parent's frame; 0 if never
}

func newSurvey(clip *Clip) *survey {
	n := len(clip.Skeleton.Joints)
	s := &survey{
		Skeleton: clip.Skeleton, poses: samplePoses(clip), children: make([][]int, n),
		bone: make([]float64, n), span: make([]float64, n), size: make([]int, n), turning: make([]float64, n),
	}
	for _, pose := range s.poses {
		for j := range pose {
			s.bone[j] += Length(pose[j].Pos) / float64(len(s.poses))
			first := s.poses[0][j].Rot
			s.turning[j] += max(0, 1-1e-9-math.Abs(pose[j].Rot.Dot(first)))
		}
	}
	for _, pose := range s.poses {
		s.Forward(pose, pose)
	}
	for j := n - 1; j >= 0; j-- {
		s.size[j]++
		slices.Reverse(s.children[j])
		slices.SortStableFunc(s.children[j], func(a, b int) int { return compareRoughly(s.branch(b), s.branch(a)) })
		s.children[j] = s.children[j][:min(len(s.children[j]), surveyForks)]
		if parent := s.Joints[j].Parent; parent >= 0 {
			s.children[parent] = append(s.children[parent], j)
			s.size[parent] += s.size[j]
			s.span[parent] = max(s.span[parent], s.branch(j))
		}
	}
	return s
}

// compareRoughly orders lengths, and calls them equal if only rounding differs.
func compareRoughly(a, b float64) int {
	if math.Abs(a-b) <= 1e-4*max(a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}

// samplePoses returns local poses from all over the clip, or the rest pose if it
// has no frames. Frames with gaps serve only if there are no others.
func samplePoses(clip *Clip) []Pose {
	var whole, mended []Pose
	frames, rest := clip.Frames(), clip.Skeleton.Rest()
	count := min(frames, surveyFrames)
	for i := range count {
		// Uneven steps keep the samples from falling in time with a stride.
		_, jitter := math.Modf(float64(i+1) * math.Phi)
		pose := slices.Clone(rest)
		clip.Pose(pose, int((float64(i)+jitter)*float64(frames)/float64(count)))
		gap := false
		for j, t := range pose {
			if sum := t.Rot.W + r3.Norm2(t.Pos); math.IsNaN(sum) || math.IsInf(sum, 0) {
				pose[j], gap = rest[j], true
			}
		}
		if gap {
			mended = append(mended, pose)
		} else {
			whole = append(whole, pose)
		}
	}
	switch {
	case len(whole) > 0:
		return whole
	case len(mended) > 0:
		return mended
	}
	return []Pose{rest}
}

// branch returns the length from j's parent to the farthest tip below j.
func (s *survey) branch(j int) float64 { return s.bone[j] + s.span[j] }

// descend returns the joints from j to the farthest tip below it.
func (s *survey) descend(j int) []int {
	path := []int{j}
	for len(s.children[j]) > 0 {
		j = s.children[j][0]
		path = append(path, j)
	}
	return path
}

func (s *survey) mean(measure func(world Pose) float64) float64 {
	sum := 0.0
	for _, world := range s.poses {
		sum += measure(world)
	}
	return sum / float64(len(s.poses))
}

func (s *survey) meanVec(measure func(world Pose) Vec) Vec {
	var sum Vec
	for _, world := range s.poses {
		sum = r3.Add(sum, measure(world))
	}
	return r3.Scale(1/float64(len(s.poses)), sum)
}

func (s *survey) distance(a, b int) float64 {
	return s.mean(func(world Pose) float64 { return Length(world.Line(a, b)) })
}

// Line returns the vector from joint a to joint b in a world pose.
func (p Pose) Line(a, b int) Vec { return r3.Sub(p[b].Pos, p[a].Pos) }

// Midpoint returns the point between joints a and b in a world pose.
func (p Pose) Midpoint(a, b int) Vec { return Lerp(p[a].Pos, p[b].Pos, 0.5) }

// Common returns the lowest joint that both a and b are under, or -1.
func (s *Skeleton) Common(a, b int) int {
	for a != b {
		a, b = min(a, b), s.Joints[max(a, b)].Parent
	}
	return a
}

// Path returns the joints from just below ancestor, which may be -1, down to j.
func (s *Skeleton) Path(ancestor, j int) []int {
	var path []int
	for ; j > ancestor; j = s.Joints[j].Parent {
		path = append(path, j)
	}
	slices.Reverse(path)
	return path
}

// Freedom returns how many position and rotation channels the joint has.
func (j Joint) Freedom() (positions, rotations int) {
	for _, c := range j.Channels {
		switch {
		case c.IsPosition():
			positions++
		case c.IsRotation():
			rotations++
		}
	}
	return positions, rotations
}
