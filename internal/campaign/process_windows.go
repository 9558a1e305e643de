package campaign

import (
	"os/exec"
	"syscall"
)

// Shell returns the arguments that run a user's command line.
func Shell(line string) []string { return []string{"cmd", "/C", line} }

// isolate keeps the console's interrupt from looking like the command's death.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func kill(cmd *exec.Cmd) { cmd.Process.Kill() }
