package form

import (
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// The test finds the fields by reflection, so it fails on a new one that renamed passes over.
func TestRenamedOverlooksOnlyWhatShapeDoes(t *testing.T) {
	overlooked := map[string]bool{}
	for _, c := range kerneltest.Read(t, "../../../internal/flow/testdata/footprints.txt") {
		for _, in := range append(kerneltest.Decode(t, c.Platform, c.Code).Instructions, decode.Instruction{Op: decode.Invalid}, decode.Instruction{Op: decode.Mov, Foreign: true}) {
			edited := in
			for name := range kerneltest.EachFieldFlipped(&edited) {
				if renamed(&in, &edited) {
					overlooked[name] = true
					if Shape(&in) != Shape(&edited) {
						t.Errorf("%v: a change of %s passes for renaming", in, name)
					}
					if Spelling(&in) != Spelling(&edited) {
						t.Errorf("%v: a change of %s alters the spelling", in, name)
					}
				}
			}
		}
	}
	for _, name := range []string{".Dst.Reg", ".Src.Offset", ".Flag.Reg", ".SWSB.Token", ".PC"} {
		if !overlooked[name] {
			t.Errorf("a change of %s never passes for renaming", name)
		}
	}
}
