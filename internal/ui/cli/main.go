// Package cli is the command line. Each command parses, calls the application
// layer once, and renders the result.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/dipper/dipper/internal/base/fault"
)

// Main runs the command that this process was started with, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, as if none were caught.
	context.AfterFunc(ctx, stop)

	args := os.Args[1:]
	if len(args) > 0 && args[0] == "--version" {
		args[0] = "version"
	}
	e := newEnv()
	root := newRoot(e, strings.Join(args[:min(len(args), 1)], ""))
	root.SetArgs(shieldText(args))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = fault.Environment(fault.CodeInterrupted, "interrupted").WithHint("run the command again; a write is stored whole or not at all")
	}
	// Parsing may have failed before it reached --json.
	if end := slices.Index(append(args, "--"), "--"); slices.Contains(args[:end], "--json") {
		e.json = true
	}
	return e.fail(fault.From(err))
}

// An exitCode ends a command that has said all it has to say.
type exitCode int

func (exitCode) Error() string { return "the command has printed its outcome" }

// shield marks an argument as text. No real argument can hold it.
const shield = "\x00"

// shieldText keeps text such as "- first point" from being read as flags: no
// flag has a space in its name.
func shieldText(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1], "-") && args[i-1] != "--json" && args[i-1] != "--offline" && !strings.Contains(args[i-1], "=")
		if strings.HasPrefix(arg, "-") && strings.ContainsAny(name, " \n") && !mayBeValue {
			args[i] = shield + arg
		}
	}
	return args
}

// fail reports an error, and returns its exit code.
func (e *env) fail(f *fault.Error) int {
	p := e.printer(e.stderr)
	p.line("%s %s", p.red("error:"), f.Message)
	for _, reason := range f.Reasons {
		p.line("  - %s", reason)
	}
	if f.Hint != "" {
		p.line("%s %s", p.yellow("hint:"), f.Hint)
	}
	_ = p.flush() // There is nowhere left to report it.
	if e.json {
		_ = writeJSON(e.stdout, struct {
			Error *fault.Error `json:"error"`
		}{f})
	}
	return f.Exit
}
