package catalog

import (
	"bytes"
	"sync"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/container/elffile"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/detect"
)

// parsed is a container's program, and the format that it came in.
type parsed struct {
	*container.Program
	format Format
	zebin  []byte // if it is to be kept
}

// parseContainer reads a zebin or patch tokens.
func (r *reader) parseContainer(file container.Region, codeOnly bool) (parsed, error) {
	p, err := r.parseFormat(file, codeOnly)
	if err == nil && len(p.Kernels) == 0 {
		err = errNoKernels
	}
	return p, err
}

func (r *reader) parseFormat(file container.Region, codeOnly bool) (parsed, error) {
	if bytes.HasPrefix(file.Data, []byte(patchtokens.Magic)) {
		p, err := patchtokens.Parse(file)
		return parsed{Program: p, format: PatchTokens}, err
	}
	if err := checkELF(file.Data); err != nil {
		return parsed{}, err
	}
	f, err := elffile.Parse(file)
	if err != nil {
		return parsed{}, err
	}
	if f.Machine == elffile.MachineIntelGT || f.Type == elffile.TypeZebinOld {
		p, err := zebin.Parse(file, f, codeOnly)
		if !r.Zebins {
			file.Data = nil
		}
		return parsed{p, Zebin, file.Data}, err
	}
	p, err := patchtokens.ParseWrapper(f)
	return parsed{Program: p, format: PatchTokens}, err
}

// kernelsOf returns the program's kernels, whose code stays in file.
func (p parsed) kernelsOf(file file, member string) ([]*Kernel, error) {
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
