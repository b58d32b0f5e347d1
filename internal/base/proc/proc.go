// Package proc runs other people's commands: under a deadline, in a process
// group that ends with them, and with bounded output.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// Nested is set in the environment of every command run here. Dipper's hooks do
// nothing under it, so that a check, a judge or a juror cannot set them off.
const Nested = "DIPPER_NESTED"

// A Command is a program to run once.
type Command struct {
	// Args is the program and its arguments. Shell makes them for a command line.
	Args []string
	Dir  string
	// Env is added to this process's environment.
	Env []string
	// Stdin is all of its input.
	Stdin []byte
	// Timeout is how long it may run. Zero leaves that to the context.
	Timeout time.Duration
	// Keep is how many bytes are kept from each end of its output.
	Keep int
	// Apart keeps standard error out of Output.
	Apart bool
	// Reader, unless it is nil, is also given all that goes to Output, as it comes.
	Reader io.Writer
}

// An Ending is how a command came to stop.
type Ending int

// The zero Ending is the one that proves nothing.
const (
	NotLaunched Ending = iota
	TimedOut
	Interrupted
	Exited
)

// A Result is what became of a command.
type Result struct {
	Ending Ending
	// ExitCode is -1 unless the command exited by itself.
	ExitCode int
	// Err says why it was NotLaunched.
	Err      error
	Duration time.Duration
	Output   Output
	// Stderr is filled only for a command run Apart.
	Stderr Output
}

// Passed reports whether the command ran to its end and exited 0.
func (r Result) Passed() bool { return r.Ending == Exited && r.ExitCode == 0 }

// Outcome says in a few words how the command ended.
func (r Result) Outcome() string {
	switch r.Ending {
	case Exited:
		if r.ExitCode < 0 {
			return "killed by a signal"
		}
		return fmt.Sprintf("exit %d", r.ExitCode)
	case TimedOut:
		return "timed out after " + r.Duration.Round(100*time.Millisecond).String()
	case Interrupted:
		return "interrupted"
	default:
		return fmt.Sprintf("could not be launched: %v", r.Err)
	}
}

// Run runs c to its end. Whatever it started is ended with it.
func Run(ctx context.Context, c Command) Result {
	r := Result{ExitCode: -1, Output: Output{keep: c.Keep}, Stderr: Output{keep: c.Keep}}
	limited, cancel := context.WithCancel(ctx)
	if c.Timeout > 0 {
		cancel()
		limited, cancel = context.WithTimeout(ctx, c.Timeout)
	}
	defer cancel()

	cmd := exec.CommandContext(limited, c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(append(gitcmd.Environ(), Nested+"=1"), c.Env...)
	cmd.Stdout = &r.Output
	if c.Reader != nil {
		cmd.Stdout = io.MultiWriter(&r.Output, c.Reader)
	}
	cmd.Stderr = cmd.Stdout
	if c.Apart {
		cmd.Stderr = &r.Stderr
	}
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	Group(cmd)
	// A child left in the background may hold the output open for ever.
	cmd.WaitDelay = 500 * time.Millisecond

	started := time.Now()
	r.Err = cmd.Start()
	if r.Err == nil {
		_ = cmd.Wait() // The process's state tells all that matters.
		_ = cmd.Cancel()
		r.Ending = Exited
		r.ExitCode = cmd.ProcessState.ExitCode()
	}
	r.Duration = time.Since(started)
	if cause := limited.Err(); cause != nil && (r.ExitCode != 0 || r.Ending != Exited) {
		r.Ending, r.ExitCode, r.Err = Interrupted, -1, nil
		if errors.Is(cause, context.DeadlineExceeded) {
			r.Ending = TimedOut
		}
	}
	return r
}
