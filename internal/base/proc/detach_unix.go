//go:build unix

package proc

import (
	"os"
	"strconv"
	"syscall"
)

// detached also keeps from the child whatever further files this process was
// started with: a shell may be waiting for one of those to close.
func detached() *syscall.SysProcAttr {
	open, _ := os.ReadDir("/dev/fd") // Where there is no such list, they are inherited.
	for _, e := range open {
		if fd, err := strconv.Atoi(e.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return &syscall.SysProcAttr{Setsid: true}
}
