package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

func (o outcome) fitsTwoScreens() outcome {
	o.Helper()
	lines := strings.Split(strings.TrimSuffix(o.stdout, "\n"), "\n")
	if len(lines) > 150 || slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > 120 }) {
		o.Errorf("xeisa %q: over 150 lines or 120 columns:\n%s", o.args, o.stdout)
	}
	return o
}

// gemm is the listing of a small kernel, with the edits that a release might bring.
type gemm struct {
	seed, extra, unroll int // extra is the workarounds in its loop
	scale               string
	racy                bool
}

func (g gemm) listing() string {
	wait := map[bool]string{false: "sync.nop null {$1.dst}\n"}[g.racy]
	round := "(W) send.ugm (1|M0) r20 r2 null:0 0x0 0x0240F580 {$1}\n" + wait + "(W) dpas.8x8 (16|M0) r40:f r40:f r60:hf r20.0:hf {$2}\nsync.nop null {$2.dst}\n"
	return fmt.Sprintf("(W) mov (1|M0) r9.0<1>:d %d:w\nK:\n", g.seed) + strings.Repeat(round, 2+g.unroll) + strings.Repeat("(W) mov (1|M0) null<1>:ud r2.0<0;1,0>:ud\n", g.extra) +
		"(W) add (1|M0) (gt)f0.0 r9.0<1>:d r9.0<0;1,0>:d -1:w {I@1}\n(W&f0.0) jmpi K\n" +
		"(W) mul (16|M0) r40.0<1>:f r40.0<1;1,0>:f " + g.scale + "2.0:f\n(W) send.ugm (1|M0) null r4 r40:4 0x0 0x0200F584 {F@1,$4}\n" + endOfThread
}

func TestManyKernelsByCause(t *testing.T) {
	t.Chdir(t.TempDir())
	for n := range 14 {
		after := gemm{seed: n, extra: 1}
		switch n {
		case 3:
			after.extra = 6
		case 5:
			after.scale = "1"
		case 8:
			after.racy = true
		case 13:
			after.extra = 0
		}
		assemble(t, fmt.Sprintf("old/k%d/dnnl_dump_gpu_gemm.0.bin", n), gemm{seed: n}.listing())
		assemble(t, fmt.Sprintf("new/k%d/dnnl_dump_gpu_gemm.1.bin", n), after.listing())
	}
	text := xeisa(t, "diff -p xe2 old new").exits(command.Found).fitsTwoScreens().prints("workaround mov to null added in 13 kernels: 18 x around sends",
		"new hazards in 1 kernel", "float arithmetic changed in 1 kernel", "a longer main loop in 1 kernel", "+ (W) mov (1|M0) null<1>:ud").stdout
	_, ranked, _ := strings.Cut(text, "the worst first\n")
	for n, want := range []string{"k8/gemm.1  hazard: RAW", "k5/gemm.1  numerics: mul modified: 2.0 -> 12.0", "k3/gemm.1  main loop 10 -> 16 instructions"} {
		if got := strings.Split(ranked, "\n")[n]; !strings.Contains(got, want) {
			t.Errorf("row %d is %q, want %q", n, got, want)
		}
	}
	if strings.Count(text, "workaround") != 1 {
		t.Errorf("a cause is told twice:\n%s", text)
	}
	xeisa(t, "diff -p xe2 -k k5/gemm.1 old new").exits(command.Found).prints("--- old/k5/dnnl_dump_gpu_gemm.0.bin", "12.0:f").omits("k3")
	xeisa(t, "diff -p xe2 -k ...5/gemm.1 old new").prints("--- old/k5/")
	xeisa(t, "diff -q -p xe2 -k k5/gemm.7 old new").refuses("no kernel matches")
	xeisa(t, "diff -p xe2 --unfold old new").prints("--- old/k12/", `"workaround mov to null added" in 13 kernels`)
	xeisa(t, "diff -p xe2 old new old").prints("net", "step 2, new -> old", "workaround mov to null removed in 13 kernels")
	xeisa(t, "diff -p xe2 -f json old new").prints(`{"step":1,"reason":"workaround mov to null added","count":18,`, `"alarms":[{"kind":"hazard",`, `"reason":"mov added","count":6`)
}

