package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/store/conversationdb"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// EnableConversationsRequest asks for the project's transcripts to be read from now on.
type EnableConversationsRequest struct {
	// Homes says where the clients keep them.
	Homes skills.Homes `json:"-"`
	// Progress, which may be nil, is told how many of the unread transcripts are done.
	Progress func(done, total int) `json:"-"`
}

// A ConversationStatus says whether transcripts are read, and what is kept of them.
type ConversationStatus struct {
	Enabled bool `json:"enabled"`
	// Changed is false if it was so already.
	Changed bool `json:"changed"`
	Total   int  `json:"total"`
	// Clients has those of which there are conversations.
	Clients []ClientCount `json:"clients"`
}

// A ClientCount says how many conversations are one client's.
type ClientCount struct {
	Client skills.Harness `json:"client"`
	Total  int            `json:"total"`
}

// EnableConversations lets Dipper read the transcripts of this repository and its
// worktrees, and reads those that there are.
func EnableConversations(ctx context.Context, m *memory.Memory, req EnableConversationsRequest) (ConversationStatus, error) {
	if req.Homes.User == "" {
		return ConversationStatus{}, fault.Environment(fault.CodeNoHome, "there is no home folder in which to look for transcripts").WithHint("set HOME")
	}
	return project.UseUnchecked(ctx, m, func(p *project.Project) (ConversationStatus, error) {
		log, changed, err := conversationlog.Enable(ctx, p.Home, p.Checkout, transcript.HomesOf(req.Homes))
		if err != nil {
			return ConversationStatus{}, err
		}
		defer log.Close()
		log.Now = p.Now
		if err := log.Sweep(ctx, req.Progress); err != nil {
			return ConversationStatus{}, err
		}
		if err := log.Unsaved(); err != nil {
			return ConversationStatus{}, err
		}
		return statusOf(log, changed), log.Err()
	})
}

// DisableConversations stops the reading of transcripts, and leaves conversations
// out of briefs and recall. What was read is kept.
func DisableConversations(ctx context.Context, m *memory.Memory, _ struct{}) (ConversationStatus, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (ConversationStatus, error) {
		changed, err := conversationlog.Disable(ctx, p.Home)
		status := ConversationStatus{Changed: changed, Clients: []ClientCount{}}
		if err != nil || !conversationlog.Kept(p.Home) {
			return status, err
		}
		log, err := conversations.Open(ctx, p)
		if err != nil {
			p.Warnf("cannot count the conversations that are kept: %v", err)
			return status, nil
		}
		defer log.Close()
		return statusOf(log, changed), log.Err()
	})
}

func statusOf(log *conversationlog.Log, changed bool) ConversationStatus {
	status := ConversationStatus{Enabled: log.Settings.Enabled, Changed: changed, Clients: []ClientCount{}}
	for _, client := range harness.All() {
		if total := log.DB.Count(conversationdb.Filter{Client: string(client)}); total > 0 {
			status.Total += total
			status.Clients = append(status.Clients, ClientCount{Client: client, Total: total})
		}
	}
	return status
}

// The moments of which a hook tells.
const (
	// MomentOpened is the start of a conversation, new or resumed.
	MomentOpened    = conversationlog.Opened
	MomentCompacted = conversationlog.Compacted
	MomentClosed    = conversationlog.Closed
)

// A ConversationReport is what a hook knows of the conversation in which it runs.
type ConversationReport struct {
	Harness skills.Harness `json:"harness"`
	// ID is the client's for the conversation.
	ID string `json:"id" limit:"title"`
	// Transcript is its path, if the client tells it.
	Transcript string `json:"transcript,omitempty"`
	Moment     Moment `json:"moment" need:""`
}

// ReportConversation takes in what only a hook can tell: that a conversation has
// opened, was compacted or has closed, and which process holds it. It does nothing
// where no project is linked, or conversations are off.
func ReportConversation(ctx context.Context, m *memory.Memory, req ConversationReport) (struct{}, error) {
	c, err := checkout.Find(ctx, m.Dir)
	if err != nil || c.Project == "" || req.ID == "" || req.Harness == "" {
		return struct{}{}, nil // Most repositories that git cannot read have nothing to do with Dipper.
	}
	return project.Use(ctx, m, &req, func(p *project.Project) (struct{}, error) {
		if !conversations.Enabled(p) {
			return struct{}{}, nil
		}
		log, err := conversations.Open(ctx, p)
		if err != nil {
			return struct{}{}, err
		}
		defer log.Close()
		return struct{}{}, log.Report(ctx, conversationlog.Report{
			Client: req.Harness, ClientID: req.ID, Moment: req.Moment, Transcript: req.Transcript, Process: proc.FindAncestor(string(req.Harness)),
		})
	})
}
