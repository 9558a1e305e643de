package oracle

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// Decode returns the fields that IGA decodes from code, without going through
// text. Compare them to the decoder's with [Differences], which knows what IGA
// does not tell. The entry of a word that Disassemble refuses means nothing,
// and a truncated last instruction has none.
func (l *Library) Decode(p decode.Platform, code []byte) ([]decode.Instruction, error) {
	switch {
	case l.viewErr != nil:
		return nil, l.viewErr
	case len(code) > math.MaxInt32:
		return nil, fmt.Errorf("IGA cannot decode %d bytes at once", len(code))
	case len(code) < 8:
		return nil, nil
	}
	files, err := l.numbering.files()
	if err != nil {
		return nil, err
	}
	v, err := l.newView(p, code)
	if err != nil {
		return nil, err
	}
	defer v.release()
	r := reader{v, p, files}
	list := make([]decode.Instruction, 0, len(code)/16+1)
	for len(code) >= 8 && len(code) >= wordSize(code) {
		in := decode.Instruction{PC: uint32(v.pc), Size: uint8(wordSize(code)), Platform: p, Op: l.op(p, v.get(v.opcode))}
		for i := range in.Size / 8 {
			in.Raw[i] = binary.LittleEndian.Uint64(code[8*i:])
		}
		r.instruction(&in)
		list = append(list, in)
		code, v.pc = code[in.Size:], v.pc+uintptr(in.Size)
	}
	return list, nil
}

func wordSize(code []byte) int {
	const compacted = 1 << 29
	if binary.LittleEndian.Uint32(code)&compacted != 0 {
		return 8
	}
	return 16
}

// reader fills in our AST from a view. An enumeration that it merely converts
// is numbered alike in IGA and in package decode.
type reader struct {
	*view
	platform decode.Platform
	files    []decode.File
}

func (r reader) instruction(in *decode.Instruction) {
	if in.Op == decode.Illegal {
		in.ExecSize = 1
		return
	}
	in.ExecSize = uint8(r.get(r.execSize))
	in.FirstChannel = 4 * uint8(r.get(r.channelOffset))
	r.flags(in)
	r.options(in)
	r.function(in)
	r.scoreboard(in)
	if r.get(r.hasDst) == 1 {
		in.Dst = r.operand(in.Op, &r.dst)
		if r.get(r.dst.modifier) != 0 {
			in.Options |= decode.Saturate
		}
	}
	labels := 0
	for i := range min(int(r.get(r.sources)), len(in.Src)) {
		in.Src[i] = r.source(in.Op, uintptr(i))
		if in.Src[i].Kind == decode.Label {
			in.Src[i].Imm = r.label(in, labels)
			labels++
		}
	}
}

func (r reader) flags(in *decode.Instruction) {
	if control := decode.PredicateControl(r.get(r.predicate)); control != decode.PredicateNone {
		in.Predicate = decode.Predicate{Control: control, Invert: r.get(r.inverse) != 0}
	}
	switch condition := r.get(r.condition); condition {
	case 8:
		in.Condition = decode.ConditionOV
	case 9:
		in.Condition = decode.ConditionUN
	case 0xFF:
		in.Condition = decode.ConditionEO
	default:
		in.Condition = decode.Condition(condition)
	}
	if in.Predicate.Control != decode.PredicateNone || in.Condition != decode.ConditionNone {
		in.Flag = decode.Flag{Reg: uint8(r.get(r.flagReg)), Sub: uint8(r.get(r.flagSub))}
	}
}

// optionsByNumber is indexed by iga::InstOpt.
var optionsByNumber = [...]decode.Options{
	0: decode.AccWrEn, 1: decode.Atomic, 2: decode.Breakpoint, 4: decode.EOT,
	11: decode.Serialize, 12: decode.ExBSO, 13: decode.CPS,
}

func (r reader) options(in *decode.Instruction) {
	for number, option := range optionsByNumber {
		if option != 0 && uint8(r.get(r.option, uintptr(number))) != 0 { // a C++ bool is one byte
			in.Options |= option
		}
	}
	if r.get(r.maskControl) != 0 {
		in.Options |= decode.NoMask
	}
}

// syncByNumber is indexed by iga::SyncFC.
var syncByNumber = [...]decode.SyncFunc{
	0: decode.SyncNop, 2: decode.SyncAllRd, 3: decode.SyncAllWr,
	12: decode.SyncFlush, 13: decode.SyncFence, 14: decode.SyncBar, 15: decode.SyncHost,
}

func (r reader) function(in *decode.Instruction) {
	r.get(r.subfunction, r.at(0))
	switch f := r.out[0]; in.Op {
	case decode.Math:
		in.Math = decode.MathFunc(f)
	case decode.Sync:
		in.Sync = lookUp(syncByNumber[:], int32(f))
	case decode.Bfn:
		in.Table = uint8(f)
	case decode.Dpas, decode.Dpasw:
		in.Depth, in.Repeat = uint8(f>>8), uint8(f)
	case decode.If, decode.Else, decode.Goto:
		if f == 1 {
			in.Options |= decode.BranchControl
		}
	case decode.Send, decode.Sendc:
		in.Send = r.send()
		in.Send.Unit = message.Unit(min(f, uint32(message.UnitReserved)))
	}
}

func (r reader) scoreboard(in *decode.Instruction) {
	r.get(r.swsb, 0, r.at(0))
	pipe, mode, distance, token, special := r.out[0], r.out[1], r.out[2], r.out[3], r.out[4]
	if pipe != 0 {
		in.SWSB.Pipe, in.SWSB.Distance = decode.Pipe(pipe), uint8(distance)
	}
	if mode != 0 {
		in.SWSB.Mode, in.SWSB.Token = decode.TokenMode(mode), uint8(token)
	}
	if special != 0 {
		in.Options |= decode.NoAccSBSet
	}
}

func (r reader) send() decode.SendFields {
	var s decode.SendFields
	r.get(r.descriptors, r.at(0), r.at(1))
	r.get(r.descriptorRegs, r.at(2), r.at(3), r.at(4), r.at(5))
	s.ExDesc, s.Desc = descriptor(r.out[0], uint8(r.out[3])), descriptor(r.out[1], uint8(r.out[5]))
	if r.get(r.exOffset, r.at(0)) == 0 {
		s.ExOffset = r.out[0]
	}
	r.get(r.sendLengths, r.at(0), r.at(1), r.at(2))
	s.Src0Len, s.Src1Len, s.DstLen = int8(r.out[0]), int8(r.out[1]), int8(r.out[2])
	return s
}

// descriptor takes the dword of a0 that holds a descriptor, or 0xFF for none.
func descriptor(value uint32, dword uint8) decode.Descriptor {
	if dword == 0xFF {
		return decode.Descriptor{Value: value}
	}
	return decode.Descriptor{InRegister: true, Offset: 4 * dword}
}

func (r reader) label(in *decode.Instruction, nth int) uint64 {
	r.get(r.targets, r.at(0))
	target := r.out[nth]
	if in.Op != decode.Calla {
		target -= in.PC
	}
	return uint64(int32(target))
}

// lookUp gives the zero value for a number that the table lacks.
func lookUp[T ~uint8](table []T, number int32) T {
	if number < 0 || int(number) >= len(table) {
		return 0
	}
	return table[number]
}
