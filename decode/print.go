package decode

import (
	"bytes"
	"math/bits"

	"github.com/xeisa/xeisa/decode/message"
)

// Syntax selects the form of a listing's lines. The zero value is IGA's default.
type Syntax struct {
	NumericLabels bool // branch distances in bytes, and no label lines
	PC            bool // each instruction's offset, in a comment before it
	Bits          bool // each instruction's encoding, in the same comment
	LoadStore     bool // load and store syntax for the sends that have it; none has from Xe3
}

// String returns the instruction's line in IGA's default listing.
func (in Instruction) String() string { return string(Syntax{}.Append(nil, &in)) }

// AppendText appends the line that String returns. It never fails.
func (in *Instruction) AppendText(dst []byte) ([]byte, error) { return Syntax{}.Append(dst, in), nil }

// Append appends the instruction's line, without a newline.
func (s Syntax) Append(dst []byte, in *Instruction) []byte {
	p := printer{Syntax: s, words: sharedWords()}
	return p.append(dst, in)
}

// Span is the bytes from Start up to End of a line.
type Span struct{ Start, End int }

// Spans says where the parts of an instruction are in its line. The span of a
// part that is not there is empty.
type Spans struct {
	Predicate, Condition Span // the flag register of each
	Dst                  Span
	Src                  [3]Span
	ExDesc, Desc         Span
	Options              Span // with the braces
	Comment              Span // with the slashes
}

// AppendSpans is like Append, and also returns the places of the line's
// parts, counted from the start of the line.
func (s Syntax) AppendSpans(dst []byte, in *Instruction) ([]byte, Spans) {
	p := printer{Syntax: s, words: sharedWords()}
	start := len(dst)
	dst = p.append(dst, in)
	end := len(dst) - start
	at := func(part int) Span {
		m := p.marks[part]
		if m.start == m.end {
			return Span{}
		}
		return Span{p.prefixLength + int(m.start), p.prefixLength + int(m.end)}
	}
	spans := Spans{
		Predicate: at(markPredicate), Condition: at(markCondition),
		Dst: at(markDst), Src: [3]Span{at(markSrc), at(markSrc + 1), at(markSrc + 2)},
		ExDesc: at(markExDesc), Desc: at(markDesc), Options: at(markOptions),
	}
	if body := p.prefixLength + int(p.n); body < end {
		spans.Comment = Span{body + 1, end}
	}
	return dst, spans
}

// The parts of a line whose places a printer notes.
const (
	markSrc = iota // and the two after it
	markDst = iota + 2
	markPredicate
	markCondition
	markExDesc
	markDesc
	markOptions
	markCount
)

// printer writes instructions in IGA's syntax.
type printer struct {
	line
	*words
	Syntax
	marks        [markCount]struct{ start, end uint8 }
	end          uint8 // of the text so far, without the padding after it
	prefixLength int
}

// mark notes that a part of the line runs from start to here.
func (p *printer) mark(part int, start uint8) {
	p.marks[part].start, p.marks[part].end, p.end = start, p.n, p.n
}

func (p *printer) number(v uint8) { p.block(p.numbers[v]) }

func (p *printer) append(dst []byte, in *Instruction) []byte {
	if p.PC || p.Bits {
		p.n = 0
		p.prefix(in)
		p.prefixLength = int(p.n)
		dst = append(dst, p.bytes()...)
	}
	p.n, p.debt = 0, 0
	if in.Op == Invalid {
		p.string("        illegal")
		return append(append(append(dst, p.bytes()...), " // "...), in.Err().Error()...)
	}
	p.predicate(in)
	if p.LoadStore && in.Op == Send && in.Platform < Xe3 && p.loadStore(in) {
		return appendDescriptors(append(append(dst, p.bytes()...), " // "...), in)
	}
	p.operation(in)
	p.condition(in)
	if in.Op.is(sends) {
		p.sendOperands(in)
	} else {
		p.operands(in)
	}
	p.options(in)

	switch in.Op {
	case Send, Sendc:
		return bytes.TrimRight(appendSendComment(append(append(dst, p.bytes()...), " // "...), in), " ")
	case Bfn:
		return append(append(append(dst, p.bytes()...), " // "...), bfnComments[in.Table]...)
	}
	p.n = p.end
	return append(dst, p.bytes()...)
}

func (p *printer) prefix(in *Instruction) {
	p.string("/* ")
	if p.PC {
		p.byte('[')
		p.hexDigits(uint64(in.PC), 4)
		p.string("] ")
	}
	if p.PC && p.Bits {
		p.byte(' ')
	}
	if p.Bits {
		if in.Size == 8 {
			p.spaces(18)
		} else {
			p.halfWord(in.Raw[1])
			p.byte('`')
		}
		p.halfWord(in.Raw[0])
	}
	p.string(" */ ")
}

func (p *printer) halfWord(v uint64) {
	p.hexDigits(v>>32, 8)
	p.byte('`')
	p.hexDigits(v&0xFFFFFFFF, 8)
}