func TestAKernelGeneratedAnew(t *testing.T) {
	workspace(t)
	const paths = " sgemm/sgemm.bin sgemm/sgemm_spill.bin"
	xeisa(t, "diff"+paths).exits(command.Found).prints("generated anew", "main loop: multiply-accumulates 256 -> 2304", "per 1000 of them: instructions 102 -> 132", "spill space 0 -> 3072").omits("@@")
	xeisa(t, "diff --unfold"+paths).prints("generated anew", "@@")
	xeisa(t, "diff -f json"+paths).prints(`"regenerated":{"kept":`, `"macs":2304`)
	xeisa(t, "diff sgemm/sgemm_grf256.bin sgemm/sgemm_spill.bin").omits("generated anew")
}

func TestGatesAndAccept(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, g := range map[string]gemm{
		"base": {}, "longer": {extra: 2}, "longest": {extra: 3}, "scaled": {scale: "1"}, "rescaled": {scale: "3"},
		"both": {scale: "1", extra: 2}, "unrolled": {unroll: 2}, "racy": {racy: true},
	} {
		assemble(t, name+"/k.bin", g.listing())
		assemble(t, name+"/twin.bin", gemm{seed: 1}.listing())
	}
	assemble(t, "more/k.bin", gemm{}.listing())
	assemble(t, "more/twin.bin", gemm{seed: 1}.listing())
	assemble(t, "more/new.bin", gemm{seed: 2, racy: true}.listing())
	assemble(t, "twins/k.bin", gemm{scale: "1"}.listing())
	assemble(t, "twins/twin.bin", gemm{seed: 1, scale: "1"}.listing())
	for _, name := range []string{"longer", "scaled", "racy", "more"} {
		xeisa(t, "diff -p xe2 -f json -o "+name+".json base "+name).exits(command.Found)
	}
	for line, fails := range map[string]bool{
		"loop.instructions=5% base longer": true, "loop.instructions=20% base longer": false, "loop.movs=0 base scaled": false,
		"loop.dpas=-0 unrolled base": true, "loop.dpas=-50% unrolled base": false, "dpas=-0 base unrolled": false,
		"added base more": true, "removed base more": false, "removed more base": true,
		"constant base scaled": true, "operation base scaled": false, "hazard racy base": true,

		"loop.instructions=5% --accept longer.json base longer":  false,
		"loop.instructions=5% --accept longer.json base both":    false,
		"loop.instructions=5% --accept longer.json base longest": true,
		"loop.instructions=5% --accept scaled.json base longer":  true,
		"changed --accept longer.json base longest":              true,
		"numerics --accept scaled.json base both":                false,
		"changed --accept scaled.json base both":                 true,
		"numerics --accept scaled.json base rescaled":            true,
		"numerics --accept scaled.json base twins":               true,
		"hazards --accept racy.json base racy":                   false,
		"hazards --accept scaled.json base racy":                 true,
		"hazards,added --accept more.json base more":             false,
		"added --accept racy.json base more":                     true,
	} {
		o := xeisa(t, "diff -q -p xe2 --fail-on "+line)
		if (o.status == command.Found) != fails || o.status == command.Trouble || strings.Contains(o.stdout, "\nfails on ") != fails {
			t.Errorf("%s: exit %d\n%s%s", line, o.status, o.stdout, o.stderr)
		}
	}
	xeisa(t, "diff -q -p xe2 --fail-on loop.instructions=5% base longer").prints("fails on loop.instructions=5%: k.bin: main loop: instructions 10 -> 12")
	xeisa(t, "diff -p xe2 --accept scaled.json base scaled").exits(command.OK).prints("1 failure accepted")
	xeisa(t, "diff -p xe2 --accept scaled.json base/k.bin scaled/k.bin").exits(command.OK)
	xeisa(t, "diff -p xe2 --accept scaled.json base both").exits(command.Found).prints("fails on changed: k.bin: mov added")

	// The same edit, with other registers and offsets around it, and the report as Windows saves it.
	assemble(t, "moved/k.bin", "nop\n"+strings.ReplaceAll(gemm{scale: "1"}.listing(), "r40", "r80"))
	assemble(t, "moved/twin.bin", gemm{seed: 1}.listing())
	put(t, "saved.json", append([]byte("\xef\xbb\xbf"), strings.ReplaceAll(string(read(t, "scaled.json")), "\n", "\r\n")...))
	xeisa(t, "diff -p xe2 --accept saved.json base moved").exits(command.OK)

	xeisa(t, "diff -p xe2 --brief -f json -o brief.json base both")
	xeisa(t, "diff -p xe2 --accept brief.json base both").exits(command.Found).notes("written with --brief")
	xeisa(t, "diff -p xe2 --accept brief.json --fail-on loop.movs=0 base both").exits(command.OK)
	xeisa(t, "stats -p xe2 -f json -o stats.json base")
	for _, file := range []string{"stats.json", "base/k.bin", "absent.json"} {
		xeisa(t, "diff -q -p xe2 --accept "+file+" base both").refuses(file)
	}
	xeisa(t, "diff -q -p xe2 --accept scaled.json -o scaled.json base both").exits(command.Trouble)
}

