package campaign

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
)

const (
	batchSize = 128
	// window is how many batches are under way at once. A batch is steered by
	// the coverage of those a window before it, so this is a constant: a seed
	// must give the same words on any number of cores.
	window = 128
)

// Campaign is a differential run.
type Campaign struct {
	Match
	Platforms []decode.Platform
	Seed      int64
	Shard     Shard
	Count     int           // words a platform, over all shards; 0 for no limit
	Time      time.Duration // 0 for no limit
	Jobs      int
	// Real holds words to flip bits in, in place of the built-in ones.
	Real map[decode.Platform][]fuzz.Word

	Found    func(*Finding) error // called for each new finding, as it comes
	Progress func(*Result)        // called often, if not nil
}

// Shard is one of Of equal parts of a campaign, counted from 1.
type Shard struct{ Number, Of int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Number, s.Of) }

// Result is what a campaign has done.
type Result struct {
	Tallies  []*Tally // one a platform
	Findings []*Finding
}

// Tally counts one platform's words.
type Tally struct {
	Platform decode.Platform
	Words    int
	Accepted int // by the reference
	Failed   int
	Allowed  map[string]int // by the allowance's name
	Coverage *space.Coverage
}

func (t *Tally) add(trial *Trial) {
	t.Words++
	if trial.Reference.Verdict == Accepted {
		t.Accepted++
	}
	if trial.Allowed != nil {
		t.Allowed[trial.Allowed.Name]++
	} else if trial.Failed() {
		t.Failed++
	}
}

// outcome is a finished batch.
type outcome struct {
	tally   *Tally
	trials  []Trial
	reached *space.Coverage
	err     error
}

// run is the state of a running campaign.
type run struct {
	*Campaign
	Result
	pool    *pool
	triage  *triage
	sources []*source
}

// Run runs the campaign to its limit, or until ctx is cancelled. In either
// case, and with an error too, the result holds all that was found.
func (c *Campaign) Run(ctx context.Context) (*Result, error) {
	r := &run{Campaign: c, pool: newPool(c.Match, c.Jobs), triage: newTriage(c.Match)}
	defer r.triage.pair.close()
	defer r.pool.close()
	for _, p := range c.Platforms {
		r.Tallies = append(r.Tallies, &Tally{Platform: p, Allowed: map[string]int{}, Coverage: space.Of(p).NewCoverage()})
		r.sources = append(r.sources, newSource(p, c.Real[p]))
	}
	batches, stop := context.WithCancel(ctx)
	defer stop()
	if c.Time > 0 {
		defer time.AfterFunc(c.Time, stop).Stop()
	}
	var pending []<-chan outcome
	var failure error
	for n := 0; ; n++ {
		more := batches.Err() == nil && r.size(n) > 0
		if more {
			pending = append(pending, r.launch(batches, n))
		}
		if len(pending) == 0 {
			return &r.Result, failure
		}
		if !more || len(pending) == window {
			if err := r.collect(ctx, <-pending[0]); err != nil && failure == nil {
				failure = err
				stop()
			}
			pending = pending[1:]
		}
	}
}

// place returns the platform of this shard's nth batch, and the batch's number
// among those of that platform in all shards.
func (r *run) place(n int) (platform, number int) {
	return n % len(r.Platforms), n/len(r.Platforms)*r.Shard.Of + r.Shard.Number - 1
}

func (r *run) size(n int) int {
	if _, number := r.place(n); r.Count > 0 {
		return min(batchSize, r.Count-number*batchSize)
	}
	return batchSize
}

func (r *run) launch(ctx context.Context, n int) <-chan outcome {
	i, number := r.place(n)
	tally, size := r.Tallies[i], r.size(n)
	aims := tally.Coverage.Missing()
	done := make(chan outcome, 1)
	r.pool.submit(func(p *pair) {
		o := outcome{tally: tally, reached: space.Of(tally.Platform).NewCoverage()}
		o.trials, o.err = p.try(ctx, tally.Platform, r.sources[i].batch(r.Seed, number, size, aims))
		for i := 0; i < len(o.trials) && len(aims) > 0; i++ {
			if t := &o.trials[i]; t.Reference.Verdict == Accepted {
				o.reached.Add(decode.Word(t.Word))
			}
		}
		done <- o
	})
	return done
}

func (r *run) collect(ctx context.Context, o outcome) error {
	if errors.Is(o.err, context.Canceled) {
		o.err = nil
	}
	o.tally.Coverage.Merge(o.reached)
	for i := range o.trials {
		t := &o.trials[i]
		o.tally.add(t)
		if !t.Failed() {
			continue
		}
		if f := r.triage.add(ctx, *t); f != nil {
			r.Findings = append(r.Findings, f)
			o.err = errors.Join(o.err, r.Found(f))
		}
	}
	if r.Progress != nil {
		r.Progress(&r.Result)
	}
	return o.err
}
