package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/xe2"
)

// outcome is what a user sees of a run.
type outcome struct {
	*testing.T
	args           []string
	status         command.Status
	stdout, stderr string
}

func xeisaWith(t *testing.T, stdin []byte, args ...string) outcome {
	var stdout, stderr strings.Builder
	root := program()
	root.SetIn(bytes.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := command.Execute(root, args)
	return outcome{t, args, status, stdout.String(), stderr.String()}
}

// xeisa runs a command line, split at blanks, with more arguments as they are.
func xeisa(t *testing.T, line string, more ...string) outcome {
	return xeisaWith(t, nil, append(strings.Fields(line), more...)...)
}

func (o outcome) exits(want command.Status) outcome {
	o.Helper()
	if o.status != want {
		o.Fatalf("xeisa %q: status %d, want %d\n%s%s", o.args, o.status, want, o.stdout, o.stderr)
	}
	return o
}

func (o outcome) holds(stream string, want bool, texts []string) outcome {
	o.Helper()
	for _, text := range texts {
		if strings.Contains(stream, text) != want {
			o.Errorf("xeisa %q: holds %q is %v in\n%s", o.args, text, !want, stream)
		}
	}
	return o
}

func (o outcome) prints(texts ...string) outcome { o.Helper(); return o.holds(o.stdout, true, texts) }
func (o outcome) omits(texts ...string) outcome  { o.Helper(); return o.holds(o.stdout, false, texts) }
func (o outcome) notes(texts ...string) outcome  { o.Helper(); return o.holds(o.stderr, true, texts) }

// refuses checks for status 2, no output, and one line that holds the texts.
func (o outcome) refuses(texts ...string) {
	o.Helper()
	o.exits(command.Trouble).notes(texts...)
	if o.stdout != "" || strings.Count(o.stderr, "\n") != 1 {
		o.Errorf("xeisa %q: want one line of error and no output, got\n%s%s", o.args, o.stdout, o.stderr)
	}
}

// document has the keys of all commands' JSON that the tests look at.
type document struct {
	Schema   int
	Verdict  string
	Errors   []string
	Failures []struct{ Condition, Kernel, Why string }
	Kernels  []struct {
		Name, Platform, Verdict, Path  string
		Step, Added, Removed, Modified int
		Classes                        []string
		Opcodes                        map[string]int
		Figures                        map[string]float64
		Lines                          []struct{ Line, Instructions int }
		Findings                       []struct{ Kind, Missing string }
		Instructions                   []struct {
			PC, Size        int
			Text, Op, Error string
			Source          struct{ Line int }
		}
	}
}

func (o outcome) json() document {
	o.Helper()
	var d document
	if err := json.Unmarshal([]byte(o.stdout), &d); err != nil || d.Schema != 1 || d.Kernels == nil {
		o.Fatalf("xeisa %q: not a document (%v):\n%s", o.args, err, o.stdout)
	}
	return d
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func put(t *testing.T, path string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, data, 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// codeOf returns the raw code of a binary's first kernel.
func codeOf(t *testing.T, path string) []byte {
	t.Helper()
	set, err := catalog.Open([]string{path}, catalog.Options{})
	must(t, err)
	must(t, set.Err())
	code, err := set.Kernels()[0].Code()
	must(t, err)
	return bytes.Clone(code)
}

// withoutWait returns Xe2 code whose last add has lost its wait for a load.
func withoutWait(t *testing.T, code []byte) []byte {
	t.Helper()
	k, err := xe2.Decode(code)
	must(t, err)
	code = bytes.Clone(code)
	for i := len(k.Instructions) - 1; i >= 0; i-- {
		if in := k.Instructions[i]; in.Op == decode.Add && in.SWSB.Mode == decode.TokenDst {
			code[in.PC+1], code[in.PC+2] = 0, code[in.PC+2]&^3 // bits 8 to 17
			return code
		}
	}
	t.Fatal("no add waits for a load")
	return nil
}

// workspace moves the test into a folder with copies of the test data: pairs/,
// sgemm/, launches/, reports/ and formats/, the raw kernels sum.bin and racy.bin, and three runs'
// folders of dumps.
func workspace(t *testing.T) {
	t.Helper()
	testdata := corpus.Testdata(t)
	t.Chdir(t.TempDir())
	for to, from := range map[string]string{"pairs": "pairs", "sgemm": "sgemm", "launches": "launches", "reports": "reports", "formats": "../internal/catalog/testdata"} {
		must(t, os.CopyFS(to, os.DirFS(filepath.Join(testdata, from))))
	}
	pair := func(name string) (a, b []byte) {
		return codeOf(t, "pairs/"+name+"/a.bin"), codeOf(t, "pairs/"+name+"/b.bin")
	}
	sum, reassociated := pair("reassociated")
	saxpy, rescheduled := pair("noschedule_saxpy")
	gemm, unsynchronised := pair("barrier_removed")
	put(t, "sum.bin", sum)
	put(t, "racy.bin", withoutWait(t, sum))
	for name, code := range map[string][]byte{
		"base/dnnl_dump_gpu_gemm.0": gemm, "base/dnnl_dump_gpu_saxpy.1": saxpy, "base/dnnl_dump_gpu_sum.2": sum,
		"one/dnnl_dump_gpu_gemm.2": gemm, "one/dnnl_dump_gpu_saxpy.1": rescheduled, "one/dnnl_dump_gpu_sum.0": reassociated,
		"two/dnnl_dump_gpu_gemm.0": unsynchronised, "two/dnnl_dump_gpu_sum.1": reassociated, "two/dnnl_dump_gpu_big.2": codeOf(t, "sgemm/sgemm_spill.bin"),
	} {
		put(t, name+".bin", code)
	}
}
