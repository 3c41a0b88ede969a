package skeleton_test

import (
	"path/filepath"
	"testing"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

func TestDetectOnCaptures(t *testing.T) {
	const bandai = "Hips Head UpperLeg_L LowerLeg_L Foot_L Toes_L UpperArm_L LowerArm_L Hand_L"
	y, z := vec{Y: 1}, vec{Z: 1}
	for _, c := range []struct {
		pattern, parts string
		up             vec
		metres         float64
	}{
		{"cmu-137/bvh/*", rigParts, y, 0.0254 / 0.45},
		{"bandai/*/*001.bvh", bandai, y, 0.01},
		{"wild/bvh/bvhio__root3ch*", bandai, y, 1},
		{"wild/bvh/mobu__sword*", rigParts, y, 0.01},
		{"wild/bvh/sfu*", rigParts, y, 0.0254},
		{"wild/bvh/pybvh__diema*", rigParts, z, 0.0254},
		{"wild/bvh/blender__puppet*", "hips head thigh.L shin.L foot.L toe.L upper_arm.1.L forearm.1.L hand.L", z, 1},
		{"wild/bvh/makehuman__tpose*", "root head upperleg01.L lowerleg01.L foot.L toe1-1.L upperarm01.L lowerarm01.L wrist.L", z, 0.1},
		{"wild/bvh/makehuman__walk1*", "Root Head UpLeg_L LoLeg_L Foot_L Toe_L UpArm_L LoArm_L Hand_L", z, 0.1},
		{"wild/bvh/kinect__mae*", "TORSO# HEAD LEFT_HIP# LEFT_KNEE LEFT_FOOT - LEFT_SHOULDER# LEFT_ELBOW LEFT_HAND", y, 0.001},
		{"wild/bvh/mocopi*", "root head l_up_leg l_low_leg l_foot l_toes l_up_arm l_low_arm l_hand", y, 0.01},
		{"wild/bvh/snu__frames*", "Hips - LeftUpLeg LeftLeg LeftFoot end LeftArm LeftForeArm end", y, 1},
		{"wild/bvh/mobu__ref*", "Hips Head Hips_LeftUpLeg Hips_LeftLeg LeftFoot LeftToeBase LeftArm LeftForeArm LeftHand", y, 0.01},
	} {
		paths, err := filepath.Glob(filepath.Join(realdata.Path(t, "data"), c.pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s: no files (%v)", c.pattern, err)
		}
		for _, path := range paths {
			clip, err := mocap.Load(path, mocap.LoadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if body := detect(t, testrig.Renamed(clip)); parts(clip.Skeleton, body) != c.parts || body.Up != c.up || body.Metres != c.metres {
				t.Errorf("%s: %s, up %v, unit %v", path, parts(clip.Skeleton, body), body.Up, body.Metres)
			}
			clip = clip.Slice(0, min(clip.Frames(), 200))
			for i, other := range []*skeleton.Clip{testrig.ZUp(clip), testrig.UnderRoot(testrig.Scaled(clip, 3.7)), testrig.AlongX(clip)} {
				if got := parts(other.Skeleton, detect(t, other)); got != c.parts {
					t.Errorf("%s, rewrite %d: %s", path, i, got)
				}
			}
		}
	}
}
