// Package hook speaks to the harnesses that run Dipper's hooks. Whatever goes
// wrong in here, the agent is free to go on or to stop.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// Start answers the start of a conversation, or of a subagent, with the project's brief.
func Start(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) Reply {
	return guard(ctx, harness.Start, harness.Start.Deadline(), func(ctx context.Context) (Reply, error) {
		p, _ := read(ctx, &m, stdin) // Without it, the working folder serves.
		brief, err := sessions.StartHook(ctx, &m, sessions.StartHookRequest{
			Harness: from, Conversation: p.conversation(), Transcript: p.transcript(),
			Compacted: p.Source == "compact", Subagent: p.inSubagent(),
		})
		event := "SessionStart"
		if p.Event == "SubagentStart" {
			event = p.Event
		}
		return Reply{Context: brief, Event: event}, err
	})
}

// Prompt answers the owner's prompt with what memory has on it.
func Prompt(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) Reply {
	return remind(ctx, &m, harness.Prompt, from, stdin, func(ctx context.Context, p payload) (sessions.Reminder, error) {
		return sessions.PromptHook(ctx, &m, sessions.PromptRequest{Harness: from, Conversation: p.listener(), Prompt: p.ownersWords()})
	})
}

// Tool answers a tool's result with what memory has on its files, or on its failure.
func Tool(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) Reply {
	return remind(ctx, &m, harness.Tool, from, stdin, func(ctx context.Context, p payload) (sessions.Reminder, error) {
		return sessions.ToolHook(ctx, &m, p.toolRequest(from, m.Dir))
	})
}

func remind(ctx context.Context, m *memory.Memory, h harness.Hook, from harness.Name, stdin io.Reader,
	recall func(context.Context, payload) (sessions.Reminder, error),
) Reply {
	return guard(ctx, h, h.Deadline(), func(ctx context.Context) (Reply, error) {
		p, err := read(ctx, m, stdin)
		if err != nil {
			return Reply{}, err
		}
		reminder, err := recall(ctx, p)
		// A client drops a reply that names another event than the one it sent.
		return Reply{Context: reminder.Text, Event: cmp.Or(p.Event, from.Event(h))}, err
	})
}

// End takes note that a conversation has been closed. It never has anything to say.
func End(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) Reply {
	return guard(ctx, harness.End, harness.End.Deadline(), func(ctx context.Context) (Reply, error) {
		p, err := read(ctx, &m, stdin)
		if err != nil {
			return Reply{}, err
		}
		_, err = sessions.ReportConversation(ctx, &m, sessions.ConversationReport{
			Harness: from, ID: p.conversation(), Transcript: p.transcript(), Moment: sessions.MomentClosed,
		})
		return Reply{}, err
	})
}

// Stop answers an agent that wants to stop. It fills in req from stdin, and
// gives the checks until timeout.
func Stop(ctx context.Context, m memory.Memory, req sessions.StopRequest, timeout time.Duration, stdin io.Reader) Reply {
	return guard(ctx, harness.Stop, timeout, func(ctx context.Context) (Reply, error) {
		p, err := read(ctx, &m, stdin)
		req.Conversation = p.conversation()
		req.BackgroundTasks = len(p.BackgroundTasks)
		req.Unreadable = err
		ruling, err := sessions.StopHook(ctx, &m, req)
		return Reply{Block: ruling.Reason, Notice: ruling.Notice}, err
	})
}

// grace is how long a hook's work may take to wind up after its deadline.
func grace(h harness.Hook) time.Duration {
	if h.Basic() {
		return 2500 * time.Millisecond
	}
	return 0 // It has started no process that must be ended.
}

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
	case <-time.After(timeout + grace(h)):
		return Failure(h, fmt.Errorf("it timed out after %s", timeout))
	}
}

// Failure returns the reply of a hook that could not do its work. Those that run
// many times in a turn stay silent: the start hook has said what is wrong.
func Failure(h harness.Hook, err error) Reply {
	if !h.Basic() {
		return Reply{}
	}
	why := text.Line(err.Error(), 600)
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Hint != "" {
		why += " (" + f.Hint + ")"
	}
	if h == harness.Start {
		return Reply{Notice: "Dipper could not brief the agent: " + why + "."}
	}
	return Reply{Notice: "Dipper let the agent stop unchecked: " + why + ". The goal is not met."}
}
