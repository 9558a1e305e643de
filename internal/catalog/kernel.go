package catalog

import (
	"crypto/sha256"
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/onednn"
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

	// Listing marks raw code that was assembled from text, and Excerpt a listing
	// that is only a part of a kernel: it has no end of thread, or branches that leave it.
	Listing, Excerpt bool

	Platform decode.Platform
	Label    *onednn.Label // what a verbose log says of it, if anything

	// Launch is the captured folder that runs the kernel, if it came from one.
	Launch string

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

	code   span
	zebin  []byte
	facts  func() (container.Facts, error) // nil for raw code
	lines  *lazy[debugline.Tables]         // of its whole program
	choice detect.Kernel

	assembled *listing.Assembled // until the platform is chosen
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

// Container names the kind of file that the kernel came from.
func (k *Kernel) Container() string {
	if k.Listing {
		return "listing"
	}
	return k.Format.String()
}

// Where names the kernel's file, and its member if that is a fat binary.
func (k *Kernel) Where() string { return where(k.Path, k.Member) }

// PlatformName is the name of Platform, or "xehpc or xe2" for code that reads
// the same on both when nothing tells which it was built for.
func (k *Kernel) PlatformName() string { return k.choice.PlatformName() }

// Code returns the machine code, which the caller must not change.
func (k *Kernel) Code() ([]byte, error) {
	if k.Err != nil {
		return nil, k.Err
	}
	return k.code.bytes()
}

// content returns the code, and what the container says of it.
func (k *Kernel) content() (code []byte, facts container.Facts, err error) {
	if code, err = k.Code(); err == nil && k.facts != nil {
		facts, err = k.facts()
	}
	return code, facts, err
}

// Decode decodes the kernel, anew on each call. It may be called from many
// goroutines. Undecodable words are not errors. Code that ends inside an
// instruction gives the whole instructions and an error.
func (k *Kernel) Decode() (*decode.Kernel, error) {
	code, facts, err := k.content()
	if err != nil {
		return nil, err
	}
	decoded, err := arch.Decoder(k.Platform).Decode(code)
	if err != nil {
		err = &Error{k.Where(), err.Error(), container.CureDamaged}
	}
	decoded.Name, decoded.Zebin = k.Name, k.zebin
	facts.Apply(decoded, k.Library != nil)
	return decoded, err
}

// Digest identifies a kernel by its code and all that its container says of
// it, its name and platform aside.
type Digest [sha256.Size]byte

// Digest reads the code and returns the kernel's digest.
func (k *Kernel) Digest() (Digest, error) {
	code, facts, err := k.content()
	if err != nil {
		return Digest{}, err
	}
	if k.Format == Raw && facts.Relocations == nil && facts.Resources.Registers == 0 {
		return sha256.Sum256(code), nil
	}
	h := sha256.New()
	h.Write(code)
	r := facts.Resources
	for _, d := range r.Data {
		fmt.Fprintf(h, "%q %d", d.Name, len(d.Bytes))
		h.Write(d.Bytes)
	}
	r.Data = nil
	fmt.Fprintf(h, "%#v %#v %#v", facts.Entries, facts.Relocations, r)
	return Digest(h.Sum(nil)), nil
}

// Lines reads the kernel's line table. It is nil when the file has none.
func (k *Kernel) Lines() (*debugline.Lines, error) {
	if k.lines == nil {
		return nil, nil
	}
	tables, err := k.lines.get()
	if err != nil {
		return nil, &Error{k.Where(), "damaged debug data: " + err.Error(), "build it again with -g"}
	}
	return tables[k.Name], nil
}
