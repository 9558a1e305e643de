package campaign

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/xe2"
)

func newCampaign(subject, reference Side, count int) *Campaign {
	return &Campaign{
		Match: Match{subject, reference}, Platforms: []decode.Platform{decode.Xe2},
		Seed: 1, Shard: Shard{1, 1}, Count: count, Jobs: 2,
		Found: func(*Finding) error { return nil },
	}
}

func mustRun(t *testing.T, c *Campaign) *Result {
	t.Helper()
	result, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func titles(r *Result) (list []string) {
	for _, f := range r.Findings {
		list = append(list, f.Title())
	}
	return list
}

// planted returns our decoder with a fault in its tables.
func planted(spoil func(*isa.Set)) Side {
	tables := xe2.Tables()
	spoil(tables)
	d := decode.NewDecoder(tables)
	return ownSide(func(decode.Platform) *decode.Decoder { return d })
}

func sineForCosine(s *isa.Set) {
	const cos = 7
	s.Math.Function.Values = isa.With(s.Math.Function.Values, cos, decode.MathSin)
}

func TestFindsAndShrinksAWrongTableEntry(t *testing.T) {
	for name, reference := range map[string]func(*testing.T) Side{
		"sound tables": func(*testing.T) Side { return Xeisa() },
		"IGA":          func(t *testing.T) Side { return LiveIGA(igatest.Open(t), true) },
	} {
		t.Run(name, func(t *testing.T) {
			result := mustRun(t, newCampaign(planted(sineForCosine), reference(t), 6000))
			if got, want := titles(result), []string{"xe2 math: text, at math_function"}; !slices.Equal(got, want) {
				t.Fatalf("found %q, want %q", got, want)
			}
			const opcodeAndFunction = "38000000000000000000007000000000"
			if f := result.Findings[0]; f.Word.String() != opcodeAndFunction || f.Original == f.Word || f.Count != result.Tallies[0].Failed {
				t.Errorf("%v shrank to %v, for %d words of %d", f.Original, f.Word, f.Count, result.Tallies[0].Failed)
			}
		})
	}
}

func TestBlamesAWrongCompactionRow(t *testing.T) {
	subject := planted(func(s *isa.Set) {
		table := &s.Compactions[isa.FormTernary].Tables[0]
		table.Rows = slices.Clone(table.Rows)
		table.Rows[5] = table.Rows[4]
	})
	result := mustRun(t, newCampaign(subject, Xeisa(), 4000))
	if len(result.Findings) == 0 {
		t.Fatal("found nothing")
	}
	for _, f := range result.Findings {
		if !slices.Contains(f.AtFault, "control_index") || f.Word.Size() != 8 || bits.OnesCount64(f.Word[0]>>7) > 8 {
			t.Errorf("%s, shrunk to %v", f.Title(), f.Word)
		}
	}
}

func TestFindsAFieldThatTheTextHides(t *testing.T) {
	subject := Xeisa()
	subject.New = func() Decoder {
		return readFunc(func(_ decode.Platform, w fuzz.Word) (Reading, error) {
			r := ownReading(xe2.Decoder(), w)
			r.fields.Repeat = min(r.fields.Repeat, 7)
			return r, nil
		})
	}
	result := mustRun(t, newCampaign(subject, LiveIGA(igatest.Open(t), true), 3000))
	if len(result.Findings) == 0 || result.Findings[0].Dispute != OtherFields || result.Findings[0].Differences[0].Field != "Repeat" {
		t.Errorf("found %q", titles(result))
	}
}

// wordsOf returns the words that a campaign tries, sorted.
func wordsOf(t *testing.T, change func(*Campaign)) []string {
	var words []string
	var lock sync.Mutex
	spy := Side{New: func() Decoder {
		return readFunc(func(_ decode.Platform, w fuzz.Word) (Reading, error) {
			lock.Lock()
			defer lock.Unlock()
			words = append(words, w.String())
			return Reading{Verdict: Accepted}, nil
		})
	}}
	yes := Side{New: func() Decoder {
		return readFunc(func(decode.Platform, fuzz.Word) (Reading, error) { return Reading{Verdict: Accepted}, nil })
	}}
	c := newCampaign(spy, yes, 1000)
	change(c)
	mustRun(t, c)
	slices.Sort(words)
	return words
}

func TestASeedGivesTheSameWordsOnAnyCores(t *testing.T) {
	const steered = (window + 20) * batchSize
	one := wordsOf(t, func(c *Campaign) { c.Count, c.Jobs = steered, 1 })
	if many := wordsOf(t, func(c *Campaign) { c.Count, c.Jobs = steered, 7 }); len(one) != steered || !slices.Equal(one, many) {
		t.Errorf("1 job tried %d words, and 7 jobs %d others", len(one), len(many))
	}
	if slices.Equal(wordsOf(t, func(*Campaign) {}), wordsOf(t, func(c *Campaign) { c.Seed = 2 })) {
		t.Error("two seeds gave the same words")
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	var parts []string
	for number := 1; number <= 3; number++ {
		parts = append(parts, wordsOf(t, func(c *Campaign) { c.Shard = Shard{number, 3} })...)
	}
	slices.Sort(parts)
	if whole := wordsOf(t, func(*Campaign) {}); !slices.Equal(parts, whole) {
		t.Errorf("three shards tried %d words, which are not the %d of the whole", len(parts), len(whole))
	}
}

func TestSteeringReachesEveryGoal(t *testing.T) {
	result := mustRun(t, newCampaign(Xeisa(), Xeisa(), 100_000))
	if missing := result.Tallies[0].Coverage.Missing(); len(missing) > 0 {
		t.Errorf("%d goals were not reached, such as %s", len(missing), missing[0].Name())
	}
}

func TestTimeEndsACampaign(t *testing.T) {
	c := newCampaign(Xeisa(), Xeisa(), 0)
	c.Time = 20 * time.Millisecond
	if result := mustRun(t, c); len(result.Findings) > 0 {
		t.Errorf("the end of time was taken for %q", titles(result))
	}
}

func TestAnInterruptLosesNoFinding(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	c := newCampaign(planted(func(s *isa.Set) { s.Saturate = nil }), Xeisa(), 0)
	var reported []string
	c.Found = func(f *Finding) error {
		interrupt()
		reported = append(reported, f.Title())
		return nil
	}
	result, err := c.Run(ctx)
	grouped := 0
	for _, f := range result.Findings {
		grouped += f.Count
	}
	if err != nil || len(reported) < 2 || !slices.Equal(reported, titles(result)) || grouped != result.Tallies[0].Failed {
		t.Errorf("reported %q; %d of %d failed words are in findings (error %v)", reported, grouped, result.Tallies[0].Failed, err)
	}
}

func TestAllowancesAreNarrow(t *testing.T) {
	const (
		byteImmediate = "5b000000008000000000040000000000"
		saturatedLzd  = "4a000000040000000000000000000000"
		multiSample   = "31000000000000000000646000000000"
	)
	later, own := Side{Name: "IGA 2", Kind: IGA}, Xeisa()
	reference := Side{Name: Pinned, Kind: IGA}
	for _, c := range []struct {
		match              Match
		word, ours, theirs string
		allowed            bool
	}{
		{Match{own, reference}, byteImmediate, "0:b", "", true},
		{Match{own, reference}, byteImmediate, "mad", "add", false},
		{Match{own, later}, saturatedLzd, "(sat)", "", true},
		{Match{own, later}, saturatedLzd, "(sat)null", "r0", false},
		{Match{own, reference}, saturatedLzd, "(sat)", "", false},
		{Match{reference, later}, saturatedLzd, "(sat)", "", false},
		{Match{own, later}, multiSample, "; ?", "; store quad to multi-sample render target", true},
		{Match{own, later}, multiSample, "; ?", "; fence", false},
	} {
		w, _ := fuzz.ParseWord(c.word)
		trial := Trial{Platform: decode.Xe2, Word: w, Subject: ownReading(xe2.Decoder(), w)}
		trial.Reference = Reading{Verdict: Accepted, Text: strings.Replace(trial.Subject.Text, c.ours, c.theirs, 1)}
		if c.match.judge(&trial); trial.Dispute != OtherText || trial.Failed() == c.allowed {
			t.Errorf("%s against %s: %q for %q gives dispute %q, allowed: %v",
				c.match.Subject.Name, c.match.Reference.Name, c.theirs, c.ours, trial.Dispute, !trial.Failed())
		}
	}
}

func TestFindsAnAssemblerThatDiffersFromIGAs(t *testing.T) {
	// The row of a source that mov lacks is not read, but our assembler now takes another.
	subject := planted(func(s *isa.Set) {
		table := &s.Compactions[isa.FormUnary].Tables[4]
		table.Rows = slices.Clone(table.Rows)
		table.Rows[0] = table.Rows[1]
	})
	result := mustRun(t, newCampaign(subject, LiveIGA(igatest.Open(t), true), 2000))
	if !slices.ContainsFunc(titles(result), func(title string) bool { return strings.HasPrefix(title, "xe2 mov: assembly") }) {
		t.Errorf("found %q", titles(result))
	}
}

func TestFindsAListingThatDoesNotAssembleBack(t *testing.T) {
	// The assembler takes the first of two encodings of sync.bar, which has no immediate.
	side := planted(func(s *isa.Set) { s.Sync.Function.Values = isa.With(s.Sync.Function.Values, 4, decode.SyncBar) })
	reference := side
	reference.Kind = IGA
	result := mustRun(t, newCampaign(side, reference, 6000))
	if len(result.Findings) == 0 || !strings.HasPrefix(result.Findings[0].Title(), "xe2 sync: round trip") {
		t.Errorf("found %q", titles(result))
	}
}
