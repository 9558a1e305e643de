package defuse_test

import (
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const loop = `
	(W) mov (2|M0) r20.0<1>:d 0:w
	(W) mov (1|M0) r20.1<1>:d 1:w
	LOOP:
	(W) add (1|M0) r21.0<1>:d r20.0<0;1,0>:d r4.0<0;1,0>:d
	(W&f0.0) mov (1|M0) r20.0<1>:d r21.0<0;1,0>:d
	(W&f0.0) jmpi LOOP
	(W) add (1|M0) r22.0<1>:d r20.1<0;1,0>:d r21.1<0;1,0>:d`

func TestChainsFollowBytesRoundALoop(t *testing.T) {
	chains := defuse.Of(flow.Build(kerneltest.Kernel(t, decode.Xe2, loop)))
	for _, c := range []struct {
		name  string
		links []defuse.Link
		role  flow.Role
		want  []int32
	}{
		{"a value from before the loop, or from its last round", chains.Defs(2), flow.Src0, []int32{0, 3}},
		{"an input", chains.Defs(2), flow.Src1, []int32{defuse.Entry}},
		{"only the last write of the very bytes", chains.Defs(5), flow.Src0, []int32{1}},
		{"the readers of the first write", chains.Uses(0), flow.Src0, []int32{2}},
		{"what a predicated write may keep", chains.Kept(3), flow.Dst, []int32{0, 3}},
	} {
		var got []int32
		for _, link := range c.links {
			if link.Reader == c.role {
				got = append(got, link.Instr)
			}
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
	if chains.ReadsUndefined(5, flow.Src0) || !chains.ReadsUndefined(5, flow.Src1) {
		t.Error("of the last instruction's sources, only r21.1 is undefined")
	}
}
