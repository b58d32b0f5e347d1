package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// A manual is the examples of one Markdown file, by these rules:
//
//   - The sh blocks, and the "$ " lines of console blocks, run in order in one
//     shell. Each command must exit 0, or N if its line ends in "# exits N".
//   - A json block names its file, as in "json card.json", and a command must use it.
//   - Blocks marked no-run, and code in running text, must name real commands and flags.
type manual struct {
	script   string
	mentions []string
}

func readManual(t *testing.T, path string) manual {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var m manual
	var files []string
	_ = ast.Walk(parser.New().Parse(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if span, ok := n.(*ast.CodeSpan); ok && entering {
			m.mentions = append(m.mentions, span.Value.Value(source))
		}
		block, ok := n.(*ast.CodeBlock)
		if !ok || !entering || block.Info.IsEmpty() {
			return ast.WalkContinue, nil
		}
		code := block.Value.Str(source)
		switch language, mark, _ := strings.Cut(block.Info.Str(source), " "); {
		case mark == "no-run":
			m.mentions = append(m.mentions, strings.Split(code, "\n")...)
		case language == "sh" || language == "bash":
			m.script += code
		case language == "console":
			for line := range strings.Lines(code) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					m.script += command
				}
			}
		case language == "json" && mark == "":
			t.Errorf("a json block names no file, so nothing tests it:\n%s", code)
		case language == "json":
			files = append(files, mark)
			m.script += fmt.Sprintf("cat > %s <<'EXAMPLE'\n%sEXAMPLE\n", mark, code)
		}
		return ast.WalkContinue, nil
	})
	for _, name := range files {
		if strings.Count(m.script, name) < 2 {
			t.Errorf("no command uses %s", name)
		}
	}
	m.script = regexp.MustCompile(`(?m) +# exits (\d+)$`).ReplaceAllString(m.script, ` && status=0 || status=$$?; test $$status = $1`)
	return m
}

// runExamples runs a script in a new repository, after a script that prepares it.
func runExamples(t *testing.T, prepare, script string) ([]byte, error) {
	t.Helper()
	dir := t.TempDir()
	env, err := isolated(dir)
	if err != nil {
		t.Fatal(err)
	}
	const repository = "git init --quiet checkout\ncd checkout\necho A project. > README\ngit add README\ngit commit --quiet --message Begin\n"
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", repository+prepare+"\nset -x\n"+script)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, []string{"TMPDIR=" + dir})
	return cmd.CombinedOutput()
}

// helps holds the help of each command that was mentioned, since many are mentioned often.
type helps struct{ sync.Map }

// misnamed says what is wrong with a mention of a dipper command, if anything.
func (h *helps) misnamed(mention string) string {
	mention, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(mention), "$ "), " -- ")
	words := strings.Fields(mention)
	if len(words) < 2 || words[0] != "dipper" {
		return ""
	}
	var path []string
	help := h.of(path)
	for _, word := range words[1:] {
		if !strings.Contains(help, " [command]") || !regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString(word) {
			break
		}
		path = append(path, word)
		help = h.of(path)
		if !regexp.MustCompile(`Usage:\n  dipper ` + strings.Join(path, " ") + `\s`).MatchString(help) {
			return "there is no command " + strings.Join(path, " ")
		}
	}
	if end := slices.IndexFunc(words, func(word string) bool { return word == "|" || word == "&&" || word == "#" }); end >= 0 {
		words = words[:end]
	}
	for _, word := range words {
		if flag := regexp.MustCompile(`^--[a-z-]+`).FindString(word); flag != "" && !strings.Contains(help, flag+" ") {
			return "there is no flag " + flag
		}
	}
	return ""
}

func (h *helps) of(path []string) string {
	help, _ := h.LoadOrStore(strings.Join(path, " "), sync.OnceValue(func() string {
		out, _ := exec.Command("dipper", slices.Concat(path, []string{"--help"})...).Output()
		return string(out)
	}))
	return help.(func() string)()
}

func TestExamplesRun(t *testing.T) {
	t.Parallel()
	project, err := os.ReadFile(filepath.Join("testdata", "skills-project.sh"))
	if err != nil {
		t.Fatal(err)
	}
	top := filepath.Join("..", "..")
	// The README starts as a new user does: with no project.
	prepared := map[string]string{}
	for pattern, prepare := range map[string][]byte{"README*": nil, "docs/agents.md": project, "skills/*/*.md": project, "skills/*/references/*": project} {
		paths, _ := filepath.Glob(filepath.Join(top, pattern)) // The patterns are sound.
		for _, path := range paths {
			prepared[path] = string(prepare)
		}
	}
	if len(prepared) < 20 {
		t.Fatalf("only %d files were found", len(prepared))
	}
	var known helps
	for path, prepare := range prepared {
		t.Run(filepath.ToSlash(path[len(top)+1:]), func(t *testing.T) {
			t.Parallel()
			m := readManual(t, path)
			for _, mention := range m.mentions {
				if problem := known.misnamed(mention); problem != "" {
					t.Errorf("`%s`: %s", mention, problem)
				}
			}
			if out, err := runExamples(t, prepare, m.script); err != nil {
				t.Errorf("%v, after:\n%s", err, out[max(0, len(out)-1500):])
			}
		})
	}
}

func TestExamplesThatAreWrongFail(t *testing.T) {
	t.Parallel()
	for _, block := range []string{"dipper orient\ntrue", "dipper init # exits 1", "dipper orient # exits 1\ntrue", "dipper orient | cat"} {
		path := filepath.Join(t.TempDir(), "manual.md")
		if err := os.WriteFile(path, []byte("```sh\n"+block+"\n```\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := runExamples(t, "", readManual(t, path).script); err == nil {
			t.Errorf("%q passed", block)
		}
	}
	for _, mention := range []string{"dipper orientate", "dipper card finish CARD", "dipper start CARD --force"} {
		if new(helps).misnamed(mention) == "" {
			t.Errorf("%q passed", mention)
		}
	}
}
