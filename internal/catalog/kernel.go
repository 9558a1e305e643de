package catalog

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/arch"
)

// Kernel is a kernel that has been found but not decoded. It holds little, so
// that a folder of thousands can be open at once.
type Kernel struct {
	Name   string // from the container, the .asm beside it, or the file's name
	Path   string // of its file; "-" is standard input
	Rel    string // Path below the folder that was named, with slashes; else the file's base name
	Member string // of a fat binary, such as "dg2"
	Format Format
	Size   int // of the code, in bytes

	Platform decode.Platform
	Label    *Label // what a verbose log says of it, if anything

	// Stub marks a compiler's placeholder that holds no code of the user's.
	Stub bool
	// Library holds the functions that this kernel may call through a pointer
	// or a relocation. It is listed as a kernel of its own too.
	Library *Kernel

	// CopyOf, if set, is a raw kernel with the very same code. It only saves
	// work: which of two is the copy, if either, may differ from run to run.
	CopyOf *Kernel

	// Err says why the kernel cannot be read. Then only Name, Path and Rel are set.
	Err error

	code    span
	facts   facts
	lines   func() (*Lines, error)
	trial   trial // of raw code
	choice  choice
	counter int // of a oneDNN dump, or noCounter
}

// Format is the kind of file that a kernel came from.
type Format uint8

// The formats.
const (
	Raw Format = iota
	Zebin
	PatchTokens
)

func (f Format) String() string { return [...]string{"raw", "zebin", "patch tokens"}[f] }

// facts is what a container says of a kernel.
type facts struct {
	entries     []decode.Entry
	relocations []decode.Relocation // PC is the offset of the patched bytes
	resources   decode.Resources
}

// Where names the kernel's file, and its member if that is a fat binary.
func (k *Kernel) Where() string {
	if k.Member != "" {
		return displayPath(k.Path) + "(" + k.Member + ")"
	}
	return displayPath(k.Path)
}

// PlatformName is the name of Platform, or "xehpc or xe2" for code that reads
// the same on both when nothing tells which it was built for.
func (k *Kernel) PlatformName() string {
	if k.choice.among != 0 {
		return k.choice.among.String()
	}
	return k.Platform.String()
}

// Code returns the machine code, which the caller must not change.
func (k *Kernel) Code() ([]byte, error) {
	if k.Err != nil {
		return nil, k.Err
	}
	return k.code.bytes()
}

// Decode decodes the kernel, anew on each call. It may be called from many
// goroutines. Undecodable words are not errors. Code that ends inside an
// instruction gives the whole instructions and an error.
func (k *Kernel) Decode() (*decode.Kernel, error) {
	code, err := k.Code()
	if err != nil {
		return nil, err
	}
	decoded, err := arch.Decoder(k.Platform).Decode(code)
	if err != nil {
		err = &Error{k.Where(), err.Error(), cureDamaged}
	}
	decoded.Name = k.Name
	decoded.Entries = k.facts.entries
	decoded.Resources = k.facts.resources
	decoded.Relocations = atInstructions(k.facts.relocations, decoded.Instructions)
	// Some compilers bind every buffer, whether or not the code goes through the table.
	if r := &decoded.Resources; slices.ContainsFunc(r.Arguments, isBindingTable) && k.Library == nil && !mayUseBindingTable(decoded.Instructions) {
		r.Arguments = slices.DeleteFunc(slices.Clone(r.Arguments), isBindingTable)
	}
	return decoded, err
}

func isBindingTable(s decode.Setting) bool { return s.Name == bindingTable }

// mayUseBindingTable answers yes for whatever it does not understand.
func mayUseBindingTable(code []decode.Instruction) bool {
	const stateless = 255
	for i := range code {
		in := &code[i]
		if in.Op != decode.Send && in.Op != decode.Sendc && in.Op != decode.Invalid {
			continue
		}
		m := in.Message()
		plain := slices.Contains([]message.Unit{message.UnitUGM, message.UnitUGML, message.UnitSLM, message.UnitGTWY}, m.Unit)
		if !plain || !m.Understood || m.Model == message.ModelBTI && (m.SurfaceInRegister || m.Surface != stateless) {
			return true
		}
	}
	return false
}

// atInstructions moves each relocation from the bytes that it patches to the
// start of the instruction that holds them. One that misses the immediate says
// so in its symbol, since it patches another field.
func atInstructions(relocations []decode.Relocation, code []decode.Instruction) []decode.Relocation {
	var moved []decode.Relocation
	for _, r := range relocations {
		if after := sort.Search(len(code), func(i int) bool { return code[i].PC > r.PC }); after > 0 {
			if within := r.PC - code[after-1].PC; within != immediateOffset(r.Type) {
				r.Symbol += fmt.Sprintf(" (at byte %d)", within)
			}
			r.PC = code[after-1].PC
			moved = append(moved, r)
		}
	}
	return moved
}

// immediateOffset is where an instruction has the immediate that a type of relocation fills.
func immediateOffset(relocationType uint32) uint32 {
	if relocationType == relocateAddress64 {
		return 8
	}
	return 12
}

// Digest identifies a kernel by its code and all that its container says of
// it, its name and platform aside.
type Digest [sha256.Size]byte

// Digest reads the code and returns the kernel's digest.
func (k *Kernel) Digest() (Digest, error) {
	code, err := k.Code()
	if err != nil {
		return Digest{}, err
	}
	if k.Format == Raw {
		return sha256.Sum256(code), nil
	}
	h := sha256.New()
	h.Write(code)
	r := k.facts.resources
	for _, d := range r.Data {
		fmt.Fprintf(h, "%q %d", d.Name, len(d.Bytes))
		h.Write(d.Bytes)
	}
	r.Data = nil
	fmt.Fprintf(h, "%#v %#v %#v", k.facts.entries, k.facts.relocations, r)
	return Digest(h.Sum(nil)), nil
}

// Lines reads the kernel's line table. It is nil when the file has none.
func (k *Kernel) Lines() (*Lines, error) {
	if k.lines == nil {
		return nil, nil
	}
	lines, err := k.lines()
	if err != nil {
		return nil, &Error{k.Where(), "damaged debug data: " + err.Error(), "build it again with -g"}
	}
	return lines, nil
}
