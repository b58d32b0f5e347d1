package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// An env is the process around a command, and the flags that every command takes.
type env struct {
	stdin, stdout, stderr *os.File

	json  bool
	root  string
	actor string
	// project is the value of --project, or nil without it.
	project *string
}

func newEnv() *env { return &env{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr} }

// projectFlag adds --project. An empty value must not mean this folder's
// project, since a script whose variable is unset would then write to that.
func (e *env) projectFlag(flags *pflag.FlagSet) {
	flags.Func("project", "work on the project with this `NAME` or id, from any folder", func(name string) error {
		e.project = &name
		return nil
	})
}

// chosenMemory returns the memory as seen from the project that --project
// names, or else from the caller's folder.
func (e *env) chosenMemory(ctx context.Context) (*memory.Memory, error) {
	m, err := e.memory()
	if err != nil || e.project == nil {
		return m, err
	}
	return memory.InProject(ctx, m, *e.project)
}

// memory returns the memory as seen from the caller's folder.
func (e *env) memory() (*memory.Memory, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, fault.Environment(fault.CodeNoFolder, "the working folder is gone: %w", err).WithHint("change to your checkout")
	}
	root, err := e.rootDir()
	if err != nil {
		return nil, err
	}
	m := &memory.Memory{
		Root: root, Dir: dir, Now: time.Now, Warn: e.warn, Sync: syncing(),
		Caller: memory.Caller{
			Flag: e.actor, Env: os.Getenv("DIPPER_ACTOR"), Agent: agent().Actor(), Conversation: conversation(), Trusted: true,
			CI:    ciRun(),
			Login: cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME")),
		},
	}
	skills.FollowUpgrade(m)
	return m, nil
}

func (e *env) rootDir() (string, error) {
	root := cmp.Or(e.root, os.Getenv("DIPPER_ROOT"))
	if data := os.Getenv("XDG_DATA_HOME"); root == "" && filepath.IsAbs(data) {
		root = filepath.Join(data, "dipper")
	}
	if root == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fault.Environment(fault.CodeNoRoot, "there is no home folder to keep memory in: %w", err).
				WithHint("set DIPPER_ROOT, or pass --root")
		}
		root = filepath.Join(home, ".local", "share", "dipper")
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return "", fmt.Errorf("find the root: %w", err)
	}
	return root, nil
}

// agent returns the client in whose shell this process runs, if any. A nested
// agent inherits the outer one's variables; Claude Code comes last because it
// is the one that most often starts the others.
func agent() harness.Name {
	switch {
	case os.Getenv("CODEX_THREAD_ID") != "" || os.Getenv("CODEX_SESSION_ID") != "":
		return harness.Codex
	case os.Getenv("GEMINI_CLI") != "":
		return harness.Gemini
	case os.Getenv("COPILOT_CLI") != "":
		return harness.Copilot
	case os.Getenv("OPENCODE") != "":
		return harness.OpenCode
	case os.Getenv("CLAUDECODE") != "":
		return harness.Claude
	}
	return ""
}

// conversation returns the id under which that agent's hooks will run, if it
// tells its shell. Gemini CLI does not, and for OpenCode Dipper's plugin does.
func conversation() string {
	switch agent() {
	case harness.Codex:
		return cmp.Or(os.Getenv("CODEX_THREAD_ID"), os.Getenv("CODEX_SESSION_ID"))
	case harness.Gemini:
		return ""
	case harness.Copilot:
		return os.Getenv("COPILOT_AGENT_SESSION_ID")
	case harness.OpenCode:
		return os.Getenv("OPENCODE_SESSION_ID")
	default:
		return os.Getenv("CLAUDE_CODE_SESSION_ID")
	}
}

func (e *env) warn(message string) {
	p := e.printer(e.stderr)
	p.line("%s %s", p.yellow("warning:"), message)
	_ = p.flush() // A warning must not fail its command.
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// interactive reports whether there is a person to ask.
func (e *env) interactive() bool { return !e.json && isTerminal(e.stdin) && isTerminal(e.stderr) }
