package conversationlog

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/rules/conversation"
)

// A Moment is a point in a conversation of which a hook tells.
type Moment string

// Choices lists the moments.
func (Moment) Choices() []string { return []string{string(Opened), string(Compacted), string(Closed)} }

// The moments.
const (
	// Opened is the start of a conversation, new or resumed.
	Opened    Moment = "opened"
	Compacted Moment = "compacted"
	Closed    Moment = "closed"
)

// A Report is what a hook knows of its conversation.
type Report struct {
	Client   harness.Name
	ClientID string
	Moment   Moment
	// Transcript is its path, if the client tells it.
	Transcript string
	// Process is a token from proc.FindAncestor, if the client's was found.
	Process string
}

// Report reads a hook's transcript, and adds what only the hook can tell.
func (l *Log) Report(ctx context.Context, r Report) error {
	ch := change{client: string(r.Client), clientID: r.ClientID}
	pointed := l.DB.SourcesOf(ch.id())
	if filepath.IsAbs(r.Transcript) && r.Client != harness.OpenCode {
		pointed = append(pointed, l.DB.Source(transcript.Source{Client: r.Client, Path: filepath.Clean(r.Transcript)}))
	}
	if _, err := l.glance(ctx, pointed); err != nil {
		return err
	}

	var record conversation.Record
	switch r.Moment {
	case Opened:
		record = l.mark(conversation.Opened)
	case Compacted:
		record = l.mark(conversation.Compaction)
	case Closed:
		record = l.mark(conversation.Closed)
	}
	// The hook comes after all that was read, whatever the client's clock said.
	record.At = max(record.At, l.Load(ch.id()).Last.UnixMilli())
	ch.records = []conversation.Record{record}
	// Not every client records its branch.
	branch, _ := l.checkout.Position(ctx)
	ch.amend = func(h *conversation.Head) {
		h.Worktree = cmp.Or(h.Worktree, l.checkout.Top)
		if r.Moment == Opened && h.Branch == "" && !h.BranchErased {
			h.Branch = keptBranch(branch)
		}
		h.Process = r.Process
		if r.Moment == Closed {
			h.Process = ""
		}
	}
	return l.apply([]change{ch}, func() {})
}
