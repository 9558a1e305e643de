package embedded_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container/embedded"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const (
	lambda = "_ZTSZ3runRN4sycl3_V15queueEPffEUlNS0_7nd_itemILi1EEEE_"
	multi  = "empty; fill; copy16; relu; gather"

	bundle = "__CLANG_OFFLOAD_BUNDLE__sycl-spir64_gen"
)

// samples are small programs of each format.
type samples struct{ zebin, other, tokens, wrapped, fat, spirv []byte }

func read(tb testing.TB) samples {
	return samples{
		loadtest.Sample(tb, "variant_saxpy_lnl_26.27.bin"), loadtest.Sample(tb, "O0_saxpy_xehpc_22.43.bin"),
		loadtest.Sample(tb, "bare_saxpy_xehpg_22.43.gen"), loadtest.Sample(tb, "patchtokens_multi_xehpg_22.43.bin"),
		loadtest.Sample(tb, "fat_saxpy_26.27.ar"), loadtest.Sample(tb, "not_native_saxpy.spv"),
	}
}

var encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))

func packed(data []byte) []byte { return encoder.EncodeAll(data, nil) }

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

func staticLibrary(objects ...[]byte) []byte {
	library := []byte("!<arch>\n")
	for i, object := range objects {
		library = append(fmt.Appendf(library, "%-48s%-10d`\n", fmt.Sprint(i, ".o/"), len(object)), object...)
		library = append(library, "\n"[:len(object)%2]...)
	}
	return library
}

func windowsProgram(section string, data []byte) []byte {
	const dataAt = 256
	header := pe.SectionHeader32{SizeOfRawData: uint32(len(data)), PointerToRawData: dataAt}
	copy(header.Name[:], section)
	file := slices.Concat([]byte("MZ"), make([]byte, 58), []byte("\x40\x00\x00\x00PE\x00\x00"))
	file, _ = binary.Append(file, binary.LittleEndian, pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1})
	file, _ = binary.Append(file, binary.LittleEndian, header)
	return slices.Concat(file, make([]byte, dataAt-len(file)), data)
}

