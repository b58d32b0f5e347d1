package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Presence says whether a process that was seen earlier is still there.
type Presence int

// The presences.
const (
	// Unseen is a process that cannot be looked for from here, as in a sandbox.
	Unseen Presence = iota
	Alive
	Gone
)

// A process is what the system tells of one.
type process struct {
	parent int
	// born differs between processes that had the same id.
	born string
	// args are its program and first arguments.
	args []string
}

// FindAncestor returns a token for the nearest ancestor that is the named program,
// or a script of that name. The token is empty if there is none.
func FindAncestor(program string) string {
	const mostLevels = 8
	id := os.Getppid()
	for range mostLevels {
		p, presence := lookUp(id)
		if presence != Alive {
			break
		}
		if p.runs(program) {
			return fmt.Sprint(id, " ", p.born, " ", viewpoint())
		}
		id = p.parent
	}
	return ""
}

// runs reports whether p is the program, by its own name or that of the script
// that an interpreter was given. What follows a shell's -c is no script.
func (p process) runs(program string) bool {
	if len(p.args) == 0 {
		return false
	}
	named := func(path string) bool {
		// A wrapper such as claude.sh may be gone a moment later, and must not count.
		extension, ok := strings.CutPrefix(strings.ToLower(filepath.Base(path)), program)
		return ok && slices.Contains([]string{"", ".exe", ".js", ".mjs"}, extension)
	}
	script := slices.IndexFunc(p.args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	return named(p.args[0]) || script >= 0 && named(p.args[1+script])
}

// PresenceOf looks for the process of a token from FindAncestor.
func PresenceOf(token string) Presence {
	var id int
	var born, seenFrom string
	if _, err := fmt.Sscan(token, &id, &born, &seenFrom); err != nil || seenFrom != viewpoint() {
		return Unseen
	}
	p, presence := lookUp(id)
	if presence == Alive && p.born != born {
		return Gone
	}
	return presence
}

// viewpoint names the set of processes that this one can see. An id means
// nothing on another host, or in another container or sandbox.
func viewpoint() string {
	host, _ := os.Hostname()                         // Without it, the namespace must do.
	namespace, _ := os.Readlink("/proc/self/ns/pid") // Only Linux has one.
	return strings.Join(strings.Fields(host), "") + "/" + namespace
}
