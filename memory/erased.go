package memory

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// Erased is what an erasure changed, or in a dry run what it would. It holds none of the erased text.
type Erased struct {
	Receipt
	DryRun bool `json:"dryRun"`
	// Erasure is the id of the erasure, or null if no event was changed.
	Erasure *string `json:"erasure"`
	// Changes lists the first of the Total events that lose text.
	Changes []ErasedEvent `json:"changes"`
	Total   int           `json:"total"`
	// Conversations and Quarantined count what changes in this machine's
	// conversations, and in its quarantine.
	Conversations int `json:"conversations"`
	Quarantined   int `json:"quarantined"`
	// Remaining counts the events that keep the words in their structure, such as in an id.
	Remaining int `json:"remaining"`
	// Elsewhere lists the other stores under the root that hold the words, and keep them.
	Elsewhere []WordsElsewhere `json:"elsewhere"`
	// Remote says how the remote stands.
	Remote RemoteState `json:"remote"`
	// Limits says what erasing cannot do.
	Limits []string `json:"limits"`
}

// An ErasedEvent is one event that loses text.
type ErasedEvent struct {
	// Ref names the item that it belongs to.
	Ref  string `json:"ref"`
	Type string `json:"type"`
	// Key says where in the event the first change is, and Text how it reads afterwards.
	Key  string `json:"key"`
	Text string `json:"text"`
}

// A RemoteState says whether an erasure has reached the remote.
type RemoteState string

// The states of the remote.
const (
	// RemoteNone is the state of a project that was never shared.
	RemoteNone RemoteState = "none"
	// RemotePending means that the remote may hold the text until the next sync.
	RemotePending RemoteState = "pending"
	// RemoteCurrent means that the remote's branch is this store's.
	RemoteCurrent RemoteState = "current"
)

func remoteState(p *project.Project) RemoteState {
	if project.ConsentFile(p.Home).Recall().URL == "" {
		return RemoteNone
	}
	r, err := p.Remote()
	if err != nil || p.Ahead(p.SyncRecord(r)) {
		return RemotePending
	}
	return RemoteCurrent
}

// Found reports whether the text was anywhere that it can be erased.
func (r Erased) Found() bool { return r.Total+r.Conversations+r.Quarantined > 0 }

// mostShown is how many events an erasure lists.
const mostShown = 20

func (e eraser) account(after erasure.Files, loss erasure.Loss) Erased {
	result := Erased{Changes: []ErasedEvent{}, Remaining: after.CountHolding(e.order.Words), Remote: remoteState(e.p), Limits: []string{
		"A credential that was stored has leaked: rotate it.",
		"Exports, backups, imported files and agents' own transcripts keep their copies.",
	}}
	result.Elsewhere = lists.NonNil(e.elsewhere)
	for _, edit := range loss.Edits {
		if len(edit.Texts) == 0 {
			continue
		}
		result.Total++
		if len(result.Changes) < mostShown {
			result.Changes = append(result.Changes, erasedEvent(edit))
		}
	}
	if result.Remote != RemoteNone {
		result.Limits = append(result.Limits,
			"A host may keep objects that no ref reaches: run `git gc --prune=now` there, or ask it to.",
			"Other machines hide the text when they next sync, and keep it in quarantine for up to 14 days.")
	}
	if result.Remote == RemoteCurrent && result.Total > 0 {
		result.Remote = RemotePending
	}
	return result
}

func erasedEvent(edit erasure.Edit) ErasedEvent {
	const lead, width = 40, 120
	first := edit.Texts[0]
	shown := first.After
	if at := strings.Index(shown, erasure.Mark); at > lead {
		shown = text.Ellipsis + strings.ToValidUTF8(shown[at-lead:], "")
	}
	change := ErasedEvent{Ref: project.RefOf(edit.Event.Subject), Type: edit.Event.Type, Key: first.Key, Text: text.Line(shown, width)}
	if edit.Event.ID == "" {
		change.Ref = fmt.Sprintf("%s:%d", edit.Path, edit.Line)
		change.Type = "damaged"
	}
	return change
}

// summary puts what would change on a line each.
func (r Erased) summary() []string {
	lines := lists.Map(r.Changes, func(c ErasedEvent) string { return fmt.Sprintf("%s  %s: %s", text.Line(c.Ref, 80), c.Key, c.Text) })
	if more := r.Total - len(r.Changes); more > 0 {
		lines = append(lines, "and "+text.Count(more, "more event"))
	}
	if r.Conversations > 0 {
		lines = append(lines, text.Count(r.Conversations, "conversation"))
	}
	if r.Quarantined > 0 {
		lines = append(lines, "text in quarantine")
	}
	return lines
}
