//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A lab runs programs in a home of their own. After one fails, it runs no more.
type lab struct {
	ctx           context.Context //nolint:containedctx // There is one lab for the life of the program.
	dir           string
	env           []string
	rounds        int
	dipper, floor string
	err           error
}

func newLab(ctx context.Context, dir string, rounds int) *lab {
	l := &lab{ctx: ctx, dir: dir, rounds: rounds, dipper: filepath.Join(dir, "dipper"), floor: filepath.Join(dir, "floor")}
	l.env = append(os.Environ(), "CGO_ENABLED=0")
	l.run(call{args: []string{"go", "build", "-trimpath", "-o", dir, "./cmd/dipper", "./bench/floor"}})
	l.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "DIPPER_ROOT=" + filepath.Join(dir, "root"),
		// As under a coding agent, which is who calls Dipper most.
		"CLAUDECODE=1",
	}
	l.write(filepath.Join(dir, ".gitconfig"), "[user]\nname = Owner\nemail = owner@example.invalid\n[gc]\nauto = 0\n")
	return l
}

func (l *lab) check(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *lab) write(path, content string) {
	l.check(os.MkdirAll(filepath.Dir(path), 0o700))
	l.check(os.WriteFile(path, []byte(content), 0o600))
}

// A call is one run of a program.
type call struct {
	dir   string
	env   []string
	args  []string
	stdin io.Reader
}

func (c call) reading(stdin []byte) call {
	c.stdin = bytes.NewReader(stdin)
	return c
}

// run returns what a call printed, and how long its process took.
func (l *lab) run(c call) (string, time.Duration) {
	if l.err != nil {
		return "", 0
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(l.ctx, c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(l.env, c.env)
	cmd.Stdin = c.stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		l.err = fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, &stderr)
	}
	took := time.Since(start)
	return stdout.String(), took
}

// A trial is a command to time.
type trial struct {
	name string
	// call returns the call of a round. It may first run others, which are not timed.
	call  func(round int) call
	times []time.Duration
	// peak is the most memory that it held, in bytes.
	peak int64
}

func (t *trial) median() time.Duration {
	if t == nil || len(t.times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(t.times))[len(t.times)/2]
}

// race runs the trials in turn, round after round, so that a slow moment of the
// machine falls on all alike. A first round warms them up and takes their memory.
func (l *lab) race(what string, rounds int, trials ...*trial) {
	log.Printf("timing %s", what)
	syscall.Sync()
	self, err := os.Executable()
	l.check(err)
	for round := range rounds + 1 {
		for _, t := range trials {
			c := t.call(round)
			if round == 0 {
				c.args = append([]string{self, "-peak", "--"}, c.args...)
			}
			if out, took := l.run(c); round == 0 {
				t.peak, _ = strconv.ParseInt(strings.TrimSpace(out), 10, 64) // Empty after a failure.
			} else {
				t.times = append(t.times, took)
			}
		}
	}
}

// printPeak runs in a small process of its own, since a child's peak memory
// starts at that of its parent.
func printPeak(ctx context.Context, args []string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	_, err := fmt.Println(usage.Maxrss * unit)
	return err
}
