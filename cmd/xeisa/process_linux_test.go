package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// TestProcess checks what only a real process shows.
func TestProcess(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "xeisa")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	recipes := string(read(t, corpus.Testdata(t, "..", "docs", "recipes.md")))
	workspace(t)

	t.Run("recipes", func(t *testing.T) { tryRecipes(t, filepath.Dir(binary), recipes) })

	t.Run("static", func(t *testing.T) {
		f, err := elf.Open(binary)
		must(t, err)
		defer f.Close()
		for _, p := range f.Progs {
			if p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC {
				t.Errorf("the binary has a %v segment; does it import oracle or purego?", p.Type)
			}
		}
	})

	t.Run("closed pipe", func(t *testing.T) {
		r, w, err := os.Pipe()
		must(t, err)
		defer w.Close()
		r.Close()
		var stderr strings.Builder
		dis := exec.Command(binary, "dis", "-q", "sgemm")
		dis.Stdout, dis.Stderr = w, &stderr
		if err := dis.Run(); err == nil || stderr.Len() > 0 {
			t.Errorf("got %v and %q, want a quiet end", err, stderr.String())
		}
	})

	t.Run("full disk", func(t *testing.T) {
		out, err := exec.Command("sh", "-c", `"$0" dis -q sgemm >/dev/full; echo $?`, binary).CombinedOutput()
		if err != nil || !strings.HasSuffix(string(out), "no space left on device\n2\n") {
			t.Errorf("got %v and %q", err, out)
		}
	})

	t.Run("colour", func(t *testing.T) {
		if _, err := exec.LookPath("script"); err != nil {
			t.Skipf("nothing to make a terminal with: %v", err)
		}
		for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
			terminal := exec.Command("script", "-qc", `"$XEISA" diff`+sides("constant"), os.DevNull)
			terminal.Env = append(os.Environ(), "XEISA="+binary, "SHELL=/bin/sh", "TERM=xterm", "NO_COLOR=", setting)
			out, _ := terminal.Output()
			if !strings.Contains(string(out), "1e-06") || strings.Contains(string(out), "\x1b[") != want {
				t.Errorf("with %s, colour should be %v:\n%q", setting, want, out)
			}
		}
	})
}

// tryRecipes runs the page's sh blocks in a repository whose last commit
// changes one kernel's constant and another's registers.
func tryRecipes(t *testing.T, bin, page string) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skipf("no git: %v", err)
	}
	script := `set -e
mkdir repo repo/base repo/head && cd repo && git init -q
for side in a b; do
  cp ../pairs/constant/$side.bin constant.bin && cp ../pairs/noroundrobin_control/$side.bin control.bin
  git add ./*.bin && git -c user.name=test -c user.email=test@example.com commit -qm $side
done
cp ../sgemm/sgemm.bin base/gemm.bin && cp ../sgemm/sgemm_spill.bin head/gemm.bin
set +e
`
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		script += block[1]
	}
	shell := exec.Command("sh", "-c", script+"echo gate $?; cat comment.md; git diff HEAD~ HEAD")
	shell.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	out, err := shell.CombinedOutput()
	o := outcome{T: t, stdout: string(out)}
	o.prints("1 changed, 3 equivalent", "gate 1", "**Fails on spills:**", "\n+++ b/constant.bin", "1e-06:f\n").omits("+++ b/control.bin")
	must(t, err)
}
