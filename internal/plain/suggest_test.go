package plain

import "testing"

func TestSuggest(t *testing.T) {
	known := []string{"dis", "diff", "stats", "xe2", "xehpc", "pvc"}
	for word, want := range map[string]string{
		"dfif": "diff", "disassemble": "dis", "STAT": "stats", "xe-2": "xe2", "pcv": "pvc", "x": "", "": "", "banana": "",
	} {
		if got := Suggest(word, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}
