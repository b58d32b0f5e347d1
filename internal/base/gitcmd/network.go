package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// With returns g with settings, each "key=value", that outrank the user's.
func (g Git) With(settings ...string) Git {
	g.Args = slices.Clone(g.Args)
	for _, s := range settings {
		g.Args = append(g.Args, "-c", s)
	}
	return g
}

// WithHidden is With for settings that must be in no argument list. They follow
// any that the environment already carries. Call it once.
func (g Git) WithHidden(settings ...[2]string) Git {
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // Unset is none.
	g.Env = slices.Clone(g.Env)
	for _, s := range settings {
		g.Env = append(g.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s[1]))
		n++
	}
	g.Env = append(g.Env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
	return g
}

// ErrStalled is the error of a transfer that has stopped showing signs of life.
var ErrStalled = errors.New("the transfer stalled")

// A transfer has no deadline of its own, since a large one may rightly be long.
// It must begin within firstWord, and then not fall silent for longer than lull.
const (
	firstWord = 20 * time.Second
	lull      = 5 * time.Minute
)

// Transfer is Run for a command that talks to a remote. Its helpers end with
// it. progress, which may be nil, is given each line of git's meters.
func (g Git) Transfer(ctx context.Context, progress func(string), args ...string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	chatter := &chatter{progress: progress, silence: time.AfterFunc(firstWord, func() { cancel(ErrStalled) })}
	defer chatter.silence.Stop()

	cmd := g.With("http.lowSpeedLimit=1", "http.lowSpeedTime=60").Command(ctx, args...)
	cmd.Env = append(cmd.Env, "GCM_INTERACTIVE=never")
	cmd.Stderr = chatter
	sweep := apart(cmd)
	out, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	// A connection that ssh keeps open for later use holds the output open too.
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return out, nil
	case ctx.Err() != nil:
		sweep()
		return nil, fmt.Errorf("git %s: %w", args[0], context.Cause(ctx))
	case exited:
		chatter.endLine('\n')
		return out, &Error{args[0], exit.ExitCode(), strings.Join(chatter.said, "\n")}
	}
	return nil, NotStarted(err)
}

// chatter parts what a transfer prints into its meters and its last messages.
type chatter struct {
	progress func(string)
	silence  *time.Timer
	line     []byte
	said     []string
}

func (c *chatter) Write(p []byte) (int, error) {
	const longest = 500
	c.silence.Reset(lull)
	for _, b := range p {
		if b == '\r' || b == '\n' {
			c.endLine(b)
		} else if len(c.line) < longest {
			c.line = append(c.line, b)
		}
	}
	return len(p), nil
}

func (c *chatter) endLine(end byte) {
	const most = 12
	line := string(bytes.TrimSpace(c.line))
	c.line = c.line[:0]
	switch plain := strings.TrimPrefix(line, "remote: "); {
	case strings.Contains(line, "% (") || strings.Contains(line, " objects: ") && (end == '\r' || strings.HasSuffix(line, "done.")):
		if c.progress != nil {
			c.progress(plain)
		}
	case line != "" && !strings.HasPrefix(plain, "Total ") && !strings.HasPrefix(plain, "Delta compression"):
		c.said = append(c.said[max(0, len(c.said)+1-most):], line)
	}
}
