package main

import (
	"testing"

	"github.com/xeisa/xeisa/internal/command"
)

func TestDiffAsHTML(t *testing.T) {
	workspace(t)
	const code = `<script type="application/`
	xeisa(t, "diff -f html"+sides("barrier_removed")).exits(command.Found).prints("<!DOCTYPE html>", "barrier removed", code)
	xeisa(t, "diff -f html"+sides("commuted")).exits(command.OK).prints(`"badge equivalent"`, `"setAside":false`)
	xeisa(t, "diff -f html --strict"+sides("commuted")).prints(`"setAside":true`)
	xeisa(t, "diff -f html --brief -p xe2 base one two").exits(command.Found).prints("Step 2: one → two", `"badge added"`).omits(code)
	xeisa(t, "diff -f html --fail-on spills sgemm/sgemm.bin sgemm/sgemm_spill.bin").exits(command.Found).prints("Fails on spills")
}

func TestDisAsHTML(t *testing.T) {
	workspace(t)
	xeisa(t, "dis -f html --source-path sgemm sgemm/sgemm_debug.bin").exits(command.OK).prints("send.slm", "barrier(CLK_LOCAL_MEM_FENCE);")
	xeisa(t, "dis -f html --ldst sum.bin").refuses("--ldst")

	put(t, "cut.bin", read(t, "sum.bin")[:21])
	xeisa(t, "dis -f html -p xe2 cut.bin absent.bin sum.bin").exits(command.Trouble).
		prints("code is truncated", "absent.bin: no such file", "<b>sum.bin</b>").notes("code is truncated")
}
