package catalog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func seeds(f *testing.F, patterns ...string) (all [][]byte) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
		if len(paths) == 0 {
			f.Fatalf("no sample matches %s", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			all = append(all, data)
		}
	}
	return all
}

// fuzzFiles checks that a file is either refused in our words or can be used in full.
func fuzzFiles(f *testing.F, seeds [][]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := Open([]string{stdinPath}, Options{Stdin: bytes.NewReader(data)})
		if err != nil || (set.Err() == nil) != (len(set.Kernels()) > 0) {
			t.Fatalf("%v; %d kernels and %v", err, len(set.Kernels()), set.Err())
		}
		errs := []error{set.Inputs[0].Err}
		for _, k := range set.Kernels() {
			decoded, decodeErr := k.Decode()
			lines, linesErr := k.Lines()
			lines.At(0)
			errs = append(errs, decodeErr, linesErr)
			if decoded != nil && 8*len(decoded.Instructions) > k.Size {
				t.Fatalf("%d instructions in %d bytes", len(decoded.Instructions), k.Size)
			}
		}
		for _, err := range errs {
			if _, ours := errors.AsType[*Error](err); err != nil && (!ours || strings.Contains(err.Error(), "runtime error")) {
				t.Fatal(err)
			}
		}
	})
}

// FuzzZebin covers ELF, notes, symbols, relocations and DWARF.
func FuzzZebin(f *testing.F) {
	fuzzFiles(f, seeds(f, "g_[mn]*", "zebin_[cgp]*"))
}

// FuzzPatchTokens covers them bare and wrapped, with their debug section.
func FuzzPatchTokens(f *testing.F) {
	fuzzFiles(f, seeds(f, "*.gen", "*.dbg", "g_saxpy*.bin", "patchtokens_[cgi]*"))
}

// FuzzArchiveAndRaw covers fat binaries, the telling of formats, and trial decoding.
func FuzzArchiveAndRaw(f *testing.F) {
	member := seeds(f, "*.gen")[0]
	small := "!<arch>\n64.dg2/         0           0     0     644     2212      `\n" + string(member)
	fuzzFiles(f, append(seeds(f, "*.ar", "*.dat", "*.asm", "*.spv"), []byte(small)))
}

// FuzzDemangled checks that any name is shown at a bounded length, and selects its kernel in both forms.
func FuzzDemangled(f *testing.F) {
	f.Add("_ZTSN2at6native3xpu11ScaleKernelIfEE")
	f.Add("_ZTSZ3runRN4sycl3_V15queueEPffEUlNS0_7nd_itemILi1EEEE_")
	f.Add("_ZTSN4sycl3_V16detail19__pf_kernel_wrapperIZ4run2RNS0_5queueEPfE3IncEE")
	f.Fuzz(func(t *testing.T, name string) {
		k := &Kernel{Name: name}
		shown := k.Demangled()
		if len(shown) > max(len(name), 1<<14) || shown == "" && name != "" {
			t.Fatalf("shown as %d bytes", len(shown))
		}
		if utf8.ValidString(shown+name) && !(k.selectedBy([]string{name}) && k.selectedBy([]string{shown})) {
			t.Fatalf("%q or %q does not select it", name, shown)
		}
	})
}
