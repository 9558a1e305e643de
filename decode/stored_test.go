package decode_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
)

var update = flag.Bool("update", false, "ask the live IGA for the answers in testdata")

// A storedCase is a line "hex | text" of a file in testdata.
type storedCase struct {
	word []byte
	text string
}

// Each platform has a file that the sweep fills, and one of chosen words.
func storedPath(p platform, kind string) string {
	return filepath.Join("testdata", p.Platform().String()+"."+kind+".txt")
}

func readStored(tb testing.TB, path string) (cases []storedCase) {
	tb.Helper()
	for _, line := range readLines(tb, path) {
		if word, text, ok := splitCase(line); ok {
			cases = append(cases, storedCase{fromHex(tb, word), text})
		}
	}
	if len(cases) == 0 {
		tb.Fatalf("%s has no cases", path)
	}
	return cases
}

func readLines(tb testing.TB, path string) []string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r", ""), "\n"), "\n")
}

func splitCase(line string) (word, text string, ok bool) {
	word, text, _ = strings.Cut(line, " | ")
	return word, text, line != "" && line[0] != '#'
}

func TestStoredAnswers(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		if *update {
			regenerate(t, p)
		}
		for _, kind := range []string{"sweep", "chosen"} {
			for _, c := range readStored(t, storedPath(p, kind)) {
				in := p.DecodeWord(wordOf(c.word))
				if got := ourText(&in); got != c.text || int(in.Size) != len(c.word) {
					t.Errorf("%x\n got %q, %d bytes\nwant %q", c.word, got, in.Size, c.text)
				}
			}
		}
	})
}

func regenerate(t *testing.T, p platform) {
	lib := igatest.For(t, p.Platform())
	answer := func(word []byte) string { return fmt.Sprintf("%x | %s", word, igaText(t, lib, p.Platform(), word)) }

	chosen := readLines(t, storedPath(p, "chosen"))
	for i, line := range chosen {
		if word, _, ok := splitCase(line); ok {
			chosen[i] = answer(fromHex(t, word))
		}
	}
	writeLines(t, storedPath(p, "chosen"), chosen)

	swept := []string{"# IGA's answers for a word of each kind that the sweep tries: go test ./decode -run Stored -update"}
	seen := map[string]bool{"": true}
	for what, w := range p.sweep(4) {
		if in := p.DecodeWord(decode.Word(w)); !seen[what] && !igaPrintsJunk(&in) {
			seen[what] = true
			swept = append(swept, answer(in.Bytes()))
		}
	}
	writeLines(t, storedPath(p, "sweep"), swept)
}

func writeLines(t *testing.T, path string, lines []string) {
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}
