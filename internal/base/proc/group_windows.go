package proc

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns the arguments that run a command line: by the sh that comes
// with git if it is on PATH, or else by cmd.
func Shell(line string) []string {
	if sh, err := exec.LookPath("sh"); err == nil {
		return []string{sh, "-c", "--", line}
	}
	return cmdShell(line)
}

// Group makes cmd, which must have a context, end together with all that it starts.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, CmdLine: cmdInvocation(cmd.Args)}
	cmd.Cancel = func() error {
		if cmd.ProcessState != nil {
			return nil // Its id may be another's by now.
		}
		return exec.CommandContext(context.Background(), "taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
