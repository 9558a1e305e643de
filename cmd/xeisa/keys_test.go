package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestJSONKeysStay compares the keys that the commands write, and their types,
// with the record. -update adds to the record and never takes from it.
func TestJSONKeysStay(t *testing.T) {
	path, err := filepath.Abs("testdata/json-keys.txt")
	must(t, err)
	workspace(t)
	put(t, "bad.bin", append([]byte{0x7f}, read(t, "sum.bin")[1:]...))
	put(t, "run/dnnl_dump_gpu_gen_conv.0.bin", codeOf(t, "pairs/constant/a.bin"))
	put(t, "run/verbose.log", convolutionLog(t))
	keys := map[string]bool{}
	for _, line := range []string{
		"diff -p xe2 --strict --fail-on any base one two", "diff sgemm/sgemm_debug.bin sgemm/sgemm_spill.bin", "diff sgemm/sgemm.bin sgemm/sgemm_debug.bin sgemm/sgemm_spill.bin", "diff run run",
		"dis --source-path sgemm sgemm/sgemm_debug.bin pairs/noroundrobin_control/a.bin formats/fat_saxpy_26.27.ar run absent.bin", "dis -p xe2 bad.bin",
		"stats --by-line --source-path sgemm sgemm run", "check -p xe2 racy.bin",
		"explain -p xe2 " + loadWord + " " + compactedWord,
	} {
		collectKeys(t, keys, strings.Fields(line)[0]+" ", json.RawMessage(xeisa(t, line+" -f json").stdout))
	}
	for line := range strings.Lines(string(read(t, path))) {
		if line = strings.TrimSpace(line); !keys[line] {
			t.Fatalf("scripts rely on %s, which is gone", line)
		}
	}
	record := strings.Join(slices.Sorted(maps.Keys(keys)), "\n") + "\n"
	if *update {
		put(t, path, []byte(record))
	} else if record != string(read(t, path)) {
		t.Error("there are new keys: describe them in docs/json.md and run go test ./cmd/xeisa -update")
	}
}

func collectKeys(t *testing.T, keys map[string]bool, path string, value json.RawMessage) {
	switch value[0] {
	case '{':
		var object map[string]json.RawMessage
		must(t, json.Unmarshal(value, &object))
		for key, inner := range object {
			if strings.HasSuffix(path, ".opcodes") || strings.HasSuffix(path, ".basis") || strings.HasSuffix(path, "loops[].figures") {
				key = "*"
			}
			collectKeys(t, keys, path+"."+key, inner)
		}
	case '[':
		var items []json.RawMessage
		must(t, json.Unmarshal(value, &items))
		for _, item := range items {
			collectKeys(t, keys, path+"[]", item)
		}
	case '"':
		keys[path+" string"] = true
	case 't', 'f':
		keys[path+" boolean"] = true
	case 'n':
		t.Errorf("%s is null", path)
	default:
		keys[path+" number"] = true
	}
}
