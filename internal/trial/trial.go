// Package trial compares two kernels by running them. docs/comparing.md is its manual.
//
// A scenario is a launch for each kernel, over the same buffers. Both run once
// with their terms, which may prove them the same for all contents. If not, they
// run on seeded contents until they differ or the inputs are used up.
package trial

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/plain"
)

// Options says how to launch.
type Options struct {
	// Launches are the user's. A pair that none is for uses its own, or else guesses.
	Launches []launch.Entry
	// Witness, if set, is the folder in which to save a launch that shows a difference.
	Witness string
}

// An Answer says whether the results are the same. A later one is the worse news.
type Answer uint8

// The answers. Only Proved needs a proof, so it is not the zero value.
const (
	Proved Answer = iota + 1
	Same
	Unknown
	Differs
)

func (a Answer) String() string {
	return [...]string{Proved: "proved", Same: "same", Unknown: "unknown", Differs: "differs"}[a]
}

// The sides, by which all pairs here are indexed.
const before, after = 0, 1

var sideNames = [2]string{"the old kernel", "the new kernel"}

// A Result is what running a pair showed.
type Result struct {
	Answer Answer
	// Why says what stood in the way of a proof or of any answer, or what else to know of a difference.
	Why string

	Launch           string // the one that the answer is about, or the first
	Guessed          bool
	Launches, Inputs int // that both kernels ran on
	// Changed counts the changed instructions that a thread could reach, and Unreached lists those that none did.
	Changed   int
	Unreached []diff.Change
	Skipped   int // changed instructions before the entry, which no run executes

	Difference *Difference
	Witness    string // the folder that has it
	Err        error  // why it could not be saved
	// Counts are of Launch on its own contents, if both kernels ran.
	Counts [2]*observe.Counts

	// Only one kernel failed, and by a race at that, so that a guess may not be to blame.
	isOneSided, isOneRacy bool
}

// Reason is the result in a sentence.
func (r *Result) Reason() string {
	switch r.Answer {
	case Unknown:
		return r.Why
	case Differs:
		return fmt.Sprintf("%v, for %s", r.Difference, r.Tried())
	}
	return "bit-identical for " + r.Tried()
}

// Tried says for which contents, and on which launches, the answer holds.
func (r *Result) Tried() string {
	contents, on := "all buffer contents", r.Launch
	switch r.Answer {
	case Same:
		contents = plain.Count(r.Inputs, "input")
	case Differs:
		contents = r.Difference.Input
	}
	switch isOne := r.Launches == 1 || r.Answer == Differs; {
	case r.Guessed && isOne:
		on = "a guessed launch of " + r.Launch
	case r.Guessed:
		on = fmt.Sprintf("%d guessed launches", r.Launches)
	case !isOne:
		on = fmt.Sprintf("%d launches", r.Launches)
	}
	return contents + ", on " + on
}

// rank is greater for the result that matters more.
func (r *Result) rank() int {
	if r.Answer == Differs && !r.Difference.RoundingOnly {
		return int(Differs) + 1
	}
	return int(r.Answer)
}

func unknown(err error) *Result { return &Result{Answer: Unknown, Why: err.Error()} }

// A Side is a kernel, with its Zebin if it has one, and the captured folder that it came from, if any.
type Side struct {
	*decode.Kernel
	Launch string
}

// A trial is the comparison of one pair.
type trial struct {
	sides   [2]Side
	static  *diff.Result
	reached [2]map[int]bool
}

// Compare runs two kernels that static found changed.
func Compare(old, new Side, static *diff.Result, o Options) *Result {
	t := &trial{sides: [2]Side{old, new}, static: static, reached: [2]map[int]bool{{}, {}}}
	scenarios, err := t.scenarios(o.Launches)
	if err != nil {
		return unknown(err)
	}
	r, s := t.tryAll(scenarios)
	if r.Answer == Unknown {
		return r
	}
	t.addCoverage(r, s)
	if r.Answer == Differs {
		s.findParting(r.Difference)
		if o.Witness != "" {
			r.Err = s.save(o.Witness, r)
		}
		r.Difference.contents, r.Difference.left = nil, [2][][]byte{}
		return r
	}
	switch doubt := t.doubtOfWaits(s); {
	case doubt != nil:
		r.Answer, r.Why = Unknown, doubt.Error()
	case r.Changed == 0 && r.Skipped > 0:
		r.Answer, r.Why = Unknown, "only the code that loads local ids has changed, and a run enters after it"
	case r.Answer == Proved && r.Guessed && len(r.Unreached) > 0:
		r.Answer, r.Why = Same, "the guesses miss some of the changes"
	}
	return r
}

