// Package demo builds a small project by running Dipper's real commands, in a
// checkout and a root of its own.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// A Step is one command of the demo, and what it printed.
type Step struct {
	// Caption opens a new part of the story.
	Caption string `json:"caption,omitempty"`
	Actor   string `json:"actor"`
	Command string `json:"command"`
	Output  string `json:"output"`
}

// A Tour is what the demo did, and where it left it.
type Tour struct {
	Dir      string `json:"dir"`
	Root     string `json:"root"`
	Checkout string `json:"checkout"`
	Steps    []Step `json:"steps"`
	// Commands are ways to look around.
	Commands []string `json:"commands"`
}

// Run plays the demo in dir, or in a temporary folder, telling watch of each
// step as it ends.
func Run(ctx context.Context, dir string, watch func(Step)) (Tour, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return Tour{}, err
	}
	s := &stage{ctx: ctx, watch: watch, tour: Tour{Dir: dir, Root: filepath.Join(dir, "memory"), Checkout: filepath.Join(dir, "gateway")}}
	s.at = s.tour.Checkout
	s.install()
	s.play()
	s.tour.Commands = append([]string{
		fmt.Sprintf(`export DIPPER_ROOT=%s PATH=%s:"$PATH"`, quote(s.tour.Root), quote(filepath.Dir(s.binary))),
		"cd " + quote(s.tour.Checkout),
	}, suggestions()...)
	return s.tour, s.err
}

func makeDir(dir string) (string, error) {
	if dir == "" {
		return os.MkdirTemp("", "dipper-demo-")
	}
	if err := os.Mkdir(dir, disk.DirMode); err != nil {
		return "", fault.Usage(fault.CodeInvalidInput, "%w", err).WithHint("give --dir a folder that does not exist yet")
	}
	return filepath.Abs(dir)
}

// A stage runs the demo's commands. After one fails, it runs no more.
type stage struct {
	ctx    context.Context //nolint:containedctx // A stage lives for one call of Run.
	watch  func(Step)
	tour   Tour
	binary string
	// at is the worktree in which commands run, and actor who runs them.
	at, actor string
	caption   string
	err       error
}

// install keeps a copy of this program with the demo: under `go run` it would
// be gone before anyone could look around.
func (s *stage) install() {
	self, err := os.Executable()
	var program []byte
	if err == nil {
		program, err = os.ReadFile(self)
	}
	s.binary = filepath.Join(s.tour.Dir, "bin", "dipper")
	if runtime.GOOS == "windows" {
		s.binary += ".exe"
	}
	s.err = errors.Join(err, disk.Replace(s.binary, program, false), os.Chmod(s.binary, disk.DirMode), os.Mkdir(s.at, disk.DirMode))
}

// scene opens a part of the story, in which actor is at the keyboard.
func (s *stage) scene(actor, caption string) { s.actor, s.caption = actor, caption }

// exec runs a program apart from the caller's own git settings, agent and
// memory, and returns what it printed.
func (s *stage) exec(wantExit int, stdin, program string, args ...string) string {
	if s.err != nil {
		return ""
	}
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir = s.at
	cmd.Stdin = strings.NewReader(stdin)
	callers := []string{"DIPPER_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "OPENCODE", "XDG_", "GIT_", "TYPESAFE_"}
	cmd.Env = slices.DeleteFunc(gitcmd.Environ(), func(kv string) bool {
		return slices.ContainsFunc(callers, func(prefix string) bool { return strings.HasPrefix(kv, prefix) })
	})
	// The demo runs set-up, so no variable may lead it to the caller's real home.
	cmd.Env = append(cmd.Env, "DIPPER_ROOT="+s.tour.Root, "DIPPER_ACTOR="+s.actor, "HOME="+s.tour.Dir, "USERPROFILE="+s.tour.Dir,
		"PATH="+filepath.Dir(s.binary)+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != wantExit {
		s.err = fmt.Errorf("the demo stopped at `%s %s`: %w", filepath.Base(program), strings.Join(args, " "), errors.Join(err, errors.New(string(out))))
	}
	return string(out)
}

func (s *stage) git(args ...string) {
	s.exec(0, "", "git", append([]string{"-c", "user.name=" + s.actor, "-c", "user.email=demo@example.invalid"}, args...)...)
}

func (s *stage) write(name, content string) {
	if s.err == nil {
		s.err = disk.Replace(filepath.Join(s.at, name), []byte(content), false)
	}
}

func (s *stage) commit(message string) {
	s.git("add", "--all")
	s.git("commit", "--quiet", "--message", message)
}

// dipper runs a Dipper command, and shows it.
func (s *stage) dipper(args ...string) { s.show(0, "", args...) }

func (s *stage) show(wantExit int, stdin string, args ...string) {
	out := s.exec(wantExit, stdin, s.binary, args...)
	if s.err != nil {
		return
	}
	command := "dipper"
	for _, arg := range args {
		command += " " + quote(arg)
	}
	step := Step{s.caption, s.actor, command, out}
	s.tour.Steps = append(s.tour.Steps, step)
	s.caption = ""
	s.watch(step)
}

// quote writes an argument as a POSIX shell would take it.
func quote(arg string) string {
	if !strings.ContainsAny(arg, " \t\n\"'\\$`;&|<>()*?#!") {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}
