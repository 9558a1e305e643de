package diff_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/load"
)

// readTable returns the rows of one of the corpus's tables, without its header.
func readTable(tb testing.TB, path string) [][]string {
	file, err := os.Open(corpus.Path(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		tb.Fatalf("%s has %d rows: %v", path, len(rows), err)
	}
	return rows[1:]
}

// readKernels reads a corpus file whose path below folder starts with its platform.
func readKernels(tb testing.TB, folder, path string) []*decode.Kernel {
	name, _, _ := strings.Cut(path, "/")
	platform, err := arch.ParsePlatform(name)
	if err != nil {
		tb.Fatal(err)
	}
	kernels, err := load.Options{Platform: platform}.Kernels(corpus.Path(tb, folder, filepath.FromSlash(path)))
	if err != nil {
		tb.Fatal(err)
	}
	return kernels
}

// opcodeDistance is the least number of lines that the change in opcode counts implies.
func opcodeDistance(a, b *decode.Kernel) int {
	counts := map[decode.Op]int{}
	for i := range a.Instructions {
		counts[a.Instructions[i].Op]++
	}
	for i := range b.Instructions {
		counts[b.Instructions[i].Op]--
	}
	distance := 0
	for op, n := range counts {
		if op != decode.Sync && op != decode.Nop && op != decode.Illegal && op != decode.Mov {
			distance += max(n, -n)
		}
	}
	return distance
}

// awaitedBeforeEOT differ from the release before only in waits, but that one can end with loads in flight.
var awaitedBeforeEOT = []string{
	"xehpg/3.12/fc-f16i4-32x4096x4096/dnnl_dump_gpu_gemm_kernel.0.bin",
	"xehpg/3.12/fc-u8i8-256x1024x1024/dnnl_dump_gpu_gemm_kernel.0.bin",
}

func TestReleasesOfOneDNN(t *testing.T) {
	lines, floor := 0, 0
	for _, row := range readTable(t, "onednn/pairs.tsv") {
		a, b := readKernels(t, "onednn", row[0])[0], readKernels(t, "onednn", row[1])[0]
		r := compareBothWays(t, a, b)
		if least := opcodeDistance(a, b); r.Lines() < least {
			t.Errorf("%s: %d lines, but the opcodes differ by %d", row[1], r.Lines(), least)
		}
		ownFloor, _ := strconv.Atoi(row[3])
		if slices.Contains(awaitedBeforeEOT, row[1]) {
			if len(r.Changes) != 1 || r.Classes != diff.ClassHazard || r.NewHazard {
				t.Errorf("%s: want only a mended hazard\n%s", row[1], listChanges(a, b, r))
			}
		} else if (ownFloor == 0) != (r.Verdict == diff.Equivalent) {
			t.Errorf("%s: %v with a floor of %d\n%s", row[1], r.Verdict, ownFloor, listChanges(a, b, r))
		}
		lines, floor = lines+r.Lines(), floor+ownFloor
	}
	t.Logf("%d lines reported, %.2f times the floor of %d", lines, float64(lines)/float64(floor), floor)
	if lines > floor*5/4 {
		t.Errorf("%d lines reported, over 1.25 times the floor of %d", lines, floor)
	}
}

func TestOneControlBitAmongRenamedRegisters(t *testing.T) {
	for _, name := range []string{"fc-u8i8-256x1024x1024", "matmul-f16-1024x1024x1024-nt"} {
		file := "/" + name + "/dnnl_dump_gpu_gemm_kernel.0.bin"
		a, b := readKernels(t, "onednn", "xe2/3.12"+file)[0], readKernels(t, "onednn", "xe2/3.13"+file)[0]
		r := diff.Kernels(a, b)
		if len(r.Changes) != 1 || r.Modified != 1 || b.Instructions[r.Changes[0].B].Dst.File != decode.FileCR || r.Numerics != diff.NumericsUnproved {
			t.Errorf("%s: want only the write to cr0, got %v\n%s", name, r.Numerics, listChanges(a, b, r))
		}
		if verdict := diff.Kernels(a, a).Verdict; verdict != diff.Identical {
			t.Errorf("%s is %v to itself", name, verdict)
		}
	}
}

func TestWorkaroundMovesKeepTheResults(t *testing.T) {
	kernels := 0
	for _, path := range corpus.Glob(t, "onednn/xehpc/3.12/*/*_gpu_*.bin") {
		after := "xehpc/3.12/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		before := strings.Replace(after, "3.12", "3.10", 1)
		if _, err := os.Stat(corpus.Path(t, "onednn", before)); err != nil || !strings.Contains(path, "reorder") && !strings.Contains(path, "pooling") {
			continue
		}
		a, b := readKernels(t, "onednn", before)[0], readKernels(t, "onednn", after)[0]
		r := diff.Kernels(a, b)
		isMoveToNull := func(c diff.Change) bool {
			return c.A == diff.None && c.B != diff.None && b.Instructions[c.B].Dst.File == decode.FileNull && b.Instructions[c.B].Op == decode.Mov
		}
		if r.Verdict == diff.Changed && !slices.ContainsFunc(r.Changes, func(c diff.Change) bool { return !isMoveToNull(c) }) {
			if kernels++; r.Numerics != diff.NumericsSame {
				t.Errorf("%s: %v", after, r.Numerics)
			}
		}
	}
	if kernels < 20 {
		t.Errorf("only %d kernels gained nothing but moves to null", kernels)
	}
}

// onlyNoise reports whether a pair's listings were seen to differ only in order,
// registers, waits, compaction or hash.
func onlyNoise(observed string) bool {
	return !strings.Contains(observed, "opcode counts") && !strings.Contains(observed, "grf_count")
}

func TestKnownChangesOfIGC(t *testing.T) {
	noise, proved := 0, 0
	for _, row := range readTable(t, "igc/pairs/pairs.tsv") {
		name, same, observed := row[1], row[3], row[6]
		folder := row[0] + "/" + name
		before, after := readKernels(t, "igc/pairs", folder+"/a.bin"), readKernels(t, "igc/pairs", folder+"/b.bin")
		var classes diff.Classes
		for n := range before {
			classes |= compareBothWays(t, before[n], after[n]).Classes
		}
		changed := classes != 0
		switch {
		case same == "up to rounding" && classes&diff.ClassNumerics == 0:
			t.Errorf("%s has the classes %v, without numerics", folder, classes.Names())
		case same != "yes" || slices.Contains([]string{"cache_hint", "grf256", "grf256_small", "reordered"}, name):
			if !changed {
				t.Errorf("%s is not changed", folder)
			}
		case name == "commuted" && changed:
			t.Errorf("%s is changed: %v", folder, classes.Names())
		case onlyNoise(observed) && changed:
			t.Logf("%s is not proved: %v", folder, classes.Names())
			noise++
		case onlyNoise(observed):
			noise, proved = noise+1, proved+1
		}
	}
	t.Logf("%d of %d pairs that differ only in noise are proved", proved, noise)
	if proved < 40 {
		t.Error("that is under 40")
	}
}

// BenchmarkReleasesOfOneDNN compares decoded kernels, flow graphs included.
func BenchmarkReleasesOfOneDNN(b *testing.B) {
	var pairs [][2]*decode.Kernel
	instructions := 0
	for _, row := range readTable(b, "onednn/pairs.tsv") {
		x, y := readKernels(b, "onednn", row[0])[0], readKernels(b, "onednn", row[1])[0]
		pairs, instructions = append(pairs, [2]*decode.Kernel{x, y}), instructions+len(x.Instructions)+len(y.Instructions)
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, pair := range pairs {
			diff.Kernels(pair[0], pair[1])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
}

// These kernels change only in integer indexing and in what their skipped loads leave in registers.
func TestAttentionRaisesNoNumericsAlarm(t *testing.T) {
	const file = "/sdpa-f16-h8s512d64/extracted_sdpa_micro_prefill.bin"
	for _, step := range [][2]string{{"xe2/3.7", "xe2/3.10"}, {"xe2/3.10", "xe2/3.12"}, {"xe2/3.12", "xe2/3.13"}, {"xehpc/3.10", "xehpc/3.12"}} {
		a, b := readKernels(t, "onednn", step[0]+file)[0], readKernels(t, "onednn", step[1]+file)[0]
		if r := compareBothWays(t, a, b); r.Numerics == diff.NumericsChanged {
			t.Errorf("%v: %v\n%s", step, r.Numerics, listChanges(a, b, r))
		}
	}
}
