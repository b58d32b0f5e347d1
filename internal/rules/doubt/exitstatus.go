package doubt

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dipper/dipper/internal/base/shell"
)

// OfExitStatus returns the doubt about a check that can exit 0 although a
// command in it has failed.
func OfExitStatus(check string) (Doubt, bool) {
	found := firstLeak(check, shellOptions{})
	if found == nil {
		return Doubt{}, false
	}
	return Doubt{HiddenFailure, fmt.Sprintf("The check %s can hide a failure: %s.", quoted(check), found.why)}, true
}

// Mend returns a check rewritten so that its exit status hides no failure, or
// "" if there is no plain way to do that.
func Mend(check string) string {
	const mostEdits = 10
	for range mostEdits {
		found := firstLeak(check, shellOptions{})
		if found == nil && shell.Parse(check) != nil {
			return strings.TrimSpace(check)
		}
		// The text of a here-document lies apart from its command, so no range can be cut around one.
		if found == nil || found.mend == (edit{}) || found.mend.to > 0 && strings.Contains(check, "<<") {
			break
		}
		check = check[:found.mend.from] + found.mend.text + check[found.mend.to:]
	}
	return ""
}

// A leak is a place in a line where a failure is lost.
type leak struct {
	why  string
	mend edit
}

// An edit puts text in place of a range of bytes.
type edit struct {
	from, to int
	text     string
}

// shellOptions are the settings that make a shell keep failures.
type shellOptions struct{ errexit, pipefail bool }

// with returns the options after a call of set, or of a shell.
func (o shellOptions) with(c call) shellOptions {
	turnsOff := c.name == "set" && len(c.args) > 0 && strings.HasPrefix(c.args[0], "+")
	if c.hasFlag("e") || slices.Contains(c.args, "errexit") || turnsOff && strings.Contains(c.args[0], "e") {
		o.errexit = !turnsOff
	}
	if slices.Contains(c.args, "pipefail") {
		o.pipefail = !turnsOff
	}
	return o
}

// A leakSearch goes through one line in the order in which it runs, and keeps the first leak.
type leakSearch struct {
	line    string
	options shellOptions
	found   *leak
}

func firstLeak(line string, options shellOptions) *leak {
	search := leakSearch{line: line, options: options}
	search.list(shell.Parse(line), false)
	return search.found
}

func (l *leakSearch) report(mend edit, format string, args ...any) {
	if l.found == nil {
		l.found = &leak{fmt.Sprintf(format, args...), mend}
	}
}

func offset(p syntax.Pos) int { return int(p.Offset()) }

// end returns where s ends, before any ; or & that closes it.
func (l *leakSearch) end(s *syntax.Stmt) int {
	if s.Semicolon.IsValid() {
		return len(strings.TrimRight(l.line[:offset(s.Semicolon)], " \t"))
	}
	return min(offset(s.End()), len(l.line))
}

func (l *leakSearch) source(s *syntax.Stmt) string { return l.line[offset(s.Pos()):l.end(s)] }

// list searches statements that run one after another. judgedLater is true if a
// command that can fail the line comes after them all.
func (l *leakSearch) list(list []*syntax.Stmt, judgedLater bool) {
	for i, s := range list {
		if c := callOf(s); c.name == "set" {
			l.options = l.options.with(c)
		}
		rest := list[i+1:]
		later := judgedLater || slices.ContainsFunc(rest, canFail)
		if s.Background {
			if judges(s) && l.isForgotten(s, later) {
				l.report(edit{l.end(s), offset(s.End()), ";"}, "nothing reads the exit status of %s", quoted(l.source(s)))
			}
			continue
		}
		l.statement(s, later)
		if len(rest) == 0 || later && callOf(s).isSetUp() {
			continue
		}
		// After a status has been put aside for a later verdict, what follows is tidying up.
		isPutAside := later && readsStatus(l.line[offset(list[0].Pos()):l.end(rest[0])])
		switch {
		case isPutAside:
		case l.losesStatus(s):
			l.report(l.chain(list, i), "it goes on after %s fails, and only its last command counts", quoted(l.source(s)))
		case l.options.errexit && escapesErrexit(s):
			l.report(edit{l.end(s), l.end(s), " || exit 1"}, "`set -e` does not stop at every failure of %s", quoted(l.source(s)))
		}
	}
}

// isForgotten reports whether the status of the background command s is lost. A
// wait that names no process always gives 0. A command that is left running for
// a later verdict, or is killed, is a server, and its status does not matter.
func (l *leakSearch) isForgotten(s *syntax.Stmt, judgedLater bool) bool {
	follows := func(matches func(call) bool) bool {
		isLater := func(other *syntax.Stmt) bool { return offset(other.Pos()) >= l.end(s) && matches(callOf(other)) }
		return slices.ContainsFunc(shell.Parse(l.line), func(top *syntax.Stmt) bool { return anyStatement(top, isLater) })
	}
	if follows(func(c call) bool { return c.name == "wait" && len(c.args) > 0 }) {
		return false
	}
	runsToItsEnd := follows(func(c call) bool { return c.name == "wait" }) && !follows(func(c call) bool { return among(c.name, "kill pkill") })
	return !judgedLater || runsToItsEnd
}

