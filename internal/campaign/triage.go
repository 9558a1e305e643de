package campaign

import (
	"context"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
)

// shrunkPerSymptom bounds the shrinking when one fault spoils many words.
const shrunkPerSymptom = 3

// triage turns failed trials into findings.
type triage struct {
	pair     *pair
	byTitle  map[string]*Finding
	symptoms map[symptom]*lookalikes
}

type symptom struct {
	platform     decode.Platform
	dispute      Dispute
	opcode, sign string
}

type lookalikes struct {
	shrunk int
	latest *Finding
}

func newTriage(m Match) *triage {
	return &triage{pair: m.start(), byTitle: map[string]*Finding{}, symptoms: map[symptom]*lookalikes{}}
}

// add counts a failed trial, and returns its finding if that is new. Once ctx
// is cancelled, it shrinks no further but still loses nothing.
func (tr *triage) add(ctx context.Context, t Trial) *Finding {
	opcode := space.Of(t.Platform).Opcode(decode.Word(t.Word))
	key := symptom{t.Platform, t.Dispute, opcode, t.symptom()}
	if tr.symptoms[key] == nil {
		tr.symptoms[key] = &lookalikes{}
	}
	alike := tr.symptoms[key]
	if alike.shrunk == shrunkPerSymptom || alike.shrunk > 0 && (t.Dispute == Hang || ctx.Err() != nil) {
		alike.latest.Count++
		return nil
	}
	f := &Finding{Trial: t, Opcode: opcode, Original: t.Word, Count: 1}
	if t.Dispute != Hang { // each step would cost the whole time limit
		f.Trial = tr.shrink(ctx, t)
		f.AtFault = tr.blame(ctx, &f.Trial)
	}
	alike.shrunk++
	if known := tr.byTitle[f.Title()]; known != nil {
		known.Count++
		alike.latest = known
		return nil
	}
	alike.latest, tr.byTitle[f.Title()] = f, f
	return f
}

// retry reads a variant of a trial's word. If that goes wrong it returns the
// empty trial, which neither fails nor agrees; a lasting error will end the
// campaign through its batches.
func (tr *triage) retry(ctx context.Context, t *Trial, w fuzz.Word) Trial {
	trials, err := tr.pair.try(ctx, t.Platform, []fuzz.Word{w})
	if err != nil {
		return Trial{}
	}
	return trials[0]
}

// shrink returns a trial that fails in the same way on a word that no single
// step makes smaller.
func (tr *triage) shrink(ctx context.Context, t Trial) Trial {
	shrinker := fuzz.Shrinker(t.Platform)
	for next := shrinker(t.Word); ; {
		candidate, ok := next()
		if !ok {
			return t
		}
		smaller := tr.retry(ctx, &t, candidate.(fuzz.Word))
		if smaller.Failed() && smaller.Dispute == t.Dispute &&
			smaller.Subject.Verdict == t.Subject.Verdict && smaller.Reference.Verdict == t.Reference.Verdict {
			t, next = smaller, shrinker(smaller.Word)
		}
	}
}

// blame names the fields that end the dispute when they alone are changed. It
// prefers clearing a field to setting it, and a word that both sides accept to
// one that both refuse, since any field can spoil a word.
func (tr *triage) blame(ctx context.Context, t *Trial) []string {
	word := decode.Word(t.Word)
	var suspects [3][]string // by the strength of the evidence
	for _, field := range space.Of(t.Platform).Fields(word) {
		changed, cleared := field.Simplest(word), true
		if changed == word {
			changed, cleared = field.Nudge(word), false
		}
		switch other := tr.retry(ctx, t, fuzz.Word(changed)); {
		case other.Dispute != "":
		case other.Reference.Verdict == Accepted && cleared:
			suspects[0] = append(suspects[0], field.Name)
		case other.Reference.Verdict == Accepted:
			suspects[1] = append(suspects[1], field.Name)
		case other.Reference.Verdict == Refused && cleared:
			suspects[2] = append(suspects[2], field.Name)
		}
	}
	for _, names := range suspects {
		if len(names) > 0 {
			slices.Sort(names)
			return slices.Compact(names)
		}
	}
	return nil
}
