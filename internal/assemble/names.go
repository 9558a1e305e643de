package assemble

import (
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// names holds the words of the syntax. All are learnt from the printer, so a
// new register or pipe needs no line here.
type names struct {
	ops        *vocabulary[decode.Op]
	maths      *vocabulary[decode.MathFunc]
	syncs      *vocabulary[decode.SyncFunc]
	units      *vocabulary[message.Unit]
	models     *vocabulary[message.Model]
	predicates *vocabulary[decode.PredicateControl]
	conditions *vocabulary[decode.Condition]
	files      *vocabulary[decode.File]
	types      *vocabulary[decode.Type]
	macros     *vocabulary[decode.Macro]
	modes      *vocabulary[decode.TokenMode]
	pipes      *vocabulary[decode.Pipe]
	options    *vocabulary[decode.Options]
	accesses   *vocabulary[message.Op]

	negation [256]byte // by decode.Op: '-', or '~' where it is a bitwise not
	numbered [256]bool // by decode.File
}

var sharedNames = sync.OnceValue(func() *names {
	n := &names{
		ops: named(decode.Add), maths: named(decode.MathInv), syncs: named(decode.SyncNop),
		units: named(message.UnitNull), models: named(message.ModelFlat), accesses: named(message.OpLoad),
		predicates: named(decode.PredicateAnyV), conditions: named(decode.ConditionEQ),
		files: named(decode.FileNull), types: named(decode.U1), macros: named(decode.MME0), modes: named(decode.TokenSrc),
		pipes: new(vocabulary[decode.Pipe]), options: new(vocabulary[decode.Options]),
	}
	for pipe := range constants(decode.PipeOwn) {
		in := decode.Instruction{Op: decode.Nop, SWSB: decode.SWSB{Pipe: pipe}}
		n.pipes.add(between(in.String(), "{", "@"), pipe)
	}
	for option := decode.Options(1); option != 0; option <<= 1 {
		if name := between(decode.Instruction{Op: decode.Nop, Options: option}.String(), "{", "}"); name != "" {
			n.options.add(name, option)
		}
	}
	for op := range constants(decode.Add) {
		negated := decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Modifier: decode.Negate}
		if n.negation[op] = '-'; strings.Contains(decode.Instruction{Op: op, Src: [3]decode.Operand{negated}}.String(), "~r") {
			n.negation[op] = '~'
		}
	}
	for file := range constants(decode.FileNull) {
		in := decode.Instruction{Op: decode.Mov, Dst: decode.Operand{Kind: decode.Direct, File: file}}
		n.numbered[file] = strings.Contains(in.String(), " "+file.String()+"0")
	}
	return n
})

type constant interface {
	~uint8
	fmt.Stringer
}

// constants yields those from first up to the last that has a name.
func constants[T constant](first T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for c := first; !strings.Contains(c.String(), "(") && yield(c); c++ {
		}
	}
}

func named[T constant](first T) *vocabulary[T] {
	v := new(vocabulary[T])
	for c := range constants(first) {
		if c.String() != message.UnitReserved.String() {
			v.add(c.String(), c)
		}
	}
	return v
}

func between(text, before, after string) string {
	_, text, _ = strings.Cut(text, before)
	text, _, _ = strings.Cut(text, after)
	return text
}
