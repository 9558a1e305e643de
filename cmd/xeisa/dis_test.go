package main

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
)

const firstLine = "(W)     mov (16|M0)              r127.0<1>:ud  0x0:ud\n"

func TestDisListsOneKernelWithoutHeading(t *testing.T) {
	workspace(t)
	want := xeisa(t, "dis -p BMG sum.bin").exits(command.OK)
	if !strings.HasPrefix(want.stdout, "L0:\n"+firstLine) || strings.Contains(want.stdout, " \n") || want.stderr != "" {
		t.Errorf("got\n%s%s", want.stdout, want.stderr)
	}
	for _, o := range []outcome{xeisa(t, "dis pairs/reassociated/a.bin").notes("platform xe2"), xeisaWith(t, read(t, "sum.bin"), "dis", "-p", "2", "-")} {
		if o.stdout != want.stdout {
			t.Errorf("xeisa %q lists other text:\n%s", o.args, o.stdout)
		}
	}
}

func TestDisFlags(t *testing.T) {
	workspace(t)
	xeisa(t, "dis --numeric-labels sgemm/sgemm.bin").prints("jmpi").omits("L0:")
	xeisa(t, "dis --pc sgemm/sgemm.bin").prints("/* [0010] ")
	xeisa(t, "dis --bits sgemm/sgemm.bin").prints("/* 00000000`")
	xeisa(t, "dis --ldst sgemm/sgemm.bin").prints("  load.slm.d32x4.a32 (16|M0)")
	xeisa(t, "dis -k c*16 -k relu formats/g_multi_xe2_26.27.bin").prints("// copy16 (xe2", "// relu (").omits("// fill")
	xeisa(t, "dis -p pvc formats/fat_saxpy_26.27.ar").exits(command.OK).prints("L0:").omits("// saxpy")
	xeisa(t, "dis -f dot --unfold sgemm/sgemm.bin").prints("digraph").omits(" more\\l")
	xeisa(t, "dis -q -p dg2 sgemm/sgemm.bin").notes("warning:", "likely platform is xe2")
	xeisa(t, "dis --canonical --pc sum.bin").refuses("--canonical")
	if o := xeisa(t, "dis -q sgemm/sgemm.bin"); o.stderr != "" {
		t.Errorf("--quiet left %q", o.stderr)
	}
}

