package catalog

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/plain"
)

// dropRepeatedLinks has a folder's file count once, under its own name or else that of the first link to it.
// In a comparison a link stays if, on another side, its name stands for another choice among the files.
func (s *Set) dropRepeatedLinks(related bool) {
	sides := make([]map[string]string, len(s.Inputs))
	for i, in := range s.Inputs {
		sides[i] = in.firstNames()
	}
	for i, in := range s.Inputs {
		repeats := map[*entry]bool{}
		for _, e := range in.entries {
			first := sides[i][e.rel]
			chosenOtherwise := func(other map[string]string) bool {
				theirs, hasName := other[e.rel]
				return hasName && theirs != first && (theirs == e.rel || other[first] != "" && other[first] != theirs)
			}
			// A log serves the folder that it is in.
			if first != e.rel && !onednn.NamedAsLog(e.name()) && !(related && slices.ContainsFunc(sides, chosenOtherwise)) {
				repeats[e] = true
			}
		}
		if in.leaveOut(repeats); len(repeats) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: left out %s to what it has under another name", in.Path, plain.Count(len(repeats), "link")))
		}
	}
}

// firstNames maps each file's name in the input to the name that it counts under.
func (in *Input) firstNames() map[string]string {
	byTarget := map[string]string{}
	for _, linked := range [...]bool{false, true} {
		for _, e := range in.entries {
			if e.linked == linked && byTarget[e.target] == "" {
				byTarget[e.target] = e.rel
			}
		}
	}
	names := map[string]string{}
	for _, e := range in.entries {
		names[e.rel] = byTarget[e.target]
	}
	return names
}
