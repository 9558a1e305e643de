package oracle_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

const kernel = `
top:
	add (16|M0) r2.0<1>:f r3.0<1;1,0>:f r4.0<1;1,0>:f
	mul (16|M0) r5.0<1>:f r2.0<1;1,0>:f r2.0<1;1,0>:f
	send.ugm (16|M0) r8 r6 null:0 0x0 0x04100580 {$1}
	(W&f0.0) jmpi top
`

func TestListOptions(t *testing.T) {
	lib, code := igatest.Open(t), igatest.Assemble(t, decode.Xe2, kernel)
	for want, options := range map[string]oracle.ListOptions{
		"L0:\n":           {},
		" -48":            {NumericLabels: true},
		"/* [0010] ":      {PC: true},
		"FFFFFFD0":        {Bits: true},
		"load.ugm.d32.a6": {LoadStore: true},
	} {
		listing, err := lib.Disassemble(decode.Xe2, code, options)
		if err != nil || !strings.Contains(listing.Text, want) {
			t.Errorf("%+v: no %q (error %v) in\n%s", options, want, err, listing.Text)
		}
	}
}

func TestAssembleOptions(t *testing.T) {
	lib := igatest.Open(t)
	for want, options := range map[string]oracle.AssembleOptions{
		"{Compacted}": {AutoCompact: true},
		"{F@1}":       {AutoSWSB: true},
	} {
		code, err := lib.Assemble(decode.Xe2, kernel, options)
		if err != nil {
			t.Fatal(err)
		}
		if listing, _ := lib.Disassemble(decode.Xe2, code, oracle.ListOptions{}); !strings.Contains(listing.Text, want) {
			t.Errorf("%+v: no %q in\n%s", options, want, listing.Text)
		}
	}
	code, err := lib.Assemble(decode.Xe2, "mov (16|M0) r2.0<1>:f r3.0<1;1,0>:f {Compacted}", oracle.AssembleOptions{NoCompact: true})
	if len(code) != 16 {
		t.Errorf("NoCompact gave %d bytes (error %v)", len(code), err)
	}
}

func TestDiagnostics(t *testing.T) {
	lib := igatest.Open(t)
	var rejected *oracle.RejectedError
	if _, err := lib.Assemble(decode.Xe2, "nop\nfrob", oracle.AssembleOptions{}); !errors.As(err, &rejected) || rejected.Diagnostics[0].Line != 2 {
		t.Errorf("an unknown mnemonic on line 2 gave %v", err)
	}
	nop := igatest.Assemble(t, decode.Xe2, "nop")
	junk := slices.Concat(nop, slices.Repeat([]byte{0x0f}, 16))
	if _, err := lib.Disassemble(decode.Xe2, junk, oracle.ListOptions{}); !errors.As(err, &rejected) || rejected.Diagnostics[0].Offset != 16 {
		t.Errorf("an unknown opcode at 16 gave %v", err)
	}
	if listing, err := lib.Disassemble(decode.Xe2, junk[:28], oracle.ListOptions{}); err != nil || len(listing.Warnings) != 1 {
		t.Errorf("a truncated tail gave %v and warnings %v", err, listing.Warnings)
	}
	if _, err := lib.Disassemble(decode.Xe2, nil, oracle.ListOptions{}); err != nil {
		t.Errorf("no code gave %v", err)
	}
}

func TestAbsentLibrary(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "libiga64.so")
	if _, err := oracle.Open(absent); !errors.Is(err, oracle.ErrNotFound) || !strings.Contains(err.Error(), absent) {
		t.Errorf("Open(%q) gave %v", absent, err)
	}
	t.Setenv("IGA_LIB", absent)
	if _, err := oracle.Open(""); !errors.Is(err, oracle.ErrNotFound) || !strings.Contains(err.Error(), "$IGA_LIB") {
		t.Errorf("a wrong $IGA_LIB gave %v", err)
	}
}

func TestSearch(t *testing.T) {
	real := igatest.Open(t).Path()
	if !filepath.IsAbs(real) {
		t.Skip("the system's loader chose the library, so its place is unknown")
	}
	for variable, folder := range map[string]string{
		"IGA_LIB":        ".",
		"XDG_CACHE_HOME": "iga/pinned",
		"ONEAPI_ROOT":    "debugger/2025.0/opt/debugger/lib",
	} {
		t.Run(variable, func(t *testing.T) {
			root := t.TempDir()
			link := filepath.Join(root, folder, "libiga64.so")
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(real, link)); err != nil {
				t.Fatal(err)
			}
			t.Setenv("IGA_LIB", "")
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			t.Setenv(variable, root)
			lib, err := oracle.Open("")
			if err != nil || lib.Path() != link || lib.Version() == "" {
				t.Errorf("found %+v (error %v), want %s", lib, err, link)
			}
		})
	}
}
