package assemble

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/encode"
	"github.com/xeisa/xeisa/internal/isa"
)

// A statement is one instruction of a listing.
type statement struct {
	decode.Instruction
	labels   [2]string // that src0 and src1 name
	fullSize bool      // it says NoCompact
	starts   starts
}

// starts holds where the parts of a statement start in the text, or 0 for a part that is not there.
type starts struct {
	statement, op, execSize, condition, exDesc, desc, options int
	operands                                                  [isa.Src2 + 1]int // by isa.Owner
	end                                                       int
}

// of returns the start of the part that states a field.
func (s *starts) of(n isa.Name) int {
	if n.Owner != isa.Whole {
		return max(s.operands[n.Owner], s.missing(n.Owner))
	}
	switch n.Role {
	case isa.Predicate, isa.Invert, isa.NoMask:
		return s.statement
	case isa.Flag, isa.Condition:
		return max(s.statement, s.condition)
	case isa.ExecSize, isa.FirstChannel:
		return max(s.op, s.execSize)
	case isa.Saturate:
		return s.operands[isa.Dst]
	case isa.Src1Length:
		return max(s.op, s.operands[isa.Src1])
	case isa.Desc, isa.DescInRegister:
		return max(s.op, s.desc)
	case isa.ExDesc, isa.ExDescInRegister, isa.ExDescAddress, isa.ExOffset:
		return max(s.op, s.exDesc)
	case isa.SWSB, isa.Compacted, isa.AccWrEn, isa.Atomic, isa.Breakpoint, isa.EOT, isa.Serialize, isa.ExBSO, isa.CPS:
		return max(s.op, s.options)
	}
	return s.op
}

// missing returns where an operand should have been, if it is not there.
func (s *starts) missing(owner isa.Owner) int {
	if s.operands[owner] != 0 {
		return 0
	}
	return s.end
}

// A parser reads statements. It checks their syntax, and leaves it to the
// encoder to say what the platform has.
type parser struct {
	scanner
	*names
	statement
	platform decode.Platform
	encoder  *encode.Encoder
	form     isa.Form
}

// instruction reads
//
//	[(W&~f0.0.any)] op[.function] [(16|M0)] [(eq)f0.0] operands [{options}]
func (p *parser) instruction() {
	p.statement = statement{starts: starts{statement: p.at}}
	p.Platform, p.Size, p.ExecSize = p.platform, 16, 1
	if p.punctuation('(') {
		p.predicate()
	}
	p.starts.op = p.skip()
	name := p.word()
	p.Op = p.ops.get(name)
	switch p.form = p.encoder.Form(p.Op); {
	case p.form != isa.NoForm:
		p.function()
		p.execSize()
		p.condition()
		p.operands()
	case p.Op != decode.Invalid:
		p.failAt(p.starts.op, "%v has no instruction %s", p.platform, name)
	case p.accesses.get(name) != 0 && p.peek() == '.':
		p.access()
		return
	default:
		p.at = p.starts.op
		p.expected("an instruction")
	}
	p.finish()
}

// finish reads the options, and sees that nothing follows.
func (p *parser) finish() {
	if p.starts.end = p.skip(); p.peek() == '{' {
		p.starts.options = p.at
		p.braces()
	}
	if !p.atEnd() {
		p.expected("the end of the instruction")
	}
}

func (p *parser) predicate() {
	if p.take('W') {
		if p.Options |= decode.NoMask; !p.punctuation('&') {
			p.close(')')
			return
		}
	}
	p.Predicate = decode.Predicate{Control: decode.PredicateSeq, Invert: p.punctuation('~')}
	if p.Flag = p.flag(); p.take('.') {
		p.Predicate.Control = choice(&p.scanner, p.predicates, "a predicate control, such as any")
	}
	p.close(')')
}

func (p *parser) flag() (f decode.Flag) {
	if !p.take('f') {
		p.expected("a flag register")
	}
	f.Reg = p.small("a flag register's number", 127)
	if dot := p.at; p.take('.') {
		if isDigit(p.peek()) {
			f.Sub = p.small("a half of a flag register", 1)
		} else {
			p.at = dot
		}
	}
	return f
}

