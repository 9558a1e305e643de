package catalog_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func places(kernels []*catalog.Kernel) string {
	return loadtest.Describe(kernels, func(k *catalog.Kernel) string { return k.Rel })
}

func TestShaderDump(t *testing.T) {
	const program, first, retry = "OCL_asm12ab", "OCL_asm12ab_simd32_entry_0001", "OCL_asm12ab_1_simd16_entry_0001"
	const sample = "bare_saxpy_xehpg_22.43.gen"
	kept, other := loadtest.Code(t, sample, "saxpy"), loadtest.Code(t, multiZebin, "gather")
	dump := loadtest.Files{
		program + ".progbin": loadtest.Sample(t, sample), first + ".dat": other, retry + ".dat": append(slices.Clone(kept), make([]byte, 32)...),
		retry + ".dbg": append([]byte("\x10\xd0\xad\xde"), kept...), retry + ".elf": loadtest.Host(".text.saxpy", kept), retry + ".isa": []byte("CISA"),
		program + "_entry_0001.kernbin": loadtest.Sample(t, sample)[28:], program + ".spv": loadtest.Sample(t, "not_native_saxpy.spv"),
	}
	with := func(changes loadtest.Files) loadtest.Files {
		files := maps.Clone(dump)
		maps.Copy(files, changes)
		maps.DeleteFunc(files, func(_ string, data []byte) bool { return data == nil })
		return files
	}
	const both = retry + ".dat; " + first + ".dat"
	for name, c := range map[string]struct {
		files      loadtest.Files
		want, note string
	}{
		"as it comes":      {dump, program + ".progbin", "left out 1 attempt that the compiler threw away"},
		"no program":       {with(loadtest.Files{program + ".progbin": nil}), both, "warning: "},
		"a patched kernel": {with(loadtest.Files{retry + ".dat": loadtest.Code(t, multiZebin, "relu")}), program + ".progbin; " + both, "no .progbin shows which"},
		"another kernel":   {with(loadtest.Files{program + "_simd8_entry_0002.dat": other}), program + ".progbin; " + program + "_simd8_entry_0002.dat", "left out 1 attempt"},
		"another program":  {with(loadtest.Files{"OCL_asm34_simd32_entry_0001.dat": kept}), program + ".progbin; OCL_asm34_simd32_entry_0001.dat", "left out 1 attempt"},
	} {
		dir := loadtest.Folder(t, c.files)
		set := loadtest.Open(t, catalog.Options{}, dir)
		if got := places(set.Kernels()); got != c.want || set.Inputs[0].Errs() != nil {
			t.Errorf("%s: got %s and %v", name, got, set.Inputs[0].Errs())
		}
		if loadtest.WantNote(t, set, c.note); !slices.Contains(set.Files(), filepath.Join(dir, first+".dat")) {
			t.Errorf("%s: the first attempt may be written over", name)
		}
	}

	// Side files differ between any two builds, and that is no cause to fail.
	a, b := loadtest.Folder(t, dump), loadtest.Folder(t, with(loadtest.Files{retry + ".isa": []byte("CISA 2"), program + "_entry_0001.kernbin": other}))
	if got := places(loadtest.Open(t, catalog.Options{Related: true}, a, b).Kernels()); got != program+".progbin; "+program+".progbin" {
		t.Errorf("two builds: got %s", got)
	}
	for file, cause := range map[string]string{retry + ".dbg": "debug data", retry + ".elf": "debug data", program + "_entry_0001.kernbin": "give the .progbin"} {
		set, _ := catalog.Open([]string{filepath.Join(a, file)}, catalog.Options{})
		wantError(t, file, set.Err(), filepath.Join(a, file), cause)
	}
}

func TestLinks(t *testing.T) {
	kernel := loadtest.Sample(t, "bare_saxpy_xehpg_22.43.gen")
	folder := func(links map[string]string, files ...string) string {
		contents := loadtest.Files{}
		for _, file := range files {
			contents[file] = kernel
		}
		dir := loadtest.Folder(t, contents)
		for link, target := range links {
			if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
				t.Skip(err)
			}
		}
		return dir
	}
	outside := filepath.Join(folder(nil, "k"), "k")
	dir := folder(map[string]string{"lib.so": "lib.so.1", "lib.so.1": "lib.so.1.2", "again": "sub", "x": outside, "y": outside}, "lib.so.1.2", "sub/k")
	set := loadtest.Open(t, catalog.Options{}, dir)
	if got := places(set.Kernels()); got != "lib.so.1.2; x; sub/k" {
		t.Errorf("got %s", got)
	}
	loadtest.WantNote(t, set, "left out 4 links")

	for want, sides := range map[string][2]string{
		"v1; v2":                   {folder(map[string]string{"k": "v1"}, "v1"), folder(map[string]string{"k": "v2"}, "v2")},
		"k; v1; v2; k; v1; v2":     {folder(map[string]string{"k": "v1"}, "v1", "v2"), folder(map[string]string{"k": "v2"}, "v1", "v2")},
		"copy; first; copy; first": {folder(map[string]string{"copy": "first"}, "first"), folder(nil, "copy", "first")},
	} {
		if got := places(loadtest.Open(t, catalog.Options{Related: true}, sides[:]...).Kernels()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
