package compare

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/reason"
)

// Cause is a group of like changes. The first of them stands for all.
type Cause struct {
	Reasons reason.List // the first one's leading reasons, if it has any
	// Before and After are copies of the first one's instructions, or nil where it has none.
	Before, After *decode.Instruction
	Varied        bool // not all have the numbers that Reasons has

	Classes diff.Classes
	Count   int
	Changes []int32 // indices in the result's Changes
}

// OfWholeKernel says that the cause is in no instruction.
func (c *Cause) OfWholeKernel() bool { return c.Before == nil && c.After == nil }

// Headline is the cause's reasons, less the particulars of a change to the whole kernel.
func (c *Cause) Headline() reason.List {
	if c.OfWholeKernel() {
		return c.Reasons.Topic()
	}
	return c.Reasons
}

// rank puts first what a reader most needs to know.
func (c *Cause) rank() int {
	return slices.Index([]bool{
		c.Classes&diff.ClassHazard != 0,
		c.OfWholeKernel(),
		c.Classes&diff.ClassNumerics != 0 && c.Classes&diff.ClassDataflow == 0,
		c.Classes&(diff.ClassMemory|diff.ClassControl) != 0,
		c.Classes&diff.ClassNumerics != 0,
		c.Classes&diff.ClassDataflow == 0,
		true,
	}, true)
}

// Likeness is equal for two changes of a result if one can stand for the other.
type Likeness struct {
	hasA, hasB bool
	operation  operation
	reasons    int // from a numbering
	classes    diff.Classes
}

// operation is what an instruction's mnemonic says, such as dpas.8x8.
type operation struct {
	op                   decode.Op
	math                 decode.MathFunc
	sync                 decode.SyncFunc
	unit                 message.Unit
	table, depth, repeat uint8
	branchControl        bool
}

func operationOf(in *decode.Instruction) operation {
	return operation{in.Op, in.Math, in.Sync, in.Send.Unit, in.Table, in.Depth, in.Repeat, in.Options.Has(decode.BranchControl)}
}

// numbering gives lists of reasons one number if they differ only in their
// particulars. It is a trie: each list is a shorter one and its last reason.
type numbering map[extension]int

type extension struct {
	prefix int
	last   reason.Reason
}

func (numbers numbering) of(list reason.List) (n int) {
	for _, r := range list {
		next := extension{n, r.General()}
		if numbers[next] == 0 {
			numbers[next] = len(numbers) + 1
		}
		n = numbers[next]
	}
	return n
}

// groupChanges gathers the changes into causes, the gravest and then the
// largest first. Changes have one cause if their leading reasons are alike,
// whatever the instruction; those without a reason go by their operation.
// What may alter a float is never hidden among what cannot.
func (r *Result) groupChanges() {
	numbers, causeOf := numbering{}, map[Likeness]*Cause{}
	r.Likeness = make([]Likeness, len(r.Diff.Changes))
	for n, change := range r.Diff.Changes {
		reasons, before, after := r.Reasons[n], r.Before.instruction(change.A), r.After.instruction(change.B)
		newer := cmp.Or(after, before)
		if newer == nil {
			r.Causes = append(r.Causes, &Cause{Reasons: reasons, Classes: change.Classes, Count: 1, Changes: []int32{int32(n)}})
			continue
		}
		like := Likeness{before != nil, after != nil, operationOf(newer), numbers.of(reasons), change.Classes}
		r.Likeness[n] = like
		if len(reasons) > 0 {
			like = Likeness{reasons: numbers.of(reasons.Lead())}
		}
		like.classes = change.Classes & diff.ClassNumerics
		c := causeOf[like]
		if c == nil {
			c = &Cause{Reasons: reasons.Lead(), Before: copyOf(before), After: copyOf(after)}
			causeOf[like], r.Causes = c, append(r.Causes, c)
		}
		c.Varied = c.Varied || !slices.Equal(c.Reasons, reasons.Lead())
		c.Classes, c.Count, c.Changes = c.Classes|change.Classes, c.Count+1, append(c.Changes, int32(n))
	}
	slices.SortStableFunc(r.Causes, func(a, b *Cause) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.Count, a.Count))
	})
}

func (s Side) instruction(i int32) *decode.Instruction {
	if i == diff.None {
		return nil
	}
	return &s.Graph.Code[i]
}

// copyOf lets a cause outlive its kernels.
func copyOf(in *decode.Instruction) *decode.Instruction {
	if in == nil {
		return nil
	}
	return new(*in)
}
