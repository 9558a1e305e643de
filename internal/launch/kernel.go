package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/plain"
)

// A Choice says which kernel a launch runs. Its zero value takes the launch's own.
type Choice struct {
	// Path is a program to use in place of the launch's own, or raw code or a
	// listing to use in place of the code in that.
	Path     string
	Name     string
	Platform decode.Platform // selects within a fat binary
}

// Kernel finds and decodes the kernel to run.
func (l *Launch) Kernel(c Choice) (*catalog.Kernel, *decode.Kernel, error) {
	name, path := cmp.Or(c.Name, l.Name), cmp.Or(c.Path, l.Binary)
	if path == "" {
		return nil, nil, fmt.Errorf("%s: has no program of its own; name one after it", l.Path)
	}
	var own *catalog.Kernel
	var ownErr error
	if c.Path != "" && l.Binary != "" {
		own, ownErr = l.find(l.Binary, name, c.Platform)
	}
	found, err := l.find(path, name, c.Platform)
	if own != nil && (err != nil || found.Format == catalog.Raw) {
		// Code without a container is for the platform of the program that it goes into.
		found, err = l.find(path, name, own.Platform)
	}
	if err != nil {
		return nil, nil, err
	}
	k, err := found.Decode()
	switch {
	case err != nil || k.Zebin != nil:
		return found, k, err
	case found.Format == catalog.PatchTokens:
		return nil, nil, fmt.Errorf("%s: has patch tokens, and only a zebin can be run; build it with --format zebin", found.Where())
	case ownErr != nil:
		return nil, nil, ownErr
	case own == nil || own.Format != catalog.Zebin:
		return nil, nil, fmt.Errorf("%s: code alone does not say how to launch it; give the launch the zebin that it came from", found.Where())
	}
	original, err := own.Decode()
	if err == nil {
		found.Name = own.Name
		k, err = StandIn(original, k)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", found.Where(), err)
	}
	return found, k, nil
}

// find returns the kernel of a file that has a name, or its only one.
func (l *Launch) find(path, name string, platform decode.Platform) (*catalog.Kernel, error) {
	set, err := catalog.Open([]string{path}, catalog.Options{Platform: platform, Zebins: true})
	if err != nil {
		return nil, err
	}
	if l.Files = append(l.Files, set.Files()...); set.Err() != nil {
		return nil, set.Err()
	}
	l.Warnings = slices.DeleteFunc(set.Notes, func(note string) bool { return !strings.HasPrefix(note, "warning: ") })
	var named []*catalog.Kernel
	var names, places []string
	for _, k := range set.Kernels() {
		if k.Stub || k.Name == container.LibraryName {
			continue
		}
		if names = append(names, k.Name); k.Name == name || name == "" || k.Format == catalog.Raw {
			named, places = append(named, k), append(places, k.Where())
		}
	}
	switch names = slices.Compact(slices.Sorted(slices.Values(names))); {
	case len(named) == 0:
		return nil, fmt.Errorf("%s: %w", path, plain.Unknown("kernel", name, names))
	case len(named) > 1 && name == "" && len(names) > 1:
		return nil, fmt.Errorf("%s: has %d kernels; choose one with -k, such as %s", path, len(names), names[0])
	case slices.ContainsFunc(named, func(k *catalog.Kernel) bool { return k.Platform != named[0].Platform || k.Path != named[0].Path }):
		return nil, fmt.Errorf("%s: has the kernel more than once, in %s; name one file, or choose with -p", path, strings.Join(places[:2], " and "))
	}
	return named[0], nil
}

// StandIn returns a kernel with the code of another, which has no container.
// An edit may have moved the
// instructions that the driver patches, so each is found again: at its old
// place if nothing up to there has moved, and else as the nth with its placeholder.
func StandIn(original, other *decode.Kernel) (*decode.Kernel, error) {
	switch {
	case len(other.Relocations) > 0:
		return nil, fmt.Errorf("does not define the label %s; give the whole listing", other.Relocations[0].Symbol)
	case other.Platform != original.Platform:
		return nil, fmt.Errorf("is code for %v, and cannot go into a program for %v", other.Platform, original.Platform)
	}
	k, code := *original, other.Instructions
	k.Instructions, k.Relocations, k.Entries = code, nil, nil
	for _, r := range original.Relocations {
		i := slices.IndexFunc(original.Instructions, func(in decode.Instruction) bool { return in.PC == r.PC })
		if i < 0 || driver.Immediate(&original.Instructions[i]) == nil {
			k.Relocations = append(k.Relocations, r) // for the driver to judge
			continue
		}
		old := &original.Instructions[i]
		before, after := alike(original.Instructions, old), alike(code, old)
		switch {
		case len(before) == len(after):
			r.PC = after[slices.Index(before, r.PC)]
		case driver.Immediate(old).Imm != 0 || !slices.Contains(after, r.PC):
			return nil, fmt.Errorf("cannot tell where the relocation of %s at %#x has gone; keep the instructions that have its placeholder, in their order", r.Symbol, r.PC)
		}
		k.Relocations = append(k.Relocations, r)
	}
	return &k, nil
}

// alike returns the PC of each instruction with the operation and the immediate of a model.
func alike(code []decode.Instruction, model *decode.Instruction) (places []uint32) {
	for i := range code {
		if immediate := driver.Immediate(&code[i]); code[i].Op == model.Op && immediate != nil && *immediate == *driver.Immediate(model) {
			places = append(places, code[i].PC)
		}
	}
	return places
}
