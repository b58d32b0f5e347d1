package proc

import "os/exec"

// Detach starts cmd so that it outlives this process and its terminal.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // A process that stays open must not gather zombies.
	return nil
}
