package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
)

// TestMain lets the test binary be its own workers.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		main()
	}
	os.Exit(m.Run())
}

// expect runs the program, and checks its status and what it says on either stream.
func expect(t *testing.T, input string, args []string, status command.Status, phrases ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	root := program()
	root.SetIn(strings.NewReader(input))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	got := command.Execute(root, args)
	said := stdout.String() + stderr.String()
	if got != status {
		t.Errorf("%q exits %d, want %d:\n%s", args, got, status, said)
	}
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			t.Errorf("%q does not say %q:\n%s", args, phrase, said)
		}
	}
}

func TestMistakes(t *testing.T) {
	for line, phrase := range map[string]string{
		"verfy":                                 `did you mean "verify"`,
		"run -p xehcp":                          `did you mean "xehpc"`,
		"run -p tgl":                            "not supported",
		"run --sead 1":                          "did you mean --seed",
		"run --shard 0/2":                       "from 1 to N",
		"run --shard 3/2":                       "from 1 to N",
		"run --count 0":                         "must be positive",
		"run kernel.bin":                        "use verify",
		"run --against-iga a --against-cmd b":   "exclude each other",
		"run --iga absent.so":                   "no IGA library at absent.so",
		"run --iga absent.so --against-cmd cat": "no IGA library at absent.so",
		"verify":                                "needs a file",
	} {
		expect(t, "", strings.Fields(line), command.Trouble, phrase)
	}
}

func TestServe(t *testing.T) {
	expect(t, "xe2 60000000000000000000000000000000\r\npvc 0f000000000000000000000000000000", []string{"serve"},
		command.OK, "ok         nop\nerror invalid opcode\n")
	expect(t, "xe2 60\n", []string{"serve"}, command.Trouble, "has 1 bytes")
}

func TestRunAgreesWithIGA(t *testing.T) {
	igatest.Open(t)
	expect(t, "", strings.Fields("run -p b580 --count 2000"), command.OK, "2000", "coverage: message kinds", "no findings")
}

func TestEachPlatformGetsALibraryThatKnowsIt(t *testing.T) {
	igatest.For(t, decode.Xe3)
	expect(t, "", strings.Fields("run -p xe2,ptl --count 500"), command.OK, " xe2\n", " xe3\n", "no findings")
	expect(t, "", []string{"verify", "../../internal/catalog/testdata/zebin_saxpy_xe3_26.27.bin"}, command.OK, "1 kernel, ", " 0 disagreements")
}

func TestALibraryThatLacksXe3(t *testing.T) {
	old := igatest.Open(t)
	if old.Supports(decode.Xe3) == nil {
		t.Skip("needs the pinned release")
	}
	expect(t, "", []string{"run", "--count", "50", "--iga", old.Path()}, command.OK, "xe3 is left out", "no findings")
	expect(t, "", []string{"run", "-p", "xe3", "--iga", old.Path()}, command.Trouble, "does not know xe3")
}

// sedDecoder returns a command that is xeisa's decoder but for an edit of its answers.
func sedDecoder(t *testing.T, edit string) string {
	if runtime.GOOS != "linux" {
		t.Skip("needs GNU sed")
	}
	return "'" + os.Args[0] + "' serve | sed -u '" + edit + "'"
}

func TestFindingsOfACommandAreSavedAndReplayed(t *testing.T) {
	faulty, sound, out := sedDecoder(t, "s/ rol / ror /"), sedDecoder(t, ""), t.TempDir()
	expect(t, "", []string{"run", "-p", "xe2", "--count", "500", "--against-cmd", faulty, "--out", out}, command.Found, "xe2 rol: text")
	expect(t, "", []string{"verify", "--against-cmd", faulty, out}, command.Found, "findings.jsonl:2: xe2: text", " ror ")
	expect(t, "", []string{"verify", "--against-cmd", sound, out}, command.OK, "0 disagreements")
}

func TestStoredFindingsStayMended(t *testing.T) {
	igatest.Open(t)
	expect(t, "", []string{"verify", "testdata/findings.jsonl"}, command.OK, "3 words, 0 disagreements, 1 allowed difference")
}

func TestVerifyKernels(t *testing.T) {
	igatest.Open(t)
	const words = "../../fuzz/real/xe2.bin"
	code, err := os.ReadFile(words)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "", []string{"verify", "-p", "xe2", words}, command.OK, "1 kernel, ", " 0 disagreements")
	expect(t, "", []string{"verify", "-p", "xe2", words, "absent.bin"}, command.Trouble, "1 kernel, ", "absent.bin")
	expect(t, string(code[:len(code)-4]), []string{"verify", "-p", "xe2", "-"}, command.Trouble, "truncated")
	expect(t, "", []string{"verify", "-p", "xe2", "--against-cmd", sedDecoder(t, "s/ or / xor /"), words}, command.Found, "xe2.bin at 0x")
}

func TestVerifyCompiledKernels(t *testing.T) {
	igatest.Open(t)
	paths := corpus.Glob(t, "igc/xe*/26.27/sgemm.bin")
	expect(t, "", append([]string{"verify"}, paths...), command.OK, "3 kernels, ", " 0 disagreements")
}

func TestFindsWhereTheReleasesDiffer(t *testing.T) {
	pinned := igatest.Open(t).Path()
	latest := filepath.Join(filepath.Dir(pinned), "..", "latest", filepath.Base(pinned))
	if _, err := os.Stat(latest); err != nil || filepath.Base(filepath.Dir(pinned)) != "pinned" {
		t.Skip("needs the two releases that 'scripts/get-iga both' installs")
	}
	expect(t, "", []string{"run", "-p", "xe2", "--count", "2000", "--iga", pinned, "--against-iga", latest},
		command.Found, "xe2 lzd: text, at saturate", "(sat)")
}