// escapesErrexit reports whether s is `! a` or `a && b`, where a shell with
// errexit goes on although a has given the wrong answer.
func escapesErrexit(s *syntax.Stmt) bool {
	if s.Negated {
		return judges(s)
	}
	and, ok := s.Cmd.(*syntax.BinaryCmd)
	return ok && and.Op == syntax.AndStmt && judges(and.X) && judges(and.Y) && !isCondition(and.X) && !passesFailureOn(s)
}

// losesStatus reports whether a failure of s goes unnoticed if more commands follow it.
func (l *leakSearch) losesStatus(s *syntax.Stmt) bool {
	if l.options.errexit || !judges(s) || passesFailureOn(s) || l.outputIsJudged(s) {
		return false
	}
	// With `a || b` or an if, the author has said what is to happen on a failure.
	switch cmd := s.Cmd.(type) {
	case *syntax.BinaryCmd:
		isBranch := isCondition(cmd.X) && !judges(cmd.Y) || among(callOf(cmd.Y).name, "break continue")
		return cmd.Op != syntax.OrStmt && !isBranch
	case *syntax.IfClause, *syntax.WhileClause, *syntax.CaseClause:
		return false
	case *syntax.ForClause:
		return !isRetry(cmd.Do)
	}
	return true
}

// isCondition reports whether s only asks something, as in `[ -f .env ] && . ./.env`.
func isCondition(s *syntax.Stmt) bool {
	_, isTest := s.Cmd.(*syntax.TestClause)
	return isTest || among(callOf(s).name, "[ test command which")
}

func readsStatus(source string) bool {
	return strings.Contains(source, "$?") || strings.Contains(source, "PIPESTATUS")
}

// outputIsJudged reports whether s writes a file that a later command asserts
// something about. That is as sound as `x | grep -q y`.
func (l *leakSearch) outputIsJudged(s *syntax.Stmt) bool {
	var files []string
	for _, stage := range stages(s) {
		if c := callOf(stage); c.name == "tee" {
			files = append(files, c.operands()...)
		}
		for _, r := range stage.Redirs {
			if r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll {
				files = append(files, shell.Literal(r.Word.Parts))
			}
		}
	}
	reads := func(later *syntax.Stmt) bool {
		return offset(later.Pos()) >= l.end(s) && judges(later) && slices.ContainsFunc(files, func(file string) bool {
			return file != "/dev/null" && strings.Contains(l.source(later), strings.ReplaceAll(file, shell.Unknown, "$"))
		})
	}
	return len(files) > 0 && slices.ContainsFunc(shell.Parse(l.line), func(top *syntax.Stmt) bool { return anyStatement(top, reads) })
}

// stopAtFailure is the edit that makes the whole line end at its first failure.
func (l *leakSearch) stopAtFailure() edit {
	if strings.Contains(l.line, "set +e") {
		return edit{}
	}
	return edit{text: "set -e; "}
}

// chain returns the edit after which the statement that follows list[i] runs only if that passes.
func (l *leakSearch) chain(list []*syntax.Stmt, i int) edit {
	from, to := l.end(list[i]), offset(list[i+1].Pos())
	if from > to || strings.Contains(l.line, "||") || strings.Contains(l.line, "<<") || list[i+1].Background {
		return l.stopAtFailure()
	}
	return edit{from, to, " && "}
}

func (l *leakSearch) statement(s *syntax.Stmt, judgedLater bool) {
	if s.Negated {
		return
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.Block:
		l.list(cmd.Stmts, judgedLater)
	case *syntax.Subshell:
		l.list(cmd.Stmts, judgedLater)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			l.statement(cmd.Stmt, judgedLater)
		}
	case *syntax.ForClause:
		l.loop(cmd.Do, judgedLater)
	case *syntax.IfClause:
		l.choice(s, cmd, judgedLater)
	case *syntax.CallExpr:
		l.innerShell(s)
		l.reporter(s)
	case *syntax.BinaryCmd:
		switch cmd.Op {
		case syntax.AndStmt:
			l.statement(cmd.X, judgedLater || canFail(cmd.Y))
			l.statement(cmd.Y, judgedLater)
		case syntax.OrStmt:
			l.fallback(s, cmd, judgedLater)
		default:
			l.pipeline(s)
		}
	}
}

