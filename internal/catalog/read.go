package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"sync/atomic"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/container/embedded"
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

	unpacked recent[[]byte]
	facts    recent[[]container.Facts]
	lines    recent[debugline.Tables]
}

func newReader(options Options) *reader {
	r := &reader{Options: options}
	// Each core works on one program of each side. What is unpacked may be far larger, and is quick to make.
	r.facts.most, r.lines.most, r.unpacked.most = 2*runtime.GOMAXPROCS(0)+2, 2*runtime.GOMAXPROCS(0)+2, 4
	return r
}

// entry is one file of an input, and what came of reading it.
type entry struct {
	path, rel string
	inFolder  bool   // found, not named
	target    string // path with all links followed
	linked    bool   // a link leads to it, or to a folder that it is in
	searched  bool   // for images, and it has none
	repeats   bool   // it is the listing of a binary beside it

	kernels []*Kernel
	log     *onednn.Log
	unread  []unread
	notes   []string
	err     error

	unsupported []error // members of a fat binary
}

func (e *entry) name() string { return unpackedName(path.Base(e.rel)) }

func (r *reader) readAll(entries []*entry) int {
	for _, e := range entries {
		r.read(e)
	}
	return len(entries)
}

func (r *reader) read(e *entry) {
	if e.err == nil {
		e.err = r.open(e)
		e.passOverAsLog()
	}
	for _, k := range e.kernels {
		k.Path, k.Rel = e.path, e.rel
	}
	e.markLaunched()
}

