package onednn_test

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
	"github.com/xeisa/xeisa/internal/textfile"
)

// runDumps are the kernels that go with the sample log, and runLabels their labels.
const (
	runDumps  = "default_kernel gen_reorder gen_conv zero_out gemm_kernel gen_reorder"
	runLabels = "<nil>; reorder 8x8, never run (guess); convolution mb1_ic8oc8, 3 runs; convolution mb1_ic8oc8, 3 runs; " +
		"matmul 1x8x16:1x16x32, 1 run; reorder 16x16, 1 run (guess)"
)

func runFolder(t *testing.T, dumps string, log []byte) string {
	files, code := loadtest.Files{"output": log}, loadtest.Code(t, "O0_saxpy_xehpc_22.43.bin", "saxpy")
	for i, name := range strings.Fields(dumps) {
		files[loadtest.Dump(name, i)] = code
	}
	return loadtest.Folder(t, files)
}

func labels(set *catalog.Set) string {
	return loadtest.Describe(set.Kernels(), func(k *catalog.Kernel) string { return fmt.Sprint(k.Label) })
}

func TestLogsAsTheyAreSaved(t *testing.T) {
	log := loadtest.Sample(t, "verbose.log")
	replace := func(old, new string) []byte { return bytes.ReplaceAll(log, []byte(old), []byte(new)) }
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) []byte {
		text, _ := unicode.UTF16(order, bom).NewEncoder().Bytes(replace("\n", "\r\n"))
		return text
	}
	for name, text := range map[string][]byte{
		"plain":            log,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"pasted":           bytes.ReplaceAll(replace(",", ", "), []byte(" "), []byte("\u00a0")),
		"BOM":              append([]byte("\ufeff"), log...),
		"PowerShell":       utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":        utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no BOM":   utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"CI timestamps":    replace("onednn_", "2026-01-02T03:04:05,678Z \x1b[32m[rank 0]\x1b[0m onednn_"),
		"own timestamps":   replace("v1,primitive,", "v1,1767323045678.123047,primitive,"),
		"version 2.6":      bytes.ReplaceAll(replace("v1,primitive,", ""), []byte("v1,"), nil),
		"version 2.4":      replace("onednn_verbose,v1,", "dnnl_verbose,"),
		"other output":     replace("\n", "\nepoch 1, loss 0.5, caf\xe9\n"),
		"lines run on":     replace("0.25\n", "0.25"),
		"long line before": slices.Concat(bytes.Repeat([]byte("#"), 200<<10), log),
		"cut short":        append(slices.Clone(log), "onednn_verbose,v1,primitive,exec,gpu,reorder,jit:ir,und"...),
	} {
		set := loadtest.Open(t, catalog.Options{}, runFolder(t, runDumps, text))
		if got := labels(set); got != runLabels || set.Kernels()[0].PlatformName() != "xehpc" {
			t.Errorf("%s: got %s for %s", name, got, set.Kernels()[0].PlatformName())
		}
	}
}

