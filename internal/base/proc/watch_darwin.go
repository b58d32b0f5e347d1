package proc

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

func lookUp(id int) (process, Presence) {
	list, err := unix.SysctlKinfoProcSlice("kern.proc.pid", id)
	if err != nil {
		return process{}, Unseen
	}
	const zombie = 5
	if len(list) == 0 || list[0].Proc.P_stat == zombie {
		return process{}, Gone
	}
	started := list[0].Proc.P_starttime
	p := process{parent: int(list[0].Eproc.Ppid), born: fmt.Sprint(started.Sec, ".", started.Usec)}

	// The answer is a count of four bytes, the program's path, and the arguments.
	const count = 4
	line, _ := unix.SysctlRaw("kern.procargs2", id) // Without it, it has no name.
	words := strings.FieldsFunc(string(line[min(len(line), count):]), func(r rune) bool { return r == 0 })
	p.args = words[min(len(words), 1):]
	return p, Alive
}
