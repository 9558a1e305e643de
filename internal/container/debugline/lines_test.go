package debugline_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func TestLinesOfEachKernel(t *testing.T) {
	sources := debugline.NewSources(filepath.Dir(loadtest.Path(t, "multi.cl")))
	for i, k := range loadtest.Open(t, catalog.Options{}, loadtest.Path(t, "g_multi_xe2_26.27.bin")).Kernels() {
		lines, err := k.Lines()
		if err != nil {
			t.Fatal(err)
		}
		// The source has one kernel a line.
		want := debugline.Position{File: "/src/multi.cl", Line: i + 2}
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

// IGC points the second kernel's table at a symbol without a name. Each kernel has three lines.
func TestLinesWhoseSymbolHasNoName(t *testing.T) {
	for i, k := range loadtest.Open(t, catalog.Options{}, loadtest.Path(t, "g_nameless_xehpg_26.27.bin")).Kernels() {
		lines, err := k.Lines()
		var got []int
		for pc := uint32(0); int(pc) < k.Size; pc += 8 {
			if at, ok := lines.At(pc); ok {
				got = append(got, at.Line)
			}
		}
		if slices.Sort(got); err != nil || !slices.Equal(slices.Compact(got), []int{3*i + 1, 3*i + 2, 3*i + 3}) {
			t.Errorf("%s has the lines %v (%v)", k.Name, got, err)
		}
	}
}

func TestLinesOfPatchTokens(t *testing.T) {
	kernels := loadtest.Open(t, catalog.Options{}, loadtest.Path(t, "g_saxpy_xehpg_22.43.bin"), loadtest.Path(t, "zebin_multi_xehpg_22.43.bin")).Kernels()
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
	sources := debugline.NewSources(loadtest.Folder(t, loadtest.Files{"a.cl": []byte("shallow"), "lib/a.cl": []byte("\ufeffone\r\ntwo\r\n")}))
	for at, want := range map[debugline.Position]string{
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
