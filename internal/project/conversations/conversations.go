// Package conversations brings what agents said and did on this machine into
// briefs, recall and cards. Where conversations are off it costs one failed open,
// and a failure in here is a warning: it never fails the command that asked.
package conversations

import (
	"context"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationlog"
)

// Enabled reports whether a project's transcripts are read.
func Enabled(p *project.Project) bool { return conversationlog.SettingsOf(p.Home).Recall().Enabled }

// Open opens the project's log as it is, enabled or not.
func Open(ctx context.Context, p *project.Project) (*conversationlog.Log, error) {
	log, err := conversationlog.Open(ctx, p.Home, p.Checkout, conversationlog.Hasty)
	if err != nil {
		return nil, err
	}
	log.Now = p.Now
	return log, nil
}

// consult returns what ask makes of the log, or zero if conversations are off or unreadable.
func consult[R any](ctx context.Context, p *project.Project, ask func(*conversationlog.Log) (R, error)) (answer R) {
	if !Enabled(p) {
		return answer
	}
	log, err := Open(ctx, p)
	if err != nil {
		warn(p, err)
		return answer
	}
	defer log.Close()
	found, err := ask(log)
	if err == nil {
		err = log.Err()
	}
	if err != nil {
		warn(p, err)
		return answer
	}
	return found
}

// consultFresh is consult after a glance at the transcripts.
func consultFresh[R any](ctx context.Context, p *project.Project, ask func(*conversationlog.Log) R) R {
	return consult(ctx, p, func(log *conversationlog.Log) (answer R, err error) {
		complete, err := log.Glance(ctx)
		if err != nil {
			return answer, err
		}
		if !complete {
			p.Warnf("some transcripts are still unread; `dipper conversation list` reads them all")
		}
		return ask(log), nil
	})
}

func warn(p *project.Project, err error) {
	p.Warnf("conversations are left out (see `dipper doctor`): %v", err)
}

// CatchUp reads what is new, so that the claims of conversations that have ended are known.
func CatchUp(ctx context.Context, p *project.Project) {
	consultFresh(ctx, p, func(*conversationlog.Log) struct{} { return struct{}{} })
}

// Alive reports whether a conversation's client is known to be running.
func Alive(h conversation.Head) bool {
	return h.Process != "" && proc.PresenceOf(h.Process) == proc.Alive
}

// Name returns a conversation's ref with its client, as in "conversation:5d41402a of Codex".
func Name(h conversation.Head) string { return h.Ref() + " of " + harness.Name(h.Client).Title() }

// lookBack is how many of a worktree's last conversations are considered.
const lookBack = 6

// callerAmong returns the conversation that the caller is in, or zero. heads are
// those of its worktree, the latest first.
func callerAmong(p *project.Project, heads []conversation.Head) conversation.Head {
	for _, h := range heads {
		if isCaller(p, h) {
			return h
		}
	}
	return conversation.Head{}
}

func isCaller(p *project.Project, h conversation.Head) bool {
	if p.Caller.Conversation != "" {
		return h.ClientID == p.Caller.Conversation
	}
	// An MCP server may be told no id, and Gemini CLI's shell never is.
	client := harness.Name(h.Client)
	if h.Process != "" {
		return h.Process == proc.FindAncestor(h.Client)
	}
	return client == harness.Gemini && p.Caller.Agent == client.Actor() && h.Ending(p.Now(), false) == conversation.Running
}

// Claim records that the caller's conversation, if it is in one, works on a card.
func Claim(ctx context.Context, p *project.Project, card, work string) {
	consult(ctx, p, func(log *conversationlog.Log) (struct{}, error) {
		own := callerAmong(p, log.Latest(p.Checkout.Top, lookBack))
		// The transcript may lag behind the call.
		for _, client := range harness.All() {
			if own.ID == "" && client.Actor() == p.Caller.Agent {
				own.Client, own.ClientID = string(client), p.Caller.Conversation
			}
		}
		if own.ClientID == "" {
			return struct{}{}, nil
		}
		return struct{}{}, log.Claim(own.Client, own.ClientID, card, work)
	})
}
