package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
)

// runOnTerminal hands the terminal to another program until it ends.
func (e *env) runOnTerminal(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = e.stdin, e.stderr, e.stderr
	return cmd.Run()
}

// pickNumbered asks for one of labels by its number, until it gets one or an empty line.
func (e *env) pickNumbered(ctx context.Context, question string, labels []string) (int, bool) {
	p := e.printer(e.stderr)
	for i, label := range labels {
		p.line("%s %s", p.cyan(fmt.Sprintf("%2d", i+1)), label)
	}
	_ = p.flush() // Without the list, the answer will be an empty line.
	in := bufio.NewScanner(e.stdin)
	for {
		answer, err := e.prompt(ctx, in, fmt.Sprintf("%s [1-%d]", question, len(labels)))
		if err != nil || answer == "" {
			return 0, false
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(labels) {
			return n - 1, true
		}
	}
}

// meter returns how to show the latest line of a long transfer on the terminal,
// and how to erase it. Without a terminal, show is nil.
func (e *env) meter() (show func(string), erase func()) {
	if !isTerminal(e.stderr) {
		return nil, func() {}
	}
	const width, quick = 72, 300 * time.Millisecond
	began, shown := time.Now(), false
	show = func(line string) {
		if time.Since(began) > quick {
			shown = true
			fmt.Fprintf(e.stderr, "%-*s\r", width, text.Line(line, width))
		}
	}
	return show, func() {
		if shown {
			fmt.Fprintf(e.stderr, "%*s\r", width, "")
		}
	}
}

// remark tells how things are going, on standard error.
func (e *env) remark(s string) {
	p := e.printer(e.stderr)
	p.line("%s", p.dim(s))
	_ = p.flush() // A remark must not fail its command.
}

// prompt asks on the terminal, and returns the line that is typed. The error is
// io.EOF at the end of input.
func (e *env) prompt(ctx context.Context, in *bufio.Scanner, question string) (string, error) {
	fmt.Fprint(e.stderr, question, " ")
	// A read cannot be interrupted, so it must not be what Ctrl-C waits for.
	answered := make(chan bool, 1)
	go func() { answered <- in.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-answered:
		if !ok {
			return "", io.EOF
		}
		return strings.TrimSpace(in.Text()), nil
	}
}
