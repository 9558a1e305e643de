package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// TestHangUpLeavesNoDraft runs itself in a process that is hung up on while it writes.
func TestHangUpLeavesNoDraft(t *testing.T) {
	if path := os.Getenv("XEISA_TEST_OUTPUT"); path != "" {
		wait := time.Minute
		if os.Getenv("XEISA_TEST_NOHUP") == "true" {
			signal.Ignore(syscall.SIGHUP)
			wait = 50 * time.Millisecond
		}
		must(t, writeTo(path, nil, nil, func(*bufio.Writer) error {
			defer time.Sleep(wait)
			return syscall.Kill(os.Getpid(), syscall.SIGHUP)
		}))
		return
	}
	for nohup, want := range map[string]struct{ status, files int }{"false": {2, 0}, "true": {0, 1}} {
		if signal.Ignored(syscall.SIGHUP) && nohup == "false" {
			continue // the tests themselves run under nohup
		}
		dir := t.TempDir()
		child := exec.Command(os.Args[0], "-test.run=^TestHangUpLeavesNoDraft$")
		child.Env = append(os.Environ(), "XEISA_TEST_OUTPUT="+dir+"/report", "XEISA_TEST_NOHUP="+nohup)
		err := child.Run()
		if files, _ := os.ReadDir(dir); child.ProcessState.ExitCode() != want.status || len(files) != want.files {
			t.Errorf("with nohup %s: got %v and the files %v", nohup, err, files)
		}
	}
}