// tryAll returns the worst result, and its scenario. A guess with no answer is thrown away.
func (t *trial) tryAll(scenarios []*scenario) (worst *Result, of *scenario) {
	var launches, inputs int
	var discarded, oneSided *Result
	for _, s := range scenarios {
		r := t.try(s)
		if r.Launch, r.Guessed = s.name, s.guessed; r.Answer == Unknown && s.guessed && !r.isOneRacy {
			if discarded = cmp.Or(discarded, r); r.isOneSided {
				oneSided = cmp.Or(oneSided, r)
			}
			continue
		}
		launches, inputs = launches+1, inputs+r.Inputs
		if worst == nil || r.rank() > worst.rank() {
			worst, of = r, s
		}
		if worst.rank() > int(Differs) {
			break
		}
	}
	if worst == nil {
		return unknown(errors.New("no guessed launch will do, so give one with --launch; on the first, " + discarded.Why)), nil
	}
	if oneSided != nil && worst.Answer <= Same {
		worst.Answer, worst.Why = Same, "on a guess of "+oneSided.Launch+", only "+oneSided.Why
	}
	worst.Launches, worst.Inputs = launches, inputs
	return worst, of
}

// try compares the kernels on one scenario.
func (t *trial) try(s *scenario) *Result {
	p := s.runBoth(s.firstInput(), true)
	err := p.stop()
	if err == nil && p.storesNothing() {
		err = errors.New("neither kernel stores anything to a buffer")
	}
	if err != nil {
		return &Result{Answer: Unknown, Why: err.Error(), isOneSided: p.isOneSided()}
	}
	r := &Result{Answer: Same, Inputs: 1, Counts: [2]*observe.Counts{p.runs[before].Counts, p.runs[after].Counts}}
	s.learnTypes(p)
	r.Difference = s.difference(p)
	flaw := cmp.Or(p.flaw(after), p.flaw(before))
	switch {
	case p.isOneSided() && r.Difference != nil && !s.guessed && !p.isRacy():
		r.Why, r.Difference.RoundingOnly = flaw.Error(), false
	case flaw != nil:
		err = flaw
	case r.Difference == nil:
		if obstacle := s.prove(p); obstacle != nil {
			r.Why = obstacle.Error()
		} else {
			r.Answer = Proved
		}
	}
	if err = cmp.Or(s.checkInputs(p, r.Difference), err); err == nil && r.Answer != Proved {
		err = t.search(s, p, r)
	}
	switch {
	case err != nil:
		return &Result{Answer: Unknown, Why: err.Error(), Counts: r.Counts, isOneSided: p.isOneSided(), isOneRacy: p.isOneRacy()}
	case r.Difference != nil:
		if r.Answer = Differs; flaw == nil {
			r.Why = ""
		}
	}
	t.reach(p)
	return r
}

func (t *trial) reach(p *pair) {
	for side, run := range p.runs {
		for index, reached := range run.usage.reached {
			t.reached[side][index] = t.reached[side][index] || reached
		}
	}
}

// addCoverage counts the changed instructions. Threads enter after the code that loads their local ids.
func (t *trial) addCoverage(r *Result, s *scenario) {
	for _, c := range t.static.Changes {
		var reachable, reached bool
		for side, index := range [2]int32{c.A, c.B} {
			if program := &s.dispatches[side].Program; index != diff.None && program.Code[index].PC >= program.Entry {
				reachable, reached = true, reached || t.reached[side][int(index)]
			}
		}
		if reachable {
			r.Changed++
		} else if c.A != diff.None || c.B != diff.None {
			r.Skipped++
		}
		if reachable && !reached {
			r.Unreached = append(r.Unreached, c)
		}
	}
}
