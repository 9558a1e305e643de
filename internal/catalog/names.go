package catalog

import (
	"cmp"
	"path"
	"strings"

	"github.com/xeisa/xeisa/internal/onednn"
)

const igcDumpPrefix = "OCL_asm"

// rawName returns the name of the kernel in a raw file, without what changes
// from run to run: oneDNN's counter, IGC's hash.
func rawName(file string) (name string, counter int) {
	if file == stdinPath {
		return "stdin", onednn.NoCounter
	}
	if kernel, counter, ok := onednn.ParseDumpName(file); ok {
		return kernel, counter
	}
	name = cmp.Or(strings.TrimSuffix(file, path.Ext(file)), file)
	if _, ordinal, ok := strings.Cut(name, "_entry_"); ok && strings.HasPrefix(name, igcDumpPrefix) {
		return "entry_" + ordinal, onednn.NoCounter
	}
	return name, onednn.NoCounter
}

// unpackedName returns the name that a compressed file had before.
func unpackedName(file string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(file, ".gz"), ".zst"), file)
}

// namedAsDump reports whether a file's name promises a GPU kernel.
func namedAsDump(file string) bool {
	return onednn.IsGPUDump(file) || strings.HasPrefix(file, igcDumpPrefix) && path.Ext(file) == ".dat"
}

// listingBeside returns the place of the .asm file that IGC writes with a .dat file.
func listingBeside(file string) (listing string, isDat bool) {
	stem, isDat := strings.CutSuffix(file, ".dat")
	return stem + ".asm", isDat
}

// matches reports whether name fits a pattern in which * and ? are the only
// special characters: kernel names from templates are full of brackets.
func matches(pattern, name string) bool {
	quote := strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00").Replace
	ok, _ := path.Match(quote(pattern), strings.ReplaceAll(name, "/", "\x00"))
	return ok
}
