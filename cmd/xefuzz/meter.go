package main

import (
	"fmt"
	"io"
	"time"

	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/plain"
)

// meter shows a campaign's progress: in place on a terminal, and now and then in a log.
type meter struct {
	w            io.Writer
	terminal     bool
	period       time.Duration
	start, shown time.Time
}

func newMeter(w io.Writer) *meter {
	m := &meter{w: w, terminal: command.IsTerminal(w), period: 10 * time.Second, start: time.Now(), shown: time.Now()}
	if m.terminal {
		m.period = time.Second / 4
	}
	return m
}

func (m *meter) show(r *campaign.Result) {
	if time.Since(m.shown) < m.period {
		return
	}
	m.shown = time.Now()
	words, unreached := 0, 0
	for _, t := range r.Tallies {
		words += t.Words
		unreached += len(t.Coverage.Missing())
	}
	elapsed := m.shown.Sub(m.start)
	m.clear()
	fmt.Fprintf(m.w, "%v: %s, %.0f a second, %s, %s to reach", elapsed.Round(time.Second),
		plain.Count(words, "word"), float64(words)/elapsed.Seconds(), plain.Count(len(r.Findings), "finding"), plain.Count(unreached, "goal"))
	if !m.terminal {
		fmt.Fprintln(m.w)
		m.period = min(2*m.period, time.Minute)
	}
}

func (m *meter) clear() {
	if m.terminal {
		io.WriteString(m.w, "\r\x1b[K")
	}
}
