package diff

import (
	"iter"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/flow"
)

// A waitEdit is an instruction of the kernel that lacks a wait, and its counterpart
// in the kernel that has it. A sync has no counterpart, so one of them is then None.
type waitEdit struct{ exposed, safe int32 }

// editedWaits finds why a consumer in x does not wait for a producer as it does in
// other. A race shows at the consumer, but the edit may be anywhere on the way: the
// producer may have lost its token, or an instruction between the two its wait. With no
// better answer, it gives the consumer.
func (x *exposure) editedWaits(other *exposure, producer, consumer int32) []waitEdit {
	atConsumer := []waitEdit{{consumer, x.partner[consumer]}}
	from, to := x.partner[producer], x.partner[consumer]
	if from == None || to == None {
		return atConsumer
	}
	ours, theirs := &x.Code[producer], &other.Code[from]
	if setsToken(ours) != setsToken(theirs) {
		return []waitEdit{{producer, from}}
	}
	for safe := range wayBack(other.Outline, from, to) {
		wait := waitFor(theirs, &other.Code[safe])
		switch exposed := other.partner[safe]; {
		case wait == (awaited{}):
		case !other.IsOp(safe):
			if edits := x.editedSync(other, safe, func(in *decode.Instruction) bool { return waitFor(ours, in) == wait }); edits != nil {
				return edits
			}
		case exposed != None && waitFor(ours, &x.Code[exposed]) != wait:
			if exposed != consumer && x.Code[exposed].SWSB == other.Code[safe].SWSB {
				return []waitEdit{{producer, from}} // the wait is as it was, but the producer has another token
			}
			return []waitEdit{{exposed, safe}}
		}
	}
	return atConsumer
}

// editedSync says what became of a sync of other's, or nil if x has one at the same place that is as good.
func (x *exposure) editedSync(other *exposure, sync int32, asGood func(*decode.Instruction) bool) []waitEdit {
	next := sync
	for int(next) < len(other.Code) && other.partner[next] == None {
		next++
	}
	edits := []waitEdit{{None, sync}}
	if int(next) == len(other.Code) {
		return edits
	}
	ours, theirs := syncsBefore(x.Outline, other.partner[next]), syncsBefore(other.Outline, next)
	if slices.ContainsFunc(ours, func(i int32) bool { return asGood(&x.Code[i]) }) {
		return nil
	}
	if n := slices.Index(theirs, sync); n >= 0 && len(ours) == len(theirs) && x.Code[ours[n]].Raw != other.Code[sync].Raw {
		edits = append(edits, waitEdit{ours[n], None})
	}
	return edits
}

// syncsBefore lists the waits between operation i and the one before it.
func syncsBefore(o *form.Outline, i int32) (syncs []int32) {
	for i--; i >= 0 && !o.IsOp(i); i-- {
		if o.Facts[i].Effect == flow.Wait {
			syncs = append(syncs, i)
		}
	}
	return syncs
}

func setsToken(in *decode.Instruction) bool { return arch.Annotation(in).Mode == decode.TokenSet }

// awaited is how far one instruction waits for another. The zero value is not at all.
type awaited struct {
	sources, result bool
	distance        uint8
}

func waitFor(producer, in *decode.Instruction) awaited {
	waits := arch.WaitsOf(in)
	if pipe := arch.PipeOf(producer); pipe.InOrder() && waits.Finished[pipe] <= arch.MaxDistance {
		return awaited{distance: waits.Finished[pipe]}
	}
	if !setsToken(producer) {
		return awaited{}
	}
	token := arch.Tokens(1) << producer.SWSB.Token
	return awaited{sources: waits.Sources&token != 0, result: waits.Results&token != 0}
}

// longestWay bounds how far from a consumer its lost wait is looked for.
const longestWay = 1024

// wayBack yields the instructions from a consumer back to just after its producer, in
// code order, and round the loop that holds both if the producer comes later.
func wayBack(o *form.Outline, producer, consumer int32) iter.Seq[int32] {
	first, last := int32(0), int32(None)
	for n := o.Graph.Blocks[o.Facts[producer].Block].Loop; n >= 0 && producer >= consumer; n = o.Loops[n].Parent {
		if start := o.Graph.Blocks[o.Loops[n].First].Start; start <= consumer {
			first, last = start, o.Graph.Blocks[o.Loops[n].Last].End-1
			break
		}
	}
	return func(yield func(int32) bool) {
		for i, steps := consumer, 0; i >= 0 && steps < longestWay && (i != producer || steps == 0) && yield(i); steps++ {
			if i--; i < first {
				i = last
			}
		}
	}
}
