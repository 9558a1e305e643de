package diff_test

import (
	"flag"
	"math/rand"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/diff"
)

var programs = flag.Int("programs", 5000, "how many random programs to edit, prove and run")

// TestProvedProgramsStoreTheSame edits random programs without regard to their
// meaning. Whenever the differ accepts an edit, running both must agree.
func TestProvedProgramsStoreTheSame(t *testing.T) {
	proved, differed := 0, 0
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = *programs
	properties := gopter.NewProperties(parameters)
	properties.Property("proved programs store the same", prop.ForAllNoShrink(func(seed int64) bool {
		w := &writer{Rand: rand.New(rand.NewSource(seed))}
		a := w.program()
		b := w.edit(a)
		accepted := diff.Kernels(kernel(a), kernel(b)).Numerics == diff.NumericsSame
		for state := range int64(6) {
			if !slices.Equal(run(a, state), run(b, state)) {
				differed++
				for i := 0; accepted && i < len(a); i++ {
					t.Logf("%v\t| %v", &a[i], &b[i])
				}
				return !accepted
			}
		}
		if accepted && !slices.Equal(a, b) {
			proved++
		}
		return true
	}, gen.Int64()))
	properties.TestingRun(t)
	t.Logf("of %d edits, %d were proved harmless and %d changed what is stored", *programs, proved, differed)
	if proved < *programs/10 || differed < *programs/10 {
		t.Error("too few of one kind for the test to mean much")
	}
}

// kernel makes each instruction wait for all before it, so that only values decide.
func kernel(code []decode.Instruction) *decode.Kernel {
	k := &decode.Kernel{Platform: decode.Xe2}
	wait := decode.Instruction{Op: decode.Sync, Sync: decode.SyncAllWr, ExecSize: 1, SWSB: decode.SWSB{Pipe: decode.PipeAll, Distance: 1}}
	for _, in := range code {
		if in.Op == decode.Send {
			in.SWSB.Mode = decode.TokenSet
		}
		for n := range in.Src {
			if in.Src[n].Kind == decode.Label {
				in.Src[n].Imm = 2*in.Src[n].Imm - 16
			}
		}
		k.Instructions = append(k.Instructions, wait, in)
	}
	end := decode.Instruction{Op: decode.Send, ExecSize: 1, Options: decode.NoMask | decode.EOT, Dst: decode.Operand{Kind: decode.Direct}}
	end.Send = decode.SendFields{Unit: message.UnitGTWY, Desc: decode.Descriptor{Value: 0x02000010}, Src0Len: 1}
	end.Src[0] = decode.Operand{Kind: decode.Direct, File: decode.FileGRF}
	k.Instructions = append(k.Instructions, wait, end)
	for i := range k.Instructions {
		in := &k.Instructions[i]
		in.PC, in.Size, in.Platform = uint32(16*i), 16, decode.Xe2
	}
	return k
}

const channels = 16

// writer writes programs over a few registers, so that values often collide.
type writer struct {
	*rand.Rand
	code []decode.Instruction
}

func (w *writer) register() uint8 { return uint8(4 + w.Intn(4)) }

func (w *writer) program() []decode.Instruction {
	w.statements(2)
	w.store()
	return w.code
}

func (w *writer) statements(depth int) {
	for range 1 + w.Intn(4) {
		switch choice := w.Intn(12); {
		case choice == 0:
			w.store()
		case choice < 8 || depth == 0:
			w.arithmetic()
		case choice == 8:
			skip := w.branch(decode.Jmpi, true)
			w.statements(depth - 1)
			w.aim(skip, len(w.code), len(w.code))
		case choice == 9:
			top := len(w.code)
			w.statements(depth - 1)
			back := w.branch(decode.Goto, true)
			w.aim(back, w.join(), top)
		default:
			w.choice(depth - 1)
		}
	}
}

func (w *writer) choice(depth int) {
	skip := w.branch(decode.Goto, true)
	w.statements(depth)
	leave := -1
	if w.Intn(2) == 0 {
		leave = w.branch(decode.Goto, false)
	}
	other := w.join()
	w.aim(skip, other, other)
	if leave >= 0 {
		w.statements(depth)
		w.aim(leave, other, w.join())
	}
}

func (w *writer) join() int {
	at := w.branch(decode.Join, false)
	w.aim(at, at+1, 0)
	return at
}

