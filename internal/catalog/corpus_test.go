package catalog_test

import (
	"bytes"
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func tokens(t *testing.T, p decode.Platform, code []byte) []string {
	var text bytes.Buffer
	if _, err := (decode.Listing{}).WriteCode(&text, arch.Decoder(p), code); err != nil {
		t.Fatal(err)
	}
	return strings.Fields(text.String())
}

// The platforms' own tests hold each listing to IGA's.
func TestBareDumpsListAsTheirTruePlatform(t *testing.T) {
	for _, truth := range arch.Platforms() {
		seen := map[[sha256.Size]byte]bool{}
		for _, path := range corpus.Dumps(t, truth, "*.bin") {
			data := loadtest.Read(t, path)
			if seen[sha256.Sum256(data)] {
				continue
			}
			seen[sha256.Sum256(data)] = true
			k := loadtest.Open(t, catalog.Options{Stdin: bytes.NewReader(data)}, "-").Kernels()[0]
			code, _ := k.Code()
			if !namesPlatform(k, truth) || k.Platform != truth && !slices.Equal(tokens(t, k.Platform, code), tokens(t, truth, code)) {
				t.Errorf("%s is misread as %s", path, k.PlatformName())
			}
		}
	}
}

func TestBareXe3KernelsListAsXe3(t *testing.T) {
	found := map[string]int{}
	for _, path := range corpus.Programs(t, decode.Xe3) {
		for _, held := range loadtest.Open(t, catalog.Options{}, path).Kernels() {
			code, _ := held.Code()
			set, _ := catalog.Open([]string{"-"}, catalog.Options{Stdin: bytes.NewReader(code)})
			if err := set.Err(); err != nil {
				if found["refused"]++; !strings.Contains(err.Error(), "which read it differently; give the platform with -p") {
					t.Errorf("%s: %s: %v", path, held.Name, err)
				}
				continue
			}
			k := set.Kernels()[0]
			if found[k.PlatformName()]++; !slices.Equal(tokens(t, k.Platform, code), tokens(t, decode.Xe3, code)) {
				t.Errorf("%s: %s is misread as %s", path, held.Name, k.PlatformName())
			}
		}
	}
	if t.Log(found); found["xe3"] == 0 || found["xe2"] == 0 {
		t.Errorf("the kernels were taken for %v", found)
	}
}

// namesPlatform reports whether k was found to be for a platform, or for the one that it extends.
func namesPlatform(k *catalog.Kernel, p decode.Platform) bool {
	return strings.Contains(k.PlatformName(), p.String()) || k.Platform == arch.Of(p).Extends
}

func TestEveryContainerOpens(t *testing.T) {
	for _, pattern := range []string{"igc/containers/*_*", "igc/containers/dump_*/*.dat", "igc/xe*/*/*.bin", "xe3/igc/*.bin", "onednn-elf/*/*/*/*.elf"} {
		for _, path := range corpus.Glob(t, pattern) {
			name := filepath.Base(path)
			refused := slices.ContainsFunc([]string{"_tgllp_", "_cri_", "_skl_", ".spv", ".dbg"}, func(part string) bool { return strings.Contains(name, part) })
			set, _ := catalog.Open([]string{path}, catalog.Options{})
			if (set.Err() != nil) != refused {
				t.Errorf("%s: %v", path, set.Err())
			}
			for _, k := range set.Kernels() {
				checkKernel(t, k, strings.TrimPrefix(path, corpus.Path(t)))
			}
		}
	}
}

func checkKernel(t *testing.T, k *catalog.Kernel, path string) {
	decoded, err := k.Decode()
	if err != nil {
		t.Fatal(err)
	}
	r := decoded.Resources
	switch {
	case strings.Contains(path, "xe") && !strings.Contains(path, "exclude") && !strings.Contains(path, k.Platform.String()):
		t.Errorf("%s is read as %v", path, k.Platform)
	case slices.ContainsFunc(decoded.Instructions, func(in decode.Instruction) bool { return in.Op == decode.Invalid }):
		t.Errorf("%s: %s has undecodable words", path, k.Name)
	case k.Format != catalog.Raw && (r.Registers < 32 || r.SIMD < 8):
		t.Errorf("%s: %s has %d registers and SIMD%d", path, k.Name, r.Registers, r.SIMD)
	case slices.ContainsFunc(r.Settings, func(s decode.Setting) bool { return strings.HasPrefix(s.Name, "patch token") }):
		t.Errorf("%s: %s has tokens that are not understood: %v", path, k.Name, r.Settings)
	}
	debug := strings.HasPrefix(filepath.Base(path), "g_") && !strings.Contains(path, "g_multi_xehpc")
	if lines, err := k.Lines(); err != nil || (lines != nil) != debug {
		t.Errorf("%s: %s has lines: %v (%v)", path, k.Name, lines != nil, err)
	}
}
