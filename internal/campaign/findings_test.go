package campaign

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

func TestJournalSavesAtOnceAndAppends(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new") + "/"
	finding := &Finding{Trial: Trial{Platform: decode.XeHPC, Word: fuzz.Word{0x61, 7}}}
	for runs := 1; runs <= 2; runs++ {
		journal, err := OpenJournal(folder, Heading{Seed: int64(runs)})
		if err != nil {
			t.Fatal(err)
		}
		defer journal.Close()
		if err := journal.Save(finding); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(journal.Path())
		saved, err := ReadFindings(bytes.NewReader(content))
		if want := (Case{2 * runs, decode.XeHPC, finding.Word}); err != nil || len(saved.Runs) != runs || saved.Cases[runs-1] != want {
			t.Errorf("read %+v (error %v) from\n%s", saved, err, content)
		}
	}
}

func TestJournalLeavesOtherFilesAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kernel.bin")
	if err := os.WriteFile(path, []byte("precious"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := OpenJournal(path, Heading{})
	if content, _ := os.ReadFile(path); err == nil || string(content) != "precious" {
		t.Errorf("error %v, and the file holds %q", err, content)
	}
}

const savedCase = `{"xefuzz":1,"platform":"xe2","word":"60000000000000000000000000000000"}` + "\n"

func TestDamagedFindings(t *testing.T) {
	for line, want := range map[string]string{
		`{"xefuzz":2,"word":[]}`:                    "needs a newer xefuzz",
		`{"xefuzz":1,"platform":"xe2","wo`:          "not a finding",
		`{"xefuzz":1,"platform":"xe2","word":"60"}`: "has 1 bytes",
		`{"xefuzz":1,"platform":"z80","word":"60"}`: "z80",
	} {
		saved, err := ReadFindings(strings.NewReader(savedCase + line))
		if err == nil || !strings.Contains(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) || len(saved.Cases) != 1 {
			t.Errorf("%s: %d cases and error %v, want 1 and %q", line, len(saved.Cases), err, want)
		}
	}
}

func FuzzReadFindings(f *testing.F) {
	f.Add(savedCase + `{"xefuzz":1,"run":{"seed":1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		saved, _ := ReadFindings(strings.NewReader(text))
		for _, c := range saved.Cases {
			if c.Platform.String() == "unknown" || c.Word.Size() == 8 && c.Word[1] != 0 {
				t.Errorf("read %+v", c)
			}
		}
	})
}
