package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync/atomic"

	"github.com/xeisa/xeisa/internal/arch"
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

	kernels []*Kernel
	log     *verboseLog
	notes   []string
	err     error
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
		if r.Stdin == nil {
			return r.readFrom(e, os.Stdin, 0)
		}
		return r.readFrom(e, r.Stdin, 0)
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
	var room []byte
	// Of a large file, or a stranger in a folder, the head is often all that is read.
	if size <= smallFile && (!e.inFolder || namedAsDump(e.name())) {
		room = make([]byte, 0, size+bytes.MinRead)
	}
	head, err := readHead(from, room)
	if err != nil {
		return err
	}
	kind, err := sniff(head)
	if err != nil {
		return err
	}
	if kind == kindText {
		if e.inFolder && r.wantsLogs() {
			if e.log, err = parseLog(e.path, io.MultiReader(bytes.NewReader(head), from)); err != nil {
				return err
			}
		}
		return refuseText(head)
	}
	// The head is enough to pass over a model's weights.
	if kind == kindRaw && e.inFolder && !namedAsDump(e.name()) && !try(head, r.Platform).plainlyCode(len(head)) {
		return errNotCode(e.name(), head)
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
	p, err := r.parseContainer(kind, region{data: data})
	if err != nil {
		return err
	}
	if len(p.kernels) == 0 {
		return notCode("a program without kernels", "give one that has a kernel function")
	}
	e.kernels, err = p.kernelsOf(file)
	return err
}

func (r *reader) parseContainer(kind fileKind, file region) (*program, error) {
	if kind == kindPatchTokens {
		return parsePatchTokens(file)
	}
	f, err := parseELF(file)
	if err != nil {
		return nil, err
	}
	if f.Machine == machineIntelGT || f.Type == typeZebinOld {
		return parseZebin(file, f, r.CodeOnly)
	}
	return parseWrapper(f)
}

func (r *reader) addRaw(e *entry, file *file, code []byte) error {
	code = withoutOddPadding(region{data: code}).data
	k := r.rawKernel(file, code)
	k.Name, k.counter = rawName(e.name())
	if listAnything := r.AnyBytes && r.Platform != 0; !listAnything {
		if !k.trial.mayBeCode() {
			return errNotCode(e.name(), code)
		}
		if cut := k.trial.tail; cut > 0 && !r.AnyBytes {
			return damaged("the code ends %d bytes into the instruction at %#x", cut, len(code)-cut)
		}
	}
	if listing, ok := listingBeside(e.path); ok {
		if err := k.readListing(listing); err != nil && r.Platform == 0 {
			return err
		}
	}
	e.kernels = []*Kernel{k}
	return nil
}

// rawKernel returns a kernel with its code and trial, which a copy has from the kernel that it copies.
func (r *reader) rawKernel(file *file, code []byte) *Kernel {
	if first := r.copies.find(code); first != nil {
		return &Kernel{Size: len(code), CopyOf: first, code: first.code, trial: first.trial}
	}
	k := &Kernel{Size: len(code), code: file.span(region{data: code}), trial: try(code, r.Platform)}
	if file.keep {
		r.copies.add(k)
	}
	return k
}

func errNotCode(name string, data []byte) error {
	switch {
	case strings.HasPrefix(name, cpuDumpPrefix) || looksLikeX86(data):
		return notCode("x86 code, not a GPU kernel", "give the dnnl_dump_gpu_* files")
	case allZero(data):
		return notCode("nothing but zeros", cureNotCode)
	}
	return notCode("not code for "+arch.All.List("or")+": over half of it is undecodable", cureNotCode)
}

// addArchive adds the members of a fat binary that -p selects.
func (r *reader) addArchive(e *entry, file *file, data []byte) error {
	members, err := parseArchive(region{data: data})
	if err != nil {
		return err
	}
	var passed []string
	for _, m := range members {
		kind, err := sniff(m.data[:min(len(m.data), sniffSize)])
		if isForeign(err) || err == nil && kind != kindELF && kind != kindPatchTokens {
			continue
		}
		var p *program
		if err == nil {
			p, err = r.parseContainer(kind, m.region)
		}
		switch other, isOther := errors.AsType[arch.Unsupported](err); {
		case isOther:
			passed = append(passed, fmt.Sprintf("%s (%s)", m.name, string(other)))
			e.notes = append(e.notes, fmt.Sprintf("%s: passed over member %s, %v", displayPath(e.path), m.name, other))
		case isForeign(err):
		case err == nil && cmp.Or(r.Platform, p.platform) != p.platform:
			passed = append(passed, fmt.Sprintf("%s (%v)", m.name, p.platform))
		default:
			e.addMember(file, m.name, p, err)
		}
	}
	switch {
	case len(e.kernels) > 0:
		return nil
	case len(passed) == 0:
		return notCode("an archive without GPU programs", cureNotCode)
	}
	return &refusal{
		cause: "the fat binary holds only " + strings.Join(passed, ", "),
		cure:  "give one that was built for " + cmp.Or(arch.Only(r.Platform), arch.All).String(),
	}
}

// addMember adds a member's kernels, or one that stands for its damage.
func (e *entry) addMember(file *file, name string, p *program, err error) {
	var kernels []*Kernel
	if err == nil {
		p.member = name
		kernels, err = p.kernelsOf(file)
	}
	if err != nil {
		kernels = []*Kernel{{Name: name, Member: name, Err: inFile(displayPath(e.path)+"("+name+")", err)}}
	}
	e.kernels = append(e.kernels, kernels...)
}

// readListing takes the name and platform from the .asm file that IGC
// writes beside a .dat file.
func (k *Kernel) readListing(listing string) error {
	f, ok := openRegular(listing)
	if !ok {
		return nil
	}
	defer f.Close()
	head, _ := readHead(f, nil)
	for line := range strings.Lines(string(head)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "//.kernel":
			k.Name = cmp.Or(strings.TrimSpace(value), k.Name)
		case "//.platform":
			p, err := arch.OfName(value)
			if other, ok := err.(arch.Unsupported); ok {
				return other
			}
			k.choice.stated, k.choice.witness = arch.Only(p), listing
		}
	}
	return nil
}

// openRegular opens a file that nobody named, unless it could block, as a pipe can.
func openRegular(path string) (*os.File, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	f, err := os.Open(path)
	return f, err == nil
}
