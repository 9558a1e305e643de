package mutate

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/flow"
)

// Fault is a kind of change to a kernel's meaning.
type Fault struct {
	Name string
	// plant makes the change at a useful instruction, if it fits there.
	plant func(e *edit, at int32) bool
	// behindTable confines it to the blocks that only a jump table reaches.
	behindTable bool
}

// Faults lists the small faults that a differ must find and report in a few lines.
func Faults() []Fault {
	return []Fault{
		{Name: "constant", plant: (*edit).changeConstant},
		{Name: "opcode", plant: (*edit).changeOpcode},
		{Name: "condition", plant: (*edit).changeCondition},
		{Name: "predicate sense", plant: (*edit).invertPredicate},
		{Name: "negation", plant: (*edit).negateSource},
		{Name: "type", plant: (*edit).changeType},
		{Name: "descriptor", plant: (*edit).changeDescriptor},
		{Name: "dpas trade a source", plant: (*edit).tradeDpasSources},
		{Name: "store over barrier", plant: (*edit).moveStoreOverBarrier},
		{Name: "dropped $N.dst", plant: (*edit).dropTokenWait},
		{Name: "open fence", plant: (*edit).openFence},
		{Name: "float across cr0", plant: (*edit).moveFloatMode},
		{Name: "behind a jump table", plant: (*edit).changeConstant, behindTable: true},
	}
}

func (e *edit) changeConstant(at int32) bool {
	n := slices.IndexFunc(e.Code[at].Src[:], func(o decode.Operand) bool { return o.Kind == decode.Immediate })
	if n < 0 || e.Facts[at].Effect != flow.Pure || e.Code[at].Op == decode.Bfn {
		return false
	}
	e.change(at).Src[n].Imm ^= 1
	return true
}

func (e *edit) changeOpcode(at int32) bool {
	in := &e.Code[at]
	// With these second sources, the two operations may agree.
	if in.Src[1] == in.Src[0] || in.Src[1].Kind == decode.Immediate && in.Src[1].Imm == 0 {
		return false
	}
	var op decode.Op
	switch float := in.Dst.Type.IsFloat(); {
	case in.Op == decode.And:
		op = decode.Or
	case in.Op == decode.Or || in.Op == decode.Xor:
		op = decode.And
	case in.Op == decode.Shl:
		op = decode.Shr
	case in.Op == decode.Shr:
		op = decode.Shl
	case in.Op == decode.Add && float:
		op = decode.Mul
	case in.Op == decode.Mul && float:
		op = decode.Add
	default:
		return false
	}
	e.change(at).Op = op
	return true
}

func (e *edit) changeCondition(at int32) bool {
	opposites := [...]decode.Condition{
		decode.ConditionEQ, decode.ConditionLT, decode.ConditionGT,
		decode.ConditionLE, decode.ConditionGE, decode.ConditionNE,
	}
	in := &e.Code[at]
	n := slices.Index(opposites[:], in.Condition)
	if n < 0 || in.Op != decode.Cmp && in.Op != decode.Sel || in.Src[0] == in.Src[1] {
		return false
	}
	e.change(at).Condition = opposites[len(opposites)-1-n]
	return true
}

func (e *edit) invertPredicate(at int32) bool {
	in := &e.Code[at]
	if in.Predicate.Control == decode.PredicateNone || in.Op == decode.Sel && in.Src[0] == in.Src[1] {
		return false
	}
	e.change(at).Predicate.Invert = !in.Predicate.Invert
	return true
}

func (e *edit) negateSource(at int32) bool {
	in := &e.Code[at]
	if in.Op != decode.Add && in.Op != decode.Mad || in.Src[0].File != decode.FileGRF {
		return false
	}
	e.change(at).Src[0].Modifier ^= decode.Negate
	return true
}

// changeType changes a source's type only where that changes its value: in a
// dpas, and where it is widened or converted.
func (e *edit) changeType(at int32) bool {
	twins := [...]decode.Type{decode.UB, decode.UW, decode.UD, decode.HF, decode.BF, decode.D, decode.W, decode.B}
	twin := func(t decode.Type) decode.Type { return twins[len(twins)-1-slices.Index(twins[:], t)] }
	in := &e.Code[at]
	src := in.Src[0]
	switch {
	case isDpas(in) && slices.Contains(twins[:], in.Src[1].Type) && in.Dst.Type.Bits() == 32 &&
		slices.Contains(twins[:], in.Src[2].Type):
		in = e.change(at)
		in.Src[1].Type, in.Src[2].Type = twin(in.Src[1].Type), twin(in.Src[2].Type)
	case (in.Op == decode.Mov || in.Op == decode.Add) && src.File == decode.FileGRF &&
		slices.Contains(twins[:], src.Type) && !src.Type.IsFloat() &&
		(in.Dst.Type.IsFloat() || in.Dst.Type.Bits() > src.Type.Bits()):
		e.change(at).Src[0].Type = twin(src.Type)
	default:
		return false
	}
	return true
}

// changeDescriptor changes a message's cache controls or its surface.
func (e *edit) changeDescriptor(at int32) bool {
	const (
		cacheControls  = 7 << 17
		uncached       = 1 << 17
		specialSurface = 0xF0
	)
	send := e.Code[at].Send
	if effect := e.Facts[at].Effect; effect != flow.Load && effect != flow.Store || send.Desc.InRegister {
		return false
	}
	switch desc := send.Desc.Value; {
	case send.Unit == message.UnitUGM && desc&cacheControls == uncached:
		e.change(at).Send.Desc.Value &^= cacheControls
	case send.Unit == message.UnitUGM:
		e.change(at).Send.Desc.Value = desc&^cacheControls | uncached
	case (send.Unit == message.UnitDC0 || send.Unit == message.UnitDC1) && uint8(desc) < specialSurface:
		e.change(at).Send.Desc.Value ^= 1
	default:
		return false
	}
	return true
}

