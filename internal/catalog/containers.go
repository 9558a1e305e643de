package catalog

import (
	"bytes"
	"fmt"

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
	switch {
	case err != nil:
		return p, err
	case len(p.Kernels) == 0:
		return p, errNoKernels
	}
	for _, k := range p.Kernels {
		if err := r.kernelLimit().Check(int64(len(k.Code.Data))); err != nil {
			return p, fmt.Errorf("kernel %s is %w", k.Name, err)
		}
	}
	return p, p.Resolve()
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

// kernelsOf returns the program's kernels, without their facts. Their code stays in file.
func (r *reader) kernelsOf(p parsed, file file, member string) []*Kernel {
	tables := r.lazyLines(p.format, file.span(p.Debug))
	kernels := make([]*Kernel, len(p.Kernels))
	for i, k := range p.Kernels {
		kernels[i] = &Kernel{
			Name: k.Name, Member: member, Format: p.format, Size: len(k.Code.Data), Stub: k.Stub,
			code: file.span(k.Code), zebin: p.zebin, choice: detect.Kernel{Stated: arch.Only(p.Platform)},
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
	return kernels
}

func known(facts container.Facts) func() (container.Facts, error) {
	return func() (container.Facts, error) { return facts, nil }
}

// lazyFacts reads what a program says of each of its kernels when one is asked for.
func (r *reader) lazyFacts(program span) *lazy[[]container.Facts] {
	return &lazy[[]container.Facts]{among: &r.facts, make: func() (facts []container.Facts, _ error) {
		data, err := program.bytes()
		if err != nil {
			return nil, err
		}
		p, err := r.parseContainer(container.Region{Data: data}, r.CodeOnly)
		if err != nil {
			return nil, err
		}
		for _, k := range p.Kernels {
			facts = append(facts, k.Facts)
		}
		return facts, nil
	}}
}

// lazyLines reads a program's line tables when one is asked for.
func (r *reader) lazyLines(format Format, debug span) *lazy[debugline.Tables] {
	return &lazy[debugline.Tables]{among: &r.lines, make: func() (debugline.Tables, error) {
		data, err := debug.bytes()
		switch {
		case err != nil:
			return nil, err
		case format == Zebin:
			return debugline.OfZebin(data)
		}
		return debugline.OfPatchTokens(data)
	}}
}
