package campaign

import (
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
)

// Allowance is a kind of disagreement with IGA that is not a finding.
type Allowance struct {
	Name string
	// otherRelease marks a way in which some release differs from the pinned
	// one, which xeisa follows. It excuses nobody else: between two releases,
	// it is what the user is looking for.
	otherRelease bool
	// covers is also given xeisa's reading of the word.
	covers func(t *Trial, in *decode.Instruction) bool
}

// Pinned is the name of the release that scripts/get-iga installs.
const Pinned = "IGA 1.1.0-936fab3+"

// allowances is the one list of allowed differences.
var allowances = []Allowance{
	// IGA prints a three-source :b immediate as a raw character, which is junk,
	// and ends the line if it is NUL. We print the number.
	{Name: "byte immediate", covers: differsFromByteImmediateOn},
	// IGA's assembler does not always encode its own listing as written: it adds
	// (W) to a jmpi, drops a wait of distance 0, and spoils a send's acc0.
	{Name: "altered by IGA's assembler", covers: listsOtherwiseOnceAssembled},
	// On Xe3 IGA lists the opcode that was dpasw as "illegal", without an error. We refuse it.
	{Name: "dpasw on Xe3", covers: listsDpaswAsIllegal},
	// The pinned release prints (sat) on Xe2's lzd, as we do. IGC 2 drops it.
	{Name: "lzd (sat), IGC 2", otherRelease: true, covers: lacksOnlySaturationOfLzd},
	// IGC 2 names the multi-sample operations of LSC in a send's comment before
	// Xe3 too. The pinned release prints "?" there.
	{Name: "MSRT names, IGC 2", otherRelease: true, covers: namesOnlyMultiSample},
	// IGC 2 gives four of Xe2's sampler functions, in a send's comment, the names that they have on Xe3.
	{Name: "sampler names, IGC 2", otherRelease: true, covers: namesSamplerFunctionAsOnXe3},
}

// Allowances returns those that apply to the match.
func (m *Match) Allowances() (list []*Allowance) {
	for i := range allowances {
		if a := &allowances[i]; m.Reference.Kind == IGA && (!a.otherRelease || m.Subject.Kind == Own && m.Reference.Name != Pinned) {
			list = append(list, a)
		}
	}
	return list
}

func (m *Match) excuse(t *Trial) *Allowance {
	in := space.Of(t.Platform).Decoder.DecodeWord(decode.Word(t.Word))
	for _, a := range m.Allowances() {
		if a.covers(t, &in) {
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

func listsOtherwiseOnceAssembled(t *Trial, in *decode.Instruction) bool {
	if t.Dispute != OtherAssembly {
		return false
	}
	theirs, err := fuzz.ParseWord(t.Reference.Assembled)
	back := space.Of(t.Platform).Decoder.DecodeWord(decode.Word(theirs))
	return err == nil && lineOf(&back, false) != lineOf(in, false)
}

func listsDpaswAsIllegal(t *Trial, in *decode.Instruction) bool {
	const opcodeMask, dpasw = 0x7F, 0x5A
	return in.Platform == decode.Xe3 && in.Raw[0]&opcodeMask == dpasw && t.Dispute == OtherVerdict &&
		t.Subject.Verdict == Refused && strings.HasPrefix(bare(t.Reference.Text), "illegal")
}

func lacksOnlySaturationOfLzd(t *Trial, in *decode.Instruction) bool {
	return in.Op == decode.Lzd && in.Platform == decode.Xe2 && t.Dispute == OtherText &&
		strings.Replace(bare(t.Subject.Text), "(sat)", "", 1) == bare(t.Reference.Text) && in.Options.Has(decode.Saturate)
}

func namesSamplerFunctionAsOnXe3(t *Trial, in *decode.Instruction) bool {
	onXe3 := space.Of(decode.Xe3).Decoder.DecodeWord(in.Raw)
	_, comment, _ := strings.Cut(onXe3.String(), "; ")
	return in.Platform == decode.Xe2 && in.Send.Unit == message.UnitSMPL && t.Dispute == OtherText && len(t.Differences) == 0 &&
		bare(t.Subject.Text) == bare(t.Reference.Text) && strings.HasSuffix(t.Reference.Text, "; "+comment)
}

func namesOnlyMultiSample(t *Trial, in *decode.Instruction) bool {
	known, unnamed := strings.CutSuffix(t.Subject.Text, "; ?")
	name, same := strings.CutPrefix(t.Reference.Text, known)
	return in.Platform < decode.Xe3 && t.Dispute == OtherText && len(t.Differences) == 0 && unnamed && same &&
		(strings.Contains(name, "multi-sample") || strings.Contains(name, "_msrt."))
}
