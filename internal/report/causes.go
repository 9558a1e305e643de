package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/stats"
)

// CauseText words one of a cause's changes: by its reasons, or else as "mov added".
func CauseText(c *compare.Cause) string {
	if len(c.Reasons) > 0 {
		return c.Reasons.String()
	}
	return mnemonic(cmp.Or(c.After, c.Before)) + " " + fate(c.Before != nil, c.After != nil) + edit(c)
}

// edit is ": 1e-05 -> 1e-06" for a modified instruction that has no reason and
// differs in one place, and else nothing.
func edit(c *compare.Cause) string {
	if len(c.Reasons) > 0 || c.Before == nil || c.After == nil {
		return ""
	}
	a, b := newMarkedLine(narrowed(c.Before.String(), "")), newMarkedLine(narrowed(c.After.String(), ""))
	markCause(a, b, diff.Change{Classes: c.Classes}, false)
	if inA, inB := a.markedParts(), b.markedParts(); len(inA) == 1 && len(inB) == 1 {
		return ": " + inA[0] + " -> " + inB[0]
	}
	return ""
}

// CauseLine words all of a cause's changes.
func CauseLine(c *compare.Cause) string { return counted(c, CauseText(c)) }

// headline is a CauseLine without the particulars of a change to the whole kernel.
func headline(c *compare.Cause) string {
	return counted(c, cmp.Or(c.Headline().String(), CauseText(c)))
}

func counted(c *compare.Cause, text string) string {
	switch {
	case c.Count == 1:
		return text
	case c.Varied || edit(c) != "":
		return text + ", and " + strconv.Itoa(c.Count-1) + " like it"
	}
	return strconv.Itoa(c.Count) + " x " + text
}

// Why words the evidence of a failure.
func Why(f compare.Failure) string {
	switch {
	case f.Cause != nil:
		return CauseLine(f.Cause)
	case f.Growth != nil && f.Growth.LoopB != stats.NoLoop:
		return "main loop: " + moveText(*f.Growth)
	case f.Growth != nil:
		return moveText(*f.Growth)
	case f.Hazard != nil:
		return f.Hazard.String()
	case f.Run != nil:
		return runHeadline(f.Run)
	}
	return Verdict(f.Outcome)
}

// fate says what became of an instruction, given the kernels that have it.
func fate(inA, inB bool) string {
	switch {
	case !inA:
		return "added"
	case !inB:
		return "removed"
	}
	return "modified"
}

func fateOfRow(row diff.Row) string { return fate(row.A != diff.None, row.B != diff.None) }

// classList is "[constant, numerics]", after a blank.
func classList(classes diff.Classes) string {
	if classes == 0 {
		return ""
	}
	return " [" + strings.Join(classes.Names(), ", ") + "]"
}
