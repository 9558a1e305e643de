package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func sides(pair string) string { return " pairs/" + pair + "/a.bin pairs/" + pair + "/b.bin" }

func TestDiffVerdicts(t *testing.T) {
	workspace(t)
	for _, c := range []struct {
		paths, verdict, class string
		status                command.Status
	}{
		{" sgemm/sgemm.bin sgemm/sgemm.bin", "identical", "", command.OK},
		{" sgemm/sgemm.bin sgemm/sgemm_debug.bin", "identical", "", command.OK},
		{sides("commuted"), "equivalent", "", command.OK},
		{sides("constant"), "changed", "numerics", command.Found},
		{sides("cache_hint"), "changed", "memory", command.Found},
		{" -p xe2 sum.bin racy.bin", "changed", "hazard", command.Found},
	} {
		xeisa(t, "diff"+c.paths).exits(c.status).prints(": " + c.verdict).omits("\x1b")
		xeisa(t, "diff -f markdown"+c.paths).exits(c.status).prints("### xeisa: " + c.verdict)
		d := xeisa(t, "diff -f json"+c.paths).exits(c.status).prints(`"added":`, `"removed":`, `"modified":`, `"classes":[`).json()
		if k := d.Kernels[0]; d.Verdict != c.verdict || k.Verdict != c.verdict || c.class != "" && !slices.Contains(k.Classes, c.class) {
			t.Errorf("%s: got %s, %s and %v", c.paths, d.Verdict, k.Verdict, k.Classes)
		}
	}
	xeisaWith(t, read(t, "sum.bin"), "diff", "-p", "xe2", "-", "sum.bin").exits(command.OK).prints("--- standard input")
}

func TestFillerIsNoGrowth(t *testing.T) {
	workspace(t)
	put(t, "padded.bin", append(read(t, "racy.bin"), make([]byte, 256)...))
	xeisa(t, "diff -p xe2 --fail-on instructions=0 sum.bin padded.bin").exits(command.OK).prints("changed")
}

func TestFailOn(t *testing.T) {
	workspace(t)
	const spilling, mended = " sgemm/sgemm.bin sgemm/sgemm_spill.bin", " sgemm/sgemm_spill.bin sgemm/sgemm.bin"
	for line, want := range map[string]command.Status{
		"spills" + spilling:                                      command.Found,
		"spills" + mended:                                        command.OK,
		"spills -p xe2 one two":                                  command.Found, // a new kernel spills
		"spills -p xe2 two one":                                  command.OK,
		"changed" + sides("commuted"):                            command.OK,
		"changed" + sides("constant"):                            command.Found,
		"any" + sides("commuted"):                                command.Found,
		"any sgemm/sgemm.bin sgemm/sgemm.bin":                    command.OK,
		"none" + spilling:                                        command.OK,
		"numerics" + sides("reassociated"):                       command.Found,
		"numerics" + sides("cache_hint"):                         command.OK,
		"hazards -p xe2 sum.bin racy.bin":                        command.Found,
		"hazards -p xe2 racy.bin sum.bin":                        command.OK,
		"registers sgemm/sgemm_spill.bin sgemm/sgemm_grf256.bin": command.Found,
		"registers sgemm/sgemm_grf256.bin sgemm/sgemm_spill.bin": command.OK,
		"instructions=5%" + spilling:                             command.Found,
		"instructions=1000%" + spilling:                          command.OK,
		"instructions=0" + mended:                                command.OK,
		"barriers=0" + " pairs/barrier_removed/b.bin pairs/barrier_removed/a.bin":               command.Found,
		"barriers=1,barriers=100%" + " pairs/barrier_removed/b.bin pairs/barrier_removed/a.bin": command.OK,
		"hazards,SPILLS" + spilling:           command.Found,
		"spills --fail-on hazards" + spilling: command.Found,
	} {
		xeisa(t, "diff --brief --fail-on "+line).exits(want)
	}
	o := xeisa(t, "diff -f json --fail-on spills"+spilling).notes("fails on spills: sgemm: spill space 0 -> 3072 bytes")
	if f := o.json().Failures; len(f) != 1 || f[0].Condition != "spills" {
		t.Errorf("got %+v", f)
	}
	for list, want := range map[string]string{
		"spils": `did you mean "spills"`, "instrutions=5%": `did you mean "instructions"`, "movs": "movs=5%",
		"movs=--1": "no limit", "loop.simd=0": "a loop has no figure", "loop.movs": "needs a limit", "movs=nan": "no limit", "movs=": "no limit", "spills,": "unknown condition",
	} {
		xeisa(t, "diff --fail-on "+list+spilling).refuses(want)
	}
}

