package plain

import "testing"

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		`<img src=x> "a\b".bin`: `<img src=x> "a\b".bin`,
		"核.bin":                 "核.bin",
		"a\x1b[2Jb":             `a\x1b[2Jb`,
		"a\nb\rc":               `a\nb\rc`,
		"a\u009bb\u202ec":       `a\u009bb\u202ec`,
		"a\xffb":                `a\xffb`,
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got, want := Line("\tx\a;\r\n"), `    x\a;`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
