package skeleton

// A Body says what a skeleton's joints are, and how its file is laid out in
// space. Joints are indices into the skeleton, and -1 where there is none.
type Body struct {
	Up      Vec     // the world's up, along a coordinate axis
	Forward Vec     // where the body faces, as a unit vector in the hips' frame
	Metres  float64 // the length of one unit
	Height  float64 // standing height, or the longest extent if it has no legs, in units
	Hips    int     // the joint that travels and carries the rest; never -1
	Head    int
	Legs    []Leg  // left then right, or none
	Arms    []Arm  // left then right, or none
	Mirror  []int  // each joint's twin on the other side, or itself; nil if the body is not symmetric
	Sides   []Side // one for each joint

	// Biped says that the body walks on two legs. If so, Stance is a T-pose at
	// the origin with flat feet, palms down and the soles at height 0, which faces
	// +Z once Up is turned to +Y. Otherwise Stance is the clip's mean pose.
	Biped  bool
	Stance Pose
}

// A Leg is a hip, knee and ankle, each an ancestor of the next. Toe is the ball
// of the foot, else the foot's End Site, else -1.
type Leg struct {
	Hip, Knee, Ankle, Toe int
	Hinge                 Vec // the unit axis about which the knee bends, in its parent's frame
}

// An Arm is a shoulder, elbow and wrist, each an ancestor of the next.
type Arm struct {
	Shoulder, Elbow, Wrist int
	Hinge                  Vec // the unit axis about which the elbow bends, in its parent's frame
}

// A Side says which half of the body a joint is in.
type Side int8

// The sides of a body.
const (
	Centre Side = iota
	Left
	Right
)

// Hints override what [Detect] would find. The zero value overrides nothing.
type Hints struct {
	Up      Vec      // along a coordinate axis
	Forward Vec      // in the hips' frame; in most files, where the rest pose faces
	Metres  float64  // the length of one unit
	Hips    string   // a joint's name
	Feet    []string // the names of the left and right ankles
}
