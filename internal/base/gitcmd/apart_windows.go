package gitcmd

import (
	"context"
	"os/exec"
	"strconv"
)

// apart makes cmd end together with all that it starts, which leaves nothing to sweep.
func apart(cmd *exec.Cmd) (sweep func()) {
	cmd.Cancel = func() error {
		return exec.CommandContext(context.Background(), "taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func() {}
}
