// Package catalog finds the kernels in files and folders. It tells formats by
// their content, and has the platform worked out and the dumps labelled.
//
// Open reads every file once and keeps little of it. Kernel.Decode does the
// rest, so that a caller holds only the kernels that it is working on.
package catalog

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/plain"
)

// Options says how to read. The zero value works everything out.
type Options struct {
	// Platform overrides all other evidence, and selects within a fat binary.
	Platform decode.Platform
	// Patterns select kernels by name, with * and ?. One that has a dot or a
	// slash is tried on file names too. None selects all.
	Patterns []string
	// Logs are ONEDNN_VERBOSE logs: one for all inputs, or one for each.
	Logs  []string
	Stdin io.Reader // read for the path "-"; os.Stdin if nil

	// Related says that the inputs are the sides of a comparison, and so
	// share their evidence of the platform.
	Related bool
	// AnyBytes is for listings. Code that ends inside an instruction is
	// reported by Decode and not by Open, and with a Platform any bytes that
	// are not plainly another kind of file count as code.
	AnyBytes bool
	// Assembling takes nothing but a listing, which must define all its labels.
	// Platforms then agree only if they give it the same bytes.
	Assembling bool
	// CodeOnly saves time by leaving out entry points, resources and labels.
	CodeOnly bool
	// Zebins keeps each zebin in memory and gives it to its decoded kernels, so that they can be run.
	Zebins bool
	// AllLogs finds logs even where they could tell nothing, so that Set.Files has them.
	AllLogs bool

	// Progress, if set, is called on Open's goroutine every few files.
	Progress func(done, total int)
}

// wantsLogs reports whether a log could tell anything that is asked for.
func (o Options) wantsLogs() bool { return o.AllLogs || !o.CodeOnly || o.Platform == 0 }

// kernelLimit is lower for a comparison, which takes about 100 times a kernel's size in memory.
func (o Options) kernelLimit() container.Limit {
	if o.Related {
		return container.ComparedLimit
	}
	return container.KernelLimit
}

// Set is all that one command reads.
type Set struct {
	Inputs []*Input // one for each path
	// Notes are lines for standard error: the platform and its evidence, what
	// was passed over. Those that matter most start with "warning: ".
	Notes []string
	// Unsupported has an error for each member of a fat binary that was passed
	// over, with a note, because it is for other hardware.
	Unsupported []error

	logs []string
}

// Input is a file or folder that the user named.
type Input struct {
	Path   string
	Folder bool
	// Kernels are in a fixed order. In a folder, a file that should be a
	// kernel and cannot be read is a Kernel with Err.
	Kernels []*Kernel
	// Err says why nothing of the input can be used. Then Kernels is empty.
	Err error
	// PassedOver counts the files of a folder that hold no kernel.
	PassedOver int

	entries []*entry
	leftOut []string // files that repeat others
	hidden  int      // folders that were not looked into
}

// Errs returns the error of each kernel that has one, even where Err stands for them all; or else Err, if set.
func (in *Input) Errs() (errs []error) {
	for _, e := range in.entries {
		for _, k := range e.kernels {
			if k.Err != nil {
				errs = append(errs, k.Err)
			}
		}
	}
	if errs == nil && in.Err != nil {
		return []error{in.Err}
	}
	return errs
}

// Kernels returns the kernels of all inputs.
func (s *Set) Kernels() []*Kernel {
	var all []*Kernel
	for _, in := range s.Inputs {
		all = append(all, in.Kernels...)
	}
	return all
}

// Err joins the errors of the inputs that cannot be used at all, a line each.
func (s *Set) Err() error {
	var errs []error
	for _, in := range s.Inputs {
		errs = append(errs, in.Err)
	}
	return errors.Join(errs...)
}

