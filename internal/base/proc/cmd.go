package proc

import (
	"slices"
	"strings"
)

// What follows is for Windows' cmd, the shell where there is no sh. It is text
// alone, so that it is tested on every system.

// cmdShell returns the arguments that have cmd run a line.
func cmdShell(line string) []string { return []string{"cmd", "/d", "/s", "/c", line} }

// isCmd reports whether args were made by cmdShell.
func isCmd(args []string) bool {
	return len(args) > 0 && slices.Equal(args, cmdShell(args[len(args)-1]))
}

// cmdInvocation returns the whole command line of the process that args start,
// or "" if they are not cmd's. Go would escape the line's quotes with
// backslashes, which cmd does not understand. With /s, cmd takes off one outer
// pair of quotes and runs the rest as it stands.
func cmdInvocation(args []string) string {
	if !isCmd(args) {
		return ""
	}
	last := len(args) - 1
	return strings.Join(args[:last], " ") + ` "` + args[last] + `"`
}

// cmdLine quotes args for cmd, and for the program that then splits them.
func cmdLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		switch {
		case arg != "" && strings.Trim(arg, plainCharacters+`\`) == "":
			words[i] = arg
		case strings.ContainsAny(arg, `"%`):
			// Quotes protect neither of these from cmd, so nothing is left for it to interpret.
			words[i] = withCarets(programQuoted(arg))
		default:
			words[i] = programQuoted(arg)
		}
	}
	return strings.Join(words, " ")
}

// programQuoted quotes an argument by the rules of Windows programs, in which
// backslashes are doubled only before a quote.
func programQuoted(arg string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	backslashes := 0
	for _, r := range arg {
		if r == '"' {
			quoted.WriteString(strings.Repeat(`\`, backslashes+1))
		}
		quoted.WriteRune(r)
		backslashes++
		if r != '\\' {
			backslashes = 0
		}
	}
	return quoted.String() + strings.Repeat(`\`, backslashes) + `"`
}

// withCarets escapes each character that means something to cmd.
func withCarets(word string) string {
	var escaped strings.Builder
	for _, r := range word {
		if strings.ContainsRune(`"%^&|<>()!`, r) {
			escaped.WriteByte('^')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
