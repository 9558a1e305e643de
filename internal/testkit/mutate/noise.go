package mutate

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// Noise is a set of changes that keep a kernel's meaning.
type Noise uint8

// The kinds of noise.
const (
	Registers Noise = 1 << iota
	Tokens
	Order
	Compaction
	AllNoise = Registers | Tokens | Order | Compaction
)

func (n Noise) String() string {
	switch n {
	case Registers:
		return "registers"
	case Tokens:
		return "tokens"
	case Order:
		return "order"
	case Compaction:
		return "compaction"
	case AllNoise:
		return "all noise"
	}
	return "some noise"
}

// A run is registers that some operand spans, and that so must stay together.
type run struct{ first, count int }

// permuteRegisters shuffles the runs that lie between two fixed ones.
func (e *edit) permuteRegisters(rng *rand.Rand) {
	if e.leavesKernel() {
		return
	}
	joined, fixed := e.registerConstraints()
	var renamed [256]uint8
	var movable []run
	place := func(end int) {
		rng.Shuffle(len(movable), func(i, j int) { movable[i], movable[j] = movable[j], movable[i] })
		for _, r := range movable {
			end -= r.count
			for n := range r.count {
				renamed[r.first+n] = uint8(end + n)
			}
		}
		movable = nil
	}
	for first, end := 0, 1; first < len(renamed); first, end = end, end+1 {
		for end < len(renamed) && joined[end] {
			end++
		}
		stays := slices.Contains(fixed[first:end], true)
		if stays {
			place(first)
		}
		movable = append(movable, run{first, end - first})
		if stays || end == len(renamed) {
			place(end)
		}
	}
	for _, place := range e.places {
		for _, o := range operands(&place[0]) {
			if o.Kind == decode.Direct && o.File == decode.FileGRF {
				o.Reg = renamed[o.Reg]
			}
		}
		if in := &place[0]; flow.ListsRegisters(in) {
			list := binary.LittleEndian.AppendUint64(nil, in.Src[0].Imm)
			for n, r := range list {
				list[n] = renamed[r]
			}
			in.Src[0].Imm = binary.LittleEndian.Uint64(list)
		}
	}
}

// leavesKernel reports whether something besides its direct operands knows
// the kernel's register numbers: an address in a0, a list in s0 that is not followed, or code elsewhere.
func (e *edit) leavesKernel() bool {
	return len(e.Opaque) > 0 || e.ReadsScalarAsData || Indirect(e.Kernel) ||
		slices.ContainsFunc(e.Kernel.Entries, func(entry decode.Entry) bool { return entry.Function }) ||
		slices.ContainsFunc(e.Code, func(in decode.Instruction) bool {
			return (in.Op == decode.Call || in.Op == decode.Calla) && in.Src[0].Kind != decode.Label
		})
}

// Indirect reports whether a kernel addresses registers through a0.
func Indirect(k *decode.Kernel) bool {
	return slices.ContainsFunc(k.Instructions, func(in decode.Instruction) bool {
		all := operands(&in)
		return slices.ContainsFunc(all[:], func(o *decode.Operand) bool { return o.Kind == decode.Indirect })
	})
}

// registerConstraints says which registers are joined to the one before, and
// which keep their number: the inputs, the payloads of EOTs, r127 and the last that
// the kernel is given, so that nothing crosses the limit of a register file.
func (e *edit) registerConstraints() (joined, fixed [256]bool) {
	const inputs = 16
	var read, written [256]bool
	size := e.Kernel.Platform.RegisterSize()
	for i := range int32(len(e.Code)) {
		for _, a := range e.Accesses(i) {
			if a.Start >= flow.AccBase {
				continue
			}
			first, last := operandSpan(&e.Code[i], a, size)
			for r := first; r <= min(last, len(joined)-1); r++ {
				joined[r] = joined[r] || r > first
				fixed[r] = fixed[r] || e.Code[i].Options.Has(decode.EOT)
				written[r] = written[r] || a.IsWrite()
				read[r] = read[r] || !a.IsWrite()
			}
		}
	}
	for r := range fixed {
		fixed[r] = fixed[r] || r < inputs || r == 127 || r == e.Kernel.Resources.Registers-1 || read[r] && !written[r]
	}
	return joined, fixed
}

// operandSpan gives the registers of the operand that an access is part of.
func operandSpan(in *decode.Instruction, a flow.Access, registerSize int) (first, last int) {
	first, last = int(a.Start)/registerSize, (a.End()-1)/registerSize
	if in.Op != decode.Send && in.Op != decode.Sendc || flow.IsGather(in) && !a.IsWrite() {
		return first, last
	}
	length := in.Send.DstLen
	if first = int(in.Dst.Reg); !a.IsWrite() {
		first, length = int(in.Src[a.Role].Reg), [...]int8{in.Send.Src0Len, in.Send.Src1Len}[a.Role]
	}
	return first, max(last, first+int(length)-1)
}

