package catalog_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
	"github.com/xeisa/xeisa/load"
)

func patched(data []byte, offset int, with string) []byte {
	data = slices.Clone(data)
	copy(data[offset:], with)
	return data
}

// x86 is a function as oneDNN's CPU generator writes them, several times over.
var x86 = bytes.Repeat([]byte("\x53\x55\x41\x54\x41\x55\x41\x56\x41\x57\x48\x8b\x07\x62\xf1\x7c\x48\x10\x00\x41\x5f\x41\x5e\x41\x5d\x41\x5c\x5d\x5b\xc5\xf8\x77\xc3"), 40)

func TestBadInput(t *testing.T) {
	zebin, tokens, archive := loadtest.Sample(t, multiZebin), loadtest.Sample(t, "bare_saxpy_xehpg_22.43.gen"), loadtest.Sample(t, fat)
	code := loadtest.Code(t, multiZebin, "gather")
	const huge = "\xff\xff\xff\x7f"
	for name, c := range map[string]struct {
		data  []byte
		cause string
	}{
		"empty":              {nil, "empty"},
		"cut code":           {code[:101], "ends 5 bytes into"},
		"cut zebin":          {zebin[:len(zebin)/2], "truncated"},
		"cut ELF header":     {zebin[:20], "truncated"},
		"cut patch tokens":   {tokens[:len(tokens)-9], "truncated"},
		"cut archive":        {archive[:len(archive)-99], "truncated"},
		"vISA":               {[]byte(".version 4.2\n\n.kernel \"k\"\n"), "Virtual ISA"},
		"text":               {[]byte("Überraschung\n"), "text, not machine code"},
		"log":                {loadtest.Sample(t, "verbose.log"), "--log"},
		"SPIR-V":             {loadtest.Sample(t, "not_native_saxpy.spv"), "SPIR-V"},
		"host ELF":           {loadtest.Host(".text", x86), "for the host"},
		"host PE":            {patched(patched(make([]byte, 256), 0, "MZ"), 60, "\x40\x00\x00\x00PE"), "for the host"},
		"x86":                {x86, "x86"},
		"random":             {loadtest.Noise(64 << 10), "over half"},
		"random after code":  {append(code[:len(code):len(code)], loadtest.Noise(8<<10)...), "over half"},
		"zeros":              {make([]byte, 4096), "zeros"},
		"gzip":               {[]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00"), "damaged compressed data"},
		"debug data":         {loadtest.Sample(t, "g_saxpy_xehpg_22.43.dbg"), "debug data"},
		"section table":      {patched(zebin, 40, huge), "damaged"},
		"section count":      {patched(zebin, 60, "\xff\xff"), "damaged"},
		"section name":       {bytes.Replace(zebin, []byte(".text.relu"), []byte(".texX.relu"), 1), "only 4 have code"},
		"YAML":               {bytes.Replace(zebin, []byte("kernels:"), []byte("kernels["), 1), ".ze_info"},
		"number":             {bytes.Replace(zebin, []byte(" 128\n"), []byte(" 1x8\n"), 1), `grf_count is "1x8"`},
		"kernel count":       {patched(tokens, 16, huge), "damaged"},
		"no kernel count":    {patched(tokens, 16, "\x00"), "damaged"},
		"code size":          {patched(tokens, 28+20, huge), "damaged"},
		"member size":        {patched(archive, 8+48, "9999999999"), "damaged"},
		"Gen9":               {loadtest.Sample(t, "other_saxpy_skl_24.35.bin"), "Gen9"},
		"Xe-LP patch tokens": {loadtest.Sample(t, "other_saxpy_tgllp_22.43.bin"), "Xe-LP"},
		"Xe3P":               {loadtest.Sample(t, "other_saxpy_cri_26.27.bin"), "Xe3P"},
	} {
		path := filepath.Join(loadtest.Folder(t, loadtest.Files{"input": c.data}), "input")
		for _, flag := range []decode.Platform{0, decode.XeHPG} {
			_, err := load.Options{Platform: flag}.Kernels(path)
			wantError(t, name, err, path, c.cause)
		}
	}
}

func wantError(t *testing.T, name string, err error, path, cause string) {
	t.Helper()
	e, ok := errors.AsType[*catalog.Error](err)
	if !ok || e.Path != path || e.Cure == "" || !strings.Contains(e.Error(), cause) || strings.Contains(e.Error(), "\n") {
		t.Errorf("%s: got %v, want one line with the file, %q and a cure", name, err, cause)
	}
}

func TestLimits(t *testing.T) {
	code, zebin := loadtest.Code(t, multiZebin, "gather"), loadtest.Sample(t, multiZebin)
	// The first kernel's section grows, and with it the file.
	const sizeOfFirstKernel = 64 + 32
	largeKernel := patched(zebin, int(binary.LittleEndian.Uint64(zebin[40:]))+sizeOfFirstKernel, "\x10\x00\x00\x02")
	for cause, c := range map[string]struct {
		start []byte
		size  int64
	}{
		": larger than the limit of 32 MiB for one kernel":    {bytes.Repeat(code, 16), container.KernelLimit.Bytes + 1},
		"as raw code is larger than the limit of 32 MiB":      {loadtest.Noise(8 << 10), container.KernelLimit.Bytes + 1},
		"kernel empty is larger than the limit of 32 MiB":     {largeKernel, 2 * container.KernelLimit.Bytes},
		"larger than the limit of 256 MiB for a listing":      {bytes.Repeat([]byte("nop\n"), 2<<10), container.ListingLimit.Bytes + 1},
		"larger than the limit of 512 MiB for one program":    {zebin[:64], container.ProgramLimit.Bytes + 1},
		"larger than the limit of 16 GiB for a file, or all ": {loadtest.Host(".text"), container.FileLimit.Bytes + 1},
	} {
		path := filepath.Join(loadtest.Folder(t, loadtest.Files{"k.asm": c.start}), "k.asm")
		if err := os.Truncate(path, c.size); err != nil {
			t.Fatal(err)
		}
		_, err := load.Kernels(path)
		wantError(t, cause, err, path, cause)
	}
}

func TestQuotedInputIsCut(t *testing.T) {
	_, err := load.Options{Patterns: []string{strings.Repeat("é", 9999)}}.Kernels(loadtest.Path(t, multiZebin))
	if text := err.Error(); len(text) > 1200 || !utf8.ValidString(text) || !strings.Contains(text, "é...é") {
		t.Errorf("got %d bytes: %.99s", len(text), text)
	}
}

func TestAbsentAndEmpty(t *testing.T) {
	dir := loadtest.Folder(t, loadtest.Files{"none/notes.txt": []byte("hello\n"), "source/k.spv": loadtest.Sample(t, "not_native_saxpy.spv")})
	for name, cause := range map[string]string{"absent": "no such file", "none": "no GPU kernel among its 1 file", "source": "k.spv was not read: SPIR-V"} {
		_, err := load.Kernels(filepath.Join(dir, name))
		wantError(t, name, err, filepath.Join(dir, name), cause)
	}
	_, err := catalog.Open([]string{"-", "-"}, catalog.Options{})
	wantError(t, "twice", err, "standard input", "twice")
}

func TestAListingTakesAnyBytes(t *testing.T) {
	options := catalog.Options{Platform: decode.Xe2, AnyBytes: true, Stdin: bytes.NewReader(loadtest.Noise(1003))}
	set := loadtest.Open(t, options, "-")
	k, err := set.Kernels()[0].Decode()
	if len(k.Instructions) < 1003/16 || len(set.Notes) > 0 {
		t.Errorf("got %d words and the notes %q", len(k.Instructions), set.Notes)
	}
	wantError(t, "tail", err, "standard input", "truncated")
}

func TestOddPaddingIsNotATail(t *testing.T) {
	code := loadtest.Code(t, multiZebin, "gather")
	if got, want := loadtest.Decoded(t, append(slices.Clone(code), make([]byte, 8)...))[0], loadtest.Decoded(t, code)[0]; len(got.Instructions) != len(want.Instructions) {
		t.Errorf("got %d instructions, want %d", len(got.Instructions), len(want.Instructions))
	}
}

func TestFolder(t *testing.T) {
	code := loadtest.Code(t, multiZebin, "gather")
	dir := loadtest.Folder(t, loadtest.Files{
		loadtest.Dump("b", 10): code, loadtest.Dump("c", 9): code, loadtest.Dump("a", 11): loadtest.Noise(512), "sub/any name": code,
		"dnnl_dump_cpu_jit.3.bin": x86, "weights.bin": loadtest.Noise(64 << 10), "notes.txt": []byte("hello\n"), "empty": nil, ".git/object": code,
		"Post/Enqueue_0001_Kernel_k_Arg_2_Buffer_0003.bin": code,
	})
	// A link that leads back must not hang the walk. Some systems allow none.
	_ = os.Symlink(dir, filepath.Join(dir, "sub", "loop"))
	set := loadtest.Open(t, catalog.Options{}, dir)
	in := set.Inputs[0]
	if got := names(in.Kernels); got != "c; b; a; any name" || in.Kernels[3].Rel != "sub/any name" {
		t.Fatalf("got %s", got)
	}
	wantError(t, "broken dump", in.Kernels[2].Err, filepath.Join(dir, loadtest.Dump("a", 11)), "over half")
	loadtest.WantNote(t, set, "passed over 5 files")
	loadtest.WantNote(t, set, "did not look into 1 hidden folder")
	if got := len(set.Files()); got != 4 {
		t.Errorf("%d files are inputs: %q", got, set.Files())
	}
}

func TestAFolderMayHoldAKernelOfOneWord(t *testing.T) {
	word := loadtest.Code(t, multiZebin, "gather")[:16]
	dir := loadtest.Folder(t, loadtest.Files{"one.bin": word, "sparse.bin": append(slices.Clone(word), make([]byte, 64)...)})
	if got := names(loadtest.Open(t, catalog.Options{Platform: decode.XeHPG}, dir).Kernels()); got != "one" {
		t.Errorf("got %s", got)
	}
}

func TestLargeFoldersAreReadAgain(t *testing.T) {
	code := append(loadtest.Code(t, multiZebin, "gather"), make([]byte, 17<<20)...)
	dir := loadtest.Folder(t, loadtest.Files{"1.bin": append(slices.Clone(code), make([]byte, 16)...), "2.bin": code})
	k := loadtest.Open(t, catalog.Options{}, dir).Kernels()[1]
	if got, err := k.Code(); !bytes.Equal(got, code) {
		t.Fatalf("got %d bytes (%v), want %d", len(got), err, len(code))
	}
	compared, _ := catalog.Open([]string{k.Path, k.Path}, catalog.Options{Related: true})
	wantError(t, "compared", compared.Err(), k.Path, "larger than the limit of 16 MiB for a kernel that is compared")
	if err := os.Truncate(k.Path, 64); err != nil {
		t.Fatal(err)
	}
	_, err := k.Code()
	wantError(t, "rewritten", err, k.Path, "changed while")
}
