package arch

import (
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
)

// Set has bit p for each platform p in it.
type Set uint8

// All is the set of all platforms.
const All Set = 1<<(Count+1) - 2

// Only returns the set of p alone, which is empty if p is not a platform.
func Only(p decode.Platform) Set { return 1 << p & All }

// Has reports whether p is in the set.
func (s Set) Has(p decode.Platform) bool { return s&Only(p) != 0 }

// Single reports whether the set has just one platform.
func (s Set) Single() bool { return s != 0 && s&(s-1) == 0 }

// Members lists the set's platforms, oldest first.
func (s Set) Members() []decode.Platform {
	var members []decode.Platform
	for i := range platforms {
		if p := platforms[i].ID; s.Has(p) {
			members = append(members, p)
		}
	}
	return members
}

// Extensions returns the members that extend another member.
func (s Set) Extensions() (extensions Set) {
	for i := range platforms {
		if p := &platforms[i]; s.Has(p.ID) && s.Has(p.Extends) {
			extensions |= Only(p.ID)
		}
	}
	return extensions
}

// Newest returns the last member of a set that is not empty.
func (s Set) Newest() decode.Platform { return slices.Max(s.Members()) }

func (s Set) String() string { return strings.Join(s.names(), " or ") }

// List names two or more platforms as a sentence does: "xehpg, xehpc and xe2".
func (s Set) List(conjunction string) string {
	names := s.names()
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

func (s Set) names() []string {
	var names []string
	for _, p := range s.Members() {
		names = append(names, p.String())
	}
	return names
}
