package main

import (
	"os"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

const (
	unrolled     = " pairs/unroll/a.bin pairs/unroll/b.bin"
	reassociated = " pairs/reassociated/a.bin pairs/reassociated/b.bin"
	strided      = " launches/blur/blur.bin launches/blur/faulty.bin"
)

func TestDiffRunProves(t *testing.T) {
	readme := string(read(t, corpus.Testdata(t, "..", "README.md")))
	workspace(t)
	proved := xeisa(t, "diff --run --brief"+unrolled).exits(command.Found).prints("proved: bit-identical for all buffer contents")
	if shown := strings.Join(strings.SplitAfter(proved.stdout, "\n")[2:6], ""); !strings.Contains(readme, shown) {
		t.Errorf("the README does not show\n%s", shown)
	}
	xeisa(t, "diff --fail-on unproved,differs"+unrolled).exits(command.OK)
	xeisa(t, "diff -f json --run"+unrolled).prints(`"verdict":"changed"`, `"run":{"result":"proved"`, `{"key":"instructions","before":`)
	xeisa(t, "diff -f json"+unrolled).omits(`"run"`)
	// Two platforms, and two compilers.
	xeisa(t, "diff --launch launches/reduce --fail-on unproved launches/reduce/builds/xehpg-22.43.bin launches/reduce/builds/xe2-26.27.bin").exits(command.OK)
	xeisa(t, "diff --launch launches/histogram --fail-on differs launches/histogram/builds/xehpg-22.43.bin launches/histogram/builds/xe2-26.27.bin").
		exits(command.OK).prints("same: bit-identical for ", "an address depends on a buffer")
}

func TestDiffRunFindsAWitness(t *testing.T) {
	workspace(t)
	xeisa(t, "diff --fail-on differs"+reassociated).exits(command.Found).prints("differs by rounding: element ").notes("fails on differs")
	put(t, "reviewed.json", []byte(xeisa(t, "diff --run -f json"+reassociated).prints(`"result":"differs"`, `"rounding_only":true`).stdout))
	xeisa(t, "diff --fail-on differs --accept reviewed.json"+reassociated).exits(command.OK)
	put(t, "unrun.json", []byte(xeisa(t, "diff -f json"+reassociated).stdout))
	xeisa(t, "diff --fail-on differs --accept unrun.json"+reassociated).exits(command.Found)

	for range 2 { // the second replaces the first
		xeisa(t, "diff --witness w --source-path launches/blur"+strided).exits(command.Found).
			prints("differs: element ", "of argument 1 (out)", "blur.cl:8: float right = ", "witness saved in w")
	}
	xeisa(t, "run w").exits(command.OK)
	xeisa(t, "run w launches/blur/faulty.bin").exits(command.Found).prints("argument 1 (out) differs")
	xeisa(t, "diff --launch w -f json"+strided).prints(`"result":"differs"`, `"rounding_only":false`, `"guessed":false`)
	xeisa(t, "diff --run -f markdown"+strided).prints("differs: element ")
	xeisa(t, "diff --run -f html"+strided).prints(`class="badge differs"`, "differs: element ")

	put(t, "w/notes.txt", []byte("mine"))
	xeisa(t, "diff --witness w"+strided).exits(command.Trouble).prints("differs: element ").notes("w: has notes.txt")
	xeisa(t, "run w").exits(command.OK)
}

func TestDiffRunSaysWhyItCannotTell(t *testing.T) {
	workspace(t)
	xeisa(t, "diff --fail-on unproved pairs/barrier_removed/a.bin pairs/barrier_removed/b.bin").exits(command.Found).prints("unknown: the new kernel fails the check of races")
	xeisa(t, "diff --run -p xe2 base two").prints("results by running: 2 unknown", "unknown: raw code does not say how to launch it; capture")
	xeisa(t, "diff --launch launches/ids"+strided).prints("unknown: the old kernel cannot be launched")
	xeisa(t, "diff -q --launch nowhere"+strided).refuses("nowhere")
	xeisa(t, "diff -q --launch pairs"+strided).refuses("pairs: has no worksizes.txt")
}

// capture makes a launch that has a build as its own program.
func capture(t *testing.T, to, launch, build string) {
	must(t, os.CopyFS(to, os.DirFS("launches/"+launch)))
	must(t, os.Rename(to+"/builds/"+build+".bin", to+"/DeviceBinary0.bin"))
}

func TestDiffRunOnCapturedTrees(t *testing.T) {
	workspace(t)
	capture(t, "old/Enqueue_1_sgemm", "sgemm", "xehpg-22.43")
	capture(t, "old/Enqueue_2_reduce", "reduce", "xehpg-22.43")
	capture(t, "new/Enqueue_7_sgemm", "sgemm", "xehpg-26.27")
	capture(t, "new/Enqueue_3_reduce", "reduce", "xe2-26.27")
	xeisa(t, "diff --brief --fail-on unproved old new").exits(command.OK).prints("2 kernels: 2 changed", "results by running: 2 proved")

	// Dumps find their launch in a tree, and go into its program.
	put(t, "a/dnnl_dump_gpu_sgemm.0.bin", codeOf(t, "old/Enqueue_1_sgemm/DeviceBinary0.bin"))
	listing := xeisa(t, "dis -p xehpg a/dnnl_dump_gpu_sgemm.0.bin").stdout
	put(t, "b/sgemm.asm", []byte(listing+"\n(W) sync.bar null\n"))
	xeisa(t, "diff -p xehpg --launch old a b").prints("proved: bit-identical for all buffer contents, on old/Enqueue_1_sgemm")

	inputs, _ := os.ReadDir("new/Enqueue_7_sgemm/Pre")
	other := "new/Enqueue_7_sgemm/Pre/" + inputs[0].Name()
	put(t, other, make([]byte, len(read(t, other))))
	xeisa(t, "diff --run old/Enqueue_1_sgemm new/Enqueue_7_sgemm").prints("unknown: the launches have other inputs")
}
