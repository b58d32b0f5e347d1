// Package shell reads command lines without running them.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestLine is the size of the longest line that is parsed. It also bounds
// how deep the parser and its callers can recurse.
const longestLine = 8 << 10

// Parse returns the statements of a command line, or none if it is not valid shell.
func Parse(line string) []*syntax.Stmt {
	if len(line) > longestLine {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

// Unknown stands, in a word, for a part that is known only when the line runs.
const Unknown = "\x00"

// Literal returns a word without its quotes.
func Literal(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(Literal(part.Parts))
		default:
			word.WriteString(Unknown)
		}
	}
	return word.String()
}

// A Command is one simple command of a line.
type Command struct {
	// Words are the program and its arguments, without quotes, assignments and
	// redirections. An expansion stays as it was written. There is at least one.
	Words []string
	// Unheeded is true if it can fail and the line still succeed, as the first
	// command can in `a | b`, `a; b` and `a || b`.
	Unheeded bool
}

// Commands returns the simple commands of a line, in order. A line that is not
// valid shell, such as one that was cut short or is for PowerShell, gives the
// commands before its first fault, and then all the rest as one.
func Commands(line string) []Command {
	r := reader{line: line[:min(len(line), longestLine)]}
	var statements []*syntax.Stmt
	valid := true
	// The loop must run to its end: the parser may yield an error twice, though told to stop.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(r.line)) {
		valid = valid && err == nil
		if valid {
			statements = append(statements, statement)
		}
	}
	r.addList(statements, false)
	if valid {
		return r.commands
	}
	if words := strings.Fields(r.after(statements)); len(words) > 0 {
		r.commands = append(r.commands, Command{Words: words})
	}
	return r.commands
}

// A reader collects the commands of one line.
type reader struct {
	line     string
	commands []Command
	// errexit and pipefail are true once the line has set those options.
	errexit, pipefail bool
}

func (r *reader) addList(statements []*syntax.Stmt, unheeded bool) {
	for i, statement := range statements {
		r.add(statement, unheeded || i < len(statements)-1 && !r.errexit)
	}
}

func (r *reader) add(s *syntax.Stmt, unheeded bool) {
	unheeded = unheeded || s.Background
	switch cmd := s.Cmd.(type) {
	case nil, *syntax.FuncDecl:
	case *syntax.BinaryCmd:
		passesOn := cmd.Op == syntax.AndStmt || cmd.Op != syntax.OrStmt && r.pipefail
		r.add(cmd.X, unheeded || !passesOn)
		r.add(cmd.Y, unheeded)
	case *syntax.Subshell:
		r.addList(cmd.Stmts, unheeded)
	case *syntax.Block:
		r.addList(cmd.Stmts, unheeded)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			r.add(cmd.Stmt, unheeded)
		}
	case *syntax.CallExpr:
		r.addInner(cmd)
		r.addCall(cmd, unheeded)
	default:
		r.addInner(cmd)
	}
}

// addInner adds the commands inside a loop, a condition or a substitution.
func (r *reader) addInner(outer syntax.Node) {
	syntax.Walk(outer, func(node syntax.Node) bool {
		inner, isStatement := node.(*syntax.Stmt)
		if isStatement {
			r.add(inner, true)
		}
		return !isStatement
	})
}

func (r *reader) addCall(call *syntax.CallExpr, unheeded bool) {
	if len(call.Args) == 0 {
		return
	}
	c := Command{Unheeded: unheeded}
	for _, arg := range call.Args {
		c.Words = append(c.Words, r.text(arg))
	}
	if c.Words[0] == "set" {
		r.setOptions(c.Words[1:])
	}
	r.commands = append(r.commands, c)
}

func (r *reader) setOptions(args []string) {
	for _, arg := range args {
		r.errexit = r.errexit || arg == "errexit" || strings.HasPrefix(arg, "-") && strings.Contains(arg, "e")
		r.pipefail = r.pipefail || arg == "pipefail"
	}
}

// text returns a word without its quotes, or as it was written if it has an expansion.
func (r *reader) text(word *syntax.Word) string {
	if literal := Literal(word.Parts); !strings.Contains(literal, Unknown) {
		return literal
	}
	end := r.offset(word.End())
	return r.line[min(r.offset(word.Pos()), end):end]
}

// after returns what follows the first statements of the line.
func (r *reader) after(statements []*syntax.Stmt) string {
	if len(statements) == 0 {
		return r.line
	}
	return r.line[r.offset(statements[len(statements)-1].End()):]
}

func (r *reader) offset(at syntax.Pos) int { return min(int(at.Offset()), len(r.line)) }
