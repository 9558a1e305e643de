package terms

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

const flagBits = 32 * len(machine.FlagSet{})

func isFlag(at int) bool { return at >= machine.FlagBase && at < machine.FlagBase+flagBits/8 }

func (o *Observer) flag(bit int) term {
	t := o.flags[o.Thread.Number][bit]
	if t.kind == constant {
		t.value = o.Thread.Registers[machine.FlagBase+bit/8] >> (bit % 8) & 1
	}
	return t
}

// read returns the term of a byte of the current thread's registers.
func (o *Observer) read(at int) term {
	if !isFlag(at) {
		return o.registers[at].holding(o.Thread.Registers[at])
	}
	var f formula
	var varying uint8
	onlyUndefined := true
	f.start(bitsForm)
	for n := range 8 {
		bit := o.flag(8*(at-machine.FlagBase) + n)
		if f.add(bit); bit.kind != constant {
			varying, onlyUndefined = varying|1<<n, onlyUndefined && bit.kind == undefined
		}
	}
	if onlyUndefined {
		return partlyUndefined(varying).holding(o.Thread.Registers[at])
	}
	return f.term(decode.TypeNone)
}

func (o *Observer) write(at int, t term) {
	if !isFlag(at) {
		o.registers[at] = t
		return
	}
	for n := range 8 {
		var bit term
		if t.varying()>>n&1 != 0 {
			bit = o.formula.start(bitForm, uint8(n)).add(t).term(decode.TypeNone)
		}
		o.flags[o.Thread.Number][8*(at-machine.FlagBase)+n] = bit
	}
}

// A value is the bytes of an element, extended to 64 bits as its type says.
type value [8]term

// spread makes v the bytes of what one term stands for.
func (v *value) spread(whole term) {
	for n := range v {
		v[n] = whole.byteOf(n)
	}
}

// element sets the first bytes of v to those of a channel's element.
func (o *Observer) element(v []term, from *machine.Operand, channel int) {
	own := v[:min(len(v), from.Size)]
	switch at := int(from.At[channel]); {
	case from.Constant:
		clear(own)
	case isFlag(at):
		for n := range own {
			own[n] = o.read(at + n)
		}
	default:
		copy(own, o.registers[at:])
	}
	if clear(v[len(own):]); len(v) > len(own) && alu.Signed(from.Type) {
		top := own[len(own)-1].holding(0)
		observe.Fill(v[len(own):], o.formula.start(signForm).add(top).term(decode.TypeNone))
	}
	bits := alu.Extend(from.Value(channel), from.Type)
	for n := range v {
		v[n].value = uint8(bits>>(8*n)) &^ v[n].varying()
	}
}

// isConstant reports whether a channel's element is.
func (o *Observer) isConstant(from *machine.Operand, channel int) bool {
	for at := int(from.At[channel]); !from.Constant && at < int(from.At[channel])+from.Size; at++ {
		if o.registers[at].kind != constant || isFlag(at) && o.read(at).kind != constant {
			return false
		}
	}
	return true
}
