package proof

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
)

// holdsOnEntry checks a claim where execution may begin. Inputs compare by
// position. Undefined bytes that are sure to be read do too. Those that only
// some paths or channels leave undefined may have been renamed, one to one:
// whatever one kernel can then find in them, so can the other.
func (v *prover) holdsOnEntry(c *claim) (Failure, bool) {
	switch kind := v.entries[c.block].kind; {
	case kind == noEntry:
		return 0, true
	case kind == callEntry:
		return OtherValue, c.shift == 0
	case c.ret != form.None:
		return OtherAddress, false
	}
	isInput := c.mask&(v.writesA.Inputs(int(c.cellA))|c.toA(v.writesB.Inputs(int(c.cellB)))) != 0
	v.atEntry = append(v.atEntry, *c)
	return OtherValue, c.shift == 0 || !isInput && !c.unwritten
}

// oneToOne confirms that no run reads one undefined value where the other
// kernel reads two. Two such reads in one run would have the claim of the later
// pass the block of the earlier, unless its channel was waiting there.
func (v *prover) oneToOne() Outcome {
	var rivals [][2]*claim
	passed := map[place]*passage{}
	for side := range int32(2) {
		claimants := map[int32][]*claim{}
		for n := range v.atEntry {
			c := &v.atEntry[n]
			for address := range c.addresses {
				others := claimants[address+side*c.shift]
				if slices.ContainsFunc(others, func(other *claim) bool { return other.place == c.place }) || !v.work.spend(len(others)) {
					continue
				}
				for _, other := range others {
					rivals, passed[c.place], passed[other.place] = append(rivals, [2]*claim{other, c}), newPassage(), newPassage()
				}
				claimants[address+side*c.shift] = append(others, c)
			}
		}
	}
	for at := range v.made {
		if p := passed[at.place]; p != nil && at.at >= 0 {
			p.blocks[at.at], p.skips = p.blocks[at.at] || at.local, p.skips || !at.when.always()
		}
	}
	for _, pair := range slices.Compact(rivals) {
		if x, y := passed[pair[0].place], passed[pair[1].place]; x.meets(y) || y.meets(x) || !v.work.spend(len(x.blocks)+len(y.blocks)) {
			return v.failOn(OtherValue, pair[1])
		}
	}
	return passIf(v.work >= 0, OutOfWork)
}

// A passage is where the claims about one place have been.
type passage struct {
	blocks map[int32]bool // true for those with a reader
	skips  bool           // some were limited to a channel, and so went round the blocks where it waits
}

func newPassage() *passage { return &passage{blocks: map[int32]bool{}} }

// meets reports whether p may pass one of other's readers.
func (p *passage) meets(other *passage) bool {
	for b := range p.blocks {
		if other.blocks[b] {
			return true
		}
	}
	return p.skips
}

// entry says how execution can come to a block.
type entry struct {
	kind  entryKind
	preds []int32
}

type entryKind uint8

const (
	noEntry     entryKind = iota
	threadEntry           // a thread may begin here
	callEntry             // unknown code may come here, so every register is an input
)

func findEntries(o *form.Outline) []entry {
	entries := make([]entry, len(o.Blocks)+1)
	for n, root := range o.Roots {
		kind := threadEntry
		if n > 0 && o.Kernel.Entries[n-1].Function {
			kind = callEntry
		}
		entries[o.BlockOf[root]].kind = max(entries[o.BlockOf[root]].kind, kind)
	}
	callsUnknown := slices.ContainsFunc(o.Blocks, func(block form.Block) bool {
		in := &o.Code[block.Last()]
		return in.Op == decode.Calla || in.Op == decode.Call && in.Src[0].Kind != decode.Label
	})
	for n, block := range o.Blocks {
		entries[n].preds = block.Preds
		if len(block.Preds) > 0 || entries[n].kind != noEntry {
			continue
		}
		// Code is not excused for looking unreachable.
		if entries[n].preds = []int32{int32(n) - 1}; callsUnknown {
			entries[n] = entry{kind: callEntry}
		}
	}
	return entries
}
