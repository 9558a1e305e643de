package campaign

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/oracle"
)

// Trial is one word as both sides read it.
type Trial struct {
	Platform           decode.Platform
	Word               fuzz.Word
	Subject, Reference Reading

	Dispute     Dispute             // empty if the sides agree
	Differences []oracle.Difference // of the fields, if both sides give them
	Allowed     *Allowance          // what excuses the dispute, if anything does
}

// Dispute is the gravest respect in which two readings differ.
type Dispute string

// The disputes, gravest first.
const (
	Crash          Dispute = "crash"
	Hang           Dispute = "hang"
	OtherVerdict   Dispute = "verdict"
	OtherText      Dispute = "text"
	OtherFields    Dispute = "fields"
	OtherLoadStore Dispute = "ldst"
	NoRoundTrip    Dispute = "round trip" // our assembler does not give the instruction back
	OtherAssembly  Dispute = "assembly"
)

// Failed reports whether the sides disagree without an excuse.
func (t *Trial) Failed() bool { return t.Dispute != "" && t.Allowed == nil }

func (m *Match) judge(t *Trial) {
	a, b := &t.Subject, &t.Reference
	if a.fields.Size != 0 && b.fields.Size != 0 {
		t.Differences = oracle.Differences(a.fields, b.fields)
	}
	switch {
	case a.Verdict == Died || b.Verdict == Died:
		t.Dispute = Crash
	case a.Verdict == Hung || b.Verdict == Hung:
		t.Dispute = Hang
	case a.Verdict != b.Verdict:
		t.Dispute = OtherVerdict
	case a.Verdict == Refused:
		return
	case !m.sameText(a.Text, b.Text):
		t.Dispute = OtherText
	case len(t.Differences) > 0:
		t.Dispute = OtherFields
	case a.LoadStore != b.LoadStore && a.LoadStore != "" && b.LoadStore != "":
		t.Dispute = OtherLoadStore
	case m.Subject.decoder != nil && m.Reference.Kind == IGA:
		t.Dispute = judgeAssembly(m.Subject.decoder(t.Platform), a, b)
	}
	if t.Dispute != "" {
		t.Allowed = m.excuse(t)
	}
}

func (m *Match) sameText(subject, reference string) bool {
	if m.Subject.Kind != Foreign {
		return subject == reference
	}
	return subject == "" || bare(subject) == bare(reference)
}

// bare strips a line of its comment and its blanks.
func bare(line string) string {
	code, _, _ := strings.Cut(line, "//")
	return strings.Join(strings.Fields(code), "")
}

// symptom is the same for trials that probably fail for one cause. Unlike the
// fields at fault, it costs no further readings.
func (t *Trial) symptom() string {
	a, b := t.Subject, t.Reference
	switch {
	case t.Dispute == Crash || t.Dispute == Hang:
		return string(a.Verdict + b.Verdict)
	case a.Verdict == Refused:
		return "subject " + withoutNumbers(a.Text)
	case b.Verdict == Refused:
		return "reference " + withoutNumbers(b.Text)
	case t.Dispute == NoRoundTrip || t.Dispute == OtherAssembly:
		return withoutNumbers(a.Assembled)
	case len(t.Differences) > 0:
		return t.Differences[0].Field
	case t.Dispute == OtherLoadStore:
		return firstDifference(a.LoadStore, b.LoadStore)
	}
	return firstDifference(a.Text, b.Text)
}

// firstDifference gives the punctuation of the first tokens that differ.
func firstDifference(a, b string) string {
	x, y := append(strings.Fields(a), ""), append(strings.Fields(b), "")
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			const alphanumeric = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
			return without(x[i], alphanumeric) + " " + without(y[i], alphanumeric)
		}
	}
	return "spacing"
}

func withoutNumbers(s string) string { return without(s, "0123456789abcdefABCDEF") }

func without(s, unwanted string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(unwanted, r) {
			return -1
		}
		return r
	}, s)
}
