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

// A layout is the bytes of an operand, counted from its start: rows of elements.
type layout struct {
	size          int // of an element
	width, stride int // elements in a row, and the distance between them
	rows, pitch   int
	lanes         bool // there is one row, and element n belongs to channel n
}

func block(size int) layout { return layout{size: size, width: 1, rows: 1} }

// vector is the layout of one element for each channel, step elements apart.
func vector(size, channels, step int) layout {
	if step == 0 && channels > 1 {
		return block(size)
	}
	if channels == 1 {
		step = 1
	}
	return layout{size: size, width: channels, stride: step * size, rows: 1, lanes: true}
}

func (s *layout) span() int { return (s.rows-1)*s.pitch + (s.width-1)*s.stride + s.size }

func destinationStep(o *decode.Operand) int {
	if h := o.Region.Horizontal; h != decode.NoStride && o.Macro == decode.MacroNone {
		return int(h)
	}
	return 1
}

func (t *tracer) destinationLayout() layout {
	return vector(elementBytes(&t.in.Dst), int(t.in.ExecSize), destinationStep(&t.in.Dst))
}

// Uneven is the step of a region that is not known to be a vector.
const Uneven = -1

// SourceStep is the distance, in elements, from each channel's element to the next.
func SourceStep(r decode.Region, channels uint8) int {
	v, w, h := int(r.Vertical), int(r.Width), int(r.Horizontal)
	switch {
	case channels == 1 || h == decode.NoStride:
		return 1
	case v == decode.NoStride || v == decode.VxH:
		return h
	case w == decode.NoStride: // <v;h>, whose width is implied
		if h == 0 && v <= 1 {
			return v
		} else if h != 0 && v >= h {
			return h
		}
	case w <= 1:
		return v
	case w >= int(channels) || v == w*h:
		return h
	}
	return Uneven
}

func (t *tracer) sourceLayout(o *decode.Operand) layout {
	size, channels := elementBytes(o), int(t.in.ExecSize)
	v, w, h := int(o.Region.Vertical), int(o.Region.Width), int(o.Region.Horizontal)
	switch step := SourceStep(o.Region, t.in.ExecSize); {
	case o.Macro != decode.MacroNone && channels != 1 && h != decode.NoStride:
		return macroLayout(size, channels, o.Region)
	case step != Uneven:
		return vector(size, channels, step)
	case w == decode.NoStride && h == 0:
		// IGA and ngen disagree on the width of <v;0>, so cover both readings.
		return layout{size: size, width: channels, stride: v * size, rows: 1}
	case w == decode.NoStride: // undefined
		return block(((channels-1)*h + 1) * size)
	}
	rows := channels / w
	switch {
	case v == 0:
		return layout{size: size, width: w, stride: h * size, rows: 1}
	case h == 0:
		return layout{size: size, width: rows, stride: v * size, rows: 1}
	case h == 1:
		return layout{size: w * size, width: rows, stride: v * size, rows: 1}
	}
	return layout{size: size, width: w, stride: h * size, rows: rows, pitch: v * size}
}

// macroLayout is the layout of a math macro's source. That is packed; should its
// region reach further, the layout covers that too.
func macroLayout(size, channels int, r decode.Region) layout {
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
	if o.Kind == decode.Direct || o.Kind == decode.Indirect {
		t.operand(role, o, block(max(size, 1)), traits)
	}
}

// operand adds the accesses to a register operand.
func (t *tracer) operand(role Role, o *decode.Operand, s layout, traits Traits) {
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

// within adds the accesses to a layout at some offset in a register file. What
// the hardware does past the end of a file is not defined.
func (t *tracer) within(role Role, base, fileSize, offset int, s *layout, traits Traits) {
	if offset+s.span() > fileSize {
		t.run(role, base+offset%fileSize, 1, traits|doubt(role))
		t.somewhere(role, base, fileSize)
		t.volatile()
		return
	}
	for row := range s.rows {
		t.row(role, base+offset+row*s.pitch, s.size, s.width, s.stride, s.lanes, traits)
	}
}

// doubt is the trait of an access that may not happen.
func doubt(role Role) Traits {
	if role >= Dst {
		return Conditional
	}
	return 0
}

// row adds the access to evenly spaced elements. With lanes, element n belongs to channel n.
func (t *tracer) row(role Role, start, size, width, stride int, lanes bool, traits Traits) {
	a := t.add(role, start, (width-1)*stride+size, traits)
	if stride > size && width != 1 {
		a.Size, a.Stride, a.Count = uint16(size), uint16(stride), uint16(width)
	}
	if lanes && stride < 256 && int(a.Start%uint16(stride))+size <= stride {
		a.LaneSize, a.FirstLane = uint8(stride), t.in.FirstChannel
	}
}

// architectural adds the accesses to an operand outside the general registers.
func (t *tracer) architectural(role Role, o *decode.Operand, s layout, traits Traits) {
	reg, offset := int(o.Reg), int(o.Offset)
	switch o.File {
	case decode.FileAcc, decode.FileMME:
		t.namedAccumulator(role, o, &s, traits)
	case decode.FileFlag:
		s.size, s.stride, s.pitch = 8*s.size, 8*s.stride, 8*s.pitch
		t.within(role, int(FlagBase), flagRegisters*flagBits, reg*flagBits+8*offset, &s, traits)
	case decode.FileA:
		t.within(role, int(A0Base), CellSize, offset, &s, traits)
	case decode.FileS:
		t.within(role, int(ScalarBase), scalarSize, offset, &s, traits)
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
