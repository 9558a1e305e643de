package message_test

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

var (
	rounds = flag.Uint64("rounds", 1, "how many times to sweep the descriptors, each with another seed")
	update = flag.Bool("update", false, "regenerate testdata from IGA")
)

const wordSize = 16

// forEachSyntax runs a subtest for each platform, without load and store syntax and, where there is one, with it.
func forEachSyntax(t *testing.T, test func(t *testing.T, p platform, loadStore bool)) {
	for _, p := range platforms() {
		name := p.decoder.Platform().String()
		t.Run(name, func(t *testing.T) { test(t, p, false) })
		if p.decoder.Platform() < decode.Xe3 {
			t.Run(name+"-ldst", func(t *testing.T) { test(t, p, true) })
		}
	}
}

func igaLines(t *testing.T, p platform, code []byte, loadStore bool) []string {
	t.Helper()
	listing, err := igatest.For(t, p.decoder.Platform()).Disassemble(p.decoder.Platform(), code, oracle.ListOptions{NumericLabels: true, LoadStore: loadStore})
	if err != nil {
		t.Fatal(err)
	}
	lines := listing.Lines()
	if len(lines) != len(code)/wordSize {
		t.Fatalf("IGA lists %d lines for %d words", len(lines), len(code)/wordSize)
	}
	return lines
}

func checkLine(t *testing.T, p platform, word []byte, loadStore bool, want string) {
	t.Helper()
	var in decode.Instruction
	if err := p.decoder.DecodeAt(&in, word, 0); err != nil {
		t.Fatalf("%x: %v", word, err)
	}
	if got := string(decode.Syntax{LoadStore: loadStore}.Append(nil, &in)); got != want {
		t.Fatalf("%x:\n got %q\nwant %q", word, got, want)
	}
}

func TestTextIsIGAs(t *testing.T) {
	forEachSyntax(t, func(t *testing.T, p platform, loadStore bool) {
		words := 0
		for seed := range *rounds {
			for code := range p.sweep(seed) {
				for i, want := range igaLines(t, p, code, loadStore) {
					checkLine(t, p, code[i*wordSize:][:wordSize], loadStore, want)
					words++
				}
			}
		}
		if words < 50_000 {
			t.Errorf("only %d words of the sweep are valid", words)
		}
		t.Logf("%d words agree", words)
	})
}

const casesHeading = "# IGA's text for sends. To regenerate: go test ./decode/message -run TestStoredCases -update\n"

func TestStoredCases(t *testing.T) {
	forEachSyntax(t, func(t *testing.T, p platform, loadStore bool) {
		path := filepath.Join("testdata", filepath.Base(t.Name())+".txt")
		if *update {
			if err := os.WriteFile(path, []byte(casesHeading+pickCases(t, p, loadStore)), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		file, err := os.ReadFile(path)
		cases := strings.TrimPrefix(string(file), casesHeading)
		if err != nil || cases == "" {
			t.Fatalf("no cases in %s (%v)", path, err)
		}
		for line := range strings.Lines(cases) {
			digits, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " | ")
			word, err := hex.DecodeString(digits)
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			checkLine(t, p, word, loadStore, want)
		}
	})
}

// pickCases keeps each line of a sweep that has a word or a phrase not seen before.
func pickCases(t *testing.T, p platform, loadStore bool) string {
	varying := regexp.MustCompile(`0x\w+|\b[rfM]?\d+\b`)
	words := regexp.MustCompile(`d\d+(u32h?)?|[\w?]+|[-\[]`)
	var cases strings.Builder
	seen, unseen := map[string]bool{}, phrases(t)
	pieces := slices.Collect(p.sweep(0))
	if loadStore {
		unseen = nil
	} else {
		pieces = slices.AppendSeq(pieces, p.sweep(1))                   // one sweep misses a phrase
		rare, _ := hex.DecodeString("310010000000240aa51462da00003c04") // and both miss a multi-sample load's four coordinates
		pieces = append(pieces, rare)
	}
	for _, code := range pieces {
		for i, line := range igaLines(t, p, code, loadStore) {
			telling, comment, isSend := strings.Cut(line[strings.Index(line, " "):], "// wr:")
			if isSend && loadStore {
				telling = "send"
			} else if isSend {
				telling = comment
			}
			before, missing := len(seen), len(unseen)
			unseen = slices.DeleteFunc(unseen, func(phrase string) bool { return shows(line, phrase) })
			for _, word := range words.FindAllString(varying.ReplaceAllString(telling, ""), -1) {
				seen[word] = true
			}
			if len(seen) > before || len(unseen) < missing {
				fmt.Fprintf(&cases, "%x | %s\n", code[i*wordSize:][:wordSize], line)
			}
		}
	}
	return cases.String()
}
