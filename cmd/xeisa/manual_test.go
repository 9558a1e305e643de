package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// TestManualShowsRealOutput runs each example of two pages that starts with a prompt.
func TestManualShowsRealOutput(t *testing.T) {
	for _, page := range []string{"commands.md", "reports.md"} {
		t.Run(page, func(t *testing.T) { checkExamples(t, corpus.Testdata(t, "..", "docs", page)) })
	}
}

func checkExamples(t *testing.T, path string) {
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
