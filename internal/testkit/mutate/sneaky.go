package mutate

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// SneakyFaults lists faults that look like noise: they change only register
// names, order, waits or layout. A differ must find them, in however many lines.
func SneakyFaults() []Fault {
	return []Fault{
		{Name: "operands swapped", plant: (*edit).swapOperands},
		{Name: "source shifted", plant: (*edit).shiftSource},
		{Name: "source from its neighbour", plant: (*edit).borrowSource},
		{Name: "other flag", plant: (*edit).readOtherFlag},
		{Name: "use before definition", plant: (*edit).useBeforeDefinition},
		{Name: "accesses swapped", plant: (*edit).swapAccesses},
		{Name: "$N.dst weakened", plant: (*edit).weakenTokenWait},
		{Name: "distance dropped", plant: (*edit).dropDistance},
		{Name: "table padded", plant: (*edit).padTable},
	}
}

func (e *edit) swapOperands(at int32) bool {
	in := &e.Code[at]
	ordered := in.Op == decode.Shl || in.Op == decode.Shr || in.Op == decode.Asr ||
		in.Op == decode.Sel && in.Predicate.Control != decode.PredicateNone ||
		in.Op == decode.Cmp && in.Condition != decode.ConditionEQ && in.Condition != decode.ConditionNE
	a, b := in.Src[0], in.Src[1]
	if !ordered || a.File != decode.FileGRF || b.File != decode.FileGRF || a.Type != b.Type || a == b {
		return false
	}
	in = e.change(at)
	in.Src[0], in.Src[1] = b, a
	return true
}

// producer finds the last instruction before at in its block that feeds it, or -1.
func (e *edit) producer(at int32) int32 {
	for i := at - 1; i >= e.block(at).Start; i-- {
		if e.feeds(i, at) {
			return i
		}
	}
	return -1
}

// readsResult reports whether at has one register source, which is a result of its block.
func (e *edit) readsResult(at int32) bool {
	in := &e.Code[at]
	return e.Facts[at].Effect == flow.Pure && in.Src[0].Kind == decode.Direct && in.Src[0].File == decode.FileGRF &&
		in.Src[1].Kind == decode.Immediate && in.Src[2].Kind == decode.Absent && e.producer(at) >= 0
}

// shiftSource reads the scalar next to the right one.
func (e *edit) shiftSource(at int32) bool {
	if !e.readsResult(at) || e.Code[at].ExecSize != 1 {
		return false
	}
	src := &e.change(at).Src[0]
	src.Offset ^= uint8(src.Type.Bits() / 8)
	e.insertBefore(at, e.drain())
	return true
}

// borrowSource reads the source of a like instruction just before, as unrolled code has.
func (e *edit) borrowSource(at int32) bool {
	if at == e.block(at).Start || !e.readsResult(at) || !e.readsResult(at-1) {
		return false
	}
	own, other := e.Code[at].Src[0], e.Code[at-1].Src[0]
	if own.Reg == other.Reg || e.producer(at) == at-1 {
		return false
	}
	if own.Reg = other.Reg; own != other || e.Code[at].ExecSize != e.Code[at-1].ExecSize {
		return false
	}
	e.change(at).Src[0] = own
	return true
}

// readOtherFlag takes a predicate that the instruction before has just set.
func (e *edit) readOtherFlag(at int32) bool {
	in := &e.Code[at]
	if at == e.block(at).Start || in.Predicate.Control != decode.PredicateSeq || in.Condition != decode.ConditionNone ||
		e.Code[at-1].Op != decode.Cmp || e.Code[at-1].Flag != in.Flag {
		return false
	}
	e.change(at).Flag.Reg ^= 1
	return true
}

func (e *edit) swapWithNext(at int32, fit func(next int32) bool) bool {
	next := at + 1
	if next == e.block(at).End || e.pinned[next] || !e.useful[next] || e.chained(at) || e.chained(next) || !fit(next) {
		return false
	}
	e.move(at, next)
	return true
}

// useBeforeDefinition leaves out updates in place, which may commute.
func (e *edit) useBeforeDefinition(at int32) bool {
	return e.swapWithNext(at, func(next int32) bool {
		return e.Facts[at].Effect == flow.Pure && e.Facts[next].Effect == flow.Pure &&
			e.Code[at].Op != decode.Mov && e.feeds(at, next) && !e.feeds(next, at)
	})
}

// swapAccesses swaps a store with a load or store that may alias it.
func (e *edit) swapAccesses(at int32) bool {
	return e.swapWithNext(at, func(next int32) bool {
		a, b := e.Facts[at], e.Facts[next]
		return a.Effect == flow.Store && (b.Effect == flow.Store || b.Effect == flow.Load) &&
			a.Spaces&b.Spaces&flow.Global != 0 && e.Code[at].Src[0] != e.Code[next].Src[0]
	})
}

func (e *edit) weakenTokenWait(at int32) bool {
	wait := e.tokenWaitFor(at)
	if wait != 0 { // on a sync of its own, since not every distance goes with .src
		e.dropToken(wait)
		e.insertBefore(wait, e.wait(decode.SWSB{Mode: decode.TokenSrc, Token: e.Code[wait].SWSB.Token}))
	}
	return wait != 0
}

// dropDistance takes the wait from an instruction that the one before feeds.
func (e *edit) dropDistance(at int32) bool {
	in := &e.Code[at]
	if at == e.block(at).Start || in.SWSB.Distance != 1 || in.SWSB.Mode != decode.TokenNone ||
		e.Facts[at-1].Effect != flow.Pure || e.Code[at-1].SWSB.Mode == decode.TokenSet || e.chained(at) || !e.feeds(at-1, at) {
		return false
	}
	e.change(at).SWSB = decode.SWSB{}
	return true
}

// padTable puts a nop, which is filler anywhere else, into the jump table that
// follows at.
func (e *edit) padTable(at int32) bool {
	n := slices.IndexFunc(e.Tables, func(t flow.JumpTable) bool { return t.Jump > at && len(t.Entries) > 1 })
	if n < 0 || !e.useful[e.Tables[n].Jump] {
		return false
	}
	e.insertAfter(e.Tables[n].Entries[0], decode.Instruction{Platform: e.Kernel.Platform, Size: 16, Op: decode.Nop, ExecSize: 1})
	return true
}
