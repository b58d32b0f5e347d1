package proc

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

func lookUp(id int) (process, Presence) {
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return process{}, Unseen
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if errors.Is(err, fs.ErrNotExist) {
		return process{}, Gone
	}
	// These count from the field after the name, which may itself hold anything.
	const state, parent, started = 0, 1, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return process{}, Unseen
	}
	if fields[state] == "Z" {
		return process{}, Gone
	}
	p := process{born: strings.TrimSpace(string(boot)) + "+" + fields[started]}
	p.parent, _ = strconv.Atoi(fields[parent])                  // Zero ends the search.
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id)) // Without it, it has no name.
	p.args = strings.Split(string(line), "\x00")
	return p, Alive
}