// Files lists every file that was read, so that none is written over.
func (s *Set) Files() []string {
	files := slices.Clone(s.logs)
	for _, in := range s.Inputs {
		files = append(files, in.leftOut...)
		for _, e := range in.entries {
			if len(e.kernels) > 0 || e.log != nil || len(e.unread) > 0 || !e.inFolder || !container.IsForeign(e.err) || namedAsDump(e.name()) {
				files = append(files, e.path)
			}
			if listing, ok := listingBeside(e.path); ok && len(e.kernels) > 0 {
				files = append(files, listing)
			}
		}
	}
	return files
}

// Open finds the kernels in files and folders, on all cores. Trouble with one
// input is in its Err; the error is for options that cannot be met.
func Open(paths []string, options Options) (*Set, error) {
	if first := slices.Index(paths, stdinPath); first >= 0 && slices.Contains(paths[first+1:], stdinPath) {
		return nil, &Error{displayPath(stdinPath), "named twice", "give one of them as a file"}
	}
	logs, err := readGivenLogs(options.Logs, len(paths))
	if err != nil {
		return nil, err
	}
	s := &Set{logs: slices.Clone(options.Logs)}
	for _, path := range paths {
		s.Inputs = append(s.Inputs, list(path))
		if options.Assembling && s.Inputs[0].Folder {
			return nil, &Error{path, "a folder", "name one listing"}
		}
	}
	s.dropRepeatedLinks(options.Related)
	s.read(options)
	for _, in := range s.Inputs {
		repeats := s.repeatsInDumps(in)
		in.dropListingsOfBinaries()
		in.leaveOut(repeats)
		in.dropCompiledSPIRV(options.Patterns)
	}
	s.collect(options)
	s.applyLogs(logs, options)
	s.choosePlatforms(options)
	for _, in := range s.Inputs {
		in.settle()
	}
	if options.Related {
		s.noteRawAgainstContainer()
	}
	if err := s.selectKernels(options); err != nil {
		return nil, err
	}
	if options.Related {
		s.narrowFatBinaries()
		s.addUnreadThatDiffers()
	}
	for _, in := range s.Inputs {
		s.noteUnread(in)
	}
	var chosen []*detect.Kernel
	for _, k := range s.Kernels() {
		if k.Err == nil {
			chosen = append(chosen, &k.choice)
		}
	}
	s.Notes = append(s.Notes, detect.Notes(chosen)...)
	return s, nil
}

func list(path string) *Input {
	in := &Input{Path: path}
	info, err := os.Stat(path)
	if path == stdinPath || err != nil || !info.IsDir() {
		in.entries = []*entry{{path: path, rel: filepath.Base(path)}}
		return in
	}
	var w walker
	if err := w.walk(&entry{path: path, target: targetOf(path)}, info); err != nil {
		in.Err = inFile(path, err)
	}
	in.Folder, in.entries, in.PassedOver, in.hidden = true, w.entries, w.passed, w.hidden
	return in
}

func (s *Set) read(options Options) {
	var entries []*entry
	for _, in := range s.Inputs {
		entries = append(entries, in.entries...)
	}
	r := newReader(options)
	const few = 4 // files, which are read sooner than a thread starts
	done := 0
	for read := range parallel.Map(slices.Collect(slices.Chunk(entries, few)), r.readAll) {
		if done += read; options.Progress != nil {
			options.Progress(done, len(entries))
		}
	}
}

