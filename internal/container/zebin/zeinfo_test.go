package zebin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/elffile"
)

func FuzzZeInfo(f *testing.F) {
	paths, _ := filepath.Glob("../../catalog/testdata/zebin_*")
	if len(paths) == 0 {
		f.Fatal("no samples")
	}
	for _, path := range paths {
		seed, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		file, err := elffile.Parse(container.Region{Data: seed})
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file.SectionOfKind(zeInfoSection).Data)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		descriptions, _ := parseZeInfo(new(container.Program), text)
		for name, d := range descriptions {
			if _, r, err := d.Canonical(); name == "" || err == nil && min(r.Registers, r.SLM, r.Spill, r.Scratch, r.Private) < 0 {
				t.Fatalf("kernel %q has %+v", name, r)
			}
		}
	})
}

func TestYAMLThatCouldHideADifferenceIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"a: &x 1\nb: *x":  "line 2: an alias",
		"a: 1\n---\nb: 2": "a second document",
		"? [a]\n: 1":      "a key that is not a word",
		"a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40): "nested over the limit",
	} {
		if _, err := parseZeInfo(new(container.Program), []byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}
