package doubt

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/shell"
	"github.com/dipper/dipper/internal/base/text"
)

// A Script is a file of the checkout, or a part of one, that gives a check its verdict.
type Script struct {
	// Path is from the top of the checkout.
	Path string
	// Entry is the script of a package.json or the target of a makefile. It is
	// empty if the whole file is the script.
	Entry string
}

// String names the script.
func (s Script) String() string {
	if s.Entry == "" {
		return s.Path
	}
	return fmt.Sprintf("%q in %s", s.Entry, s.Path)
}

// Changed is the doubt about a check whose script changed during the work.
func (s Script) Changed(check string) Doubt {
	return Doubt{Weakened, fmt.Sprintf("The script of the check %s, %s, was changed during the work.", quoted(check), text.Line(s.String(), 150))}
}

// Text returns the script, given the content of its file. An entry comes with the
// entries that it names and that are called like tests, as in `test: unit lint`.
func (s Script) Text(file string) string {
	file = strings.ReplaceAll(file, "\r\n", "\n")
	if s.Entry == "" {
		return file
	}
	const mostEntries = 20
	var script strings.Builder
	entries := []string{s.Entry}
	for i := 0; i < len(entries) && i < mostEntries; i++ {
		source := s.entry(file, entries[i])
		script.WriteString(source)
		for word := range strings.FieldsSeq(source) {
			isJudge := IsNamedLikeAJudge(word) || among(word, "unit integration")
			if isJudge && !slices.Contains(entries, word) {
				entries = append(entries, word)
			}
		}
	}
	return script.String()
}

// entry returns one script of a package.json, or one rule of a makefile.
func (s Script) entry(file, name string) string {
	if path.Base(s.Path) != "package.json" {
		return recipe(file, name)
	}
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	_ = json.Unmarshal([]byte(file), &manifest) // A broken file has no scripts.
	return manifest.Scripts[name]
}

// recipe returns the rule for a target in a makefile or a justfile.
func recipe(file, target string) string {
	var rule strings.Builder
	inside := false
	for line := range strings.Lines(file) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if line[0] != '\t' && line[0] != ' ' {
			targets, _, isRule := strings.Cut(line, ":")
			inside = isRule && among(target, targets)
		}
		if inside {
			rule.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return rule.String()
}

var judgeName = text.Pattern(`(?i)test|check|verif|spec|smoke|lint|e2e|(?:^|[/.])ci\b`)

// IsNamedLikeAJudge reports whether a name, such as test.sh, says that it judges other code.
func IsNamedLikeAJudge(name string) bool { return judgeName().MatchString(name) }

// ScriptsOf lists the scripts whose exit status is a check's verdict. They need
// not exist. A program whose output is judged, as in `./tool | grep -q x`, is the
// work and not its judge. So is one in the card's paths, unless it is named like a test.
func ScriptsOf(check string, cardPaths []string) []Script {
	search := scriptSearch{folder: "."}
	search.list(shell.Parse(check))
	return slices.DeleteFunc(search.found, func(s Script) bool {
		isOurs := slices.ContainsFunc(cardPaths, func(pattern string) bool { return scope.Covers(pattern, s.Path) })
		return isOurs && s.Entry == "" && !IsNamedLikeAJudge(s.Path)
	})
}

// A scriptSearch follows a line through its changes of folder.
type scriptSearch struct {
	folder string
	found  []Script
}

func (f *scriptSearch) list(list []*syntax.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

func (f *scriptSearch) statement(s *syntax.Stmt) {
	if s.Background {
		return
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.Block:
		f.list(cmd.Stmts)
	case *syntax.Subshell:
		outer := f.folder
		f.list(cmd.Stmts)
		f.folder = outer
	case *syntax.BinaryCmd:
		isPipe := len(stages(s)) > 1
		if !isPipe || callOf(cmd.Y).isFilter() {
			f.statement(cmd.X)
		}
		f.statement(cmd.Y)
	case *syntax.CallExpr:
		if script, _, ok := inlineScript(s); ok {
			f.list(shell.Parse(script))
		} else if !savesOutput(s) || IsNamedLikeAJudge(strings.Join(append(callOf(s).args, callOf(s).program), " ")) {
			f.call(callOf(s))
		}
	}
}

// savesOutput reports whether s writes to a file, which another command may then judge.
func savesOutput(s *syntax.Stmt) bool {
	return slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool {
		return r.Op == syntax.RdrOut && shell.Literal(r.Word.Parts) != "/dev/null"
	})
}

func (f *scriptSearch) call(c call) {
	operands := c.operands()
	switch {
	case c.name == "cd" && len(operands) == 1:
		f.folder = f.resolve(operands[0])
	case among(c.name, "npm pnpm yarn bun") && len(operands) > 0:
		if len(operands) > 1 && among(operands[0], "run run-script") {
			operands = operands[1:]
		}
		f.add("package.json", operands[0])
	case c.name == "make" && len(c.args) > 1 && c.args[0] == "-C":
		for _, target := range operands[min(1, len(operands)):] {
			f.add(path.Join(c.args[1], "Makefile"), target)
		}
	case among(c.name, "make just"):
		file := map[string]string{"make": "Makefile", "just": "justfile"}[c.name]
		for _, target := range operands {
			f.add(file, target)
		}
	case c.isShell() || among(strings.TrimRight(c.name, "0123456789."), "python node ruby perl php lua tsx pwsh"):
		// With these options the interpreter runs a module, a line, or a suite of tests.
		isOther := !c.isShell() && (c.hasFlag("m") || c.hasFlag("e") || slices.Contains(c.args, "--test"))
		if len(operands) > 0 && !isOther && !c.hasFlag("c") && !c.hasFlag("n") {
			f.program(operands[0], c.args[slices.Index(c.args, operands[0])+1:])
		}
	case strings.Contains(c.program, "/"):
		f.program(c.program, c.args)
	}
}

// program adds a file that is run, unless the check is trying it out with some
// arguments, as in `./tool --version`.
func (f *scriptSearch) program(name string, args []string) {
	if len(args) == 0 || IsNamedLikeAJudge(name) || slices.ContainsFunc(args, IsNamedLikeAJudge) {
		f.add(name, "")
	}
}

func (f *scriptSearch) resolve(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(f.folder, name)
}

func (f *scriptSearch) add(name, entry string) {
	clean, err := scope.Clean(f.resolve(name))
	script := Script{clean, entry}
	if err == nil && !strings.ContainsAny(clean, shell.Unknown+"\n") && !slices.Contains(f.found, script) {
		f.found = append(f.found, script)
	}
}

// MayRunTests reports whether a check calls anything but the shell's small
// tools. If it does not, the project's tests are not what judges the work.
func MayRunTests(check string) bool {
	list := shell.Parse(check)
	return list == nil || slices.ContainsFunc(list, func(top *syntax.Stmt) bool {
		return anyStatement(top, func(s *syntax.Stmt) bool {
			c := callOf(s)
			return !c.isChore() && !c.isFilter() && !among(c.name, "[ test false grep egrep rg diff cmp git jq curl")
		})
	})
}
