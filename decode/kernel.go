package decode

// Kernel is a decoded kernel with what its container says about it. A raw
// dump has only a name, a platform and instructions.
type Kernel struct {
	Name         string
	Platform     Platform
	Instructions []Instruction // every word of the code, in order of PC
	Entries      []Entry       // in order of PC; PC 0 is always an entry, listed or not
	Relocations  []Relocation  // in order of PC
	Resources    Resources
	// Zebin is the program that holds the kernel, if package load found it in
	// one. It says how to launch the kernel, and must not be changed.
	Zebin []byte
}

// Entry is a place where execution may start.
type Entry struct {
	Name     string
	PC       uint32
	Function bool // reached by a call, not by thread dispatch
}

// Relocation says that the loader replaces the immediate of the instruction at PC.
type Relocation struct {
	PC     uint32
	Type   uint32 // as numbered in zebin
	Symbol string
	Addend int64
}

// Resources is what a kernel asks of the hardware and the driver.
type Resources struct {
	Known      bool // false for raw code and listings, which state at most Registers
	SpillKnown bool // the container's format records the exact spill size

	Registers, SIMD, Barriers    int
	SLM, Spill, Private, Scratch int // bytes

	Arguments []Setting // the layout of the thread's payload and binding table
	Settings  []Setting // anything else that changes how the code runs
	Data      []Data    // constants and initial values of globals

	// FormatSpecific holds what other formats have no way to state, such as a zebin's
	// compatibility notes. It counts only between kernels of the same Format.
	Format         string
	FormatSpecific []Setting
}

// Setting is one named fact of a container. Equal facts have equal text,
// whichever format stated them.
type Setting struct{ Name, Value string }

// Data is a named block of program data.
type Data struct {
	Name  string
	Bytes []byte
}
