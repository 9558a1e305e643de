package assemble

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
)

const none = decode.NoStride

var noRegion = decode.Region{Vertical: none, Width: none, Horizontal: none}

func (p *parser) operands() {
	switch p.form {
	case isa.FormIllegal, isa.FormNop:
		return
	case isa.FormSend:
		p.sendOperands()
		return
	case isa.FormSync, isa.FormJump, isa.FormBranch:
	default:
		p.starts.operands[isa.Dst] = p.skip()
		if p.takeText("(sat)") {
			p.Options |= decode.Saturate
			p.skip()
		}
		p.registerOperand(&p.Dst, isa.Dst)
	}
	for owner := isa.Src0; owner <= isa.Src2 && !p.atEnd() && p.peek() != '{' && p.failure == nil; owner++ {
		p.starts.operands[owner] = p.at
		p.source(&p.Src[owner-isa.Src0], owner)
	}
}

func (p *parser) source(o *decode.Operand, owner isa.Owner) {
	start, sign := p.at, p.peek()
	if p.take('-') || p.take('~') {
		o.Modifier = decode.Negate
	}
	if p.peek() == '(' && p.takeText("(abs)") {
		o.Modifier |= decode.Abs
	}
	switch {
	case p.atRegister():
		if o.Modifier == decode.Negate && sign != p.negation[p.Op] {
			p.failAt(start, "%v has no %c; its modifier is %c", p.Op, sign, p.negation[p.Op])
		}
		p.registerOperand(o, owner)
		return
	case p.peek() == '(' && (p.Sync == decode.SyncAllRd || p.Sync == decode.SyncAllWr) && o.Modifier == 0:
		p.tokenSet(o)
	case p.Op.IsBranch() && owner <= isa.Src1:
		p.at = start
		p.target(o, owner)
	default:
		p.at = start
		p.immediate(o)
	}
}

// atRegister reports whether a register comes next, and not a label or a number.
func (p *parser) atRegister() bool {
	start := p.at
	if !p.Op.IsBranch() && p.peek() == 'r' {
		return true // nothing else could start so
	}
	_, ok := p.file()
	for isDigit(p.peek()) {
		p.at++
	}
	ok = ok && !isLetter(p.peek())
	p.at = start
	return ok
}

// file takes the name of a register file, if a register follows from it.
func (p *parser) file() (decode.File, bool) {
	name, file, ok := p.letters(), decode.FileGRF, true
	if name != "r" {
		file, ok = p.files.find(name)
	}
	return file, ok && (!p.numbered[file] || isDigit(p.peek()) || file == decode.FileGRF && p.peek() == '[')
}

// register reads a name such as r12, acc0 or null, or the r of r[a0.2].
func (p *parser) register(o *decode.Operand) {
	start := p.at
	file, ok := p.file()
	o.Kind, o.File, o.Region = decode.Direct, file, noRegion
	switch {
	case !ok:
		p.at = start
		p.expected("a register")
	case isDigit(p.peek()):
		o.Reg = p.small("a register's number", 255)
	case p.numbered[file]:
		o.Kind = decode.Indirect
	}
}

// registerOperand reads r12.3<8;8,1>:f, r12.mme0:f or r[a0.2,-16]<1,0>:f.
func (p *parser) registerOperand(o *decode.Operand, owner isa.Owner) {
	start, sub, hasSub := p.at, uint8(0), false
	switch p.register(o); {
	case o.Kind == decode.Indirect:
		p.address(o)
	case !p.take('.'):
	case isDigit(p.peek()):
		sub, hasSub = p.small("a subregister", 255), true
	default:
		o.Macro = choice(&p.scanner, p.macros, "a subregister")
	}
	if p.punctuation('<') {
		p.region(&o.Region)
	} else {
		o.Region = p.defaultRegion(o, owner, hasSub)
	}
	p.operandType(o)
	if sub != 0 && p.failure == nil && !p.setSubRegister(o, sub) {
		p.failAt(start, "a register of %v has no element %d of type %v", p.platform, sub, o.Type)
	}
}