// collect gathers each input's kernels. A folder's unrecognised file counts
// as a broken kernel if its name says so, or if the other side has a kernel there.
func (s *Set) collect(options Options) {
	holdsKernel := map[string]bool{}
	for _, in := range s.Inputs {
		for _, e := range in.entries {
			if options.Related && len(e.kernels) > 0 {
				holdsKernel[e.rel] = true
			}
		}
	}
	for _, in := range s.Inputs {
		for _, e := range in.entries {
			s.Notes = append(s.Notes, e.notes...)
			switch {
			case e.err == nil:
				in.Kernels = append(in.Kernels, e.kernels...)
				s.Unsupported = append(s.Unsupported, e.unsupported...)
			case e.repeats, e.inFolder && container.IsForeign(e.err) && !namedAsDump(e.name()) && !holdsKernel[e.rel]:
				in.PassedOver++
			default:
				k := &Kernel{Path: e.path, Rel: e.rel, Err: inFile(e.path, e.err)}
				k.Name, _ = rawName(e.name())
				in.Kernels, e.unread = append(in.Kernels, k), nil
			}
		}
		if in.PassedOver > 0 && len(in.Kernels) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: passed over %s without GPU code", in.Path, plain.Count(in.PassedOver, "file")))
		}
		if in.hidden > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: did not look into %s", in.Path, plain.Count(in.hidden, "hidden folder")))
		}
	}
}

func (s *Set) noteRawAgainstContainer() {
	has := func(raw bool) func(*Input) bool {
		return func(in *Input) bool {
			return slices.ContainsFunc(in.Kernels, func(k *Kernel) bool { return k.Err == nil && (k.Format == Raw) == raw })
		}
	}
	onlyRaw := slices.IndexFunc(s.Inputs, func(in *Input) bool { return has(true)(in) && !has(false)(in) })
	if onlyRaw >= 0 && slices.ContainsFunc(s.Inputs, has(false)) {
		s.Notes = append(s.Notes, displayPath(s.Inputs[onlyRaw].Path)+" is "+rawOrListing(s.Inputs[onlyRaw])+", so resources, entry points and relocations are not compared")
	}
}

func rawOrListing(in *Input) string {
	if in.Kernels[0].Listing && !in.Folder {
		return "a listing"
	}
	return "raw code"
}

// settle decides whether the input can be used.
func (in *Input) settle() {
	readable := slices.ContainsFunc(in.Kernels, func(k *Kernel) bool { return k.Err == nil })
	switch {
	case in.Err != nil:
	case len(in.Kernels) == 0:
		in.Err = in.errNoKernel()
	case !readable && (!in.Folder || allSameCause(in.Kernels)):
		in.Err = in.Kernels[0].Err
	}
	if in.Err != nil {
		in.Kernels = nil
	}
}

// errNoKernel tells of the first file that may have had one.
func (in *Input) errNoKernel() error {
	cause := "no GPU kernel among its " + plain.Count(in.PassedOver, "file")
	for _, e := range in.entries {
		if len(e.unread) > 0 && !e.unread[0].searched {
			return &Error{in.Path, fmt.Sprintf("%s, and %s was not read: %s", cause, e.rel, e.unread[0].what), e.unread[0].cure}
		}
	}
	return &Error{in.Path, cause, container.CureNotCode}
}

// allSameCause spares the user one line for each of a thousand dumps.
func allSameCause(kernels []*Kernel) bool {
	first, _ := errors.AsType[*Error](kernels[0].Err)
	return !slices.ContainsFunc(kernels, func(k *Kernel) bool {
		e, ok := errors.AsType[*Error](k.Err)
		return !ok || first == nil || e.Cause != first.Cause
	})
}

// choosePlatforms gives each kernel a platform or an error.
func (s *Set) choosePlatforms(options Options) {
	inputs := make([][]*detect.Kernel, len(s.Inputs))
	for i, in := range s.Inputs {
		for _, k := range in.Kernels {
			if c := &k.choice; k.Err == nil {
				c.Name, c.Where, c.Folder, c.Code = k.Name, k.Where(), filepath.Dir(k.Path), k.Code
				inputs[i] = append(inputs[i], c)
			}
		}
	}
	detect.Choose(inputs, options.Platform, options.Related)
	for _, k := range s.Kernels() {
		if k.Platform = k.choice.Platform; k.choice.Err != nil {
			k.Err = inFile(k.Where(), k.choice.Err)
		}
		if k.Listing && k.Err == nil {
			s.Notes = append(s.Notes, k.takeAssembled()...)
		}
	}
}
