package catalog

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path"
	"sync/atomic"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/textfile"
)

// reader turns files into kernels. Its methods may run on many goroutines.
type reader struct {
	Options
	kept   atomic.Int64 // bytes of files that stay in memory
	copies copies
}

// entry is one file of an input, and what came of reading it.
type entry struct {
	path, rel string
	inFolder  bool // found, not named
	repeats   bool // it is the listing of a binary beside it

	kernels []*Kernel
	log     *onednn.Log
	notes   []string
	err     error

	unsupported []error // members of a fat binary
}

func (e *entry) name() string { return path.Base(e.rel) }

func (r *reader) readAll(entries []*entry) int {
	for _, e := range entries {
		r.read(e)
	}
	return len(entries)
}

func (r *reader) read(e *entry) {
	if e.err == nil {
		e.err = r.open(e)
	}
	for _, k := range e.kernels {
		k.Path, k.Rel = e.path, e.rel
	}
}

func (r *reader) open(e *entry) error {
	if e.path == stdinPath {
		return r.readFrom(e, cmp.Or(r.Stdin, io.Reader(os.Stdin)), 0)
	}
	f, err := os.Open(e.path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return r.readFrom(e, f, 0)
	}
	return r.readFrom(e, f, info.Size())
}

// readFrom reads a file of the given size, or of size 0 if it can be read only once.
func (r *reader) readFrom(e *entry, from io.Reader, size int64) error {
	head, err := readHead(from)
	if err != nil {
		return err
	}
	kind, err := sniff(head)
	if err != nil {
		return err
	}
	if kind == kindText && r.isListing(e, textOf(head)) {
		data, err := readRest(head, from, size)
		if err != nil {
			return err
		}
		return r.addListing(e, textOf(data))
	}
	if kind != kindText && r.Assembling {
		return container.NotCode("not text", "give a listing, such as 'xeisa dis' writes")
	}
	if kind == kindText {
		if e.inFolder && r.wantsLogs() {
			if e.log, err = onednn.ParseLog(e.path, io.MultiReader(bytes.NewReader(head), from)); err != nil {
				return err
			}
		}
		return refuseText(textOf(head))
	}
	// The head is enough to pass over a model's weights.
	if kind == kindRaw && e.inFolder && !namedAsDump(e.name()) && !detect.Try(head, r.Platform).PlainlyCode(len(head)) {
		return detect.NotCode(e.name(), head)
	}
	data, err := readRest(head, from, size)
	if err != nil {
		return err
	}
	file := &file{path: e.path, keep: size == 0 || r.kept.Add(size) <= keepLimit}
	switch kind {
	case kindRaw:
		return r.addRaw(e, file, data)
	case kindArchive:
		return r.addArchive(e, file, data)
	}
	p, err := r.parseContainer(kind, container.Region{Data: data})
	if err != nil {
		return err
	}
	if len(p.Kernels) == 0 {
		return container.NotCode("a program without kernels", "give one that has a kernel function")
	}
	e.kernels, err = p.kernelsOf(file, "")
	return err
}

func (r *reader) addRaw(e *entry, file *file, code []byte) error {
	code = container.WithoutOddPadding(container.Region{Data: code}).Data
	k := r.rawKernel(file, code)
	k.Name, _ = rawName(e.name())
	if listAnything := r.AnyBytes && r.Platform != 0; !listAnything {
		if !k.choice.Trial.MayBeCode() {
			return detect.NotCode(e.name(), code)
		}
		if cut := k.choice.Trial.Tail; cut > 0 && !r.AnyBytes {
			return container.Damaged("the code ends %d bytes into the instruction at %#x", cut, len(code)-cut)
		}
	}
	if beside, ok := listingBeside(e.path); ok {
		if err := k.readListing(beside); err != nil && r.Platform == 0 {
			return err
		}
	}
	e.kernels = []*Kernel{k}
	return nil
}

// rawKernel returns a kernel with its code and trial, which a copy has from the kernel that it copies.
func (r *reader) rawKernel(file *file, code []byte) *Kernel {
	k := &Kernel{Size: len(code), CopyOf: r.copies.find(code), choice: detect.Kernel{Raw: true}}
	if first := k.CopyOf; first != nil {
		k.code, k.choice.Trial = first.code, first.choice.Trial
		return k
	}
	k.code, k.choice.Trial = file.span(container.Region{Data: code}), detect.Try(code, r.Platform)
	if file.keep {
		r.copies.add(k)
	}
	return k
}

// readListing takes the name and platform from the .asm file that IGC
// writes beside a .dat file.
func (k *Kernel) readListing(path string) error {
	f, ok := textfile.OpenRegular(path)
	if !ok {
		return nil
	}
	defer f.Close()
	head, _ := readHead(f)
	sections := listing.Split(textOf(head))
	s := sections[len(sections)-1]
	if other, ok := s.Refusal.(arch.Unsupported); ok {
		return other
	}
	k.Name, k.choice.Stated, k.choice.Witness = cmp.Or(s.Name, k.Name), s.Platforms, path
	return nil
}
