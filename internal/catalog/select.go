package catalog

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
)

// selectKernels keeps the kernels that the patterns name.
func (s *Set) selectKernels(options Options) error {
	all := s.Kernels()
	unwanted := func(k *Kernel) bool { return !k.selectedBy(options.Patterns) }
	if s.Err() == nil && len(all) > 0 && !slices.ContainsFunc(all, func(k *Kernel) bool { return !unwanted(k) }) {
		return errNoMatch(s.Inputs[0], options.Patterns)
	}
	for _, in := range s.Inputs {
		// A raw file has no name of its own. It stands for whatever is chosen on the other side.
		if lone := !in.Folder && len(in.Kernels) == 1 && in.Kernels[0].Format == Raw; !lone || !options.Related {
			in.Kernels = slices.DeleteFunc(in.Kernels, unwanted)
		}
	}
	return nil
}

func (k *Kernel) selectedBy(patterns []string) bool {
	// An unreadable container may hold any kernel.
	if len(patterns) == 0 || k.Err != nil && !namedAsDump(filepath.Base(k.Path)) {
		return true
	}
	demangled := k.Demangled()
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(pattern, k.Name) || matches(pattern, demangled) ||
			strings.ContainsAny(pattern, "./") && (matches(pattern, k.Rel) || matches(pattern, filepath.Base(k.Path)))
	})
}

// wants reports whether the patterns select a kernel of the given name in this file.
func (e *entry) wants(name string, patterns []string) bool {
	return (&Kernel{Name: name, Path: e.path, Rel: e.rel}).selectedBy(patterns)
}

func errNoMatch(in *Input, patterns []string) error {
	const most, longest = 8, 80
	var names []string
	for _, k := range in.Kernels {
		if len(names) > most {
			break
		}
		if name := plain.Cut(k.Demangled(), longest); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names[most] = "..."
	}
	return &Error{
		displayPath(in.Path), fmt.Sprintf("no kernel matches %q", strings.Join(patterns, ",")),
		"-k takes a name, with * and ? as wildcards, out of " + strings.Join(names, ", "),
	}
}

// narrowFatBinaries keeps one member of a fat binary that is compared with a
// file for one device: the other members have nothing to be compared with.
func (s *Set) narrowFatBinaries() {
	isFat := func(in *Input) bool {
		return !in.Folder && slices.ContainsFunc(in.Kernels, func(k *Kernel) bool { return k.Member != "" })
	}
	single := slices.IndexFunc(s.Inputs, func(in *Input) bool { return !in.Folder && len(in.Kernels) > 0 && !isFat(in) })
	for _, in := range s.Inputs {
		if single < 0 || !isFat(in) {
			continue
		}
		if member := in.memberFor(s.Inputs[single].Kernels[0]); member != "" {
			in.Kernels = slices.DeleteFunc(in.Kernels, func(k *Kernel) bool { return k.Member != member && k.Member != "" && k.Err == nil })
			e := in.entries[0]
			e.unread = slices.DeleteFunc(e.unread, func(u unread) bool { return u.member != "" })
			s.Notes = append(s.Notes, fmt.Sprintf("%s: took member %s, to go with %s", displayPath(in.Path), member, displayPath(s.Inputs[single].Path)))
		}
	}
}

// memberFor returns the member that holds a copy of other, or else the first of its platform.
func (in *Input) memberFor(other *Kernel) (member string) {
	want, _ := other.Digest()
	for _, k := range slices.Backward(in.Kernels) {
		if k.Err != nil || k.Member == "" || k.Platform != other.Platform {
			continue
		}
		if digest, err := k.Digest(); err == nil && digest == want {
			return k.Member
		}
		member = k.Member
	}
	return member
}
