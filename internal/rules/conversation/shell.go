package conversation

import (
	"path"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/shell"
)

// program returns the name of what a command runs, without its folder.
func program(c shell.Command) string { return strings.TrimSuffix(path.Base(c.Words[0]), ".exe") }

func isDipper(c shell.Command) bool { return program(c) == "dipper" }

// works reports whether a command does more than look around or call Dipper.
func works(c shell.Command) bool { return !isDipper(c) && !looksAround(c) }

func callsDipper(line string) bool {
	return strings.Contains(line, "dipper") && slices.ContainsFunc(shell.Commands(line), isDipper)
}

// onlyDipper reports whether all that a line does is call Dipper.
func onlyDipper(line string) bool {
	return callsDipper(line) && !slices.ContainsFunc(shell.Commands(line), works)
}

// mayErase reports whether a line may name words for Dipper to erase. It does not
// parse the line, since the call may be behind a wrapper or inside a quoted script.
func mayErase(line string) bool {
	_, rest, _ := strings.Cut(line, "dipper")
	return slices.Contains(strings.Fields(rest), "erase")
}

// looksAround reports whether a command only shows what is there, or prepares the shell.
func looksAround(c shell.Command) bool {
	args := c.Words[1:]
	switch program(c) {
	case "cd", "pwd", "ls", "cat", "head", "tail", "less", "nl", "wc", "grep", "rg", "find", "fd", "tree", "stat", "file",
		"which", "type", "command", "echo", "printf", "true", "test", "[", "diff", "sort", "uniq", "cut", "jq", "sleep",
		"set", "tee", "pushd", "popd":
		return true
	case "sed":
		return slices.Contains(args, "-n")
	case "git":
		return len(args) > 0 && slices.Contains([]string{"status", "diff", "log", "show", "grep", "blame", "ls-files", "rev-parse"}, args[0])
	}
	return false
}

// A purpose is what a line does, without what only looks around or shapes the
// output, so that `cd x && make 2>&1 | tail` and `make` have the same steps. It is
// empty for a line that only looks around, whose failure means nothing.
type purpose []step

// A step is one command of a purpose.
type step struct {
	words string
	// hidden is true if the line can succeed though this step fails.
	hidden bool
}

func purposeOf(line string) purpose {
	var p purpose
	for _, c := range shell.Commands(line) {
		if works(c) {
			c.Words[0] = program(c)
			p = append(p, step{words: strings.Join(c.Words, " "), hidden: c.Unheeded})
		}
	}
	return p
}

// hidden reports whether the line can succeed though its last step fails.
func (p purpose) hidden() bool { return len(p) > 0 && p[len(p)-1].hidden }

// String returns the words of all the steps.
func (p purpose) String() string {
	return strings.Join(lists.Map(p, func(s step) string { return s.words }), "; ")
}

// purposes remembers the purpose of each line, for a search that meets a line many times.
type purposes map[string]purpose

func (known purposes) of(line string) purpose {
	p, ok := known[line]
	if !ok {
		p = purposeOf(line)
		known[line] = p
	}
	return p
}
