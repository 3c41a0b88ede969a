package data

import (
	"strings"
	"testing"
)

func TestTheEmbeddedModelIsSmallAndCredited(t *testing.T) {
	if m := Model(); len(m.Styles()) != 10 || !strings.Contains(m.Credit, "mocap.cs.cmu.edu") || len(styles) >= 3e6 {
		t.Errorf("%d bytes, styles %q, credit %q", len(styles), m.Styles(), m.Credit)
	}
}
