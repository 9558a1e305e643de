package message_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// credit marks a file whose strings are IGA's.
const credit = "are IGA's output, kept so that listings match; see NOTICE."

// phrases returns the strings of the files that credit IGA.
func phrases(t *testing.T) (all []string) {
	for name, source := range readAll(t, "*.go") {
		if strings.HasSuffix(name, "_test.go") || !bytes.Contains(source, []byte(credit)) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				phrase, _ := strconv.Unquote(literal.Value)
				all = append(all, phrase)
			}
			_, isImport := n.(*ast.ImportSpec)
			return !isImport
		})
	}
	return all
}

func shows(text, phrase string) bool { return strings.Contains(text, strings.TrimSpace(phrase)) }

func readAll(t *testing.T, pattern string) map[string][]byte {
	names, _ := filepath.Glob(pattern)
	files := map[string][]byte{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = data
	}
	return files
}

// The stored cases come from the oracle alone, and TestStoredCases holds our text to them.
func TestPhrasesComeFromTheOracle(t *testing.T) {
	var stored strings.Builder
	for _, cases := range readAll(t, filepath.Join("testdata", "*.txt")) {
		stored.Write(cases)
	}
	all := phrases(t)
	if len(all) < 300 {
		t.Fatalf("only %d phrases are credited", len(all))
	}
	for _, phrase := range all {
		if phrase != hexDigits && !shows(stored.String(), phrase) {
			t.Errorf("IGA was not seen to print %q", phrase)
		}
	}
}

const hexDigits = "0123456789ABCDEF"
