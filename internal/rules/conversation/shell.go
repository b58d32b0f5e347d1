package conversation

import (
	"path"
	"slices"
	"strings"
)

// simpleCommands splits a shell line into its simple commands, each as its words
// without the assignments before them. It knows quotes and separators, and stops
// at a here-document. That is enough to tell which programs a line runs.
func simpleCommands(line string) [][]string {
	var commands [][]string
	var quote byte
	start := 0
	cut := func(end int) {
		words := strings.Fields(line[start:end])
		for len(words) > 0 && strings.Contains(words[0], "=") {
			words = words[1:]
		}
		if len(words) > 0 {
			words[0] = strings.TrimSuffix(path.Base(strings.Trim(words[0], `"'`)), ".exe")
			commands = append(commands, words)
		}
		start = end + 1
	}
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '\n' && strings.Contains(line[start:i], "<<"):
			cut(i)
			return commands
		case c == '&' && i > 0 && line[i-1] == '>':
			// A redirection, as in 2>&1.
		case strings.IndexByte(";&|\n()", c) >= 0:
			cut(i)
		}
	}
	cut(len(line))
	return commands
}

func isDipper(words []string) bool { return words[0] == "dipper" }

func callsDipper(line string) bool {
	return strings.Contains(line, "dipper") && slices.ContainsFunc(simpleCommands(line), isDipper)
}

// onlyDipper reports whether a line is not worth keeping because all that it does
// is call Dipper, or must not be kept because it names words to erase.
func onlyDipper(line string) bool {
	if !callsDipper(line) {
		return false
	}
	commands := simpleCommands(line)
	erases := func(words []string) bool { return isDipper(words) && slices.Contains(words, "erase") }
	works := func(words []string) bool { return !isDipper(words) && !looksAround(words) }
	return slices.ContainsFunc(commands, erases) || !slices.ContainsFunc(commands, works)
}

// looksAround reports whether a simple command only shows what is there.
func looksAround(words []string) bool {
	switch words[0] {
	case "cd", "pwd", "ls", "cat", "head", "tail", "less", "nl", "wc", "grep", "rg", "find", "fd", "tree", "stat", "file",
		"which", "type", "command", "echo", "printf", "true", "test", "[", "diff", "sort", "uniq", "cut", "jq", "sleep":
		return true
	case "sed":
		return slices.Contains(words, "-n")
	case "git":
		return len(words) > 1 && slices.Contains([]string{"status", "diff", "log", "show", "grep", "blame", "ls-files", "rev-parse"}, words[1])
	}
	return false
}

// purpose returns what a line does, without what only looks around or shapes the
// output, so that `cd x && make 2>&1 | tail` and `make` compare equal. It is
// empty for a line that only looks around, whose failure means nothing.
func purpose(line string) string {
	var parts []string
	for _, words := range simpleCommands(line) {
		if !looksAround(words) && !isDipper(words) {
			words = slices.DeleteFunc(words, func(word string) bool { return word == "2>&1" })
			parts = append(parts, strings.Join(words, " "))
		}
	}
	return strings.Join(parts, "; ")
}