func TestAcceptingSpills(t *testing.T) {
	workspace(t)
	const paths = " sgemm/sgemm.bin sgemm/sgemm_spill.bin"
	xeisa(t, "diff -f json -o reviewed.json"+paths)
	xeisa(t, "diff --fail-on spills,changed --accept reviewed.json"+paths).exits(command.OK)
	put(t, "fewer.json", []byte(strings.ReplaceAll(string(read(t, "reviewed.json")), `"before":0,"after":3072`, `"before":0,"after":2048`)))
	xeisa(t, "diff --fail-on spills --accept fewer.json"+paths).exits(command.Found).prints("fails on spills")
}

func TestCorpusStepsFitTwoScreens(t *testing.T) {
	t.Chdir(corpus.Path(t))
	steps := [][2]string{{"onednn/xehpc/3.10", "onednn/xehpc/3.12"}, {"igc/xehpg/22.43", "igc/xehpg/26.27"}}
	for _, step := range steps {
		o := xeisa(t, "diff", step[0], step[1]).exits(command.Found).fitsTwoScreens()
		var d struct{ Kernels []struct{ Numerics string } }
		must(t, json.Unmarshal([]byte(xeisa(t, "diff --brief -f json", step[0], step[1]).stdout), &d))
		floats := slices.DeleteFunc(d.Kernels, func(k struct{ Numerics string }) bool { return k.Numerics != "changed" })
		o.prints(fmt.Sprintf("float arithmetic changed in %d kernels", len(floats)))
		if step == steps[0] {
			o.prints("workaround mov to null added in 51 kernels")
		} else if strings.Count(o.stdout, "calling convention") != 1 || strings.Count(o.stdout, "addressing mode") != 1 {
			t.Errorf("want each cause once:\n%s", o.stdout)
		}
	}
	const pair, gate = " onednn/xehpc/3.10/fc-f16-512x3072x768 onednn/xehpc/3.12/fc-f16-512x3072x768", "diff --fail-on loop.instructions="
	reviewed := filepath.Join(t.TempDir(), "reviewed.json")
	xeisa(t, gate+"5% -f json"+pair, "-o", reviewed).exits(command.Found)
	xeisa(t, gate+"30%"+pair).exits(command.OK)
	xeisa(t, gate+"5%"+pair, "--accept", reviewed).exits(command.OK)
}