func TestOnlyWhatTheLogSupports(t *testing.T) {
	log := loadtest.Sample(t, "verbose.log")
	without := func(part string) []byte {
		return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(log)), func(line []byte) bool { return bytes.Contains(line, []byte(part)) }), nil)
	}
	const conv, matmul = "convolution mb1_ic8oc8, 3 runs", "matmul 1x8x16:1x16x32, 1 run"
	for name, c := range map[string]struct {
		dumps string
		log   []byte
		want  string
	}{
		"a failed creation": {"gen_reorder gen_conv gemm_kernel gemm_kernel gen_reorder", log, "reorder 8x8, never run (guess); " + conv + "; <nil>; <nil>; reorder 16x16, 1 run (guess)"},
		"an unlogged dump":  {"gen_reorder gen_reorder gen_conv gemm_kernel gen_reorder", log, "<nil>; <nil>; " + conv + "; " + matmul + "; reorder 16x16, 1 run (guess)"},
		"another order":     {"gemm_kernel gen_reorder gen_reorder gen_conv", log, matmul + "; <nil>; <nil>; " + conv},
		"executions only":   {"gen_reorder gen_conv gemm_kernel gen_reorder", without("create"), "<nil>; " + conv + "; " + matmul + "; <nil>"},
		"creations only":    {"gen_conv", without("exec"), "convolution mb1_ic8oc8"},
		"two runs":          {"gen_reorder gen_conv gen_reorder", bytes.Repeat(log, 2), "<nil>; convolution mb1_ic8oc8, 6 runs (guess); <nil>"},
	} {
		if got := labels(loadtest.Open(t, catalog.Options{}, runFolder(t, c.dumps, c.log))); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestGivenLogs(t *testing.T) {
	log, a, b := loadtest.Path(t, "verbose.log"), runFolder(t, runDumps, nil), runFolder(t, "gen_conv", nil)
	if got := labels(loadtest.Open(t, catalog.Options{Logs: []string{log}}, filepath.Join(a, loadtest.Dump("gen_reorder", 5)))); got != "reorder 16x16, 1 run (guess)" {
		t.Errorf("one dump of a run: got %s", got)
	}
	if got := labels(loadtest.Open(t, catalog.Options{Logs: []string{log, log}}, a, b)); got != runLabels+"; convolution mb1_ic8oc8, 3 runs" {
		t.Errorf("a log for each: got %s", got)
	}
	if got := labels(loadtest.Open(t, catalog.Options{Logs: []string{log}}, a, b)); !strings.HasSuffix(got, "3 runs (guess)") {
		t.Errorf("one log for both: got %s", got)
	}
	source := loadtest.Path(t, "multi.cl")
	_, err := catalog.Open([]string{a}, catalog.Options{Logs: []string{source}})
	if !strings.Contains(fmt.Sprint(err), source+": has no line of oneDNN") {
		t.Errorf("no log: got %v", err)
	}
}

// FuzzLog covers the log's lines, its devices, and the names of dumps.
func FuzzLog(f *testing.F) {
	f.Add(loadtest.Sample(f, "verbose.log"), "dnnl_dump_gpu_gen_reorder.0.bin dnnl_dump_gpu_gen_conv.1.bin dnnl_dump_gpu_zero_out.2.bin OCL_asm1_entry_1.dat")
	f.Add([]byte("\xff\xfed\x00n\x00n\x00_\x00v\x00e\x00r\x00b\x00o\x00s\x00e\x00,\x00"), "dnnl_dump_gpu_.bin")
	f.Add(wrapped(ranks("[RANK] ", loadtest.Sample(f, "verbose.log"), loadtest.Sample(f, "verbose.log")), 80), "dnnl_dump_gpu_gen_conv.1.bin")
	f.Fuzz(func(t *testing.T, text []byte, files string) {
		log, err := onednn.ParseLog("log", bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if log == nil {
			return
		}
		if set, _, err := detect.OfLogs([]*onednn.Log{log}); set != 0 && err != nil {
			t.Fatalf("both %v and %v", set, err)
		}
		plain, _ := io.ReadAll(textfile.AsUTF8(bytes.NewReader(text)))
		records := bytes.Count(plain, []byte("_verbose,"))
		for file, label := range log.Labels(strings.Fields(files)) {
			if !strings.Contains(files, file) || label.Executions > records {
				t.Fatalf("%s: %v from %d records", file, label, records)
			}
		}
	})
}

func TestRealLogs(t *testing.T) {
	set := loadtest.Open(t, catalog.Options{}, corpus.Path(t, "onednn"))
	labelled := 0
	for _, k := range set.Kernels() {
		if k.Err != nil || !strings.HasPrefix(k.Rel, k.PlatformName()+"/") {
			t.Errorf("%s is read as %s (%v)", k.Rel, k.PlatformName(), k.Err)
		}
		if k.Label != nil {
			labelled++
			if k.Label.Executions < 1 {
				t.Errorf("%s: %v", k.Rel, k.Label)
			}
		}
	}
	// The rest are probes, kernels cut from a fused program, and unlogged reorders.
	if labelled < len(set.Kernels())*9/10 {
		t.Errorf("%d of %d kernels are labelled", labelled, len(set.Kernels()))
	}
	got := labels(loadtest.Open(t, catalog.Options{Patterns: []string{"*.6.bin", "*.3.bin"}}, corpus.Path(t, "onednn/xe2/3.13/multi-cnn")))
	if want := "pooling mb32ic64_ih56oh28kh2sh2dh0ph0_iw56ow28kw2sw2dw0pw0, 1 run; reorder 64x64x3x3, 2 runs (guess)"; got != want {
		t.Errorf("multi-cnn:\ngot  %s\nwant %s", got, want)
	}
}

func TestHelpersAndRunTimeShapes(t *testing.T) {
	line := func(operation, kind, strides, problem string) string {
		return "onednn_verbose,v1,primitive," + operation + ",gpu," + kind + ",jit,undef,src:f16::blocked:ab:" + strides + ":f0,,," + problem + ",0.1\n"
	}
	ran := func(kind, problem string) string {
		return line("create:cache_miss", kind, "", problem) + line("exec", kind, "", problem)
	}
	open := func(problem string) string { return line("create:cache_miss", "matmul", "*x1", problem) }
	run := func(problem string) string { return line("exec", "matmul", "", problem) }
	const first, second, mlp = "matmul 8x8:8x8, 1 run (guess); ", "matmul 4x4:4x4, 1 run (guess)", "gated_mlp mb8ic8, 1 run"
	for name, c := range map[string]struct{ dumps, log, want string }{
		"helpers of GEMMs": {
			"gemm_kernel xe_hpc_systolic_gemm_copy gemm_zero_fill gemm_post_ops gemm_kernel",
			ran("matmul", "8x8:8x8") + ran("matmul", "4x4:4x4"), strings.Repeat(first, 4) + second,
		},
		"a sum": {"xe_sum", ran("sum", "8x8"), "sum 8x8, 1 run"},
		"a gated MLP and its matmul": {
			"micro_gated_mlp_horz gemm_kernel gemm_kernel",
			line("create_nested:cache_miss", "matmul", "", "8x8:8x8") + ran("gated_mlp", "mb8ic8") + ran("matmul", "4x4:4x4"),
			mlp + "; " + mlp + " (guess); " + second,
		},
		"run-time sizes": {"gemm_kernel", open("*x16:16x32") + run("8x16:16x32") + run("24x16:16x32"), "matmul *x16:16x32, 2 runs"},
		"only one of two fits": {
			"gemm_kernel gemm_kernel", open("*x16:16x32") + open("*x8:8x32") + run("8x16:16x32"),
			"matmul *x16:16x32, 1 run (guess); matmul *x8:8x32, never run (guess)",
		},
		"both fit": {
			"gemm_kernel gemm_kernel", open("*x16:16x32") + open("*x*:*x32") + run("8x16:16x32"),
			"matmul *x16:16x32 (guess); matmul *x*:*x32 (guess)",
		},
	} {
		log, err := onednn.ParseLog("log", strings.NewReader(c.log))
		if err != nil {
			t.Fatal(err)
		}
		var files, got []string
		for n, kernel := range strings.Fields(c.dumps) {
			files = append(files, loadtest.Dump(kernel, n))
		}
		for _, file := range files {
			got = append(got, fmt.Sprint(log.Labels(files)[file]))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}