// tradeDpasSources takes neighbours in a chain, which share their waits.
func (e *edit) tradeDpasSources(at int32) bool {
	if !isDpas(&e.Code[at]) || !e.Code[at].Options.Has(decode.Atomic) || at+1 == e.block(at).End {
		return false
	}
	a, b := &e.Code[at], &e.Code[at+1]
	if a.Op != b.Op || a.Repeat != b.Repeat || !e.independent(at, at+1) {
		return false
	}
	for n := 1; n <= 2; n++ {
		if a.Src[n] != b.Src[n] && a.Src[n].Type == b.Src[n].Type {
			e.change(at).Src[n], e.change(at + 1).Src[n] = b.Src[n], a.Src[n]
			return true
		}
	}
	return false
}

// nextFree finds the first wanted instruction after at in its block, if at
// is independent of all before it. It gives 0 otherwise.
func (e *edit) nextFree(at int32, wanted func(int32) bool) int32 {
	for i := at + 1; i < e.block(at).End && !e.chained(at); i++ {
		if wanted(i) && !e.pinned[i] && !e.chained(i) {
			return i
		}
		if !e.independent(at, i) {
			break
		}
	}
	return 0
}

// moveStoreOverBarrier moves a store to after the wait for the next barrier.
func (e *edit) moveStoreOverBarrier(at int32) bool {
	if e.Facts[at].Effect != flow.Store || e.Facts[at].Spaces == flow.Scratch {
		return false
	}
	to := e.nextFree(at, func(i int32) bool { return e.Code[i].Sync == decode.SyncBar })
	if to != 0 {
		e.move(at, to)
	}
	return to != 0
}

// moveFloatMode moves a write of cr0 to after the float operation that it governs.
func (e *edit) moveFloatMode(at int32) bool {
	if e.Code[at].Dst.File != decode.FileCR || e.Code[at].Dst.Offset != 0 {
		return false
	}
	to := e.nextFree(at, func(i int32) bool {
		return e.useful[i] && e.touches(i, func(a flow.Access) bool { return a.Role == flow.FloatMode })
	})
	if to != 0 {
		e.move(at, to)
	}
	return to != 0
}

// awaits reports whether the instruction waits for the token's holder to finish.
func awaits(in *decode.Instruction, token uint8) bool {
	return in.SWSB.Token == token && (in.SWSB.Mode == decode.TokenSet || in.SWSB.Mode == decode.TokenDst) ||
		in.Sync == decode.SyncAllWr && (in.Src[0].Kind != decode.Immediate || in.Src[0].Imm>>token&1 != 0)
}

// onlyWait finds the one instruction that waits for the token set at at, up to
// the first in the block that needs the wait. It gives 0 if there is not just one.
func (e *edit) onlyWait(at int32, needs func(int32) bool) int32 {
	if e.Code[at].SWSB.Mode != decode.TokenSet {
		return 0
	}
	wait := int32(0)
	for i := at + 1; i < e.block(at).End; i++ {
		if awaits(&e.Code[i], e.Code[at].SWSB.Token) {
			if wait != 0 || e.pinned[i] {
				return 0
			}
			wait = i
		}
		if needs(i) {
			return wait
		}
	}
	return 0
}

// tokenWaitFor finds the only $N.dst between a load and the first use of its result.
func (e *edit) tokenWaitFor(load int32) int32 {
	if e.Facts[load].Effect != flow.Load {
		return 0
	}
	if wait := e.onlyWait(load, func(i int32) bool { return e.feeds(load, i) }); e.Code[wait].SWSB.Mode == decode.TokenDst {
		return wait
	}
	return 0
}

func (e *edit) dropTokenWait(at int32) bool {
	wait := e.tokenWaitFor(at)
	if wait != 0 {
		e.dropToken(wait)
	}
	return wait != 0
}

func (e *edit) dropToken(at int32) {
	in := e.change(at)
	in.SWSB.Mode, in.SWSB.Token = decode.TokenNone, 0
}

// openFence drops the wait for a fence or, where the next message only shares
// its token, gives the fence a token that nothing there waits for.
func (e *edit) openFence(at int32) bool {
	if e.Facts[at].Effect != flow.Fence {
		return false
	}
	next := at
	wait := e.onlyWait(at, func(i int32) bool {
		next = i
		return slices.Contains([]flow.Effect{flow.Load, flow.Store, flow.Atomic, flow.Barrier, flow.End}, e.Facts[i].Effect)
	})
	if wait == 0 {
		return false
	}
	if e.Code[wait].SWSB.Mode == decode.TokenDst && !namesTokens(&e.Code[wait]) {
		e.dropToken(wait)
		return true
	}
	for token := range uint8(16) {
		if !slices.ContainsFunc(e.Code[at+1:next+1], func(in decode.Instruction) bool { return awaits(&in, token) }) {
			e.change(at).SWSB.Token = token
			e.insertBefore(at, e.tokenWaits(&e.Code[at])...)
			return true
		}
	}
	return false
}
