//go:build unix

package gitcmd

import (
	"os/exec"
	"syscall"
)

// apart gives cmd a session of its own, in which ssh cannot prompt. When its
// context ends, all in the session are asked to stop, so that a git serving a
// remote on this machine removes its locks; sweep ends those that did not.
func apart(cmd *exec.Cmd) (sweep func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return func() {
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // Mostly none is left.
		}
	}
}
