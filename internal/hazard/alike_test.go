package hazard_test

import (
	"reflect"
	"testing"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestKernelsThatAreAlikeHaveOneReport(t *testing.T) {
	alike, differing := 0, 0
	for _, c := range kerneltest.Read(t, casesFile) {
		before, code := flow.Build(kerneltest.Decode(t, c.Platform, c.Code)), c.Code
		want := hazard.Analyze(before)
		for bit := range 8 * len(code) {
			code[bit/8] ^= 1 << (bit % 8)
			flipped, _ := arch.Decoder(c.Platform).Decode(code)
			code[bit/8] ^= 1 << (bit % 8)
			after := flow.Build(flipped)
			switch isAlike, isSame := hazard.Alike(before, after), reflect.DeepEqual(hazard.Analyze(after), want); {
			case isAlike && !isSame:
				t.Errorf("%s: alike with bit %d flipped, but the report differs", c.Name, bit)
			case isAlike:
				alike++
			case !isSame:
				differing++
			}
		}
	}
	if alike == 0 || differing == 0 {
		t.Errorf("%d flips were alike and %d changed the report; want some of each", alike, differing)
	}
}
