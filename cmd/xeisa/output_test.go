package main

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"

	"time"

	"github.com/xeisa/xeisa/internal/command"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "report", []byte("old"))
	full := errors.New("disk full")
	err := writeTo("report", nil, nil, func(w *bufio.Writer) error {
		w.Write(make([]byte, 2*outputBuffer))
		return full
	})
	if files, _ := os.ReadDir("."); !errors.Is(err, full) || len(files) != 1 || string(read(t, "report")) != "old" {
		t.Errorf("got %v and %v", err, files)
	}
}

func TestProgressShowsOnlyOnceWorkIsLong(t *testing.T) {
	var terminal strings.Builder
	p := progress{terminal: &terminal, due: time.Now().Add(time.Hour)}
	p.show("reading", 1, 9)
	p.clear()
	p.due = time.Time{}
	p.show("reading", 2, 9)
	p.clear()
	if got, want := terminal.String(), "\rreading 2 of 9\x1b[K\r\x1b[K"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutputSparesTheFilesBesideADump(t *testing.T) {
	workspace(t)
	const igcDump = "formats/OCL_asmf815cdccf8019d17_simd32_entry_0001"
	xeisa(t, "dis -q "+igcDump+".dat -o "+igcDump+".asm").refuses("is an input")
	put(t, "base/run.log", read(t, "formats/verbose.log"))
	for _, input := range []string{"base", "base/dnnl_dump_gpu_sum.2.bin"} {
		for _, flag := range []string{"", "-p xe2 "} {
			xeisa(t, "dis "+flag+input+" -o base/run.log").exits(command.Trouble).notes("is an input")
		}
	}
	for range 2 {
		xeisa(t, "dis -p xe2 base -o base/listing.txt").exits(command.OK)
	}
}

func TestOutputGoesThroughALinkToANewFile(t *testing.T) {
	workspace(t)
	must(t, os.Symlink("listing", "base/link"))
	xeisa(t, "dis -p xe2 sum.bin -o base/link").exits(command.OK)
	if len(read(t, "base/listing")) == 0 {
		t.Error("the link's target is empty")
	}
}

func TestALinkThatLoops(t *testing.T) {
	workspace(t)
	must(t, os.Symlink("back", "loop"))
	must(t, os.Symlink("loop", "back"))
	xeisa(t, "dis -p xe2 sum.bin -o loop").refuses("loop: cannot be written: its links lead in a circle")
	xeisa(t, "dis loop").refuses("loop: its links lead in a circle")
	if target, _ := os.Readlink("loop"); target != "back" {
		t.Errorf("the link now leads to %q", target)
	}
}
