// Package gitcmd runs git the one way that is safe here: with a deadline, with
// no prompts or optional locks, and without another repository's environment.
package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
)

// Deadline bounds a call whose context has no deadline of its own.
const Deadline = 2 * time.Minute

// A Git runs commands on one repository.
type Git struct {
	Dir string
	// Args come before each command's own.
	Args []string
	// Env is added to the environment.
	Env []string
}

// Checkout returns a Git for the user's repository around dir.
func Checkout(dir string) Git { return Git{Dir: dir} }

// Store returns a Git for one of Dipper's bare repositories, to which the
// user's hooks, signing and automatic maintenance do not apply.
func Store(dir string) Git {
	return Git{Dir: dir, Args: []string{
		"--git-dir=.", "--no-replace-objects",
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false",
		"-c", "commit.gpgSign=false", "-c", "push.gpgSign=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false",
		// On macOS git's own method leaves data in the drive's cache.
		"-c", "core.fsync=all", "-c", "core.fsyncMethod=fsync",
	}}
}

// Environ returns this process's environment without the variables by which a
// git hook is tied to its repository.
func Environ() []string {
	tied := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
		"GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_REPLACE_REF_BASE",
		"GIT_IMPLICIT_WORK_TREE", "GIT_INTERNAL_SUPER_PREFIX",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	}
	return slices.DeleteFunc(os.Environ(), func(kv string) bool {
		name, _, _ := strings.Cut(kv, "=")
		return slices.Contains(tied, name)
	})
}

// Command prepares a command for a caller that needs its pipes. It ends with ctx.
func (g Git) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.Args, args)...)
	cmd.Dir = g.Dir
	cmd.Env = slices.Concat(Environ(), []string{
		"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C",
	}, g.Env)
	cmd.WaitDelay = time.Second
	return cmd
}

// Run returns what the command printed.
func (g Git) Run(ctx context.Context, args ...string) ([]byte, error) {
	return g.Feed(ctx, nil, args...)
}

// Line returns what the command printed, without the final line end.
func (g Git) Line(ctx context.Context, args ...string) (string, error) {
	out, err := g.Run(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Feed is Run with stdin as the command's input.
func (g Git) Feed(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, Deadline)
		defer cancel()
	}
	var stderr bytes.Buffer
	cmd := g.Command(ctx, args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, &Error{args[0], exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	return nil, NotStarted(err)
}

// NotStarted explains why git could not be launched.
func NotStarted(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return fault.Environment(fault.CodeNoGit, "git is not on PATH").WithHint("install git 2.36 or later")
	}
	return fmt.Errorf("start git: %w", err)
}

// An Error is a git command that ran and failed.
type Error struct {
	Command string
	Exit    int
	Stderr  string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit %d", e.Command, e.Exit)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Exited reports whether err is git's own exit with the given code.
func Exited(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Exit == code
}

// Fields splits output whose items each end in a NUL.
func Fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
