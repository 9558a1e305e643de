package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// TestManualShowsRealOutput runs each example of docs/commands.md that starts with a prompt.
func TestManualShowsRealOutput(t *testing.T) {
	path := corpus.Testdata(t, "..", "docs", "commands.md")
	manual := string(read(t, path))
	workspace(t)
	example := regexp.MustCompile("(?s)```\n\\$ xeisa (.*?)\n.*?```")
	fresh := example.ReplaceAllStringFunc(manual, func(block string) string {
		line := example.FindStringSubmatch(block)[1]
		return "```\n$ xeisa " + line + "\n" + xeisa(t, line).stdout + "```"
	})
	if *update {
		put(t, path, []byte(fresh))
	} else if fresh != manual || !strings.Contains(manual, "$ xeisa") {
		t.Errorf("the examples in %s are stale; run go test ./cmd/xeisa -update", path)
	}
}