func (p *parser) operandType(o *decode.Operand) {
	start := p.at
	if p.peek() == ':' || !p.Op.IsBranch() && (p.Op != decode.Sync || o.File != decode.FileNull) {
		o.Type = p.typeSuffix()
	}
	if p.Op.IsBranch() {
		if o.Type != decode.TypeNone && o.Type != decode.D && o.Type != decode.UD {
			p.failAt(start, "the registers of %v hold dwords", p.Op)
		}
		o.Type, o.Region = decode.D, noRegion
	} else if p.Op == decode.Sync {
		o.Region = noRegion
		if o.Type == decode.TypeNone {
			o.Type = decode.UB // whose encoding is 0
		}
	}
}

func (p *parser) typeSuffix() decode.Type {
	if !p.take(':') {
		p.expected("a type, such as :f")
	}
	return choice(&p.scanner, p.types, "a type")
}

// setSubRegister finds the offset that is printed as sub. In all but a few
// files, that is so many elements.
func (p *parser) setSubRegister(o *decode.Operand, sub uint8) bool {
	size := p.platform.RegisterSize()
	try := func(offset int) bool {
		o.Offset = uint8(offset)
		return offset < size && o.SubRegister(p.platform) == sub
	}
	found := try(int(sub) * o.Type.Bits() / 8)
	for offset := 0; offset < size && !found; offset++ {
		found = try(offset)
	}
	return found
}

// address reads [a0.2], [a0.2,-16] or [a0.2 - 16].
func (p *parser) address(o *decode.Operand) {
	p.require('[')
	o.Offset = p.addressRegister(2)
	if p.punctuation(',') || p.punctuation('+') || p.peek() == '-' {
		o.Imm = uint64(p.signed("a displacement", 16))
	}
	p.close(']')
}

// addressRegister reads a0.n, and returns the offset of that element of a0.
func (s *scanner) addressRegister(elementSize uint8) uint8 {
	if !s.takeText("a0") {
		s.expected("a0")
	}
	if !s.take('.') {
		return 0
	}
	return elementSize * s.small("an element of a0", int(31/elementSize))
}

// region reads the rest of <V;W,H>, <V;H>, <W,H> or <H>.
func (p *parser) region(r *decode.Region) {
	const what, largest = "a region's stride or width", 32
	if r.Horizontal = p.small(what, largest); p.punctuation(';') {
		r.Vertical, r.Horizontal = r.Horizontal, p.small(what, largest)
	}
	if p.punctuation(',') {
		r.Width, r.Horizontal = r.Horizontal, p.small(what, largest)
		if r.Vertical == none {
			r.Vertical = decode.VxH
		}
	}
	p.close('>')
}

// defaultRegion returns the region that IGA gives an operand without one: a
// scalar if it names a subregister, and otherwise consecutive elements.
func (p *parser) defaultRegion(o *decode.Operand, owner isa.Owner, hasSub bool) decode.Region {
	stride := uint8(1)
	if o.Kind == decode.Direct && (hasSub || p.ExecSize == 1) {
		stride = 0
	}
	ternary := p.form == isa.FormTernary || p.form == isa.FormBfn || p.form == isa.FormMadm
	switch {
	case p.form == isa.FormDpas:
		return noRegion
	case owner == isa.Dst:
		return decode.Region{Vertical: none, Width: none, Horizontal: 1}
	case p.form == isa.FormMadm && owner == isa.Src2:
		return decode.Region{Vertical: none, Width: none, Horizontal: 1}
	case p.form == isa.FormMadm:
		return decode.Region{Vertical: 4, Width: none, Horizontal: 1}
	case ternary && owner == isa.Src2:
		return decode.Region{Vertical: none, Width: none, Horizontal: stride}
	case ternary:
		return decode.Region{Vertical: stride, Width: none, Horizontal: 0}
	case o.File != decode.FileNull && !p.numbered[o.File]:
		stride = 0
	}
	return decode.Region{Vertical: stride, Width: 1, Horizontal: 0}
}

// target reads a label, or a distance in bytes.
func (p *parser) target(o *decode.Operand, owner isa.Owner) {
	*o = decode.Operand{Kind: decode.Label}
	if isLetter(p.peek()) {
		p.labels[owner-isa.Src0] = p.word()
	} else {
		o.Imm = uint64(p.signed("a label or a register", 32))
	}
}

// tokenSet reads ($0,$3).
func (p *parser) tokenSet(o *decode.Operand) {
	o.Kind, o.Type = decode.Immediate, decode.UD
	p.require('(')
	for more := p.peek() != ')'; more && p.failure == nil; more = p.punctuation(',') {
		p.require('$')
		o.Imm |= 1 << p.token()
	}
	p.close(')')
}
