package campaign

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/space"
)

// Allowance is a kind of disagreement with IGA that is not a finding.
type Allowance struct {
	Name string
	// ownOnly keeps the allowance to xeisa's decoder. Between two releases of
	// IGA, such a difference is what the user is looking for.
	ownOnly bool
	// covers is also given xeisa's reading of the word.
	covers func(t *Trial, in *decode.Instruction) bool
}

// Allowances is the one list of allowed differences.
var Allowances = []Allowance{
	// IGA prints a three-source :b immediate as a raw character, which is junk,
	// and ends the line if it is NUL. We print the number.
	{Name: "byte immediate", covers: differsFromByteImmediateOn},
	// The reference release prints (sat) on Xe2's lzd, as we do. IGC 2 drops it.
	{Name: "lzd (sat), IGC 2", ownOnly: true, covers: lacksOnlySaturationOfLzd},
	// IGC 2 names the multi-sample operations of LSC on every platform. The
	// reference release, like us, knows them on Xe2 alone.
	{Name: "MSRT names, IGC 2", ownOnly: true, covers: namesOnlyMultiSample},
}

func (m *Match) excuse(t *Trial) *Allowance {
	if m.Reference.Kind != IGA {
		return nil
	}
	in := space.Of(t.Platform).Decoder.DecodeWord(decode.Word(t.Word))
	for i := range Allowances {
		if a := &Allowances[i]; (!a.ownOnly || m.Subject.Kind == Own) && a.covers(t, &in) {
			return a
		}
	}
	return nil
}

func differsFromByteImmediateOn(t *Trial, in *decode.Instruction) bool {
	if t.Dispute != OtherText || len(t.Differences) > 0 {
		return false
	}
	line, spans := decode.Syntax{NumericLabels: true}.AppendSpans(nil, in)
	for i, src := range in.Src {
		if src.Kind == decode.Immediate && src.Type == decode.B {
			before := bare(string(line[:spans.Src[i].Start]))
			return strings.HasPrefix(bare(t.Subject.Text), before) && strings.HasPrefix(bare(t.Reference.Text), before)
		}
	}
	return false
}

func lacksOnlySaturationOfLzd(t *Trial, in *decode.Instruction) bool {
	return in.Op == decode.Lzd && in.Platform == decode.Xe2 && t.Dispute == OtherText &&
		strings.Replace(bare(t.Subject.Text), "(sat)", "", 1) == bare(t.Reference.Text) && in.Options.Has(decode.Saturate)
}

func namesOnlyMultiSample(t *Trial, in *decode.Instruction) bool {
	known, unnamed := strings.CutSuffix(t.Subject.Text, "?")
	name, same := strings.CutPrefix(t.Reference.Text, known)
	return in.Platform != decode.Xe2 && len(t.Differences) == 0 && unnamed && same && strings.Contains(name, "multi-sample")
}
