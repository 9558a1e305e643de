package campaign

import "strings"

// Allowance is a kind of disagreement that is not a finding.
type Allowance struct {
	Name, Reason string
	// ownOnly keeps the allowance to xeisa's decoder. Between two releases of
	// IGA, such a difference is what the user is looking for.
	ownOnly bool
	covers  func(t *Trial) bool
}

// Allowances is the one list of allowed differences.
var Allowances = []Allowance{
	{
		Name:   "junk",
		Reason: "IGA accepts the word, but prints bytes that are not ASCII",
		covers: func(t *Trial) bool { return t.Reference.Verdict == Accepted && hasJunk(t.Reference.Text) },
	},
}

func (m *Match) excuse(t *Trial) *Allowance {
	if t.Dispute == Crash || t.Dispute == Hang || m.Reference.Kind != IGA {
		return nil
	}
	for i := range Allowances {
		if a := &Allowances[i]; (!a.ownOnly || m.Subject.Kind == Own) && a.covers(t) {
			return a
		}
	}
	return nil
}

// hasJunk looks for what is not ASCII, or was escaped for not being text.
func hasJunk(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r == '\\' })
}
