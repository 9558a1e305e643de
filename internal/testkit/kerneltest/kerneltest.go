// Package kerneltest gives tests kernels: small ones from listings and case
// files, which need no IGA, and the real ones of the corpus.
package kerneltest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

// A Case is a paragraph of a case file: "# platform: name", and then a listing,
// and the expected results, each after "! ".
type Case struct {
	Name     string
	Platform decode.Platform
	Code     []byte
	Want     []string
}

// Read returns the cases of a file.
func Read(tb testing.TB, path string) []Case {
	tb.Helper()
	text, err := os.ReadFile(path)
	must(tb, err)
	var cases []Case
	for paragraph := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n\n") {
		heading, body, _ := strings.Cut(paragraph, "\n")
		platform, name, _ := strings.Cut(strings.TrimPrefix(heading, "# "), ": ")
		c, listing := Case{Name: name}, ""
		c.Platform, err = arch.ParsePlatform(platform)
		must(tb, err)
		for line := range strings.SplitSeq(body, "\n") {
			if want, ok := strings.CutPrefix(line, "! "); ok {
				c.Want = append(c.Want, want)
			} else if !strings.HasPrefix(line, "#") {
				listing += line + "\n"
			}
		}
		c.Code = Code(tb, c.Platform, listing)
		cases = append(cases, c)
	}
	return cases
}

// Named returns the kernel of one case of a file.
func Named(tb testing.TB, path, name string) *decode.Kernel {
	tb.Helper()
	for _, c := range Read(tb, path) {
		if c.Name == name {
			return Decode(tb, c.Platform, c.Code)
		}
	}
	tb.Fatalf("%s has no case %q", path, name)
	return nil
}

// Check compares each case's expected results with those that results gives.
func Check(t *testing.T, path string, results func(*decode.Kernel) []string) {
	for _, c := range Read(t, path) {
		t.Run(c.Name, func(t *testing.T) {
			if got := results(Decode(t, c.Platform, c.Code)); !slices.Equal(got, c.Want) {
				t.Errorf("got\n! %s\nwant\n! %s", strings.Join(got, "\n! "), strings.Join(c.Want, "\n! "))
			}
		})
	}
}

// Fuzz checks kernels made of any bytes, starting from the cases of some files.
func Fuzz(f *testing.F, check func(*testing.T, *decode.Kernel), paths ...string) {
	for _, path := range paths {
		for _, c := range Read(f, path) {
			f.Add(uint8(c.Platform-decode.XeHPG), c.Code)
		}
	}
	f.Fuzz(func(t *testing.T, platform uint8, code []byte) {
		k, _ := arch.Decoder(arch.Platforms()[int(platform)%arch.Count]).Decode(code) // all that comes before a truncated word
		check(t, k)
	})
}

// Decode decodes raw code, however much of it is undecodable.
func Decode(tb testing.TB, p decode.Platform, code []byte) *decode.Kernel {
	tb.Helper()
	k, err := arch.Decoder(p).Decode(code)
	must(tb, err)
	return k
}

// EachInCorpus visits the kernels of every nth file of the corpus, from oneDNN and from IGC.
func EachInCorpus(tb testing.TB, nth int, visit func(path string, k *decode.Kernel)) {
	tb.Helper()
	for _, p := range arch.Platforms() {
		paths := slices.Concat(
			corpus.Dumps(tb, p, "*.bin"),
			corpus.Programs(tb, p))
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "dnnl_dump_cpu") })
		for n := 0; n < len(paths); n += nth {
			kernels, err := load.Options{Platform: p}.Kernels(paths[n])
			must(tb, err)
			for _, k := range kernels {
				visit(paths[n], k)
			}
		}
	}
}

// Bytes returns the code that k was decoded from.
func Bytes(k *decode.Kernel) []byte {
	var code []byte
	for i := range k.Instructions {
		code = append(code, k.Instructions[i].Bytes()...)
	}
	return code
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
