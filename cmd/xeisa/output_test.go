package main

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "report", []byte("old"))
	full := errors.New("disk full")
	err := writeTo("report", nil, nil, func(w *bufio.Writer) error {
		w.Write(make([]byte, 2*outputBuffer))
		return full
	})
	if files, _ := os.ReadDir("."); !errors.Is(err, full) || len(files) != 1 || string(read(t, "report")) != "old" {
		t.Errorf("got %v and %v", err, files)
	}
}

func TestProgressShowsOnlyOnceWorkIsLong(t *testing.T) {
	var terminal strings.Builder
	p := progress{terminal: &terminal, due: time.Now().Add(time.Hour)}
	p.show("reading", 1, 9)
	p.clear()
	p.due = time.Time{}
	p.show("reading", 2, 9)
	p.clear()
	if got, want := terminal.String(), "\rreading 2 of 9\x1b[K\r\x1b[K"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
