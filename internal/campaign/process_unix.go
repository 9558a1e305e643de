//go:build unix

package campaign

import (
	"os/exec"
	"syscall"
)

// Shell returns the arguments that run a user's command line.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// isolate gives the command a process group, so that the terminal's interrupt
// does not look like its death, and kill reaches its children.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(cmd *exec.Cmd) { syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
