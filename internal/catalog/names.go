package catalog

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

const (
	gpuDumpPrefix = "dnnl_dump_gpu_"
	cpuDumpPrefix = "dnnl_dump_cpu_"
	igcDumpPrefix = "OCL_asm"

	noCounter = -1
)

// rawName returns the name of the kernel in a raw file, without what changes
// from run to run: oneDNN's counter, IGC's hash.
func rawName(file string) (name string, counter int) {
	if file == stdinPath {
		return "stdin", noCounter
	}
	name = cmp.Or(strings.TrimSuffix(file, path.Ext(file)), file)
	if rest, ok := strings.CutPrefix(name, gpuDumpPrefix); ok && rest != "" {
		suffix := path.Ext(rest)
		if n, err := strconv.ParseUint(strings.TrimPrefix(suffix, "."), 10, 31); err == nil && suffix != rest {
			return strings.TrimSuffix(rest, suffix), int(n)
		}
		return rest, noCounter
	}
	if _, ordinal, ok := strings.Cut(name, "_entry_"); ok && strings.HasPrefix(name, igcDumpPrefix) {
		return "entry_" + ordinal, noCounter
	}
	return name, noCounter
}

// namedAsDump reports whether a file's name promises a GPU kernel.
func namedAsDump(file string) bool {
	return strings.HasPrefix(file, gpuDumpPrefix) && path.Ext(file) == ".bin" ||
		strings.HasPrefix(file, igcDumpPrefix) && path.Ext(file) == ".dat"
}

// listingBeside returns the place of the .asm file that IGC writes with a .dat file.
func listingBeside(file string) (listing string, isDat bool) {
	stem, isDat := strings.CutSuffix(file, ".dat")
	return stem + ".asm", isDat
}

// compareNaturally orders runs of digits by their value, so that 9 comes before 10.
func compareNaturally(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		m, n := leadingDigits(x), leadingDigits(y)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		if order := cmp.Or(cmp.Compare(m, n), strings.Compare(x[:m], y[:n])); order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Compare(len(a), len(b))
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// matches reports whether name fits a pattern in which * and ? are the only
// special characters: kernel names from templates are full of brackets.
func matches(pattern, name string) bool {
	quote := strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00").Replace
	ok, _ := path.Match(quote(pattern), strings.ReplaceAll(name, "/", "\x00"))
	return ok
}
