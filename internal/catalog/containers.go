package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/archive"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/container/elffile"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/textfile"
)

// parsed is a container's program, and the format that it came in.
type parsed struct {
	*container.Program
	format Format
	zebin  []byte // if it is to be kept
}

func (r *reader) parseContainer(kind fileKind, file container.Region) (parsed, error) {
	if kind == kindPatchTokens {
		p, err := patchtokens.Parse(file)
		return parsed{Program: p, format: PatchTokens}, err
	}
	f, err := elffile.Parse(file)
	if err != nil {
		return parsed{}, err
	}
	if f.Machine == elffile.MachineIntelGT || f.Type == elffile.TypeZebinOld {
		p, err := zebin.Parse(file, f, r.CodeOnly)
		if !r.Zebins {
			file.Data = nil
		}
		return parsed{p, Zebin, file.Data}, err
	}
	p, err := patchtokens.ParseWrapper(f)
	return parsed{Program: p, format: PatchTokens}, err
}

// kernelsOf returns the program's kernels, whose code stays in file.
func (p parsed) kernelsOf(file *file, member string) ([]*Kernel, error) {
	if err := p.Resolve(); err != nil {
		return nil, err
	}
	tables := lazyLines(p.format, file.span(p.Debug))
	kernels := make([]*Kernel, len(p.Kernels))
	for i, k := range p.Kernels {
		kernels[i] = &Kernel{
			Name: k.Name, Member: member, Format: p.format, Size: len(k.Code.Data), Stub: k.Stub,
			code: file.span(k.Code), zebin: p.zebin, facts: k.Facts, choice: detect.Kernel{Stated: arch.Only(p.Platform)},
		}
		if p.Platform == 0 {
			kernels[i].choice.Trial = detect.Try(k.Code.Data, 0)
		}
		if len(p.Debug.Data) > 0 {
			kernels[i].lines = tables
		}
	}
	for i, k := range p.Kernels {
		if k.Library >= 0 {
			kernels[i].Library = kernels[k.Library]
		}
	}
	return kernels, nil
}

// lazyLines reads a program's line tables when the first is asked for.
func lazyLines(format Format, debug span) func() (debugline.Tables, error) {
	return sync.OnceValues(func() (debugline.Tables, error) {
		data, err := debug.bytes()
		switch {
		case err != nil:
			return nil, err
		case format == Zebin:
			return debugline.OfZebin(data)
		}
		return debugline.OfPatchTokens(data)
	})
}

// addArchive adds the members of a fat binary that -p selects.
func (r *reader) addArchive(e *entry, file *file, data []byte) error {
	members, err := archive.Parse(container.Region{Data: data})
	if err != nil {
		return err
	}
	var passed []string
	for _, m := range members {
		kind, err := sniff(m.Data[:min(len(m.Data), textfile.HeadSize)])
		if container.IsForeign(err) || err == nil && kind != kindELF && kind != kindPatchTokens {
			continue
		}
		var p parsed
		if err == nil {
			p, err = r.parseContainer(kind, m.Region)
		}
		switch other, isOther := errors.AsType[arch.Unsupported](err); {
		case isOther:
			passed = append(passed, fmt.Sprintf("%s (%s)", m.Name, string(other)))
			e.notes = append(e.notes, fmt.Sprintf("%s: passed over member %s, %v", displayPath(e.path), m.Name, other))
			e.unsupported = append(e.unsupported, inFile(displayPath(e.path)+"("+m.Name+")", other))
		case container.IsForeign(err):
		case err == nil && cmp.Or(r.Platform, p.Platform) != p.Platform:
			passed = append(passed, fmt.Sprintf("%s (%v)", m.Name, p.Platform))
		default:
			e.addMember(file, m.Name, p, err)
		}
	}
	switch {
	case len(e.kernels) > 0:
		return nil
	case len(passed) == 0:
		return container.NotCode("an archive without GPU programs", container.CureNotCode)
	}
	return &container.Refusal{
		Cause: "the fat binary holds only " + strings.Join(passed, ", "),
		Cure:  "give one that was built for " + cmp.Or(arch.Only(r.Platform), arch.All).String(),
	}
}

// addMember adds a member's kernels, or one that stands for its damage.
func (e *entry) addMember(file *file, name string, p parsed, err error) {
	var kernels []*Kernel
	if err == nil {
		kernels, err = p.kernelsOf(file, name)
	}
	if err != nil {
		kernels = []*Kernel{{Name: name, Member: name, Err: inFile(displayPath(e.path)+"("+name+")", err)}}
	}
	e.kernels = append(e.kernels, kernels...)
}
