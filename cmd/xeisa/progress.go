package main

import (
	"fmt"
	"io"
	"time"
)

// Work that ends within the delay shows no progress.
const (
	progressDelay  = 700 * time.Millisecond
	progressPeriod = 100 * time.Millisecond
)

// progress is a count on the terminal's last line. Without a terminal it does nothing.
type progress struct {
	terminal io.Writer
	due      time.Time
	visible  bool
}

func (p *progress) show(verb string, done, total int) {
	if p.terminal == nil || time.Now().Before(p.due) {
		return
	}
	fmt.Fprintf(p.terminal, "\r%s %d of %d\x1b[K", verb, done, total)
	p.due, p.visible = time.Now().Add(progressPeriod), true
}

func (p *progress) clear() {
	if p.visible {
		io.WriteString(p.terminal, "\r\x1b[K")
		p.visible = false
	}
}