func open(tb testing.TB, options catalog.Options, data []byte) *catalog.Set {
	tb.Helper()
	set, err := catalog.Open([]string{filepath.Join(loadtest.Folder(tb, loadtest.Files{"file": data}), "file")}, options)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

// outcome lists the kernels that decode without a fault, and then each error and warning.
func outcome(set *catalog.Set) string {
	var parts []string
	for _, k := range set.Kernels() {
		if _, err := k.Decode(); err == nil {
			parts = append(parts, strings.TrimSpace(k.Name+" "+k.Member))
		}
	}
	for _, err := range set.Inputs[0].Errs() {
		parts = append(parts, "error: "+err.Error())
	}
	for _, k := range set.Kernels() {
		if k.Err != nil && !slices.Contains(parts, "error: "+k.Err.Error()) {
			parts = append(parts, "error: "+k.Err.Error())
		}
	}
	for _, note := range set.Notes {
		if strings.HasPrefix(note, "warning: ") {
			parts = append(parts, note)
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), set.Inputs[0].Path+": ", "")
}

// fits allows for a "..." at the end of want.
func fits(got, want string) bool {
	start, open := strings.CutSuffix(want, "...")
	return got == want || open && strings.HasPrefix(got, start)
}

func TestRealBuilds(t *testing.T) {
	for file, want := range map[string]string{
		"libsplit.so":    "_ZTSZ4run2RN4sycl3_V15queueEPfE3Inc; " + lambda + "; _ZTSN4sycl3_V16detail19__pf_kernel_wrapperIZ4run2RNS0_5queueEPfE3IncEE",
		"libtiny_fat.so": lambda + " dg2; " + lambda + " 12.60.7; " + lambda + " bmg",
		"tiny_zstd.exe":  lambda,
		"tiny_nordc.o":   lambda,
		"tiny.o":         "error: its device code is LLVM bitcode, not machine code; link it first...",
		"host.o":         "mm",
	} {
		if got := outcome(open(t, catalog.Options{}, loadtest.Read(t, "testdata/"+file))); !fits(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", file, got, want)
		}
	}
}

func TestEveryBuildHasTheSameKernel(t *testing.T) {
	var texts []string
	options := catalog.Options{Platform: decode.Xe2, Patterns: []string{lambda}}
	for _, k := range loadtest.Open(t, options, "testdata/tiny_zstd.exe", "testdata/tiny_nordc.o", "testdata/libtiny_fat.so", "testdata/libsplit.so").Kernels() {
		decoded, err := k.Decode()
		if err != nil || decoded.Resources.Registers != 128 {
			t.Fatalf("%s: %+v (%v)", k.Where(), decoded.Resources, err)
		}
		var text strings.Builder
		for _, in := range decoded.Instructions {
			text.WriteString(in.String() + "\n")
		}
		body, _, _ := strings.Cut(text.String(), "EOT") // the program's hash follows
		texts = append(texts, body)
	}
	if len(texts) != 4 || len(slices.Compact(slices.Clone(texts))) != 1 || !strings.Contains(texts[0], "mad") {
		t.Errorf("got %q", texts)
	}
}

func TestWhereProgramsAreFound(t *testing.T) {
	s, noise, zeros := read(t), loadtest.Noise(999), make([]byte, 13)
	const fat = "saxpy dg2; saxpy 12.60.7; saxpy bmg; saxpy lnl"
	var tarred, zipped bytes.Buffer
	tw, zw := tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	tw.WriteHeader(&tar.Header{Name: "k.bin", Size: int64(len(s.zebin))})
	tw.Write(s.zebin)
	member, _ := zw.Create("k.bin")
	member.Write(s.zebin)
	if err := errors.Join(tw.Close(), zw.Close()); err != nil {
		t.Fatal(err)
	}
	damaged := packed(s.other)
	damaged[len(damaged)-1]++
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"as data":               {loadtest.Host(".rodata", noise, s.zebin, noise), "saxpy"},
		"patch tokens as data":  {loadtest.Host(".rodata", noise, s.tokens, noise, s.wrapped), "saxpy; " + multi},
		"fat binary as data":    {loadtest.Host(".rodata", noise, s.fat, noise), fat},
		"compressed as data":    {loadtest.Host(".rodata", packed(noise), packed(s.fat), noise), fat},
		"across two windows":    {loadtest.Host(".rodata", make([]byte, 256<<10-66), s.zebin), "saxpy"},
		"after a header":        {slices.Concat([]byte("cache\x00\x01\x00"), s.zebin), "saxpy"},
		"one after another":     {slices.Concat(s.zebin, s.other, zeros, s.tokens, s.wrapped), "saxpy; saxpy; saxpy; " + multi},
		"fat after fat":         {slices.Concat(s.fat, s.fat), fat + "; " + fat},
		"padded":                {slices.Concat(s.zebin, zeros), "saxpy"},
		"static library":        {staticLibrary(loadtest.Host(".text", noise), loadtest.Host(bundle, s.zebin), loadtest.Host(bundle, s.fat)), "saxpy; " + fat},
		"Windows":               {windowsProgram("__CLANG_", slices.Concat(s.zebin, zeros, packed(s.wrapped))), "saxpy; " + multi},
		"gzip":                  {gzipped(s.wrapped), multi},
		"zstd":                  {packed(s.wrapped), multi},
		"a compressed library":  {gzipped(loadtest.Host(bundle, packed(s.zebin))), "saxpy"},
		"compressed raw code":   {gzipped(loadtest.Code(t, "zebin_printf_xe2_26.27.bin", "*")), "file"},
		"its own SPIR-V":        {loadtest.Host(bundle, s.spirv, zeros, s.zebin, packed(s.spirv)), "saxpy"},
		"another's SPIR-V":      {loadtest.Host(bundle, s.spirv, s.wrapped), multi + "; warning: not read: SPIR-V..."},
		"only SPIR-V":           {loadtest.Host(bundle, s.spirv), "error: its device code is SPIR-V, which is compiled only when it runs; build it with -fsycl-targets=spir64_gen..."},
		"compressed SPIR-V":     {loadtest.Host(bundle, packed(s.spirv)), "error: its device code is SPIR-V..."},
		"unknown image":         {loadtest.Host(bundle, s.zebin, noise), "saxpy; warning: not read: data of an unknown format..."},
		"unknown on Windows":    {windowsProgram("__CLANG_", noise), "error: its device code is data of an unknown format..."},
		"more after a zebin":    {slices.Concat(s.zebin, noise), "saxpy; warning: not read: data of an unknown format..."},
		"second is cut":         {slices.Concat(s.zebin, s.other[:999]), "saxpy; error: the image at 0x1638: damaged or truncated..."},
		"damaged frame":         {loadtest.Host(bundle, s.zebin, damaged), "saxpy; warning: not read: data of an unknown format..."},
		"cut gzip":              {gzipped(s.fat)[:3000], "error: damaged compressed data..."},
		"no device code":        {loadtest.Host(".rodata", noise, []byte("\x7fELF CTNI !<arch>\n \x28\xb5\x2f\xfd \x03\x02\x23\x07")), "error: a program or library for the host, with no GPU code in it..."},
		"code made at run time": {loadtest.Host(".dynstr", []byte("clCreateProgramWithSource")), "error: a program or library for the host that makes its GPU code when it runs..."},
		"tar":                   {tarred.Bytes(), "error: an archive; unpack it first..."},
		"tar.gz":                {gzipped(tarred.Bytes()), "error: an archive; unpack it first..."},
		"zip":                   {zipped.Bytes(), "error: an archive; unpack it first..."},
		"false starts":          {loadtest.Host(".rodata", bytes.Repeat([]byte("\x7fELF"), 1<<17)), "error: so many false starts..."},
	} {
		if got := outcome(open(t, catalog.Options{}, c.data)); !fits(got, c.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestPlatformSelectsImages(t *testing.T) {
	s := read(t)
	library := loadtest.Host(bundle, s.zebin, s.wrapped, s.fat)
	if got := outcome(open(t, catalog.Options{Platform: decode.Xe2}, library)); got != "saxpy; saxpy bmg; saxpy lnl" {
		t.Errorf("got %s", got)
	}
	if got := outcome(open(t, catalog.Options{Platform: decode.XeHPC}, loadtest.Host(bundle, s.zebin))); !fits(got, "error: holds code only for xe2...") {
		t.Errorf("got %s", got)
	}
}

func TestALibraryIsNotHeld(t *testing.T) {
	program := loadtest.Sample(t, "zebin_multi_xehpg_22.43.bin")
	want := loadtest.Decoded(t, program)
	heap := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // for pools
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	const images, mostForEach = 200, 1 << 10
	library := loadtest.Host(bundle, bytes.Repeat(slices.Concat(program, packed(program)), images/2))
	dir := loadtest.Folder(t, loadtest.Files{"lib.so": library})
	before := heap()
	kernels := loadtest.Open(t, catalog.Options{}, dir).Kernels()
	if held := heap() - before; len(kernels) != images*len(want) || held > len(kernels)*mostForEach+256<<10 {
		t.Errorf("%d kernels hold %d bytes", len(kernels), held)
	}
	for i := 0; i < len(kernels); i += 7 {
		if got, err := kernels[i].Decode(); err != nil || !reflect.DeepEqual(got.Resources, want[i%len(want)].Resources) || !slices.Equal(got.Instructions, want[i%len(want)].Instructions) {
			t.Fatalf("kernel %d is not the program's own (%v)", i, err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "lib.so"), bytes.ReplaceAll(library, []byte(" 128\n"), []byte(" 256\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := kernels[0].Decode(); !strings.Contains(fmt.Sprint(err), "changed while it was being read") {
		t.Errorf("after the library was built again: %v", err)
	}
}

func TestDescriptionsOfImages(t *testing.T) {
	calls := loadtest.Sample(t, "zebin_calls_indirect_xehpc_22.43.bin")
	kernels := open(t, catalog.Options{}, loadtest.Host(bundle, calls, bytes.Replace(read(t).zebin, []byte("kernels:"), []byte("kernels["), 1))).Kernels()
	if kernels[0].Library != kernels[1] {
		t.Error("the second kernel should be the library of the first")
	}
	if _, err := kernels[2].Decode(); !strings.Contains(fmt.Sprint(err), "file: damaged or truncated: .ze_info") {
		t.Errorf("got %v", err)
	}
}

// FuzzSearch checks that images lie in the file, and that a program which is put after anything is found or accounted for.
func FuzzSearch(f *testing.F) {
	s := read(f)
	for _, seed := range [][]byte{
		loadtest.Host(bundle, s.tokens, s.spirv, []byte("BC\xc0\xde")), loadtest.Host(bundle, loadtest.Host(bundle, packed(s.zebin))),
		staticLibrary(s.tokens, loadtest.Host(bundle, s.spirv)), windowsProgram("__CLANG_", packed(s.spirv)), s.zebin,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := slices.Concat(data, s.tokens)
		images, err := embedded.Search(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), true)
		if err != nil {
			return
		}
		seen := false
		for _, image := range images {
			if image.At < 0 || image.Size < 0 || image.At+image.Size > int64(len(file)) {
				t.Fatalf("%+v is not within %d bytes", image, len(file))
			}
			seen = seen || image.Err != nil || image.At+image.Size > int64(len(data))
		}
		if !seen && !bytes.Contains(data, []byte("!<arch>\n")) { // an archive's padding may cover it
			t.Fatalf("the program at %d is not among %+v", len(data), images)
		}
	})
}

// FuzzHostAndCompressed takes host programs and compressed files all the way to decoded kernels.
func FuzzHostAndCompressed(f *testing.F) {
	s := read(f)
	for _, seed := range [][]byte{
		gzipped(s.tokens), packed(s.tokens), gzipped(loadtest.Host(bundle, packed(s.tokens))), slices.Concat(s.tokens, s.tokens),
		loadtest.Host(bundle, s.spirv, packed(staticLibrary(s.tokens))), windowsProgram("__CLANG_", s.tokens),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := catalog.Open([]string{"-"}, catalog.Options{Stdin: bytes.NewReader(data), Related: true})
		if err != nil || (set.Err() == nil) != (len(set.Kernels()) > 0) {
			t.Fatalf("%v; %d kernels and %v", err, len(set.Kernels()), set.Err())
		}
		errs := []error{set.Inputs[0].Err}
		for _, k := range set.Kernels() {
			_, err := k.Decode()
			errs = append(errs, err)
		}
		for _, err := range errs {
			if e, ours := errors.AsType[*catalog.Error](err); err != nil && (!ours || e.Cure == "check the path" || len(err.Error()) > 4096) {
				t.Fatal(err)
			}
		}
	})
}