// renumberTokens keeps to the first 16 tokens if the kernel does.
func (e *edit) renumberTokens(rng *rand.Rand) {
	count := 16
	if slices.ContainsFunc(e.Code, func(in decode.Instruction) bool { return in.SWSB.Token >= 16 }) {
		count = 32
	}
	renamed := rng.Perm(count)
	for i, place := range e.places {
		in := &place[0]
		if in.SWSB.Mode != decode.TokenNone {
			in.SWSB.Token = uint8(renamed[in.SWSB.Token])
		}
		if namesTokens(in) && in.Src[0].Kind == decode.Immediate {
			set := in.Src[0].Imm >> count << count
			for token, to := range renamed {
				set |= in.Src[0].Imm >> token & 1 << to
			}
			e.change(int32(i)).Src[0].Imm = set
		}
	}
}

func namesTokens(in *decode.Instruction) bool {
	return in.Sync == decode.SyncAllRd || in.Sync == decode.SyncAllWr
}

// toggleCompaction changes the size of half the instructions that have two.
func (e *edit) toggleCompaction(rng *rand.Rand, compactable []bool) {
	for i, place := range e.places {
		if compactable[i] && !e.pinned[i] && rng.IntN(2) == 0 {
			place[0].Size ^= 8 | 16
		}
	}
}

// reorder shuffles windows of instructions that are independent of each other.
func (e *edit) reorder(rng *rand.Rand) {
	const longestWindow = 6
	for start := int32(0); int(start) < len(e.Code); start++ {
		if rng.IntN(4) != 0 {
			continue
		}
		if e.swappableInChain(start) {
			e.swapInChain(start)
			start++
			continue
		}
		end := start
		for end < min(start+longestWindow, e.block(start).End) && e.extendsWindow(start, end) {
			end++
		}
		if end-start > 1 {
			e.shuffle(rng, start, end)
			start = end
		}
	}
}

// extendsWindow allows one token to be set in a window, and so one message.
func (e *edit) extendsWindow(start, next int32) bool {
	switch e.Facts[next].Effect {
	case flow.Pure, flow.Prefetch, flow.Load, flow.Store:
	default:
		return false
	}
	special := func(a flow.Access) bool { return a.Traits&flow.Anywhere != 0 || a.Start >= flow.StateBase }
	if e.pinned[next] || e.Facts[next].Filler || e.chained(next) || e.touches(next, special) {
		return false
	}
	for i := start; i < next; i++ {
		a, b := e.Code[i].SWSB, e.Code[next].SWSB
		sets := a.Mode == decode.TokenSet || b.Mode == decode.TokenSet
		if !e.independent(i, next) || sets && (a.Mode == b.Mode || a.Token == b.Token) ||
			e.Facts[i].Effect != flow.Pure && e.Facts[next].Effect != flow.Pure {
			return false
		}
	}
	return true
}

// shuffle repairs the waits without the hazard analysis, which it helps to
// test: all of the window's waits come before it, and a drain after it makes
// up for the distances that have changed.
func (e *edit) shuffle(rng *rand.Rand, start, end int32) {
	code := slices.Clone(e.Code[start:end])
	waits := []decode.Instruction{e.drain()}
	for i := range code {
		waits = append(waits, e.tokenWaits(&code[i])...)
		if code[i].SWSB.Mode != decode.TokenSet {
			code[i].SWSB = decode.SWSB{}
		}
	}
	rng.Shuffle(len(code), func(i, j int) { code[i], code[j] = code[j], code[i] })
	for i := range code {
		e.places[start+int32(i)][0] = code[i]
	}
	e.insertBefore(start, waits...)
	e.insertAfter(end-1, e.drain())
}

// swappableInChain reports whether a dpas and the next share their waits and token.
func (e *edit) swappableInChain(i int32) bool {
	if !isDpas(&e.Code[i]) || !e.Code[i].Options.Has(decode.Atomic) || i+1 == e.block(i).End {
		return false
	}
	next := &e.Code[i+1]
	return isDpas(next) && e.independent(i, i+1) && e.Code[i].SWSB.Mode != decode.TokenSet &&
		next.SWSB == decode.SWSB{} && next.Options.Has(decode.Atomic)
}

func (e *edit) swapInChain(i int32) {
	a, b := &e.places[i][0], &e.places[i+1][0]
	*a, *b = *b, *a
	a.SWSB, b.SWSB = b.SWSB, a.SWSB
}

func isDpas(in *decode.Instruction) bool { return in.Op == decode.Dpas || in.Op == decode.Dpasw }
