package compat

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module, checkout = "github.com/xeisa/xeisa", "../../.."

var update = flag.Bool("update", false, "add what is new to the records in api/")

// facts are the lines of a record.
type facts map[string]bool

func (f facts) without(other facts) (lines []string) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(line string) bool { return other[line] })
}

// check compares f with a record. A line that is gone is a break, which -update does not forgive.
func (f facts) check(t *testing.T, name string) {
	t.Helper()
	path := filepath.Join(checkout, "api", name)
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	recorded := facts{}
	for line := range strings.Lines(string(text)) {
		recorded[strings.TrimSpace(line)] = true
	}
	if gone := recorded.without(f); len(gone) > 0 {
		t.Errorf("api/%s promises what no longer holds:\n%s", name, strings.Join(gone, "\n"))
	}
	if added := f.without(recorded); *update {
		maps.Copy(recorded, f)
		must(t, os.WriteFile(path, []byte(strings.Join(recorded.without(nil), "\n")+"\n"), 0o644))
	} else if len(added) > 0 {
		t.Errorf("api/%s lacks these; to promise them, run go test ./internal/testkit/compat -update\n%s", name, strings.Join(added, "\n"))
	}
}

// goTool runs the go command in the checkout.
func goTool(t *testing.T, args ...string) []byte {
	t.Helper()
	var said strings.Builder
	c := exec.Command("go", args...)
	c.Dir, c.Stderr = checkout, &said
	out, err := c.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", c, err, &said)
	}
	return out
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
