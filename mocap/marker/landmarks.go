package marker

// A landmark is a place where laboratories put a marker, on the left side if
// there are two. It gives the marker's centre from its bone's joint on the
// standard body, and how much that varies, in centimetres.
type landmark struct {
	name       string
	bone       string
	at, spread [3]float64
	labels     string // other names: lower case, without side or punctuation
}

var midlineLandmarks = []landmark{
	{"sacrum", "Hips", [3]float64{0, 4, -12.5}, [3]float64{0.7, 1.5, 1.5}, "sacr sacral vsacral vsac sac s1 s2 waistback mpsis midpsis"},
	{"pelviscentre", "Hips", [3]float64{0, -6, 0}, [3]float64{0.7, 2, 1}, "hip midhip chip hipcenter"},
	{"lumbar", "Spine", [3]float64{0, 5, -9}, [3]float64{1, 6, 2}, "l1 l2 l3 l4 l5 lv1 lv2 lv3 lv4 lv5 t12 tv12"},
	{"navel", "Spine", [3]float64{0, 1, 13}, [3]float64{1, 3, 4}, "nave"},
	{"c7", "Spine1", [3]float64{0, 26.5, -6.5}, [3]float64{0.7, 1.5, 1.5}, "cv7 backtop spinetop"},
	{"t2", "Spine1", [3]float64{0, 22, -8.5}, [3]float64{0.7, 2.5, 1.5}, "tv2 t1 tv1 t3 tv3 t4"},
	{"t10", "Spine1", [3]float64{0, 4, -10.5}, [3]float64{0.7, 5, 1.5}, "tv10 t8 tv8 t7 tv7 t6 t9 mai"},
	{"jugular", "Spine1", [3]float64{0, 19.5, 7}, [3]float64{0.7, 2, 1.5}, "clav clavicle ij sjn jn ssn suprasternal manubrium"},
	{"xiphoid", "Spine1", [3]float64{0, 4, 12.5}, [3]float64{0.7, 4.5, 2}, "strn px sxs xiph xyph xp"},
	{"sternum", "Spine1", [3]float64{0, 14, 9.5}, [3]float64{1, 6, 2.5}, "chest ster stern sme"},
	{"neckcentre", "Spine1", [3]float64{0, 21, 1}, [3]float64{1, 4, 2}, "neck"},
	{"headtop", "Head", [3]float64{0, 17.5, 1}, [3]float64{1.5, 2, 3}, "tophead thead ariel vertex top"},
	{"forehead", "Head", [3]float64{0, 9, 11}, [3]float64{1.5, 3, 1.5}, "fronthead headfront fhead sgl glabella fron"},
	{"occiput", "Head", [3]float64{0, 7, -10}, [3]float64{1.5, 3, 1.5}, "rearhead headrear backhead headback"},
	{"nose", "Head", [3]float64{0, 2, 11}, [3]float64{1, 2, 1.5}, ""},
}