// function reads what follows the mnemonic after a dot.
func (p *parser) function() {
	dot := p.take('.')
	switch {
	case p.Op.IsBranch():
		if dot {
			p.Options |= choice(&p.scanner, branchControl, "b")
		}
	case p.form != isa.FormMath && p.form != isa.FormSync && p.form != isa.FormSend && p.form != isa.FormBfn && p.form != isa.FormDpas:
		if dot {
			p.failAt(p.at-1, "%v takes no function", p.Op)
		}
	case !dot:
		p.failAt(p.at, "%v needs a function after a dot", p.Op)
	case p.form == isa.FormMath:
		p.Math = choice(&p.scanner, p.maths, "a math function")
	case p.form == isa.FormSync:
		p.Sync = choice(&p.scanner, p.syncs, "a sync function")
	case p.form == isa.FormSend:
		p.Send.Unit = choice(&p.scanner, p.units, "a unit, such as ugm")
	case p.form == isa.FormBfn:
		p.Table = p.truthTable()
	default:
		if p.Depth = p.small("a systolic depth", 255); !p.take('x') || p.Depth == 0 {
			p.failAt(p.starts.op, "expected a shape such as %v.8x8", p.Op)
		}
		p.Repeat = p.small("a repeat count", 255)
	}
}

var branchControl = new(vocabulary[decode.Options]).add("b", decode.BranchControl)

func (p *parser) execSize() {
	start := p.skip()
	if !p.punctuation('(') || !isDigit(p.peek()) {
		if p.at = start; p.form > isa.FormNop && p.Op != decode.Sync && p.Op != decode.Jmpi {
			p.expected("an execution size, such as (16|M0)")
		}
		return
	}
	p.starts.execSize = start
	if p.ExecSize = p.small("an execution size", 32); p.punctuation('|') {
		if !p.take('M') {
			p.expected("a first channel, such as M0")
		}
		p.FirstChannel = p.small("a first channel", 31)
	}
	p.close(')')
}

func (p *parser) condition() {
	start := p.skip()
	if !p.take('(') {
		return
	}
	if p.Condition = p.conditions.get(p.word()); p.Condition == decode.ConditionNone {
		p.at = start // at (sat), or at a set of tokens
		return
	}
	p.starts.condition = start
	p.require(')')
	flag := p.flag()
	if p.Predicate.Control != decode.PredicateNone && flag != p.Flag {
		p.failAt(start, "the predicate and the condition must use the same flag")
	}
	p.Flag = flag
}

// braces reads a list such as {Compacted,I@2,$3.dst}.
func (p *parser) braces() {
	p.require('{')
	for more := p.peek() != '}'; more && p.failure == nil; more = p.punctuation(',') {
		p.option()
	}
	if p.close('}'); p.fullSize && p.Size == 8 {
		p.failAt(p.starts.options, "NoCompact contradicts Compacted")
	}
}

func (p *parser) option() {
	start := p.at
	switch name := p.word(); {
	case name == "" && p.take('$'):
		if p.SWSB.Mode != decode.TokenNone {
			p.failAt(start, "an instruction has room for one token; a sync.nop before it can take another")
		}
		if p.SWSB.Token, p.SWSB.Mode = p.token(), decode.TokenSet; p.take('.') {
			p.SWSB.Mode = choice(&p.scanner, p.modes, "src or dst")
		}
	case p.take('@'):
		if p.SWSB.Pipe != decode.PipeNone {
			p.failAt(start, "an instruction has room for one distance; a sync.nop before it can take another")
		}
		if p.SWSB.Pipe = p.pipes.get(name); p.SWSB.Pipe == decode.PipeNone {
			p.failAt(start, "there is no pipe %.24s", name)
		}
		p.SWSB.Distance = p.small("a distance", 7)
	case name == "Compacted":
		p.Size = 8
	case name == "NoCompact" || name == "Uncompacted":
		p.fullSize = true
	default:
		p.at = start
		p.Options |= choice(&p.scanner, p.options, "an option or a wait")
	}
}

func (p *parser) token() uint8 { return p.small("a token", 31) }
