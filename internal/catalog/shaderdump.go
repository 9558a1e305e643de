package catalog

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// IGC dumps each try at a kernel, as a .dat and an .asm file, and then the program,
// as a .progbin file that has the tries which it kept. All their names start with the program's hash.
var (
	programOfDump = regexp.MustCompile(`^` + igcDumpPrefix + `[0-9a-f]+`)
	tryOfDump     = regexp.MustCompile(`^` + igcDumpPrefix + `[0-9a-f]+(_\d+)?_simd\d+_entry_\d+\.(dat|asm)$`)
)

// dumpedProgram is what IGC dumped of one program.
type dumpedProgram struct {
	files    []*entry
	kept     map[Digest]bool // the code of the .progbin's kernels
	platform arch.Set        // of the .progbin
}

func (in *Input) dumpedPrograms() (programs []*dumpedProgram) {
	known := map[string]*dumpedProgram{}
	for _, e := range in.entries {
		if !in.Folder || !strings.HasPrefix(e.name(), igcDumpPrefix) {
			continue
		}
		id := path.Join(path.Dir(e.rel), programOfDump.FindString(e.name()))
		p := known[id]
		if p == nil {
			p = &dumpedProgram{kept: map[Digest]bool{}}
			known[id], programs = p, append(programs, p)
		}
		p.files = append(p.files, e)
		for _, k := range e.kernels {
			if code, err := k.Code(); err == nil && k.Format != Raw && path.Ext(e.name()) == ".progbin" {
				p.kept[digestOfCode(code)], p.platform = true, k.choice.Stated
			}
		}
	}
	return programs
}

// digestOfCode leaves out the padding, which only a container has.
func digestOfCode(code []byte) Digest { return sha256.Sum256(bytes.TrimRight(code, "\x00")) }

// has reports whether the .progbin has the code of a raw kernel or a listing.
func (p *dumpedProgram) has(k *Kernel) bool {
	if k.assembled != nil {
		return slices.ContainsFunc(slices.Collect(maps.Values(k.assembled.Code)), func(code []byte) bool { return p.kept[digestOfCode(code)] })
	}
	code, err := k.Code()
	return err == nil && p.kept[digestOfCode(code)]
}

// tries returns, for each kernel's name, the files of each try at it.
func (p *dumpedProgram) tries() map[string]map[string][]*entry {
	tries := map[string]map[string][]*entry{}
	for _, e := range p.files {
		if len(e.kernels) != 1 || e.kernels[0].Format != Raw || !tryOfDump.MatchString(e.name()) {
			continue
		}
		k, try := e.kernels[0], strings.TrimSuffix(e.name(), path.Ext(e.name()))
		if p.platform != 0 && k.choice.Stated != 0 && p.platform&k.choice.Stated == 0 {
			continue // a build for another device has left it
		}
		if tries[k.Name] == nil {
			tries[k.Name] = map[string][]*entry{}
		}
		tries[k.Name][try] = append(tries[k.Name][try], e)
	}
	return tries
}

// repeatsInDumps returns the files of IGC's dump folders that must not count: a kernel's copy beside its
// .progbin, and the other tries at that kernel. A try is discarded only if another is known to be
// the one that was kept, so a .dat file that someone has patched still counts.
func (s *Set) repeatsInDumps(in *Input) map[*entry]bool {
	repeats := map[*entry]bool{}
	var discarded, undecided int
	for _, p := range in.dumpedPrograms() {
		isKept := func(e *entry) bool { return p.has(e.kernels[0]) }
		for _, tries := range p.tries() {
			var others [][]*entry
			for _, files := range tries {
				if !slices.ContainsFunc(files, isKept) {
					others = append(others, files)
				}
				for _, e := range files {
					repeats[e] = isKept(e)
				}
			}
			if len(others) < len(tries) {
				discarded += len(others)
				for _, e := range slices.Concat(others...) {
					repeats[e] = true
				}
			} else if len(tries) > 1 {
				undecided++
			}
		}
		// The program's other forms, such as SPIR-V, are the source or the copy of code that was read.
		if slices.ContainsFunc(p.files, func(e *entry) bool { return len(e.kernels) > 0 }) {
			for _, e := range p.files {
				if len(e.kernels) == 0 && path.Ext(e.name()) != ".progbin" {
					e.unread = nil
				}
			}
		}
	}
	if discarded > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%s: left out %s that the compiler threw away", in.Path, plain.Count(discarded, "attempt")))
	}
	if undecided > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("warning: %s: all attempts at %s count, since no .progbin shows which the compiler kept", in.Path, plain.Count(undecided, "kernel")))
	}
	return repeats
}

// leaveOut takes files from the input, which still must not be written over.
func (in *Input) leaveOut(files map[*entry]bool) {
	in.entries = slices.DeleteFunc(in.entries, func(e *entry) bool {
		if files[e] {
			in.leftOut = append(in.leftOut, e.path)
		}
		return files[e]
	})
}
