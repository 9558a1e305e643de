package catalog_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const (
	multiZebin   = "zebin_multi_xehpg_22.43.bin"
	multiTokens  = "patchtokens_multi_xehpg_22.43.bin"
	callsZebin   = "zebin_calls_indirect_xehpc_22.43.bin"
	globalsZebin = "zebin_globals_xehpg_17537.bin"
	fat          = "fat_saxpy_26.27.ar"
	igcDump      = "OCL_asmf815cdccf8019d17_simd32_entry_0001"
)

func describe(kernels []*catalog.Kernel, one func(*catalog.Kernel) string) string {
	var parts []string
	for _, k := range kernels {
		parts = append(parts, one(k))
	}
	return strings.Join(parts, "; ")
}

func names(kernels []*catalog.Kernel) string {
	return describe(kernels, func(k *catalog.Kernel) string { return strings.TrimSpace(k.Name + " " + k.Member) })
}

func decoded(t *testing.T, data []byte) []*decode.Kernel {
	t.Helper()
	kernels, err := catalog.Decode(filepath.Join(loadtest.Folder(t, loadtest.Files{"f": data}), "f"), 0)
	if err != nil {
		t.Fatal(err)
	}
	return kernels
}

func wantNote(t *testing.T, set *catalog.Set, parts ...string) {
	t.Helper()
	for _, note := range set.Notes {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(note, part) }) {
			return
		}
	}
	t.Errorf("no note has %q; there are %q", parts, set.Notes)
}

func TestFormatsAreToldByContent(t *testing.T) {
	const multi = "empty; fill; copy16; relu; gather"
	for sample, want := range map[string]string{
		multiZebin:                   "zebin xehpg: " + multi,
		multiTokens:                  "patch tokens xehpg: " + multi,
		"bare_saxpy_xehpg_22.43.gen": "patch tokens xehpg: saxpy",
		fat:                          "zebin xehpg: saxpy dg2; saxpy 12.60.7; saxpy bmg; saxpy lnl",
		igcDump + ".dat":             "raw xe2: stdin",
	} {
		kernels := loadtest.Open(t, catalog.Options{Stdin: bytes.NewReader(loadtest.Sample(t, sample))}, "-").Kernels()
		if got := fmt.Sprintf("%v %v: %s", kernels[0].Format, kernels[0].Platform, names(kernels)); got != want {
			t.Errorf("%s: got %s, want %s", sample, got, want)
		}
	}
}

func TestResources(t *testing.T) {
	k := decoded(t, loadtest.Sample(t, callsZebin))[0]
	want := decode.Resources{
		Known: true, Registers: 128, SIMD: 16, Private: 2560, Scratch: 65536,
		Arguments: []decode.Setting{
			{Name: "argument 0", Value: "pointer, 8 bytes at 32"},
			{Name: "argument 1", Value: "value, 4 bytes at 40"},
			{Name: "binding table", Value: "0: argument 0"},
			{Name: "enqueued_local_size", Value: "12 bytes at 64"},
			{Name: "global_id_offset", Value: "12 bytes at 0"},
			{Name: "local_size", Value: "12 bytes at 12"},
			{Name: "per-thread local_id", Value: "192 bytes at 0"},
			{Name: "private_base_stateless", Value: "8 bytes at 48"},
		},
		Settings: []decode.Setting{
			{Name: "has_4gb_buffers", Value: "true"},
			{Name: "has_no_stateless_write", Value: "true"},
			{Name: "has_stack_calls", Value: "true"},
			{Name: "subgroup_independent_forward_progress", Value: "true"},
		},
	}
	if !reflect.DeepEqual(k.Resources, want) {
		t.Errorf("got  %+v\nwant %+v", k.Resources, want)
	}
}

func TestEntriesAndRelocations(t *testing.T) {
	kernels := decoded(t, loadtest.Sample(t, callsZebin))
	got := fmt.Sprint(kernels[0].Entries, kernels[0].Relocations, kernels[1].Entries)
	const want = "[{skip_per_thread_data_load 128 false}] [{392 2 poly 0} {424 3 poly 0} {480 2 twice 0} {512 3 twice 0}] [{poly 48 true} {twice 440 true}]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBothFormatsStateTheSameFacts(t *testing.T) {
	for zebin, tokens := range map[string]string{multiZebin: multiTokens, callsZebin: "patchtokens_calls_indirect_xehpc_22.43.bin"} {
		others := decoded(t, loadtest.Sample(t, tokens))
		for i, k := range decoded(t, loadtest.Sample(t, zebin)) {
			k.Instructions, others[i].Instructions = nil, nil
			if !reflect.DeepEqual(k, others[i]) {
				t.Errorf("%s:\nzebin        %+v\npatch tokens %+v", zebin, k, others[i])
			}
		}
	}
}

