package campaign

import (
	"context"
	"slices"
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

// pool runs jobs in order of arrival, each with a pair of decoders to itself.
type pool struct {
	jobs    chan func(*pair)
	running sync.WaitGroup
}

func newPool(m Match, size int) *pool {
	p := &pool{jobs: make(chan func(*pair), window)}
	for range min(max(size, 1), window) {
		p.running.Go(func() {
			decoders := m.start()
			defer decoders.close()
			for job := range p.jobs {
				job(decoders)
			}
		})
	}
	return p
}

func (p *pool) submit(job func(*pair)) { p.jobs <- job }

func (p *pool) close() {
	close(p.jobs)
	p.running.Wait()
}

// Bench tries given words, where a Campaign makes up its own.
type Bench struct{ pool *pool }

// NewBench returns a bench that uses up to jobs cores.
func NewBench(m Match, jobs int) *Bench { return &Bench{newPool(m, jobs)} }

// Close ends the bench's workers.
func (b *Bench) Close() { b.pool.close() }

// Disputes returns, by the word's index, the trials on which the sides differ,
// the allowed differences included.
func (b *Bench) Disputes(ctx context.Context, p decode.Platform, words []fuzz.Word) (map[int]Trial, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	disputes := map[int]Trial{}
	var lock sync.Mutex
	var batches sync.WaitGroup
	for n, batch := range slices.Collect(slices.Chunk(words, batchSize)) {
		batches.Add(1)
		b.pool.submit(func(decoders *pair) {
			defer batches.Done()
			trials, err := decoders.try(ctx, p, batch)
			if err != nil {
				stop(err)
			}
			lock.Lock()
			defer lock.Unlock()
			for i, t := range trials {
				if t.Dispute != "" {
					disputes[n*batchSize+i] = t
				}
			}
		})
	}
	batches.Wait()
	return disputes, context.Cause(ctx)
}
