package catalog_test

import (
	"bytes"
	"fmt"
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

func names(kernels []*catalog.Kernel) string {
	return loadtest.Describe(kernels, func(k *catalog.Kernel) string { return strings.TrimSpace(k.Name + " " + k.Member) })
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
		{"type_qualifiers", "type_qualifierz", true},
		{"NONE", "NULL", false},
		{"primes", "values", false},
		{"readwrite", "readonly ", true},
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
	if loadtest.Decoded(t, loadtest.Sample(t, callsZebin))[1].Resources.SpillKnown {
		t.Error("a library cannot state its spill")
	}
}

func TestFatBinary(t *testing.T) {
	path := loadtest.Path(t, fat)
	set := loadtest.Open(t, catalog.Options{Platform: decode.Xe2}, path)
	if got := names(set.Kernels()); got != "saxpy bmg; saxpy lnl" {
		t.Errorf("-p xe2 selects %s", got)
	}
	loadtest.WantNote(t, set, "member 12.0.0", "Xe-LP")

	set = loadtest.Open(t, catalog.Options{Related: true}, path, loadtest.Path(t, "bare_saxpy_xehpg_22.43.gen"))
	if got := names(set.Inputs[0].Kernels); got != "saxpy dg2" {
		t.Errorf("beside a file for DG2 it gives %s", got)
	}
	loadtest.WantNote(t, set, "took member dg2")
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