func TestProgramData(t *testing.T) {
	zebin := decoded(t, loadtest.Sample(t, globalsZebin))[0].Resources
	tokens := decoded(t, loadtest.Sample(t, "patchtokens_globals_xehpg_22.43.bin"))[0].Resources
	primes := []byte{2, 0, 0, 0, 3, 0, 0, 0, 5, 0, 0, 0, 7, 0, 0, 0, 11, 0, 0, 0, 13, 0, 0, 0, 17, 0, 0, 0, 19}
	for _, r := range []decode.Resources{zebin, tokens} {
		if want := []decode.Data{{Name: "constant data", Bytes: primes}, {Name: "global data", Bytes: []byte{5}}}; !reflect.DeepEqual(r.Data, want) {
			t.Errorf("data is %v, want %v", r.Data, want)
		}
		if !slices.Contains(r.Settings, decode.Setting{Name: "global data size", Value: "68"}) {
			t.Errorf("no size of the globals in %v", r.Settings)
		}
	}
	printf := decoded(t, loadtest.Sample(t, "zebin_printf_xe2_26.27.bin"))[0].Resources
	if !slices.Contains(printf.Settings, decode.Setting{Name: "address of .str.1", Value: "printf strings+0xe"}) {
		t.Errorf("no address of the second string in %v", printf.Settings)
	}
}

func TestImagesAndSamplers(t *testing.T) {
	volume := decoded(t, loadtest.Sample(t, "patchtokens_images_xehpg_22.43.bin"))[1].Resources
	for _, want := range []decode.Setting{
		{Name: "argument 1", Value: "image_2d_array"},
		{Name: "argument 2", Value: "sampler, sampler_index=0, sampler_type=texture; sampler_snap_wa, 4 bytes at 68"},
		{Name: "binding table", Value: "0: argument 0; 1: argument 1; 2: argument 3"},
	} {
		if !slices.Contains(volume.Arguments, want) {
			t.Errorf("no %v in %v", want, volume.Arguments)
		}
	}
}

func TestAnUnusedBindingTableIsLeftOut(t *testing.T) {
	for sample, used := range map[string]bool{"bare_saxpy_xehpg_22.43.gen": true, "O0_saxpy_xehpc_22.43.bin": false} {
		arguments := decoded(t, loadtest.Sample(t, sample))[0].Resources.Arguments
		if slices.ContainsFunc(arguments, func(s decode.Setting) bool { return s.Name == "binding table" }) != used {
			t.Errorf("%s has %v", sample, arguments)
		}
	}
}

