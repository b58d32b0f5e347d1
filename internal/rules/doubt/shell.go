package doubt

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dipper/dipper/internal/base/shell"
	"github.com/dipper/dipper/internal/base/text"
)

// A call is a simple command: a program and its arguments.
type call struct {
	// program is as it was written, and name is without its folder.
	program, name string
	args          []string
}

// callOf returns the simple command that s is, behind any wrapper such as env
// or timeout. For any other statement, and for a bare assignment, it is zero.
func callOf(s *syntax.Stmt) call {
	expr, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		return call{}
	}
	var words []string
	for _, word := range expr.Args {
		words = append(words, shell.Literal(word.Parts))
	}
	for len(words) > 1 && among(words[0], "env exec nice nohup timeout") {
		words = words[1:]
		for len(words) > 1 && isSetting(words[0]) {
			words = words[1:]
		}
	}
	if len(words) > 2 && among(words[0], "uv poetry pipenv bundle") && among(words[1], "run exec") {
		words = words[2:]
	}
	if len(words) == 0 {
		return call{}
	}
	return call{program: words[0], name: path.Base(words[0]), args: words[1:]}
}

// isSetting reports whether a wrapper's argument is an option, a variable or a number.
func isSetting(word string) bool {
	return strings.Contains(word, "=") || strings.IndexAny(word, "-0123456789") == 0
}

// hasFlag reports whether the call has a one-letter option, alone or in a group.
func (c call) hasFlag(letter string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, letter)
	})
}

// operands returns the arguments that are not options.
func (c call) operands() []string {
	return slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// mentions reports whether any argument holds part.
func (c call) mentions(part string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return strings.Contains(arg, part) })
}

func (c call) isShell() bool { return among(c.name, "sh bash dash zsh ksh") }

// isChore reports whether the call prepares, reports or tidies up, so that
// nobody would take its exit status for the verdict on the work.
func (c call) isChore() bool {
	const chores = ": . true echo printf cd pushd popd set unset export source trap umask ulimit shift read exit return " +
		"break continue sleep wait kill pkill mkdir mktemp rm rmdir cp mv ln touch chmod cat head tail ls pwd date clear"
	return c.name == "" || among(c.name, chores) || slices.Equal(c.args, []string{"--version"})
}

// isSetUp reports whether the call installs, starts or clears away what a later
// verdict needs. If it fails and that matters, the verdict fails too.
func (c call) isSetUp() bool {
	operands := c.operands()
	if c.name == "docker" && len(operands) > 1 && operands[0] == "compose" {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return false
	}
	switch verb := operands[0]; {
	case among(c.name, "npm pnpm yarn bun pip pip3 uv poetry bundle composer"):
		return among(verb, "ci i install sync")
	case among(c.name, "docker docker-compose"):
		return among(verb, "up down start stop rm pull")
	case among(c.name, "nvm rvm conda pyenv"):
		return among(verb, "use activate shell")
	}
	return among(c.name, "make cargo go") && slices.Equal(operands, []string{"clean"})
}

// anyVerdict matches a pattern for grep that the report of a failing test run may match too.
var anyVerdict = text.Pattern(`(?i)^\^?(?:ok|pass|passed)$|\|.*(?:fail|error)|(?:fail|error).*\|`)

// trimsReport reports whether the call, given a test runner's output, only
// shortens or converts it. `grep -q` shows nothing, so it is meant as the verdict.
func (c call) trimsReport() bool {
	switch c.name {
	case "grep", "egrep", "rg":
		return c.isFilter() || !c.hasFlag("q") && slices.ContainsFunc(c.operands(), anyVerdict().MatchString)
	case "jq":
		return !c.hasFlag("e") && !c.mentions("--exit-status") && !c.mentions("error")
	case "go-junit-report":
		return !c.mentions("set-exit-code")
	}
	return c.isFilter()
}

// isFilter reports whether the call only reshapes its input, and so succeeds
// whatever that holds. One that asserts something, like `grep -q`, is no filter.
func (c call) isFilter() bool {
	switch c.name {
	case "grep", "egrep", "rg":
		return c.hasFlag("v") && !c.hasFlag("q")
	case "awk", "gawk":
		return !c.mentions("exit") && !c.hasFlag("f")
	case "sed":
		return !c.mentions("q1") && !c.mentions("q 1") && !c.mentions("Q1")
	case "sort":
		return !c.hasFlag("c") && !c.hasFlag("C") && !c.mentions("--check")
	}
	return among(c.name, "tail head tee cat less more cut tr uniq wc nl fold column ts true xcpretty")
}

// among reports whether word is one of a list of words separated by spaces.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// stages returns the commands of a pipeline, or s alone if it is none.
func stages(s *syntax.Stmt) []*syntax.Stmt {
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return append(stages(pipe.X), stages(pipe.Y)...)
	}
	return []*syntax.Stmt{s}
}

// anyStatement reports whether s, or a statement inside it, is one that matches.
// What runs only to make a word, as in $(date), does not count.
func anyStatement(s *syntax.Stmt, matches func(*syntax.Stmt) bool) bool {
	found := false
	syntax.Walk(s, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word, *syntax.FuncDecl:
			return false
		case *syntax.Stmt:
			found = found || matches(node)
		}
		return !found
	})
	return found
}

// judges reports whether s holds a command whose failure would say something about the work.
func judges(s *syntax.Stmt) bool {
	return anyStatement(s, func(inner *syntax.Stmt) bool {
		_, isTest := inner.Cmd.(*syntax.TestClause)
		c := callOf(inner)
		return isTest || !c.isChore() && !c.isFilter()
	})
}

// passesFailureOn reports whether s can end the line with a failure, or keeps
// one in a variable for later.
func passesFailureOn(s *syntax.Stmt) bool {
	return anyStatement(s, func(inner *syntax.Stmt) bool {
		switch cmd := inner.Cmd.(type) {
		case *syntax.ArithmCmd:
			return true
		case *syntax.CallExpr:
			c := callOf(inner)
			return len(cmd.Args) == 0 || among(c.name, "exit return") && !slices.Equal(c.args, []string{"0"})
		}
		return false
	})
}

// canFail reports whether s is able to give the line a failing exit status.
func canFail(s *syntax.Stmt) bool { return judges(s) || passesFailureOn(s) }

// inlineScript returns the text that s hands to a shell with -c, and the offset
// of that text in the line. It must stand there just as the shell will get it.
func inlineScript(s *syntax.Stmt) (script string, offset int, ok bool) {
	c := callOf(s)
	if !c.isShell() || !c.hasFlag("c") {
		return "", 0, false
	}
	words := s.Cmd.(*syntax.CallExpr).Args
	last := words[len(words)-1]
	script = shell.Literal(last.Parts)
	offset = int(last.Pos().Offset()) + 1
	isQuotedWhole := len(last.Parts) == 1 && int(last.End().Offset())-offset-1 == len(script)
	return script, offset, isQuotedWhole && !strings.Contains(script, shell.Unknown)
}
