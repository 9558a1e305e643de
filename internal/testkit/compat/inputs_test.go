package compat

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// Words of Xe2.
const (
	movWord         = "61000c802002050b040a100000000000"
	sendWord        = "31c3008000000c0a0c0200fb00003400"
	compactedWord   = "81b38135230098b3"
	strayWord       = "e1000080604505040000000800000000"
	ignoredWord     = "01000004000001000000000000000000"
	undecodableWord = "7f000000000000000000000000000000"
)

// copies are the inputs that are stored as they are, by their names on the desk.
var copies = map[string]string{
	"zebin.bin":          "../../catalog/testdata/zebin_multi_xehpg_22.43.bin",
	"debug.bin":          "../../catalog/testdata/g_multi_xe2_26.27.bin",
	"multi.cl":           "../../catalog/testdata/multi.cl",
	"calls.bin":          "../../catalog/testdata/zebin_calls_indirect_xehpc_22.43.bin",
	"globals.bin":        "../../catalog/testdata/zebin_globals_xehpg_17537.bin",
	"mangled.bin":        "../../catalog/testdata/mangled_xe2_26.27.bin",
	"printf.bin":         "../../catalog/testdata/zebin_printf_xe2_26.27.bin",
	"fat.ar":             "../../catalog/testdata/fat_saxpy_26.27.ar",
	"wait_all.asm":       checkout + "/testdata/reports/wait_all.asm",
	"sgemm.bin":          checkout + "/testdata/sgemm/sgemm.bin",
	"sgemm_spill.bin":    checkout + "/testdata/sgemm/sgemm_spill.bin",
	"few/a.asm":          checkout + "/testdata/reports/wait_all.asm",
	"many/a.asm":         checkout + "/testdata/reports/wait_all.asm",
	"many/racy.asm":      checkout + "/testdata/reports/dpas_src.asm",
	"before/verbose.log": "testdata/verbose.log",
	"after/verbose.log":  "testdata/verbose.log",
}

func (d desk) layInputs(t *testing.T) {
	put := func(name string, content []byte) {
		path := filepath.Join(d.dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, content, 0o644))
	}
	for name, source := range copies {
		put(name, read(t, source))
	}
	for _, c := range kerneltest.Read(t, "testdata/kernels.txt") {
		put(c.Name, c.Code)
	}
	must(t, os.CopyFS(d.dir, os.DirFS(checkout+"/testdata/launches")))
	put("undecodable.bin", words(undecodableWord+" | "))
	for _, p := range arch.Platforms() {
		decoder := read(t, checkout+"/decode/testdata/"+p.String()+".sweep.txt")
		sends := read(t, checkout+"/decode/message/testdata/"+p.String()+".txt")
		put("words-"+p.String()+".bin", words(string(decoder)+string(sends)))
	}
}

// words returns the code of "hex | text" lines.
func words(text string) (code []byte) {
	for line := range strings.Lines(text) {
		digits, _, _ := strings.Cut(line, " | ")
		if word, err := hex.DecodeString(digits); err == nil {
			code = append(code, word...)
		}
	}
	return code
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}
