package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sergi/go-diff/diffmatchpatch"
)

var update = flag.Bool("update", false, "write the reports in testdata anew")

const (
	loadWord      = "3123170000001414240f00fb00000000"
	compactedWord = "4000003816273003"
)

func TestReports(t *testing.T) {
	stored, err := filepath.Abs("testdata/reports")
	must(t, err)
	workspace(t)
	for name, line := range map[string]string{
		"diff-constant":   "diff pairs/constant/a.bin pairs/constant/b.bin",
		"diff-colour":     "diff --color always -U 1 pairs/cache_hint/a.bin pairs/cache_hint/b.bin",
		"diff-json":       "diff -f json pairs/constant/a.bin pairs/constant/b.bin",
		"diff-strict":     "diff --strict pairs/noschedule_saxpy/a.bin pairs/noschedule_saxpy/b.bin",
		"diff-source":     "diff --source-path sgemm sgemm/sgemm_debug.bin pairs/barrier_removed/b.bin",
		"diff-hazard":     "diff -p xe2 sum.bin racy.bin",
		"diff-folders":    "diff -p xe2 base one",
		"diff-series":     "diff -p xe2 --brief base one two",
		"diff-markdown":   "diff -p xe2 -f markdown --fail-on numerics base one",
		"dis-source":      "dis --source --source-path formats -k empty formats/g_multi_xe2_26.27.bin",
		"dis-canonical":   "dis --canonical pairs/reassociated/a.bin",
		"dis-dot":         "dis -f dot sgemm/sgemm.bin",
		"stats-kernel":    "stats sgemm/sgemm_spill.bin",
		"stats-folder":    "stats -p xe2 two",
		"stats-by-line":   "stats --by-line --source-path sgemm sgemm/sgemm_debug.bin",
		"check":           "check -p xe2 sum.bin racy.bin",
		"explain-send":    "explain -p xe2 " + loadWord,
		"explain-compact": "explain -p xe2 " + compactedWord,
		"explain-two":     "explain -p xe2 " + exampleWord + " 660900802082018000800001c414c414",
	} {
		o, path := xeisa(t, line), filepath.Join(stored, name+".txt")
		got := fmt.Sprintf("$ xeisa %s\n%s%s[exit %d]\n", line, o.stderr, o.stdout, o.status)
		if *update {
			put(t, path, []byte(got))
		}
		if want := string(read(t, path)); got != want {
			differ := diffmatchpatch.New()
			t.Errorf("%s differs; if that is meant, run go test ./cmd/xeisa -update\n%s", path, differ.DiffPrettyText(differ.DiffMain(want, got, true)))
		}
	}
}
