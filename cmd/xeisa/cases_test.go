package main

import (
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// The kernels of testdata/reports rebuild situations from public bug reports.

func TestAdviceOnReportedCases(t *testing.T) {
	t.Chdir(corpus.Testdata(t, "reports"))
	advise := func(line string) outcome { return xeisa(t, "check --advice --unfold -p xe2 "+line).exits(command.OK) }
	advise("wait_all.asm").prints("I@1 would do for A@1, which also waits for the mul at 0x20\n    0x30 ", "mul at 0x20\n    0x40 ", "A@ waits 5 (2 in the main loop)")
	advise("tok_shared.asm").prints("reusing $1 makes this load wait for the load at 0x0, with no dependency", "the load at 0x10, with", "waits by token reuse ~2")
	advise("bs_bad.asm").prints("r50 is read but never written", "r20 is written but never read")
	advise("mm_SWAP.bin").prints("copies into dpas operands ~8 (8 in the main loop)")
	if text := advise("zeroed.asm").stdout; strings.Count(text, "is overwritten unread by the load at 0x40") != 4 {
		t.Errorf("want four movs that are overwritten, got\n%s", text)
	}
	if text := advise("wait_tight.asm tok_own.asm bs_good.asm").stdout; text != "3 kernels checked: no missing wait\n" {
		t.Errorf("the mended kernels get\n%s", text)
	}
	xeisa(t, "check -p xe2 wait_all.asm").omits("A@")
	xeisa(t, "check -f json -p xe2 wait_all.asm").omits("advice")
	advise("-f json wait_all.asm").prints(`"advice":[{"kind":"needless-wait",`, `"all_pipe_waits":5`)
	advise("-f json wait_tight.asm").prints(`"advice":[]`)
	xeisa(t, "diff -p xe2 wait_all.asm wait_tight.asm").exits(command.OK).prints("A@ waits 2 -> 0")
	xeisa(t, "diff -p xe2 tok_own.asm tok_shared.asm").exits(command.OK).prints("waits by token reuse 0 -> ~2")
}

func TestHunksOfReportedCases(t *testing.T) {
	t.Chdir(corpus.Testdata(t, "reports"))
	xeisa(t, "diff -p xe2 dpas_good.asm dpas_src.asm").prints("{@1,$3}\n+ 0x10", "{@1,$3.src}\n").omits("set aside")
	xeisa(t, "diff -p xe2 bs_good.asm bs_bad.asm").prints("changed (8 modified)", "r20.0<8;1,0>:ub\n+ 0x190", "a register that nothing writes").omits("set aside")
	xeisa(t, "diff -p dg2 allrd.asm allrd_gone.asm").prints("- 0x40   (W)       sync.allrd", "the dpas at 0x40 now needs $1.src")
}

func TestLoopSaysWhyItWaits(t *testing.T) {
	t.Chdir(corpus.Testdata(t, "reports"))
	const why = "$1.src waits for the store at 0x20 to read r20, which the dpas at 0x50 overwrites"
	xeisa(t, "dis --loop -p dg2 allrd.asm").exits(command.OK).prints("no loop", why, "$2.src waits for the store at 0x30 to read r21", "SLM store block 8 d32 (32 bytes)")
	xeisa(t, "dis --loop -f json -p dg2 allrd.asm").prints(`"waits_for":["` + why).json()
	xeisa(t, "dis --loop mm_SWAP.bin").prints("// main loop 0x", "global load 2D 16x8x1 d16", "2D 16x16x1 d16 vnni", "of the round before").omits("EOT", "cr0")
	xeisa(t, "dis --loop --source --source-path . mm_SWAP.bin").prints("bv = bv.s10325476;")
	xeisa(t, "dis --loop -f dot mm_SWAP.bin").refuses("--loop")
}