// pipeline finds filters at the end of a pipeline, whose status replaces that of the command before them.
func (l *leakSearch) pipeline(s *syntax.Stmt) {
	all := stages(s)
	kept := len(all)
	for kept > 1 && callOf(all[kept-1]).isFilter() {
		kept--
	}
	if kept > 1 && runsTests(all[0]) && !slices.ContainsFunc(all[1:kept], func(stage *syntax.Stmt) bool { return !callOf(stage).trimsReport() }) {
		kept = 1
	}
	isRead := strings.Contains(l.line[l.end(s):], "PIPESTATUS") || l.outputIsJudged(s)
	if kept < len(all) && judges(all[kept-1]) && !l.options.pipefail && !isRead {
		l.report(edit{from: l.end(all[kept-1]), to: l.end(s)}, "a pipeline has the exit status of its last command, %s", quoted(callOf(all[len(all)-1]).name))
	}
}

// fallback finds an `a || b` in which b turns every failure of a into a pass. That
// is sound for a step of preparation, which is told by a verdict coming after it.
func (l *leakSearch) fallback(s *syntax.Stmt, or *syntax.BinaryCmd, judgedLater bool) {
	isPreparation := judgedLater && !runsTests(or.X)
	if judges(or.X) && !canFail(or.Y) && !passesFailureOn(or.X) && !isPreparation && !l.outputIsJudged(or.X) {
		l.report(edit{from: l.end(or.X), to: l.end(s)}, "%s passes whatever came before it", quoted("|| "+l.source(or.Y)))
	}
	if !isPreparation {
		l.statement(or.X, judgedLater)
	}
}

// runsTests reports whether s calls something like `go test`, `pytest` or `jest`.
func runsTests(s *syntax.Stmt) bool {
	return anyStatement(s, func(inner *syntax.Stmt) bool {
		c := callOf(inner)
		words := append([]string{c.name}, c.args[:min(len(c.args), 2)]...)
		return !c.isChore() && !among(c.name, "test docker dropdb createdb") &&
			slices.ContainsFunc(words, func(word string) bool { return among(word, "test pytest jest vitest mocha rspec ctest") })
	})
}

// isRetry reports whether the body of a loop tries something until it works.
func isRetry(body []*syntax.Stmt) bool {
	breaks := func(s *syntax.Stmt) bool { return callOf(s).name == "break" }
	return slices.ContainsFunc(body, func(s *syntax.Stmt) bool { return anyStatement(s, breaks) })
}

// loop finds a loop in which only the last round counts.
func (l *leakSearch) loop(body []*syntax.Stmt, judgedLater bool) {
	l.list(body, judgedLater)
	if len(body) == 0 || isRetry(body) {
		return
	}
	if last := body[len(body)-1]; !last.Background && l.losesStatus(last) {
		l.report(edit{l.end(last), l.end(last), " || exit 1"}, "a loop has the exit status of its last round")
	}
}

// choice finds an if that only reports how its condition went.
func (l *leakSearch) choice(s *syntax.Stmt, first *syntax.IfClause, judgedLater bool) {
	anyBranchCanFail := false
	for branch := first; branch != nil; branch = branch.Else {
		anyBranchCanFail = anyBranchCanFail || slices.ContainsFunc(branch.Then, canFail)
		l.list(branch.Then, judgedLater)
	}
	if anyBranchCanFail || judgedLater || len(first.Cond) != 1 || !judges(first.Cond[0]) {
		return
	}
	// A lone condition is the check. With no else it may be the good case or the bad one.
	var mend edit
	if condition := first.Cond[0]; !condition.Negated && runsTests(condition) {
		mend = edit{offset(s.Pos()), l.end(s), l.source(condition)}
	}
	l.report(mend, "no branch of its `if` can fail")
}

// reporter finds a call of a program that prints what is wrong, and exits 0 all the same.
func (l *leakSearch) reporter(s *syntax.Stmt) {
	c := callOf(s)
	exec := slices.Index(c.args, "-exec")
	switch {
	case len(s.Redirs) > 0:
	case among(c.name, "gofmt gofumpt goimports") && c.hasFlag("l") && !c.hasFlag("w"):
		mend := edit{offset(s.Pos()), l.end(s), `test -z "$(` + l.source(s) + `)"`}
		l.report(mend, "%s exits 0 even if it lists files", quoted(c.name+" -l"))
	case c.name == "find" && exec >= 0 && len(c.args) > exec+2 && among(c.args[len(c.args)-1], `; \;`):
		if run := (call{name: c.args[exec+1]}); !run.isChore() {
			l.report(edit{}, "`find` ignores the exit status of an `-exec` that ends in `;`")
		}
	}
}

// innerShell searches the script of a call such as `bash -c '...'`.
func (l *leakSearch) innerShell(s *syntax.Stmt) {
	script, start, ok := inlineScript(s)
	if !ok {
		return
	}
	inner := firstLeak(script, shellOptions{}.with(callOf(s)))
	if inner == nil {
		return
	}
	if inner.mend != (edit{}) {
		inner.mend.from += start
		inner.mend.to += start
	}
	l.report(inner.mend, "%s", inner.why)
}
