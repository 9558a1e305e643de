package campaign

import (
	"context"
	"fmt"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

// InWorkers returns a side that runs in processes of its own, which speak the
// line protocol. A word that one of them dies on, or is silent on for longer
// than patience, gets that as its verdict, and a new process takes over.
func InWorkers(name string, kind SideKind, argv []string, patience time.Duration) Side {
	side := Side{Name: name, Kind: kind}
	side.New = func() Decoder { return &worker{side: side, argv: argv, patience: patience} }
	return side
}

type worker struct {
	side     Side
	argv     []string
	patience time.Duration
	process  *process // nil until needed, and after a failure
}

func (w *worker) Close() {
	if w.process != nil {
		w.process.stop()
		w.process = nil
	}
}

func (w *worker) Read(ctx context.Context, p decode.Platform, words []fuzz.Word) ([]Reading, error) {
	readings := make([]Reading, 0, len(words))
	for len(readings) < len(words) {
		answered, failure, err := w.ask(ctx, p, words[len(readings):])
		readings = append(readings, answered...)
		if err == nil && failure != nil {
			answered, err = w.findCulprit(ctx, p, words[len(readings):], *failure)
			readings = append(readings, answered...)
		}
		if err != nil {
			return readings, err
		}
	}
	return readings, nil
}

// findCulprit reads words singly up to the one that a process fails on. That
// need not be the first unanswered one, since answers die in its buffer.
func (w *worker) findCulprit(ctx context.Context, p decode.Platform, words []fuzz.Word, first Reading) ([]Reading, error) {
	var readings []Reading
	for i := range words {
		answered, failure, err := w.ask(ctx, p, words[i:i+1])
		if err != nil {
			return readings, err
		}
		if failure != nil {
			return append(readings, *failure), nil
		}
		readings = append(readings, answered...)
	}
	// A silence that does not repeat was a busy machine, but a death is news.
	if first.Verdict == Died {
		readings[0] = Reading{Verdict: Died, Text: first.Text + " (at this word or soon after, and not when asked again)"}
	}
	return readings, nil
}

// ask returns the answers that came, and if some did not, how the process failed.
func (w *worker) ask(ctx context.Context, p decode.Platform, words []fuzz.Word) (readings []Reading, failure *Reading, err error) {
	if err = ctx.Err(); err != nil {
		return nil, nil, err
	}
	if w.process == nil {
		err = w.start(ctx, p)
	}
	if err == nil {
		readings, failure, err = w.process.ask(ctx, p, words, w.patience)
	}
	if err != nil || failure != nil {
		w.Close()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", w.side.Name, err)
	}
	return readings, failure, err
}

// start tries the new process on a nop, so that a command that cannot work at
// all is an error and not a finding for every word.
func (w *worker) start(ctx context.Context, p decode.Platform) (err error) {
	if w.process, err = startProcess(w.argv, w.side.Kind != Foreign); err != nil {
		return err
	}
	const nop, slowStart = 0x60, 3
	_, failure, err := w.process.ask(ctx, p, []fuzz.Word{{nop}}, slowStart*w.patience)
	switch {
	case failure == nil:
		return err
	case failure.Verdict == Hung:
		return fmt.Errorf("%s to its first question; does it flush each line?", failure.Text)
	}
	return fmt.Errorf("ended before its first answer: %s", failure.Text)
}