func TestDiffFoldsUnlessAsked(t *testing.T) {
	workspace(t)
	const paths = " sgemm/sgemm_grf256.bin sgemm/sgemm_spill.bin"
	xeisa(t, "diff"+paths).prints(" added, the last at 0x", "figures    spill space 0 -> 3072 bytes")
	xeisa(t, "diff --brief"+paths).prints("causes").omits("@@")
	k := xeisa(t, "diff -f json"+paths).json().Kernels[0]
	all := xeisa(t, "diff --unfold"+paths).omits("the last at", "more change").stdout
	same := strings.Count(all, "\n! 0x")
	if plus, minus := same+strings.Count(all, "\n+ 0x"), same+strings.Count(all, "\n- 0x"); plus != k.Added+k.Modified || minus != k.Removed+k.Modified {
		t.Errorf("unfolded to +%d -%d, want %+v", plus, minus, k)
	}
	xeisa(t, "diff"+sides("noschedule_saxpy")).omits("@@")
	xeisa(t, "diff -U 0"+sides("constant")).omits("\n  0x")
	xeisa(t, "diff -f json --strict"+sides("noschedule_saxpy")).prints(`"set_aside_rows":[{"kinds":["`)
}

func TestDiffOfFolders(t *testing.T) {
	workspace(t)
	var got []string
	for _, k := range xeisa(t, "diff -p xe2 -f json base one two").exits(command.Found).json().Kernels {
		got = append(got, fmt.Sprint(k.Step, " ", k.Name, " ", k.Verdict))
	}
	slices.Sort(got)
	want := []string{"1 gemm identical", "1 saxpy equivalent", "1 sum changed", "2 big added", "2 gemm changed", "2 saxpy removed", "2 sum identical"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	xeisa(t, "diff -p xe2 base one two").prints("=== step 1", "=== step 2", "--- (none)", "+++ (none)")
	xeisa(t, "diff -p xe2 -k gemm -k saxpy base one").exits(command.OK).prints("equivalent (2 kernels")

	put(t, "one/dnnl_dump_gpu_gemm.2.bin", read(t, "sum.bin")[:21])
	put(t, "one/notes.txt", []byte("some notes\n"))
	xeisa(t, "diff -p xe2 base one").exits(command.Trouble).prints("unreadable", "sum.0: changed").notes("gemm.2.bin", "passed over 1 file")
	if d := xeisa(t, "diff -p xe2 -f json --fail-on none base one").exits(command.Trouble).json(); len(d.Errors) != 1 || d.Verdict != "changed" {
		t.Errorf("got %s with errors %q", d.Verdict, d.Errors)
	}
}

// convolutionLog is the log of a run that has one primitive.
func convolutionLog(t *testing.T) []byte {
	lines := slices.DeleteFunc(strings.Split(string(read(t, "formats/verbose.log")), "\n"), func(l string) bool {
		return strings.Contains(l, "primitive,") && !strings.Contains(l, "convolution")
	})
	return []byte(strings.Join(lines, "\r\n"))
}

func TestLogLabelsDumps(t *testing.T) {
	workspace(t)
	put(t, "run/dnnl_dump_gpu_gen_conv.0.bin", codeOf(t, "pairs/constant/a.bin"))
	put(t, "run.log", convolutionLog(t))
	xeisa(t, "diff --log run.log run run").exits(command.OK).prints("convolution mb1_ic8oc8, 3 runs").notes("platform xehpc")
	xeisa(t, "stats -f json --log run.log run").prints(`"executions":3`)
	xeisa(t, "stats --log absent.log run").refuses("absent.log")
}

func TestManyKernelsStayShort(t *testing.T) {
	workspace(t)
	gemm, spilling := codeOf(t, "sgemm/sgemm.bin"), codeOf(t, "sgemm/sgemm_spill.bin")
	for n := range 40 {
		for _, dir := range []string{"old", "new"} {
			put(t, fmt.Sprintf("%s/same%d.bin", dir, n), gemm)
		}
		// Another amount of padding keeps the pairs from being duplicates.
		put(t, fmt.Sprintf("old/grown%d.bin", n), append(gemm, make([]byte, 16*n+16)...))
		put(t, fmt.Sprintf("new/grown%d.bin", n), spilling)
	}
	xeisa(t, "diff -p xe2 old new").fitsTwoScreens().prints("more spills in 40 kernels", "and 32 more: ").omits("same7")
	xeisa(t, "diff -p xe2 --brief old new").prints("40 identical kernels not listed", "grown39.bin").omits("same7")
	comment := xeisa(t, "diff -p xe2 -f markdown old new").prints("grown39.bin", "look first at").stdout
	if len(comment) > 65536 || strings.Count(comment, "<details>") != strings.Count(comment, "</details>") {
		t.Errorf("a comment of %d bytes, or with an open tag", len(comment))
	}
}

func TestCorpusReleases(t *testing.T) {
	t.Chdir(corpus.Path(t, "onednn", "xe2"))
	const gemm = "/fc-u8i8-256x1024x1024/dnnl_dump_gpu_gemm_kernel.0.bin"
	xeisa(t, "diff 3.12"+gemm+" 3.13"+gemm).exits(command.Found).prints("changed (1 modified)", "cr0.0", "denormals now kept")

	table := xeisa(t, "diff --brief 3.12 3.13").exits(command.Found).prints(`denormals now kept, but the kernel has no such operand" in 18 kernels`).stdout
	if lines := strings.Count(table, "\n"); lines > 40 {
		t.Errorf("the table has %d lines:\n%s", lines, table)
	}
	if first := strings.Split(xeisa(t, "stats 3.13/multi-cnn").stdout, "\n")[1]; !strings.HasPrefix(first, "gen_conv") {
		t.Errorf("the first row is %q, want a convolution", first)
	}
}

// assemble writes the raw code of a listing for Xe2.
func assemble(t *testing.T, path, listing string) {
	t.Helper()
	put(t, path, kerneltest.Code(t, decode.Xe2, listing))
}

const endOfThread = "(W) mov (16|M0) r127.0<1>:ud r0.0<1;1,0>:ud {A@1}\n(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$15}\n"

func TestAConstantKeepsItsSign(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, constant := range []string{"-8", "-16", "8"} {
		assemble(t, "k"+constant+".bin", "(W) add (1|M0) r9.0<1>:d r2.0<0;1,0>:d "+constant+":w\n"+endOfThread)
	}
	xeisa(t, "diff -p xe2 k-8.bin k-16.bin").prints("add modified: -8 -> -16")
	xeisa(t, "diff -p xe2 k-8.bin k8.bin").prints("add modified: -8 -> 8")
}

func TestNetEffectOfASeries(t *testing.T) {
	workspace(t)
	const a, b = " pairs/constant/a.bin", " pairs/constant/b.bin"
	xeisa(t, "diff --brief"+a+b+a).exits(command.Found).prints("net", "changed ~1 numerics  identical\n")
	xeisa(t, "diff -f json"+a+b+b).prints(`"net":[{"kernel":`, `"verdict":"changed","added":0,"removed":0,"modified":1,"classes":["constant","numerics"]}]`)
}

func TestRegionsAreOnlyForNgen(t *testing.T) {
	workspace(t)
	xeisa(t, "dis --source -p xe2 sum.bin").omits("heuristic")
	const body = "(W) and (1|M0) r127.0<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud\n" +
		"(W) send.ugm (1|M0) r1 r127 null:0 0xFF000000 0x6219D500 {A@1,$0}\n(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {A@1}\n" + endOfThread
	assemble(t, "uncompacted.bin", body)
	assemble(t, "ngen.bin", body+strings.Repeat("nop\n", 8))
	xeisa(t, "dis --source -p xe2 uncompacted.bin").omits("heuristic")
	xeisa(t, "dis --source -p xe2 ngen.bin").prints("// payload load (heuristic)")
}

func TestAHunkNeverHasTwoEqualLines(t *testing.T) {
	t.Chdir(t.TempDir())
	const first, second = "(W) send.ugm (1|M0) null r2 r10:1 0x0 0x0200D584 {$1}\n", "(W) send.ugm (1|M0) null r4 r11:2 0x0 0x0200E584 {$2}\n"
	assemble(t, "a.bin", first+second+endOfThread)
	assemble(t, "b.bin", second+first+endOfThread)
	xeisa(t, "diff -p xe2 a.bin b.bin").exits(command.Found).prints("\n! 0x", "^ moved ").omits("\n- 0x", "\n+ 0x")
}

func TestDiffByLine(t *testing.T) {
	workspace(t)
	firstRow := func(paths string) string {
		_, table, _ := strings.Cut(xeisa(t, "diff --by-line"+paths).exits(command.Found).omits("@@").stdout, "\n\n")
		return strings.Join(strings.Fields(strings.Split(table, "\n")[1]), " ")
	}
	const paths = " --source-path reports reports/mm.bin reports/mm_SWAP.bin"
	if got := firstRow(paths); got != "mm.cl:16 0 -> 8 (+8) bv = bv.s10325476;" {
		t.Errorf("the first row is %q", got)
	}
	if got := firstRow(" sgemm/sgemm.bin reports/sgemm_spill_lines.bin"); !strings.HasSuffix(got, "0 -> 45 (+45) 0 -> 19 (+19)") {
		t.Errorf("the first row is %q, want the line with most spills", got)
	}
	xeisa(t, "diff --by-line -f json"+paths).prints(`"lines":[{"file":`, `"before":{"instructions":`)
	xeisa(t, "diff --by-line sgemm/sgemm.bin sgemm/sgemm_debug.bin").exits(command.OK).prints("as many instructions as before").notes("no debug data")
}

func TestTheReadmeShowsWhatDiffPrints(t *testing.T) {
	t.Chdir(corpus.Testdata(t, ".."))
	shown := xeisa(t, "diff -U 1 testdata/attention/before.bin testdata/attention/after.bin").exits(command.Found).stdout
	if !strings.Contains(string(read(t, "README.md")), "```diff\n"+shown+"```") {
		t.Errorf("the README does not show\n%s", shown)
	}
}
