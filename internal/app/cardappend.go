package app

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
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
	Type        AppendType   `json:"type" need:""`
	Text        string       `json:"text,omitempty"`
	Status      cards.Status `json:"status,omitempty"`
	Reason      string       `json:"reason,omitempty"`
	Integration string       `json:"integration,omitempty"`
	Patch       *cards.Patch `json:"patch,omitempty"`
	Replacement string       `json:"replacement,omitempty"`
	By          string       `json:"by,omitempty"`
	Proving
	Authored
}

// Problems lists the keys that the type needs and lacks, or has no use for.
// Text and reason stand in for each other.
func (r AppendRequest) Problems() []string {
	type use struct {
		by            AppendType
		given, needed bool
	}
	uses := map[string]use{
		"status":      {"status-changed", r.Status != "", true},
		"integration": {"status-changed", r.Integration != "", false},
		"patch":       {"card-updated", r.Patch != nil, true},
		"replacement": {"retired", r.Replacement != "", false},
		"by":          {"accepted", r.By != "", false},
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
func (a *App) Append(ctx context.Context, req AppendRequest) (CardResult, error) {
	if err := input.Check(&req, req.AllowSecret); err != nil {
		return CardResult{}, err
	}
	said := text.Join("\n", req.Text, req.Reason)
	switch req.Type {
	case "status-changed":
		return a.SetStatus(ctx, StatusRequest{
			Target: req.Target, Status: req.Status, Reason: said, Integration: req.Integration, Proving: req.Proving, Authored: req.Authored,
		})
	case "accepted":
		return a.Accept(ctx, AcceptRequest{Target: req.Target, By: req.By, Reason: said, Proving: req.Proving, Authored: req.Authored})
	case "retired":
		return a.Retire(ctx, RetireRequest{req.Target, said, req.Replacement, req.Authored})
	case "restored":
		return a.Restore(ctx, ReasonRequest{req.Target, said, req.Authored})
	case "card-updated":
		return a.EditCard(ctx, EditCardRequest{Target: req.Target, Patch: *req.Patch, Reason: said, Authored: req.Authored})
	}
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		return p.changeCard(ctx, req.Target, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			if req.Type == "observation" {
				_, drafts := p.newNote(v, notes.Note{Kind: notes.Observation, Text: said, Card: c.ID})
				return drafts, nil
			}
			return []event.Draft{c.Draft(cards.Invalidated{Reason: said})}, nil
		})
	})
}