// predicate writes the first column and the space after it.
func (p *printer) predicate(in *Instruction) {
	noMask := in.Options.Has(NoMask)
	if in.Predicate.Control == PredicateNone {
		p.spaces(predicateColumn + 1)
		if noMask {
			copy(p.buf[:3], "(W)")
		}
		return
	}
	p.byte('(')
	if noMask {
		p.byte('W')
		p.byte('&')
	}
	if in.Predicate.Invert {
		p.byte('~')
	}
	p.flag(markPredicate, in.Flag)
	p.block(p.predicates[in.Predicate.Control&15])
	p.byte(')')
	p.pad(predicateColumn, p.n, 1)
}

func (p *printer) flag(part int, f Flag) {
	start := p.n
	p.byte('f')
	p.number(f.Reg)
	p.byte('.')
	p.number(f.Sub)
	p.mark(part, start)
}

func (p *printer) operation(in *Instruction) {
	start := p.n
	p.block(p.ops[in.Op&127])
	if in.Op.is(functions) {
		p.function(in)
	}
	p.end = p.n
	p.byte(' ')
	if !in.Op.is(noExecSize) {
		p.execSize(in)
	}
	p.pad(operationColumn, p.n-start, 1)
}

func (p *printer) execSize(in *Instruction) {
	const open, middle, closing = 1<<56 | '(', 2<<56 | 'M'<<8 | '|', 1<<56 | ')'
	n := p.put(p.put(p.n, open), p.numbers[in.ExecSize])
	n = p.put(p.put(n, middle), p.numbers[in.FirstChannel])
	p.n = p.put(n, closing)
}

// function writes what follows the mnemonic after a dot. A function that IGA
// decodes but cannot name comes out as it does there, with a question mark.
func (p *printer) function(in *Instruction) {
	switch in.Op {
	case Math:
		p.suffix(in.Math.String())
	case Send, Sendc:
		if in.Send.Unit == message.UnitReserved {
			p.suffix("SFID::0xffffffff?")
		} else {
			p.suffix(in.Send.Unit.String())
		}
	case Sync:
		if in.Sync == SyncNone {
			p.suffix("0xFFFFFFFF?")
		} else {
			p.suffix(in.Sync.String())
		}
	case Bfn:
		p.byte('.')
		p.hex(uint64(in.Table), 2)
	case Dpas, Dpasw:
		p.byte('.')
		p.systolicShape(in.Depth, in.Repeat)
	default:
		if in.Options.Has(BranchControl) {
			p.suffix("b")
		}
	}
}

func (p *printer) suffix(s string) {
	p.byte('.')
	p.string(s)
}

func (p *printer) systolicShape(depth, repeat uint8) {
	if depth > 8 || repeat > 8 {
		p.hex(uint64(depth)<<8|uint64(repeat), 0)
		p.byte('?')
		return
	}
	p.number(depth)
	p.byte('x')
	p.number(repeat)
}

func (p *printer) condition(in *Instruction) {
	start := p.n
	if in.Condition != ConditionNone {
		p.block(p.conditions[in.Condition&15])
		p.flag(markCondition, in.Flag)
	}
	p.pad(conditionColumn, p.n-start, 0)
}

// The options that go in the braces, before and after "Compacted".
const (
	earlyOptions = AccWrEn | Atomic | Breakpoint
	lateOptions  = EOT | Serialize | ExBSO | CPS | NoAccSBSet
)

func (in *Instruction) hasBraces() bool {
	return in.Options.Has(earlyOptions|lateOptions) || in.Size == 8 || in.SWSB.Pipe != PipeNone || in.SWSB.Mode != TokenNone
}

// options writes the braces and the space before them, if anything goes inside.
func (p *printer) options(in *Instruction) {
	if !in.hasBraces() {
		return
	}
	p.byte(' ')
	start := p.n
	p.byte('{')
	p.switches(in.Options & earlyOptions)
	if in.Size == 8 {
		p.n += uint8(copy(p.buf[p.n:][:10], "Compacted,"))
	}
	p.switches(in.Options & lateOptions)
	p.waits(in.SWSB)
	p.buf[p.n-1] = '}' // in place of the last comma
	p.mark(markOptions, start)
}

func (p *printer) switches(o Options) {
	for ; o != 0; o &= o - 1 {
		p.string(optionNames[bits.TrailingZeros16(uint16(o))])
		p.byte(',')
	}
}

// waits writes the scoreboard annotations, with a comma after each.
func (p *printer) waits(s SWSB) {
	if s.Pipe != PipeNone {
		p.block(p.pipes[s.Pipe&7])
		p.number(s.Distance)
		p.byte(',')
	}
	if s.Mode != TokenNone {
		p.byte('$')
		p.number(s.Token)
		p.block(p.modes[s.Mode&3])
		p.byte(',')
	}
}
