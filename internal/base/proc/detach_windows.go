package proc

import "syscall"

func detached() *syscall.SysProcAttr {
	const noWindow = 0x08000000 // CREATE_NO_WINDOW: a console of its own, never shown.
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | noWindow}
}
