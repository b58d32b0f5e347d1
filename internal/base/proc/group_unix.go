//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Shell returns the arguments that run a command line.
func Shell(line string) []string { return []string{"/bin/sh", "-c", "--", line} }

// Group makes cmd, which must have a context, end together with all that it
// starts. In a session of its own it also cannot prompt on the terminal.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
