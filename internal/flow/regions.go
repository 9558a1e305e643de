package flow

import "github.com/xeisa/xeisa/decode"

// The sizes of the register files, in registers.
const (
	registers     = 256
	accumulators  = 8 // acc8 and up are the macros' registers
	macros        = 8
	flagRegisters = 4
	flagBits      = 32
)

// A shape is the bytes of an operand, counted from its start: rows of elements.
type shape struct {
	size          int // of an element
	width, stride int // elements in a row, and the distance between them
	rows, pitch   int
	lanes         bool // there is one row, and element n belongs to channel n
}

func block(size int) shape { return shape{size: size, width: 1, rows: 1} }

// vector is the shape of one element for each channel, step elements apart.
func vector(size, channels, step int) shape {
	if step == 0 && channels > 1 {
		return block(size)
	}
	if channels == 1 {
		step = 1
	}
	return shape{size: size, width: channels, stride: step * size, rows: 1, lanes: true}
}

func (s *shape) span() int { return (s.rows-1)*s.pitch + (s.width-1)*s.stride + s.size }

func (t *tracer) destinationShape() shape {
	o, step := &t.in.Dst, 1
	if h := o.Region.Horizontal; h != decode.NoStride && o.Macro == decode.MacroNone {
		step = int(h)
	}
	return vector(elementBytes(o), int(t.in.ExecSize), step)
}

func (t *tracer) sourceShape(o *decode.Operand) shape {
	size, channels := elementBytes(o), int(t.in.ExecSize)
	v, w, h := int(o.Region.Vertical), int(o.Region.Width), int(o.Region.Horizontal)
	switch {
	case channels == 1 || h == decode.NoStride:
		return vector(size, channels, 1)
	case o.Macro != decode.MacroNone:
		return macroShape(size, channels, o.Region)
	case v == decode.NoStride || v == decode.VxH:
		return vector(size, channels, h)
	case w == decode.NoStride:
		return ternaryShape(size, channels, v, h)
	case w <= 1:
		return vector(size, channels, v)
	case w >= channels || v == w*h:
		return vector(size, channels, h)
	}
	rows := channels / w
	switch {
	case v == 0:
		return shape{size: size, width: w, stride: h * size, rows: 1}
	case h == 0:
		return shape{size: size, width: rows, stride: v * size, rows: 1}
	case h == 1:
		return shape{size: w * size, width: rows, stride: v * size, rows: 1}
	}
	return shape{size: size, width: w, stride: h * size, rows: rows, pitch: v * size}
}

// ternaryShape is the shape of <v;h>, whose width is implied.
func ternaryShape(size, channels, v, h int) shape {
	switch {
	case h == 0:
		// IGA and ngen disagree on the width when v > 1, so cover both readings.
		s := vector(size, channels, v)
		s.lanes = s.lanes && v == 1
		return s
	case v < h: // undefined
		return block(((channels-1)*h + 1) * size)
	}
	return vector(size, channels, h)
}

// macroShape is the shape of a math macro's source. That is packed; should its
// region reach further, the shape covers that too.
func macroShape(size, channels int, r decode.Region) shape {
	last := channels - 1
	if r.Vertical < decode.VxH && r.Width != decode.NoStride && r.Width != 0 {
		w := int(r.Width)
		if reach := last/w*int(r.Vertical) + last%w*int(r.Horizontal); reach > last {
			return block((reach + 1) * size)
		}
	}
	return vector(size, channels, 1)
}

// scalars adds the access to an operand that is so many contiguous bytes.
func (t *tracer) scalars(role Role, o *decode.Operand, size int, traits Traits) {
	t.operand(role, o, block(max(size, 1)), traits)
}

// operand adds the accesses to a register operand.
func (t *tracer) operand(role Role, o *decode.Operand, s shape, traits Traits) {
	switch {
	case o.Kind == decode.Indirect:
		t.indirect(role, o, s, traits)
	case o.Kind != decode.Direct:
	case o.File == decode.FileGRF:
		t.within(role, int(GRFBase), registers*t.registerSize, int(o.Reg)*t.registerSize+int(o.Offset), &s, traits)
	case o.File != decode.FileNull:
		t.architectural(role, o, s, traits)
	}
	if o.Macro != decode.MacroNone && o.Macro != decode.NoMME {
		t.macro(role, int(o.Macro-decode.MME0), traits)
	}
}

// within adds the accesses to a shape at some offset in a register file. What
// the hardware does past the end of a file is not defined.
func (t *tracer) within(role Role, base, fileSize, offset int, s *shape, traits Traits) {
	if offset+s.span() > fileSize {
		t.run(role, base+offset%fileSize, 1, traits|doubt(role))
		t.somewhere(role, base, fileSize)
		t.volatile()
		return
	}
	for row := range s.rows {
		t.row(role, base+offset+row*s.pitch, s, traits)
	}
}

// doubt is the trait of an access that may not happen.
func doubt(role Role) Traits {
	if role >= Dst {
		return Conditional
	}
	return 0
}

func (t *tracer) row(role Role, start int, s *shape, traits Traits) {
	t.accesses = append(t.accesses, Access{})
	a := &t.accesses[len(t.accesses)-1] // filled in place, which is much faster than a copy
	a.Start, a.Size, a.Stride, a.Count = Address(start), uint16(s.size), uint16(s.stride), uint16(s.width)
	a.Role, a.Traits = role, traits
	if s.stride <= s.size || s.width == 1 {
		a.Size, a.Stride, a.Count = uint16((s.width-1)*s.stride+s.size), 0, 1
	}
	if s.lanes && traits&Masked != 0 && s.stride < 256 && start%s.stride+s.size <= s.stride {
		a.LaneSize, a.FirstLane = uint8(s.stride), t.in.FirstChannel
	}
}

// architectural adds the accesses to an operand outside the general registers.
func (t *tracer) architectural(role Role, o *decode.Operand, s shape, traits Traits) {
	reg, offset := int(o.Reg), int(o.Offset)
	switch o.File {
	case decode.FileAcc, decode.FileMME:
		t.namedAccumulator(role, o, &s, traits)
	case decode.FileFlag:
		s.size, s.stride, s.pitch = 8*s.size, 8*s.stride, 8*s.pitch
		t.within(role, int(FlagBase), flagRegisters*flagBits, reg*flagBits+8*offset, &s, traits)
	case decode.FileA:
		t.within(role, int(A0Base), CellSize, offset, &s, traits)
	case decode.FileCR:
		t.within(role, int(ControlBase), CellSize, offset, &s, traits)
		t.volatile()
	default:
		// The registers of one file share a cell, so no write replaces another.
		t.within(role, stateCell(o.File), CellSize, offset, &s, traits|doubt(role))
		t.volatile()
		if o.File == decode.FileIP {
			t.giveUp(t.at, "the instruction pointer is an operand")
		}
	}
}

// stateCell is the first address of a register file that lies after StateBase.
func stateCell(file decode.File) int { return int(StateBase) + int(file-decode.FileCE)*CellSize }
