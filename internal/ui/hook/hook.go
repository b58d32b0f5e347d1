// Package hook speaks to the harnesses that run Dipper's hooks. Whatever goes
// wrong in here, the agent is free to go on or to stop, and the person is told.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// A payload is what Dipper uses of a harness's input.
type payload struct {
	SessionID       string            `json:"session_id"`
	Cwd             string            `json:"cwd"`
	BackgroundTasks []json.RawMessage `json:"background_tasks"`
	// Cursor runs Claude Code's hooks too, and sends these in place of the first two.
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
}

// inputPatience is how long a hook waits for input that a harness sends at once.
const inputPatience = 10 * time.Second

// read reads a harness's input, and moves a to the folder that it names.
func read(ctx context.Context, m *memory.Memory, stdin io.Reader) (payload, error) {
	type outcome struct {
		data []byte
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		data, err := input.ReadFile("-", stdin, "a hook's input", input.MaxRequest)
		done <- outcome{data, err}
	}()
	ctx, cancel := context.WithTimeout(ctx, inputPatience)
	defer cancel()
	var in outcome
	select {
	case in = <-done:
	case <-ctx.Done():
		in.err = errors.New("it never ended")
	}

	var p *payload
	source, err := input.Text(in.data)
	if err = cmp.Or(in.err, err); err == nil {
		err = json.Unmarshal([]byte(source), &p)
	}
	if err != nil || p == nil {
		return payload{}, fmt.Errorf("the hook's input is not the JSON object that a harness sends (%s)", fmt.Sprint(cmp.Or(err, errors.New("it is null"))))
	}
	for _, dir := range append([]string{p.Cwd}, p.WorkspaceRoots...) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			m.Dir = dir
			break
		}
	}
	return *p, nil
}

// Start answers the start of a conversation with the project's brief.
func Start(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) Reply {
	return guard(ctx, harness.Start, harness.Start.Deadline(), func(ctx context.Context) (Reply, error) {
		_, _ = read(ctx, &m, stdin) // Without it, the working folder serves.
		brief, err := sessions.StartHook(ctx, &m, from)
		return Reply{Context: brief}, err
	})
}

// Stop answers an agent that wants to stop. It fills in req from stdin, and
// gives the checks until timeout.
func Stop(ctx context.Context, m memory.Memory, req sessions.StopRequest, timeout time.Duration, stdin io.Reader) Reply {
	return guard(ctx, harness.Stop, timeout, func(ctx context.Context) (Reply, error) {
		p, err := read(ctx, &m, stdin)
		req.Conversation = cmp.Or(p.SessionID, p.ConversationID)
		req.BackgroundTasks = len(p.BackgroundTasks)
		req.Unreadable = err
		ruling, err := sessions.StopHook(ctx, &m, req)
		return Reply{Block: ruling.Reason, Notice: ruling.Notice}, err
	})
}

// grace is how long work may take to wind up after its deadline.
const grace = 2500 * time.Millisecond

// guard runs a hook's work, and turns an error, a panic or a hang into a reply.
func guard(ctx context.Context, h harness.Hook, timeout time.Duration, work func(context.Context) (Reply, error)) Reply {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan Reply, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- Failure(h, fmt.Errorf("dipper crashed: %v", cause))
			}
		}()
		reply, err := work(ctx)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("it timed out after %s", timeout)
		}
		if err != nil {
			reply = Failure(h, err)
		}
		done <- reply
	}()
	select {
	case reply := <-done:
		return reply
	case <-time.After(timeout + grace):
		return Failure(h, fmt.Errorf("it timed out after %s", timeout))
	}
}

// Failure returns the reply of a hook that could not do its work.
func Failure(h harness.Hook, err error) Reply {
	why := text.Line(err.Error(), 600)
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Hint != "" {
		why += " (" + f.Hint + ")"
	}
	if h == harness.Start {
		return Reply{Notice: "Dipper could not brief the agent: " + why + "."}
	}
	return Reply{Notice: "Dipper let the agent stop unchecked: " + why + ". The goal is not met."}
}
