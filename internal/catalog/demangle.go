package catalog

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Demangled returns the kernel's name as C++ spells it, or Name if that is not mangled.
// SYCL names a kernel after a type, so it is the type's name.
func (k *Kernel) Demangled() string {
	const longest = 14 // as a power of two. Substitutions can make a short name stand for gigabytes.
	if !strings.HasPrefix(k.Name, "_Z") {
		return k.Name
	}
	name, err := demangle.ToString(k.Name, demangle.NoRust, demangle.MaxLength(longest))
	if err != nil {
		return k.Name
	}
	return strings.TrimPrefix(name, "typeinfo name for ")
}