func TestDigestSeesWhatMatters(t *testing.T) {
	digest := func(data []byte) catalog.Digest {
		d, err := loadtest.Open(t, catalog.Options{Stdin: bytes.NewReader(data)}, "-").Kernels()[0].Digest()
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	original := loadtest.Sample(t, globalsZebin)
	for _, c := range []struct {
		old, new string
		matters  bool
	}{
		{"\x11\x00\x00\x00\x13\x00\x00\x00", "\x11\x00\x00\x00\x17\x00\x00\x00", true},
		{"slm_alignment:   4", "slm_alignment:   8", true},
		{"has_global_atomics", "has_future_feature", true},
		{"bti_value:       1", "bti_value:       2", true},
		{"type_qualifiers", "type_qualifierz", false},
		{"primes", "values", false},
		{"readwrite", "readonly ", false},
	} {
		edited := bytes.ReplaceAll(original, []byte(c.old), []byte(c.new))
		if bytes.Equal(edited, original) {
			t.Fatalf("the sample has no %q", c.old)
		}
		if differs := digest(edited) != digest(original); differs != c.matters {
			t.Errorf("%q to %q: the digest differs: %v", c.old, c.new, differs)
		}
	}
}

func TestStubsAndLibraries(t *testing.T) {
	globals := loadtest.Open(t, catalog.Options{}, loadtest.Path(t, globalsZebin)).Kernels()
	if globals[0].Stub || !globals[1].Stub || globals[0].Library != nil {
		t.Errorf("%s: only the second should be a stub, and no library", names(globals))
	}
	calls := loadtest.Open(t, catalog.Options{}, loadtest.Path(t, callsZebin)).Kernels()
	if calls[1].Stub || calls[0].Library != calls[1] {
		t.Errorf("%s: the second should be the library of the first", names(calls))
	}
	if decoded(t, loadtest.Sample(t, callsZebin))[1].Resources.SpillKnown {
		t.Error("a library cannot state its spill")
	}
}

func TestFatBinary(t *testing.T) {
	path := loadtest.Path(t, fat)
	set := loadtest.Open(t, catalog.Options{Platform: decode.Xe2}, path)
	if got := names(set.Kernels()); got != "saxpy bmg; saxpy lnl" {
		t.Errorf("-p xe2 selects %s", got)
	}
	wantNote(t, set, "member 12.0.0", "Xe-LP")

	set = loadtest.Open(t, catalog.Options{Related: true}, path, loadtest.Path(t, "bare_saxpy_xehpg_22.43.gen"))
	if got := names(set.Inputs[0].Kernels); got != "saxpy dg2" {
		t.Errorf("beside a file for DG2 it gives %s", got)
	}
	wantNote(t, set, "took member dg2")
}

func TestPatterns(t *testing.T) {
	path := loadtest.Path(t, multiZebin)
	if got := names(loadtest.Open(t, catalog.Options{Patterns: []string{"*l*", "copy??"}}, path).Kernels()); got != "fill; copy16; relu" {
		t.Errorf("selected %s", got)
	}
	if _, err := catalog.Open([]string{path}, catalog.Options{Patterns: []string{"re[l"}}); err == nil || !strings.Contains(err.Error(), "copy16, relu") {
		t.Errorf("a pattern that matches nothing gives %v", err)
	}
	raw := catalog.Options{Patterns: []string{"relu"}, Related: true, Stdin: bytes.NewReader(loadtest.Code(t, multiZebin, "relu"))}
	if got := names(loadtest.Open(t, raw, "-", path).Kernels()); got != "stdin; relu" {
		t.Errorf("raw code against a program selects %s", got)
	}
}

func TestLinesOfEachKernel(t *testing.T) {
	sources := catalog.NewSources(filepath.Dir(loadtest.Path(t, "multi.cl")))
	for i, k := range loadtest.Open(t, catalog.Options{}, loadtest.Path(t, "g_multi_xe2_26.27.bin")).Kernels() {
		lines, err := k.Lines()
		if err != nil {
			t.Fatal(err)
		}
		// The source has one kernel a line.
		want := catalog.Position{File: "/src/multi.cl", Line: i + 2}
		for pc := uint32(0); int(pc) < k.Size-200; pc += 8 {
			if at, _ := lines.At(pc); at != want {
				t.Fatalf("%s at %#x: got %v, want %v", k.Name, pc, at, want)
			}
		}
		if at, ok := lines.At(uint32(k.Size - 16)); ok {
			t.Errorf("%s: padding is at %v", k.Name, at)
		}
		if text, _ := sources.Text(want); !strings.HasPrefix(text, "kernel void "+k.Name+"(") {
			t.Errorf("%s: its line is %q", k.Name, text)
		}
	}
}

func TestLinesOfPatchTokens(t *testing.T) {
	kernels := loadtest.Open(t, catalog.Options{}, loadtest.Path(t, "g_saxpy_xehpg_22.43.bin"), loadtest.Path(t, multiZebin)).Kernels()
	lines, err := kernels[0].Lines()
	for pc, want := range map[uint32]int{0: 2, 272: 3, 336: 3, 344: 4, 544: 5, 552: 6, 624: 0} {
		if at, _ := lines.At(pc); err != nil || at.Line != want {
			t.Errorf("at %#x: got %v (%v), want line %d", pc, at, err, want)
		}
	}
	if lines, err := kernels[1].Lines(); lines != nil || err != nil {
		t.Errorf("a build without -g has lines %v (%v)", lines, err)
	}
}

func TestSourcesThatMoved(t *testing.T) {
	sources := catalog.NewSources(loadtest.Folder(t, loadtest.Files{"a.cl": []byte("shallow"), "lib/a.cl": []byte("\ufeffone\r\ntwo\r\n")}))
	for at, want := range map[catalog.Position]string{
		{File: `C:\build\lib\a.cl`, Line: 1}: "one",
		{File: "/build/lib/a.cl", Line: 2}:   "two",
		{File: "/build/lib/a.cl", Line: 3}:   "",
		{File: "/build/a.cl", Line: 1}:       "shallow",
		{File: "/build/gone.cl", Line: 1}:    "",
	} {
		if got, ok := sources.Text(at); got != want || ok != (want != "") {
			t.Errorf("%v: got %q, want %q", at, got, want)
		}
	}
	if got := sources.Missing(); !slices.Equal(got, []string{"/build/gone.cl"}) {
		t.Errorf("missing: %q", got)
	}
}
