package catalog

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/embedded"
	"github.com/xeisa/xeisa/internal/plain"
)

// unread is a file, or an image in one, that may hold device code and gave no
// kernel. A comparison can leave it out only if all sides have the same bytes.
type unread struct {
	what, cure string
	member     string   // of a fat binary
	kernels    []string // that it is the SPIR-V of
	noted      bool     // the user has been told of it
	searched   bool     // it is a file with no sign of device code
	digest     Digest   // only in a comparison
}

const cureAheadOfTime = "build it with -fsycl-targets=spir64_gen, or run it with IGC_ShaderDumpEnable=1 and give the dumps"

func unreadImage(image embedded.Image) unread {
	switch image.Kind {
	case embedded.SPIRV:
		return unread{what: "SPIR-V, which is compiled only when it runs", cure: cureAheadOfTime, kernels: image.Kernels}
	case embedded.Bitcode:
		return unread{what: "LLVM bitcode, not machine code", cure: "link it first, with -fsycl-targets=spir64_gen"}
	}
	return unread{what: "data of an unknown format", cure: "if it is not damaged, run it with IGC_ShaderDumpEnable=1 and give the dumps"}
}

func unreadFor(refusal error) unread {
	r, _ := errors.AsType[*container.Refusal](refusal)
	return unread{what: r.Cause, cure: r.Cure}
}

func (r *reader) addUnread(e *entry, u unread, content io.Reader) error {
	if r.Related {
		h := sha256.New()
		if _, err := io.Copy(h, content); err != nil {
			return err
		}
		u.digest = Digest(h.Sum(nil))
	}
	e.unread = append(e.unread, u)
	return nil
}

// addUnreadFile records a folder's file that was refused as a whole, if it may hold device code.
func (r *reader) addUnreadFile(e *entry, refusal error, c *content) error {
	searched := e.searched && container.IsForeign(refusal) && !container.IsUnread(refusal)
	if !e.inFolder || len(e.unread) > 0 || c.parts == nil || !container.IsUnread(refusal) && !(searched && r.Related) {
		return nil
	}
	u := unreadFor(refusal)
	if u.searched, u.noted = searched, errors.Is(refusal, errFaultyListing); errors.Is(refusal, errSPIRV) {
		images, _ := embedded.Search(c.parts, true)
		if len(images) == 1 {
			u.kernels = images[0].Kernels
		}
	}
	return r.addUnread(e, u, io.NewSectionReader(c.parts, 0, c.parts.Size()))
}

// dropCompiledSPIRV forgets SPIR-V whose kernels are all there as machine code or not asked for, as a
// zebin's own SPIR-V does not count. For an image that means in the same file, and for a file in the same folder.
func (in *Input) dropCompiledSPIRV(patterns []string) {
	type place struct{ rel, kernel string }
	var compiled map[place]bool
	for _, e := range in.entries {
		if !slices.ContainsFunc(e.unread, func(u unread) bool { return len(u.kernels) > 0 }) {
			continue
		}
		if compiled == nil {
			compiled = map[place]bool{}
			for _, other := range in.entries {
				for _, k := range other.kernels {
					compiled[place{other.rel, k.Name}], compiled[place{path.Dir(other.rel), k.Name}] = k.Err == nil, k.Err == nil
				}
			}
		}
		within := e.rel
		if errors.Is(e.err, errSPIRV) {
			within = path.Dir(e.rel)
		}
		missing := func(name string) bool { return !compiled[place{within, name}] && e.wants(name, patterns) }
		e.unread = slices.DeleteFunc(e.unread, func(u unread) bool { return len(u.kernels) > 0 && !slices.ContainsFunc(u.kernels, missing) })
	}
}

// noteUnread names the first few files of an input that were not read in full.
func (s *Set) noteUnread(in *Input) {
	const most = 3
	files := 0
	for _, e := range in.entries {
		i := slices.IndexFunc(e.unread, func(u unread) bool { return !u.noted && !u.searched })
		if i < 0 || in.Err != nil {
			continue
		}
		if files++; files <= most {
			s.Notes = append(s.Notes, fmt.Sprintf("warning: %s: not read: %s; %s", displayPath(e.path), e.unread[i].what, e.unread[i].cure))
		}
	}
	if files > most {
		s.Notes = append(s.Notes, fmt.Sprintf("warning: %s: not read: device code in %s", in.Path, plain.Count(files-most, "more file")))
	}
}

// addUnreadThatDiffers gives a side a broken kernel for each of its files with
// unread bytes that another side lacks, so that the comparison cannot pass.
func (s *Set) addUnreadThatDiffers() {
	sides := make([]map[Digest]bool, len(s.Inputs))
	for i, in := range s.Inputs {
		sides[i] = map[Digest]bool{}
		for _, e := range in.entries {
			for _, u := range e.unread {
				sides[i][u.digest] = true
			}
		}
	}
	differs := func(u unread) bool {
		return slices.ContainsFunc(sides, func(side map[Digest]bool) bool { return !side[u.digest] })
	}
	for _, in := range s.Inputs {
		var others []string
		for _, e := range in.entries {
			switch i := slices.IndexFunc(e.unread, differs); {
			case i < 0 || in.Err != nil:
			case e.unread[i].searched:
				others = append(others, e.path)
			default:
				u := &e.unread[i]
				err := &Error{displayPath(e.path), "differs between the sides, and was not read: " + u.what, u.cure}
				in.Kernels = append(in.Kernels, &Kernel{Name: e.name(), Path: e.path, Rel: e.rel, Err: err})
				e.unread[i].noted = true
			}
		}
		if len(others) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: differs in %s with no sign of GPU code, such as %s", in.Path, plain.Count(len(others), "file"), others[0]))
		}
	}
}