var sidedLandmarks = []landmark{
	{"asis", "Hips", [3]float64{12, 1.5, 6.8}, [3]float64{1.2, 1, 1}, "asi ias"},
	{"psis", "Hips", [3]float64{4.5, 4.5, -11.5}, [3]float64{1.2, 1.2, 1}, "psi ips"},
	{"waistfront", "Hips", [3]float64{13, 2, 6.5}, [3]float64{2.5, 2, 1.5}, "fwt frontwaist hipfront fhip"},
	{"waistback", "Hips", [3]float64{7.5, 4.5, -11}, [3]float64{3, 2, 1.5}, "bwt backwaist hipback bhip"},
	{"iliaccrest", "Hips", [3]float64{15.5, 6, -1}, [3]float64{2, 3, 3}, "ict ic ilc ilcr iliac crest mwt waist"},
	{"hipcentre", "Hips", [3]float64{8.8, -6, 0}, [3]float64{1, 1, 1}, "hjc hipjc hipcenter hipjoint"},
	{"back", "Spine1", [3]float64{8, 11, -11}, [3]float64{4, 6, 2}, "bak bac offset off scapula scap sia srs"},
	{"collarbone", "Spine1", [3]float64{9, 20, 5}, [3]float64{5, 2.5, 3}, "cla clav clavicle"},
	{"headfront", "Head", [3]float64{6, 8.5, 8}, [3]float64{1.5, 2, 1.5}, "fhd fronthead fhead ah"},
	{"temple", "Head", [3]float64{7, 6.5, 6.5}, [3]float64{1.5, 2, 2}, ""},
	{"headback", "Head", [3]float64{6, 7.5, -7}, [3]float64{1.5, 2, 1.5}, "bhd backhead bhead ph"},
	{"headside", "Head", [3]float64{8.5, 5, 0}, [3]float64{1.5, 4, 3}, "head ear"},
	{"eye", "Head", [3]float64{3.2, 5, 9}, [3]float64{1, 2, 1.5}, ""},

	{"acromion", "Shoulder", [3]float64{14.5, 4.5, -1}, [3]float64{1.5, 1, 2}, "sho shoulder shou acromium acr acro ac sae caj shouldertop sat"},
	{"shoulderfront", "Shoulder", [3]float64{14, 0, 6}, [3]float64{2.5, 2.5, 1.5}, "fsh ash frontshoulder"},
	{"shoulderback", "Shoulder", [3]float64{13, 1, -7}, [3]float64{3, 3, 1.5}, "bsh psh saa backshoulder"},
	{"shouldercentre", "Shoulder", [3]float64{15, -1, 0}, [3]float64{1, 1, 1}, "sjc shoulderjc shouldercenter"},
	{"elbow", "Arm", [3]float64{29, 4.4, -0.5}, [3]float64{1.2, 0.7, 1.2}, "elb elbo elbowlat latelbow lelbow hle lel lee elbowout lelb elbl ele"},
	{"elbowmedial", "Arm", [3]float64{29, -4.2, -0.5}, [3]float64{1.2, 1, 1.2}, "elbowmed medelbow melbow hme mel mee mep iel elbowin elbin melb elbm elm"},
	{"olecranon", "ForeArm", [3]float64{0, 0, -3.2}, [3]float64{1.5, 1, 1}, "uoa"},
	{"elbowcentre", "Arm", [3]float64{29, 0, 0}, [3]float64{0.7, 0.7, 0.7}, "ejc elbowjc elbowcenter"},
	{"wrist", radius, [3]float64{25, 2.7, 0}, [3]float64{1.2, 1, 1.5}, "wri wris wr"},
	{"wristthumb", radius, [3]float64{24.5, 1, 3.8}, [3]float64{1.2, 1.2, 1.5}, "wra rsp rs wristlat latwrist lwrist wristin iwr faradius radius rad lw wrr"},
	{"wristlittle", radius, [3]float64{24.5, 1, -3.8}, [3]float64{1.2, 1.2, 1.5}, "wrb usp us wristmed medwrist mwrist wristout owr faulna ulna uln mw wru"},
	{"barthumb", radius, [3]float64{25, 3.2, 7}, [3]float64{1.2, 0.6, 1.5}, ""},
	{"barlittle", radius, [3]float64{25, 3.2, -7}, [3]float64{1.2, 0.6, 1.5}, ""},
	{"wristcentre", radius, [3]float64{25.5, 0, 0}, [3]float64{0.7, 0.7, 0.7}, "wjc wristjc wristcenter"},
	{"knuckle", "Hand", [3]float64{7.5, 2.5, 0.5}, [3]float64{2, 0.7, 1.2}, "fin finger hm3 mc3"},
	{"knuckle2", "Hand", [3]float64{8, 2.2, 2.5}, [3]float64{2, 0.7, 1}, "hm2 mc2 ihand handin"},
	{"knuckle5", "Hand", [3]float64{7, 2, -3}, [3]float64{2, 0.7, 1}, "hm5 mc5 ohand handout"},

	{"trochanter", "UpLeg", [3]float64{9, -1.5, -1}, [3]float64{2, 2, 2}, "ftc gt gtr gtro tro troc troch greatertrochanter hip"},
	{"thighupper", "UpLeg", [3]float64{10, -21, 0}, [3]float64{3, 6, 4}, ""},
	{"thighfront", "UpLeg", [3]float64{2, -28, 8}, [3]float64{5, 7, 3}, "thap thad thighfrontlow"},
	{"knee", "UpLeg", [3]float64{6, -42, 0}, [3]float64{1, 1, 0.8}, "kne kneelat latknee lknee fle lfc le lek kneeout lepi kn lkn knl"},
	{"kneemedial", "UpLeg", [3]float64{-6, -42, 0}, [3]float64{1, 1, 0.8}, "kneemed medknee mknee fme mfc me mek knm kni knein kneein mepi mkn mkne knem"},
	{"patella", "UpLeg", [3]float64{0, -37, 6.5}, [3]float64{1, 3, 1.5}, "pas pat"},
	{"kneecentre", "UpLeg", [3]float64{0, -42, 0}, [3]float64{0.7, 0.7, 0.7}, "kjc kneejc kneecenter"},
	{"fibulahead", "Leg", [3]float64{5.5, -6, -1.5}, [3]float64{1, 1.5, 1.2}, "fax hf fib"},
	{"tuberosity", "Leg", [3]float64{0.5, -7, 5}, [3]float64{1, 2, 1}, "ttc tt tub"},
	{"shin", "Leg", [3]float64{1, -19, 4.5}, [3]float64{4, 8, 3}, "tiap tiad shankfront shinfronthigh"},
	{"ankle", "Leg", [3]float64{4.5, -42, -0.7}, [3]float64{0.7, 0.6, 0.7}, "ank ankl anklelat latankle lankle fal lmal lm ankleout latmal latmalleolus lma anl"},
	{"anklemedial", "Leg", [3]float64{-4.3, -41, 0.7}, [3]float64{0.8, 0.8, 0.8}, "anklemed medankle mankle tam mmal mm med ankin anklein medmal medmalleolus mma mank ankm anm"},
	{"anklecentre", "Leg", [3]float64{0, -41.5, 0}, [3]float64{0.7, 0.7, 0.7}, "ajc anklejc anklecenter"},
	{"heel", "Foot", [3]float64{0, -3, -7}, [3]float64{0.8, 1.2, 1}, "hee hel fcc cal calc ca calcaneus heelback"},
	{"toe", "Foot", [3]float64{-0.5, -2.2, 14}, [3]float64{1.5, 0.8, 2.5}, ""},
	{"metatarsal1", "Foot", [3]float64{-4, -3.2, 13.5}, [3]float64{1.2, 1, 1.5}, "mt1 fm1 1meta meta1 met1 1mt mth1 1mh fmh fm toemed toein forefoot1"},
	{"metatarsal2", "Foot", [3]float64{-0.5, -2.2, 13.5}, [3]float64{1, 0.8, 1.2}, "mt2 fm2 2meta meta2 met2 2mt mth2 smh sm forefoot2"},
	{"metatarsal5", "Foot", [3]float64{5, -3.8, 12.5}, [3]float64{1.2, 1, 3}, "mt5 fm5 5meta meta5 met5 5mt mth5 5mh vmh vm toelat toeout forefoot5"},
	{"instep", "Foot", [3]float64{0, 0, 7.5}, [3]float64{3, 1.5, 2.5}, "midfootsup"},
	{"footlateral", "Foot", [3]float64{5, -3.5, 7}, [3]float64{1.2, 1.5, 4}, "midfootlat footlat fmt vmb"},
	{"footmedial", "Foot", [3]float64{-4, -3, 8}, [3]float64{1.2, 1.5, 4}, "midfootmed footmed fmb"},
	{"toetip", "ToeBase", [3]float64{-1, 1.8, 6}, [3]float64{1.5, 1, 2}, "bigtoe hallux hlx hal pm dp1 footindex"},
	{"littletoe", "ToeBase", [3]float64{4, 1, 2}, [3]float64{1.5, 1, 2}, "smalltoe"},
}