func (w *writer) branch(op decode.Op, predicated bool) int {
	in := decode.Instruction{Op: op, ExecSize: channels}
	if op == decode.Jmpi {
		in.ExecSize, in.Options = 1, decode.NoMask
	}
	return w.add(in, predicated)
}

func (w *writer) aim(at, jip, uip int) {
	in := &w.code[at]
	in.Src[0] = decode.Operand{Kind: decode.Label, Imm: uint64(16 * (jip - at))}
	if in.Op == decode.Goto {
		in.Src[1] = decode.Operand{Kind: decode.Label, Imm: uint64(16 * (uip - at))}
	}
}

func (w *writer) add(in decode.Instruction, predicated bool) int {
	if predicated {
		in.Predicate = decode.Predicate{Control: decode.PredicateSeq, Invert: w.Intn(2) == 0}
		in.Flag.Sub = uint8(w.Intn(2))
	}
	w.code = append(w.code, in)
	return len(w.code) - 1
}

func (w *writer) operand(stride uint8) decode.Operand {
	o := decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: w.register(), Type: decode.UD}
	o.Region = decode.Region{Vertical: stride, Width: 1}
	switch w.Intn(10) {
	case 0:
		o.Offset = uint8(4 * w.Intn(16))
	case 1:
		o.Type, o.Offset, o.Region.Vertical = decode.UW, uint8(2*w.Intn(2)), stride<<w.Intn(2)
	}
	return o
}

func (w *writer) arithmetic() {
	in := decode.Instruction{Op: decode.Add, ExecSize: channels, Dst: w.operand(1)}
	in.Dst.Region = decode.Region{Vertical: decode.NoStride, Width: decode.NoStride, Horizontal: in.Dst.Region.Vertical}
	in.Src[0], in.Src[1] = w.operand(uint8(min(w.Intn(8), 1))), w.operand(1)
	switch w.Intn(6) {
	case 0:
		in.Op, in.Condition, in.Flag.Sub = decode.Cmp, decode.ConditionLT, uint8(w.Intn(2))
		in.Dst.File, in.Dst.Reg, in.Dst.Offset = decode.FileNull, 0, 0
	case 1:
		in.Op, in.Src[1] = decode.Not, decode.Operand{}
	case 2, 3:
		in.Op, in.Src = decode.Mov, [3]decode.Operand{{Kind: decode.Immediate, Type: decode.UD, Imm: uint64(w.Uint32())}}
	}
	if w.Intn(8) == 0 {
		in.ExecSize, in.FirstChannel = channels/2, uint8(w.Intn(2)*channels/2)
	}
	if w.Intn(4) == 0 {
		in.Options = decode.NoMask
	}
	w.add(in, w.Intn(8) == 0)
}

func (w *writer) store() {
	const storeDwords = 0x04000584
	in := decode.Instruction{Op: decode.Send, ExecSize: channels, Dst: decode.Operand{Kind: decode.Direct}}
	in.Src[0] = decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: 1}
	in.Src[1] = decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: w.register()}
	in.Send = decode.SendFields{Unit: message.UnitUGM, Desc: decode.Descriptor{Value: storeDwords}, Src0Len: 2, Src1Len: 1}
	if w.Intn(4) == 0 {
		in.Options = decode.NoMask
	}
	w.add(in, false)
}

// edit exchanges two neighbours, changes a constant, or renames a register from one of its writes on.
func (w *writer) edit(original []decode.Instruction) []decode.Instruction {
	code, at := slices.Clone(original), w.Intn(len(original)-1)
	if w.Intn(4) == 0 && !code[at].Op.IsBranch() && !code[at+1].Op.IsBranch() {
		code[at], code[at+1] = code[at+1], code[at]
		return code
	}
	if w.Intn(8) == 0 && code[at].Src[0].Kind == decode.Immediate {
		code[at].Src[0].Imm ^= 0x01010101
		return code
	}
	from, to := code[at].Dst.Reg, w.register()+uint8(4*w.Intn(2))
	rename := func(o *decode.Operand) {
		if o.File == decode.FileGRF && o.Reg == from {
			o.Reg = to
		}
	}
	rename(&code[at].Dst)
	for i := at + 1; i < len(code) && w.Intn(12) != 0; i++ {
		rename(&code[i].Dst)
		rename(&code[i].Src[0])
		rename(&code[i].Src[1])
	}
	return code
}
