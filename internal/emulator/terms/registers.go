package terms

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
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

func (o *Observer) element(from *machine.Operand, channel int) (v value) {
	bits := alu.Extend(from.Value(channel), from.Type)
	for n := range v {
		switch {
		case from.Constant:
		case n < from.Size:
			v[n] = o.read(int(from.At[channel]) + n)
		case !alu.Signed(from.Type):
		case n == from.Size:
			v[n] = o.formula.start(signForm).add(v[n-1]).term(decode.TypeNone)
		default:
			v[n] = v[n-1]
		}
		v[n] = v[n].holding(uint8(bits >> (8 * n)))
	}
	return v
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
