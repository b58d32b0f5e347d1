package cards

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// An AppendType is a kind of event that a caller may append to a card.
type AppendType string

// Choices lists the types.
func (AppendType) Choices() []string {
	return []string{"observation", "status-changed", "card-updated", "acceptance-invalidated", "accepted", "retired", "restored"}
}

// AppendRequest is one event for a card. Its type decides which keys it takes.
type AppendRequest struct {
	Target
	Type        AppendType `json:"type" need:""`
	Text        string     `json:"text,omitempty"`
	Status      Status     `json:"status,omitempty"`
	Reason      string     `json:"reason,omitempty"`
	Integration string     `json:"integration,omitempty"`
	Patch       *Patch     `json:"patch,omitempty"`
	Replacement string     `json:"replacement,omitempty"`
	By          string     `json:"by,omitempty"`
	Proving
	memory.Authored
}

// Problems lists the keys that the type needs and lacks, or has no use for.
// Text and reason stand in for each other.
func (r AppendRequest) Problems() []string {
	type use struct {
		by            AppendType
		given, needed bool
	}
	uses := map[string]use{
		"status":      {by: "status-changed", given: r.Status != "", needed: true},
		"integration": {by: "status-changed", given: r.Integration != "", needed: false},
		"patch":       {by: "card-updated", given: r.Patch != nil, needed: true},
		"replacement": {by: "retired", given: r.Replacement != "", needed: false},
		"by":          {by: "accepted", given: r.By != "", needed: false},
	}
	var problems []string
	for _, key := range slices.Sorted(maps.Keys(uses)) {
		switch u := uses[key]; {
		case u.by == r.Type && u.needed && !u.given:
			problems = append(problems, key+" is missing")
		case u.by != r.Type && u.given && slices.Contains(r.Type.Choices(), string(r.Type)):
			problems = append(problems, fmt.Sprintf("%s belongs to an event of type %s, not %s", key, u.by, r.Type))
		}
	}
	if r.Waive != nil && r.Type != "status-changed" && r.Type != "accepted" {
		problems = append(problems, "waive belongs to an event of type status-changed or accepted")
	}
	if r.Type == "observation" && text.Squash(r.Text+r.Reason) == "" {
		problems = append(problems, "text is missing")
	}
	return problems
}

// Append adds one event to a card. It is the long form of the other writes.
func Append(ctx context.Context, m *memory.Memory, req AppendRequest) (Result, error) {
	if err := input.Check(&req, req.AllowSecret); err != nil {
		return Result{}, err
	}
	said := text.Join("\n", req.Text, req.Reason)
	switch req.Type {
	case "status-changed":
		return SetStatus(ctx, m, StatusRequest{
			Target: req.Target, Status: req.Status, Reason: said, Integration: req.Integration, Proving: req.Proving, Authored: req.Authored,
		})
	case "accepted":
		return Accept(ctx, m, AcceptRequest{Target: req.Target, By: req.By, Reason: said, Proving: req.Proving, Authored: req.Authored})
	case "retired":
		return Retire(ctx, m, RetireRequest{Target: req.Target, Reason: said, Replacement: req.Replacement, Authored: req.Authored})
	case "restored":
		return Restore(ctx, m, ReasonRequest{Target: req.Target, Reason: said, Authored: req.Authored})
	case "card-updated":
		return Edit(ctx, m, EditRequest{Target: req.Target, Patch: *req.Patch, Reason: said, Authored: req.Authored})
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		return changeCard(ctx, p, req.Target, func(v *index.View, c card.Card) ([]event.Draft, error) {
			if req.Type == "observation" {
				_, drafts := p.NewNote(v, note.Note{Kind: note.Observation, Text: said, Card: c.ID})
				return drafts, nil
			}
			return []event.Draft{c.Draft(card.Invalidated{Reason: said})}, nil
		})
	})
}
