package proc

import "strings"

// Line returns the command line that runs args through Shell. A single argument
// is taken to be a command line already.
func Line(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	if isCmd(Shell("")) {
		return cmdLine(args)
	}
	return shLine(args)
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@:,./"

// shLine quotes args for a POSIX shell.
func shLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.Trim(arg, plainCharacters+"%") != "" {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
