package load_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
	"github.com/xeisa/xeisa/load"
)

const program = "zebin_multi_xehpg_22.43.bin"

func TestEveryKernelIsReturnedOrReported(t *testing.T) {
	code, zebin := loadtest.Code(t, program, "gather"), loadtest.Sample(t, program)
	dir := loadtest.Folder(t, loadtest.Files{
		loadtest.Dump("late", 10): code, loadtest.Dump("early", 9): code, "notes.txt": []byte("hello\n"),
		loadtest.Dump("cut", 1): code[:101], "half.bin": zebin[:len(zebin)/2], "cri.bin": loadtest.Sample(t, "other_saxpy_cri_26.27.bin"),
	})
	var names, notes []string
	kernels, err := load.Options{Note: func(line string) { notes = append(notes, line) }}.Kernels(dir, filepath.Join(dir, "absent"))
	for _, k := range kernels {
		names = append(names, k.Name)
	}
	if !slices.Equal(names, []string{"early", "late"}) {
		t.Errorf("got the kernels %q", names)
	}
	for _, want := range []string{"cut.1.bin: damaged", "half.bin: damaged", "cri.bin: built for Xe3P", "absent: no such file"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error lacks %q:\n%v", want, err)
		}
	}
	if !slices.Contains(notes, dir+": passed over 1 file without GPU code") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestOptions(t *testing.T) {
	path := loadtest.Path(t, program)
	kernels, err := load.Options{Platform: decode.Xe2, Patterns: []string{"re*"}}.Kernels(path)
	if err != nil || len(kernels) != 1 || kernels[0].Name != "relu" || kernels[0].Platform != decode.Xe2 {
		t.Errorf("got %d kernels (%v), want relu read as xe2", len(kernels), err)
	}
	for want, options := range map[string]load.Options{"no kernel matches": {Patterns: []string{"x"}}, "not a platform": {Platform: 99}} {
		if _, err := options.Kernels(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMembersForOtherHardwareAreReported(t *testing.T) {
	path := loadtest.Path(t, "fat_saxpy_26.27.ar")
	if kernels, err := load.Kernels(path); len(kernels) != 4 || !strings.Contains(fmt.Sprint(err), "(12.0.0): built for Xe-LP") {
		t.Errorf("got %d kernels and %v", len(kernels), err)
	}
	if kernels, err := (load.Options{Platform: decode.Xe2}).Kernels(path); len(kernels) != 2 || err != nil {
		t.Errorf("for xe2: got %d kernels and %v", len(kernels), err)
	}
}