func TestDisOrderDoesNotDependOnCores(t *testing.T) {
	workspace(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, line := range []string{"dis pairs", "dis -f json pairs/constant", "diff -p xe2 base one two", "stats pairs"} {
		runtime.GOMAXPROCS(1)
		one := xeisa(t, line)
		runtime.GOMAXPROCS(4)
		if four := xeisa(t, line); one.stdout == "" || one.stdout != four.stdout || one.stderr != four.stderr {
			t.Errorf("%s differs between one core and four", line)
		}
	}
}

func TestDisGoesOnAfterBadCode(t *testing.T) {
	workspace(t)
	code := read(t, "sum.bin")
	put(t, "bad.bin", slices.Concat(code[:16], append([]byte{0x7f}, make([]byte, 15)...), code[16:]))
	xeisa(t, "dis -p xe2 bad.bin").exits(command.Found).prints("undecodable word at 0x10 (7f00", "opcode", "EOT").notes("1 undecodable word")
	bad := xeisa(t, "dis -p xe2 -f json bad.bin").exits(command.Found).json().Kernels[0].Instructions[1]
	if bad.PC != 16 || bad.Size != 16 || bad.Error == "" {
		t.Errorf("got %+v", bad)
	}

	put(t, "cut.bin", code[:21])
	for _, format := range []string{"text", "json", "dot"} {
		xeisa(t, "dis -p xe2 cut.bin -f "+format).exits(command.Trouble).prints("r127.0<1>:ud").notes("cut.bin", "0x10")
	}
	xeisa(t, "dis -p xe2 absent.bin sum.bin").exits(command.Trouble).prints(firstLine).notes("absent.bin")
	if d := xeisa(t, "dis -p xe2 -f json absent.bin sum.bin").json(); len(d.Kernels) != 1 || len(d.Errors) != 1 {
		t.Errorf("got %d kernels and errors %q", len(d.Kernels), d.Errors)
	}
	xeisaWith(t, bytes.Repeat([]byte{0xff}, 64), "dis", "-p", "xe2", "-").exits(command.Found).notes("8 undecodable words")
}

func TestDisJSONHasTheListingsLines(t *testing.T) {
	workspace(t)
	k := xeisa(t, "dis -f json sgemm/sgemm.bin").exits(command.OK).json().Kernels[0]
	lines := slices.DeleteFunc(strings.Split(xeisa(t, "dis sgemm/sgemm.bin").stdout, "\n"), func(l string) bool { return l == "" || l[0] == 'L' })
	if k.Name != "sgemm" || k.Platform != "xe2" || len(k.Instructions) != len(lines) {
		t.Fatalf("got %s for %s with %d instructions, want %d", k.Name, k.Platform, len(k.Instructions), len(lines))
	}
	pc := 0
	for n, in := range k.Instructions {
		if in.PC != pc || in.Text != lines[n] || !strings.Contains(in.Text, in.Op) {
			t.Errorf("got %+v, want %q at %d", in, lines[n], pc)
		}
		pc += in.Size
	}
}

// Each kernel of multi.cl is on a line of its own.
func TestLinesBelongToTheirKernel(t *testing.T) {
	workspace(t)
	const binary = " --source-path formats formats/g_multi_xe2_26.27.bin"
	source := strings.Split(string(read(t, "formats/multi.cl")), "\n")
	kernels := xeisa(t, "dis -f json"+binary).json().Kernels
	if len(kernels) != 5 {
		t.Fatalf("got %d kernels", len(kernels))
	}
	for _, k := range kernels {
		line := slices.IndexFunc(source, func(l string) bool { return strings.HasPrefix(l, "kernel void "+k.Name+"(") }) + 1
		for _, in := range k.Instructions {
			if in.Op != "illegal" && in.Source.Line != line {
				t.Errorf("%s at %#x is on line %d, want %d", k.Name, in.PC, in.Source.Line, line)
			}
		}
		xeisa(t, "dis --source -k "+k.Name+binary).prints("// " + source[line-1] + "\n")
		if lines := xeisa(t, "stats --by-line -f json -k "+k.Name+binary).json().Kernels[0].Lines; len(lines) != 1 || lines[0].Line != line {
			t.Errorf("%s is counted on %+v, want line %d", k.Name, lines, line)
		}
	}
}

func TestMissingSourceIsSaidOnce(t *testing.T) {
	workspace(t)
	for line, note := range map[string]string{
		"dis --source formats/g_multi_xe2_26.27.bin": "source not found",
		"dis --source pairs/constant":                "no debug data",
		"stats --by-line -p xe2 base":                "no debug data",
	} {
		if o := xeisa(t, line).exits(command.OK); strings.Count(o.stderr, note) != 1 {
			t.Errorf("%s: want %q once in\n%s", line, note, o.stderr)
		}
	}
	xeisa(t, "dis --source -p xe2 base/dnnl_dump_gpu_gemm.0.bin").omits("(heuristic)")
}

func TestCanonicalListing(t *testing.T) {
	workspace(t)
	for pair, same := range map[string]bool{"noroundrobin_control": true, "reassociated": false, "constant": false, "cache_hint": false} {
		a, b := xeisa(t, "dis --canonical pairs/"+pair+"/a.bin"), xeisa(t, "dis --canonical pairs/"+pair+"/b.bin")
		if (a.exits(command.OK).stdout == b.stdout) != same {
			t.Errorf("%s: the listings are the same is %v", pair, !same)
		}
	}
	xeisa(t, "dis --canonical -p xe2 sum.bin").omits("hazard", "Compacted", "$", "illegal", "sum.bin")
	xeisa(t, "dis --canonical -p xe2 racy.bin").prints("// RAW hazard: no wait for send_")
}
