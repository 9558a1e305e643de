package onednn_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const noLabels = "<nil>; <nil>; <nil>; <nil>; <nil>; <nil>"

// ranks interleaves logs, each under its prefix.
func ranks(prefix string, logs ...[]byte) (text []byte) {
	for i := range bytes.Count(logs[0], []byte("\n")) {
		for rank, log := range logs {
			mark := strings.NewReplacer("RANK", fmt.Sprint(rank), "LINE", fmt.Sprint(i)).Replace(prefix)
			text = slices.Concat(text, []byte(mark), slices.Collect(bytes.Lines(log))[i])
		}
	}
	return text
}

// wrapped is a log as it is copied from a terminal, which loses the blanks at the ends of lines.
func wrapped(log []byte, width int) (text []byte) {
	for line := range bytes.Lines(log) {
		for part := range slices.Chunk(bytes.TrimSpace(line), width) {
			text = slices.Concat(text, bytes.TrimRight(part, " "), []byte("\r\n"))
		}
	}
	return text
}

func TestRanks(t *testing.T) {
	log := loadtest.Sample(t, "verbose.log")
	for _, prefix := range []string{"[RANK] ", "[1,RANK]<stdout>:", "RANK: ", "[rankRANK]:", "node7 RANK: ", "12:00:LINE [defaultRANK]:"} {
		set := loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, ranks(prefix, log, log, log)))
		if got := labels(set); got != runLabels {
			t.Errorf("%q: got %s", prefix, got)
		}
		loadtest.WantNote(t, set, "3 ranks run the same primitives")
	}
	set := loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, ranks("[RANK] ", log, bytes.ReplaceAll(log, []byte("16x16"), []byte("4x4")))))
	if got := labels(set); got != noLabels || set.Kernels()[0].PlatformName() != "xehpc" {
		t.Errorf("other primitives: got %s", got)
	}
	loadtest.WantNote(t, set, "no labels, since its 2 ranks run different primitives")
	loadtest.WantNote(t, loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, ranks("", log, log))), "2 runs, or ranks without a prefix")

	if got := labels(loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, ranks("LINE: ", log)))); got != runLabels {
		t.Errorf("numbered lines: got %s", got)
	}
}

func TestWrappedLines(t *testing.T) {
	log := loadtest.Sample(t, "verbose.log")
	for width := 20; width < 140; width += 3 {
		set := loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, wrapped(log, width)))
		if got := labels(set); got == noLabels && width < 50 {
			loadtest.WantNote(t, set, "cut short or wrapped")
		} else if got != runLabels {
			t.Errorf("at %d columns: got %s", width, got)
		}
	}
	if got := labels(loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, wrapped(ranks("[RANK] ", log, log), 80)))); got != runLabels {
		t.Errorf("two ranks: got %s", got)
	}
	var chopped []byte
	for line := range bytes.Lines(log) {
		chopped = slices.Concat(chopped, line[:min(len(line)-1, 90)], []byte("\nepoch 1, loss high\n"))
	}
	for name, text := range map[string][]byte{"chopped": chopped, "stamped after wrapping": ranks("12:00:LINE ", wrapped(log, 90))} {
		set := loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, text))
		if got := labels(set); got != noLabels {
			t.Errorf("%s: got %s", name, got)
		}
		loadtest.WantNote(t, set, "no labels", "cut short or wrapped")
	}
}

func TestOneLostLineMakesGuesses(t *testing.T) {
	log := slices.Concat([]byte("onednn_verbose,v1,primitive,exec,gpu,convo\n"), loadtest.Sample(t, "verbose.log"), bytes.Repeat([]byte("onednn_verbose,v1,info,cpu,isa\n"), 100))
	set := loadtest.Open(t, catalog.Options{}, runFolder(t, "gen_conv", log))
	if got := labels(set); got != "convolution mb1_ic8oc8, 3 runs (guess)" {
		t.Errorf("got %s", got)
	}
	loadtest.WantNote(t, set, "1 line cut short")
}

func TestALogIsNoKernel(t *testing.T) {
	dir := runFolder(t, runDumps, nil)
	log := filepath.Join(dir, "verbose.log")
	for note, data := range map[string][]byte{
		"verbose.log: not text": loadtest.Code(t, "O0_saxpy_xehpc_22.43.bin", "saxpy"),
		"from " + log:           append(make([]byte, 8<<10), loadtest.Sample(t, "verbose.log")...),
		"lead in a circle":      nil,
	} {
		os.Remove(log)
		if data == nil && os.Symlink(log, log) != nil {
			continue // some systems allow no links
		} else if data != nil {
			if err := os.WriteFile(log, data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		set := loadtest.Open(t, catalog.Options{}, dir)
		if loadtest.WantNote(t, set, note); len(set.Kernels()) != 6 {
			t.Errorf("%s: %d kernels", note, len(set.Kernels()))
		}
	}
}