// boneWords are the labels, less any number, of markers that are known only to
// be somewhere on a bone, as those of a cluster are. A word of five letters or
// more may also be the start of a label.
var boneWords = []struct{ bone, words string }{
	{"Hips", "hips pelvis pelv pel pv"},
	{"Spine", "spine"},
	{"Spine1", "thorax trunk torso trk bbac"},
	{"Head", "head"},
	{"Arm", "arm upperarm uparm uarm uarmhigh upa ua ar bicep tricep delt hum humerus"},
	{"ForeArm", "forearm lowerarm farm frm fra fa fasuperior"},
	{"Hand", "hand hnd thumb"},
	{"UpLeg", "upleg upperleg thigh thig thi th lthi femur"},
	{"Leg", "leg lowerleg shank shan shn sha lsha shk sk sh tib tb tibia calf"},
	{"Foot", "foot foo ft"},
	{"ToeBase", "toebase"},
}

// medialTwin names the landmark across the joint from a lateral one. Labels
// that were cut to four characters are the same for both.
var medialTwin = map[string]string{"knee": "kneemedial", "ankle": "anklemedial", "elbow": "elbowmedial"}

// keypoints are what labels mean in a set made from video, which names joints.
var keypoints = map[string]string{
	"trochanter": "hipcentre", "knee": "kneecentre", "ankle": "anklecentre",
	"acromion": "shouldercentre", "elbow": "elbowcentre", "wrist": "wristcentre",
}
