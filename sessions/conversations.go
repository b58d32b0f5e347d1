package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationdb"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// ListConversationsRequest asks for the conversations that this machine keeps.
type ListConversationsRequest struct {
	// Client and Card, if they are set, keep only those of that client or on that card.
	Client skills.Harness `json:"client,omitempty"`
	Card   string         `json:"card,omitempty"`
	memory.Paging
}

// A ConversationList is a page of conversations, the latest first.
type ConversationList struct {
	Enabled       bool           `json:"enabled"`
	Conversations []Conversation `json:"conversations"`
	memory.Paged
}

// ListConversations reads what is new in every transcript, and lists the conversations.
func ListConversations(ctx context.Context, m *memory.Memory, req ListConversationsRequest) (ConversationList, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (ConversationList, error) {
		list := ConversationList{Enabled: conversations.Enabled(p), Conversations: []Conversation{}, Paged: project.PagedAt(req.Paging, 0)}
		card, err := project.View(ctx, p, func(v *index.View) (string, error) { return project.FindCardID(v, req.Card) })
		if err != nil || !list.Enabled && !conversationlog.Kept(p.Home) {
			return list, err
		}
		log, err := openSwept(ctx, p)
		if err != nil {
			return list, err
		}
		defer log.Close()
		page := project.PageFor(req.Paging)
		heads, total := log.List(conversationdb.Filter{Client: string(req.Client), Card: card}, page.Limit, page.Offset)
		list.Total = total
		for _, h := range heads {
			list.Conversations = append(list.Conversations, conversations.ListedOf(p, log, h))
		}
		return list, log.Err()
	})
}

func openSwept(ctx context.Context, p *project.Project) (*conversationlog.Log, error) {
	log, err := conversations.Open(ctx, p)
	if err != nil {
		return nil, err
	}
	if err := log.Sweep(ctx, nil); err != nil {
		log.Close()
		return nil, err
	}
	return log, nil
}

// ConversationRequest names a conversation: by its ref, or by the start of its id
// or of its client's.
type ConversationRequest struct {
	Conversation string `json:"conversation" need:""`
}

// A ConversationDetail is a conversation with what somebody who takes over needs of it.
type ConversationDetail struct {
	Conversation
	// Requests are the owner's, in their own words.
	Requests []string `json:"requests"`
	// Plan has a line for each step. It is empty if there was none.
	Plan string `json:"plan"`
	// Commands are the last few that did more than look around.
	Commands []ConversationCommand `json:"commands"`
	// Failure is null unless one of those failed, and has not passed since.
	Failure   *ConversationCommand `json:"failure"`
	LastWords string               `json:"lastWords"`
}

// A ConversationCommand is a command that an agent ran.
type ConversationCommand struct {
	Command string `json:"command"`
	// Outcome is empty if the transcript has no result.
	Outcome CommandOutcome `json:"outcome"`
	// ExitCode and the end of the Output are kept of a command that failed.
	ExitCode int    `json:"exitCode,omitempty"`
	Output   string `json:"output,omitempty"`
}

func commandOf(r conversation.Record) ConversationCommand {
	return ConversationCommand{Command: r.Text, Outcome: r.Outcome, ExitCode: r.Exit, Output: r.Output}
}

// ShowConversation sums up one conversation. Read gives the whole of it.
func ShowConversation(ctx context.Context, m *memory.Memory, req ConversationRequest) (ConversationDetail, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (ConversationDetail, error) {
		if !conversationlog.Kept(p.Home) {
			return ConversationDetail{}, conversationlog.Unknown(req.Conversation)
		}
		log, err := openSwept(ctx, p)
		if err != nil {
			return ConversationDetail{}, err
		}
		defer log.Close()
		h, err := log.Find(req.Conversation)
		if err != nil {
			return ConversationDetail{}, err
		}
		s := conversation.Summarize(log.Load(h.ID).Records)
		detail := ConversationDetail{
			Conversation: conversations.ListedOf(p, log, h), Requests: lists.NonNil(s.Requests), Plan: s.Plan,
			Commands: lists.NonNil(lists.Map(s.Commands, commandOf)), LastWords: s.LastWords,
		}
		detail.Files = lists.NonNil(log.Files(h.ID))
		if s.Failure != nil {
			detail.Failure = new(commandOf(*s.Failure))
		}
		return detail, log.Err()
	})
}

// A ForgottenConversation names what ForgetConversation has removed.
type ForgottenConversation struct {
	ID     string         `json:"id"`
	Ref    string         `json:"ref"`
	Client skills.Harness `json:"client"`
}

// ForgetConversation removes all that Dipper keeps of a conversation, and never
// reads it again. The client's own transcript stays.
func ForgetConversation(ctx context.Context, m *memory.Memory, req ConversationRequest) (ForgottenConversation, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (ForgottenConversation, error) {
		h, err := conversationlog.Forget(ctx, p.Home, req.Conversation)
		return ForgottenConversation{ID: h.ID, Ref: h.Ref(), Client: skills.Harness(h.Client)}, err
	})
}
