package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/load"
)

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		main()
		return
	}
	m.Run()
}

// smallFolder holds the raw code of the kernels of one binary, and a pairs.tsv.
func smallFolder(t *testing.T) string {
	kernels, err := load.Kernels("../../catalog/testdata/g_multi_xe2_26.27.bin")
	if err != nil {
		t.Fatal(err)
	}
	b := bench{work: t.TempDir()}
	files := map[string][]byte{"pairs.tsv": []byte("before\tafter\nxe2/" + kernels[0].Name + ".bin\txe2/" + kernels[1].Name + ".bin\n")}
	for _, k := range kernels {
		files[filepath.Join("xe2", k.Name+".bin")] = encode(k)
	}
	for name, content := range files {
		if _, err := b.write(name, content); err != nil {
			t.Fatal(err)
		}
	}
	return b.work
}

func expect(t *testing.T, parts string, want ...string) {
	var out strings.Builder
	cmd := program()
	cmd.SetArgs([]string{"--parts", parts, "-n", "1", "--size", "100", "--dumps", "30", "--matrix", "8", "--testdata", corpus.Testdata(t), smallFolder(t)})
	cmd.SetOut(&out)
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	for _, part := range want {
		if !strings.Contains(out.String(), part) {
			t.Errorf("no %q in\n%s", part, &out)
		}
	}
}

func TestPartsWithoutIGA(t *testing.T) {
	expect(t, "decoding,growth,folders", "| `Decode`, into a new kernel | 1 |", "Verdicts: 20 changed, 10 identical.", "Two cores are",
		"| `asm` |", "| `diff`, unrelated |", "| equivalent |", "| changed, 6 lines |")
}

func TestPartWithOclgrind(t *testing.T) {
	if _, err := exec.LookPath(oclgrind); err != nil {
		t.Skip(err)
	}
	expect(t, "running", "| Oclgrind | 1 |", "| with `--checks none` | 1 |")
}

func TestPartsWithIGA(t *testing.T) {
	igatest.Open(t)
	expect(t, "listing,assembling,pairs", "| libiga64 | 1 |", "| `asm.Assemble` | 1 |", "The 1 pairs")
}

func TestChainRunsThroughEveryCopy(t *testing.T) {
	dumps, err := findDumps(smallFolder(t), "")
	if err != nil {
		t.Fatal(err)
	}
	l, err := newLinker(decode.Xe2)
	if err != nil {
		t.Fatal(err)
	}
	code := l.chain(slices.Repeat([][]byte{dumps[0].code}, 3))
	g := flow.Build(kerneltest.Decode(t, decode.Xe2, code))
	reached := map[int32]bool{}
	var visit func(block int32)
	visit = func(block int32) {
		if !reached[block] {
			reached[block] = true
			for _, next := range g.Blocks[block].Succs {
				visit(next)
			}
		}
	}
	visit(0)
	lastCopy, ends := uint32(len(code)-len(dumps[0].code)), 0
	for i, in := range g.Code {
		if in.Options.Has(decode.EOT) {
			if ends++; in.PC < lastCopy || !reached[g.Facts[i].Block] {
				t.Errorf("the EOT at %#x is early, or never reached", in.PC)
			}
		}
	}
	if ends == 0 {
		t.Error("the chain has no EOT")
	}
}

func TestPeakIsNotTheParents(t *testing.T) {
	const ballastMiB = 128
	ballast := slices.Repeat([]byte{1}, ballastMiB<<20)
	self, _ := os.Executable()
	u, err := (&bench{self: self}).sample(job{Commands: [][]string{{"true"}}, Cores: 1})
	if err != nil || peak(u) <= 0 || peak(u) >= ballastMiB {
		t.Errorf("peak of %.0f MiB, %v", peak(u), err)
	}
	runtime.KeepAlive(ballast)
}

func TestQuantiles(t *testing.T) {
	s := series{{CPU: 3 * time.Second}, {CPU: time.Second}, {CPU: 11 * time.Second}}
	for q, want := range map[float64]float64{0.1: 1.4, 0.5: 3, 0.9: 9.4, 1: 11} {
		if got := s.quantile(q, cpu); math.Abs(got-want) > 1e-9 {
			t.Errorf("quantile %v is %v, want %v", q, got, want)
		}
	}
}
