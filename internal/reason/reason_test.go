package reason

import (
	"slices"
	"testing"
)

func TestWording(t *testing.T) {
	load := Instruction{"load", 0x4a0}
	for _, c := range []struct {
		list        List
		clauses     []string
		lead, topic int
	}{
		{nil, nil, 0, 0},
		{
			List{{Kind: ExecSize, Before: Number(8), After: Number(16)}, {Kind: Field, Subject: "L1", After: Name("cached")}, {Kind: NewDefinition, Operand: DataPayload, Other: load}},
			[]string{"8 -> 16 channels, L1 none -> cached", "the data payload now comes from the load at 0x4a0"}, 2, 3,
		},
		{
			List{{Kind: ArgumentLayout}, {Kind: Setting, Subject: "a$count", Before: Number(0), After: Number(4)}, {Kind: MoreSettings, Count: 2}},
			[]string{"argument layout: a$count 0 -> 4", "and 2 more"}, 2, 1,
		},
		{List{{Kind: NeedsToken, Subject: "RAW", Bytes: "r4", Token: "$3.dst", Other: load}}, []string{"RAW hazard on r4: needs $3.dst for the load at 0x4a0"}, 1, 1},
		{ControlBits(0x80, 0x400), []string{"hf denormals now kept, f denormals now flushed"}, 2, 2},
	} {
		if got := c.list.Clauses(); !slices.Equal(got, c.clauses) || len(c.list.Lead()) != c.lead || len(c.list.Topic()) != c.topic {
			t.Errorf("got %q, led by %q under %q; want %q", got, c.list.Lead(), c.list.Topic(), c.clauses)
		}
	}
}

func TestLikeReasons(t *testing.T) {
	for _, c := range []struct {
		a, b Reason
		like bool
	}{
		{Reason{Kind: NewDefinition, Other: Instruction{"load", 0x4a0}}, Reason{Kind: NewDefinition, Other: Instruction{"load", 0x90}}, true},
		{Reason{Kind: NewDefinition, Other: Instruction{"load", 0x90}}, Reason{Kind: NewDefinition, Other: Instruction{"mul", 0x90}}, false},
		{Reason{Kind: Field, Subject: "lanes", After: Number(8)}, Reason{Kind: Field, Subject: "lanes", After: Number(16)}, true},
		{Reason{Kind: Field, Subject: "lanes", After: Number(8)}, Reason{Kind: Field, Subject: "lanes"}, false},
		{Reason{Kind: Field, Subject: "L1", After: Name("cached")}, Reason{Kind: Field, Subject: "L3", After: Name("cached")}, false},
		{Reason{Kind: NowNull, Operand: Src0}, Reason{Kind: NowNull, Operand: Src1}, false},
	} {
		if (c.a.General() == c.b.General()) != c.like {
			t.Errorf("%q and %q: alike should be %v", c.a, c.b, c.like)
		}
	}
}