func (r *reader) open(e *entry) error {
	c := &content{source: &source{path: e.path}, rest: cmp.Or(r.Stdin, io.Reader(os.Stdin))}
	if e.path != stdinPath {
		f, err := os.Open(e.path)
		if err != nil {
			return err
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil {
			return err
		}
		if c.rest = f; info.Mode().IsRegular() && info.Size() > 0 {
			c.parts = io.NewSectionReader(f, 0, info.Size())
		}
	}
	refusal := r.readFrom(e, c)
	return cmp.Or(r.addUnreadFile(e, refusal, c), refusal)
}

func (r *reader) readFrom(e *entry, c *content) (err error) {
	if c.head, err = readHead(c.rest); err != nil {
		return err
	}
	kind, err := sniff(e.name(), c.head)
	switch {
	case err != nil:
		return err
	case kind == kindText:
		return r.readText(e, c)
	case r.Assembling:
		return container.NotCode("not text", "give a listing, such as 'xeisa dis' writes")
	}
	if err := c.load(); err != nil {
		if e.inFolder && errors.Is(err, container.FileLimit.Err) && kind == kindRaw && !namedAsDump(e.name()) {
			return container.FileLimit.Unread()
		}
		return err
	}
	switch kind {
	case kindCompressed:
		return r.readCompressed(e, c)
	case kindProgram:
		return r.readProgram(e, c)
	case kindHost:
		return r.readHost(e, c)
	}
	return r.readRaw(e, c)
}

func (r *reader) readText(e *entry, c *content) (err error) {
	head := textOf(c.head)
	if r.isListing(e, head) {
		if c.parts != nil {
			err = container.ListingLimit.Check(c.parts.Size())
		}
		var data []byte
		if err == nil {
			data, err = readAtMost(c.whole(), container.ListingLimit)
		}
		if err != nil {
			return err
		}
		return r.addListing(e, textOf(data))
	}
	if e.inFolder && r.wantsLogs() {
		if e.log, err = onednn.ParseLog(e.path, c.whole()); err != nil {
			return err
		}
	}
	if e.inFolder && e.log == nil && r.wantsLogs() && !textfile.IsText(c.head) {
		e.notes = append(e.notes, fmt.Sprintf("warning: %s: not text, so it gives no labels", e.path))
	}
	return refuseText(head)
}

// readCompressed reads what a gzip or zstd file unpacks to.
func (r *reader) readCompressed(e *entry, c *content) error {
	if c.unpacked != nil {
		return errArchive
	}
	stream, err := embedded.Unpack(io.NewSectionReader(c.parts, 0, c.parts.Size()))
	if err != nil {
		return container.Unread("damaged compressed data: "+err.Error(), container.CureDamaged)
	}
	defer stream.Close()
	unpacked := &unpackingReader{stream: io.LimitReader(stream, container.FileLimit.Bytes)}
	err = r.readFrom(e, &content{source: r.unpackedFrom(c.source, 0, c.parts.Size()), rest: unpacked})
	switch {
	case unpacked.err != nil:
		e.kernels, e.unread = nil, nil
		return container.Unread("damaged compressed data: "+unpacked.err.Error(), container.CureDamaged)
	case errors.Is(err, container.StreamLimit.Err):
		return container.Unread("unpacks to more than "+container.StreamLimit.String(), "unpack it first")
	}
	return err
}

// unpackingReader remembers an error, which would else pass for the end of a short file.
type unpackingReader struct {
	stream io.Reader
	err    error
}

func (u *unpackingReader) Read(p []byte) (int, error) {
	n, err := u.stream.Read(p)
	if err != nil && err != io.EOF {
		u.err = err
	}
	return n, err
}

func (r *reader) unpackedFrom(packed *source, at, size int64) *source {
	return &source{path: packed.path, unpacked: &lazy[[]byte]{func() ([]byte, error) { return packed.unpack(at, size) }, &r.unpacked}}
}

// fileOf decides whether so many bytes of a source stay in memory.
func (r *reader) fileOf(from *source, size int) file {
	return file{from, r.kept.Add(int64(size)) <= keepLimit}
}

// readProgram reads a file that starts with a zebin or with patch tokens. More may follow.
func (r *reader) readProgram(e *entry, c *content) error {
	if embedded.HasMoreThanProgram(c.parts) {
		return r.addImages(e, c, true, errNoKernels)
	}
	data, err := readWithin(c.parts, container.ProgramLimit)
	if err != nil {
		return err
	}
	p, err := r.parseContainer(container.Region{Data: data}, r.CodeOnly)
	if err == nil {
		e.kernels = r.kernelsOf(p, r.fileOf(c.source, len(data)), "")
		for i, k := range e.kernels {
			k.facts = known(p.Kernels[i].Facts)
		}
	}
	return err
}

// readHost reads a program, library or object of the host's, or an archive, which may be a fat binary.
func (r *reader) readHost(e *entry, c *content) error {
	err := r.addImages(e, c, false, errHost)
	if e.searched = err == errHost; e.searched && embedded.LoadsPrograms(c.parts) {
		return errLoader
	}
	return err
}

// readRaw reads a file of no known format: a kernel's code, or data that may have programs in it.
func (r *reader) readRaw(e *entry, c *content) error {
	isDump := namedAsDump(e.name())
	if !isDump {
		if err := r.addImages(e, c, false, errNoImage); err != errNoImage {
			return err
		}
		e.searched = true
	}
	if tooLarge := r.kernelLimit().Check(c.parts.Size()) != nil; !isDump && (e.inFolder || tooLarge) {
		const telling = 256 // bytes. Fewer often decode by chance
		switch trial := detect.Try(c.head, r.Platform); {
		case tooLarge && trial.PlainlyCode(len(c.head)):
			return r.kernelLimit().Unread()
		case tooLarge:
			return container.NotCode("holds no GPU program, and as raw code is larger than "+r.kernelLimit().String(), container.CureNotCode)
		case trial.PlainlyCode(len(c.head)):
		case trial.MayBeCode() && len(c.head) >= telling:
			return container.Unread("data of which only a part decodes", "if it is a kernel, name the file; if not, move it out of the folder")
		default:
			return detect.NotCode(e.name(), c.head)
		}
	}
	data, err := readWithin(c.parts, r.kernelLimit())
	if err != nil {
		return err
	}
	return r.addRaw(e, r.fileOf(c.source, len(data)), data)
}

func (r *reader) addRaw(e *entry, file file, code []byte) error {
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
func (r *reader) rawKernel(file file, code []byte) *Kernel {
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
