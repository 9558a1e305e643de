package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

const reverse = "launches/reverse/launch.yaml"

func TestRun(t *testing.T) {
	readme := string(read(t, corpus.Testdata(t, "..", "README.md")))
	workspace(t)
	good := xeisa(t, "run --save out/new", reverse).exits(command.OK)
	if !strings.Contains(readme, "$ xeisa run testdata/"+reverse+"\n"+good.stdout+"```") {
		t.Errorf("the README does not show\n%s", good.stdout)
	}
	if saved, _ := os.ReadDir("out/new"); len(saved) != 1 || !bytes.Equal(read(t, "out/new/arg0.bin"), read(t, "launches/reverse/reversed.f32")) {
		t.Errorf("saved %v", saved)
	}
	racy := "launches/reverse/racy.bin"
	xeisa(t, "run", reverse, racy).exits(command.Found).prints("uninitialised: ", "races: ", "work-item 32, reverse.cl:4: tile[i] =", "[0] is 0 (0x0), expected 63 (0x427c0000)")
	xeisa(t, "run --checks uninitialized,tokens", reverse, racy).exits(command.Found).prints("uninitialised: ").omits("races")
	xeisa(t, "run --checks none --tolerance 1", reverse, racy).exits(command.OK).prints("not looked for", "128 of its 256 elements only within the tolerance")
	xeisa(t, "run --type ushort", reverse, racy).exits(command.Found).prints("of 512 elements of type ushort")
	if d := xeisa(t, "run -f json", reverse, racy).exits(command.Found).prints(`"check":"races"`, `"work_item":[32]`).json(); len(d.Kernels[0].Findings) != 3 {
		t.Errorf("got %+v", d)
	}
}

func TestRunCounts(t *testing.T) {
	workspace(t)
	// 24 cubed multiply-adds, in 9 groups of 2 threads that each go round 3 times.
	xeisa(t, "run -v launches/sgemm launches/sgemm/builds/xe2-26.27.bin").exits(command.OK).
		prints("in 18 threads, 13824 multiply-adds", ", 54 iterations", "global 13824 loaded, 2304 stored; SLM 110592 loaded, 13824 stored", "entered")
	xeisa(t, "run launches/spill launches/spill/builds/xehpg-26.27.bin").exits(command.OK).prints("spills and private")
	xeisa(t, "run launches/int64 launches/int64/builds/xe2-26.27.bin").exits(command.OK).prints("approximate  math.inv")
}

func TestRunTrace(t *testing.T) {
	workspace(t)
	xeisa(t, "run --item 100", reverse).exits(command.OK).prints("load     argument 0 (data) + 384: 42c00000 42c20000", "dst      96 97 98", "sync.bar").omits("(data) + 0:")
	xeisa(t, "run --trace -f json", reverse).exits(command.OK).notes("store    shared local memory + 0: 00000000 3f800000").json()
	xeisa(t, "run --trace --max-steps 9", reverse).exits(command.Trouble).prints("cr0.0").notes("raise --max-steps")
}

func TestRunOtherCode(t *testing.T) {
	workspace(t)
	put(t, "racy.dat", codeOf(t, "launches/reverse/racy.bin"))
	xeisa(t, "run", reverse, "racy.dat").exits(command.Found).prints("reverse: ran", "races: ")

	listing := xeisa(t, "dis launches/reverse/reverse.bin").stdout
	put(t, "same.asm", []byte(listing))
	xeisa(t, "run", reverse, "same.asm").exits(command.OK)
	put(t, "edited.asm", []byte(strings.Replace(listing, "sync.bar", "sync.nop null //", 1)))
	xeisa(t, "run", reverse, "edited.asm").exits(command.Found).prints("races: ")
	put(t, "cut.asm", []byte(strings.Replace(listing, "sync.bar", "jmpi NOWHERE //", 1)))
	xeisa(t, "run", reverse, "cut.asm").refuses("cut.asm", "NOWHERE")
	xeisa(t, "run launches/sgemm racy.dat").refuses("racy.dat", "does not say how to launch it")
}

// An edit moves the instructions that hold the addresses of a program's data.
func TestRunFollowsRelocations(t *testing.T) {
	put := func(name, text string) { put(t, name, []byte(text)) }
	binary := read(t, corpus.Testdata(t, "..", "internal", "emulator", "testdata", "linked-xe2-26.27.bin"))
	t.Chdir(t.TempDir())
	put("linked.bin", string(binary))
	launch := "{format: 1, binary: linked.bin, global: [4], arguments: [{type: int, count: 16}, null]}"
	put("l.yaml", launch)
	xeisa(t, "run --save . l.yaml").exits(command.OK)
	put("l.yaml", strings.Replace(launch, "16", "16, expect: arg0.bin", 1))
	listing := xeisa(t, "dis -k linked linked.bin").stdout
	before, after, _ := strings.Cut(listing, "0x400004C0:ud")
	put("moved.asm", before+"0x400004C0:ud"+strings.Replace(after, "\n", "\nnop\n", 1))
	xeisa(t, "run l.yaml moved.asm").exits(command.OK).prints("is as expected")
	put("lost.asm", strings.Replace(listing, "0x6E10CA2E", "0x1", 1))
	xeisa(t, "run l.yaml lost.asm").refuses("cannot tell where the relocation")
	xeisa(t, "run --save . l.yaml").exits(command.Trouble).notes("arg0.bin: is an input", "--save")
}

func TestRunRefuses(t *testing.T) {
	workspace(t)
	for line, want := range map[string]string{
		"":                                     "name a launch",
		"missing":                              "missing: ",
		"launches":                             "has no worksizes.txt",
		"launches/reverse/reverse.bin":         "not a launch",
		"launches/sgemm":                       "has no program of its own",
		"launches/sgemm launches/sgemm/builds": "more than once",
		"launches/sgemm launches/reverse/racy.bin":           `unknown kernel "sgemm"`,
		"-k saxpy launches/sgemm formats/fat_saxpy_26.27.ar": "choose with -p",
		"--checks rases " + reverse:                          "races",
		"--max-steps 0 " + reverse:                           "above 0",
		"--max-steps 100 " + reverse:                         "over the limit of steps",
		"--item 256 " + reverse:                              "has no work-item",
		"-o " + reverse + " " + reverse:                      "is an input",
	} {
		xeisa(t, "run "+line).refuses(want)
	}
}
