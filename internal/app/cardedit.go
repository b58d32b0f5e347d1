package app

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// A CardResult is a card as a write has left it.
type CardResult struct {
	CardDetail
	// NowReady lists the cards that the write made ready.
	NowReady []CardSummary `json:"nowReady"`
	Receipt
}

func (p *project) cardResult(ctx context.Context, id string) (CardResult, error) {
	return view(ctx, p, func(v *index.View) (CardResult, error) {
		return CardResult{CardDetail: p.detail(ctx, v, id), NowReady: []CardSummary{}}, nil
	})
}

// changeCard writes the events that decide returns for the named card, if it
// is at the expected revision, and returns the card.
func (p *project) changeCard(ctx context.Context, t Target, decide func(*index.View, cards.Card) ([]event.Draft, error)) (CardResult, error) {
	var id string
	err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
		c, err := findCard(v, t.Card)
		if err == nil {
			err = c.Expect(t.ExpectedRevision)
		}
		if err != nil {
			return nil, err
		}
		id = c.ID
		return decide(v, c)
	})
	if err != nil {
		return CardResult{}, err
	}
	return p.cardResult(ctx, id)
}

// A Target is the card that a request changes.
type Target struct {
	Card string `json:"card" need:""`
	// ExpectedRevision, if given, must be the card's present revision.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
}

// CreateCardRequest is a new card's keys. Only the title is needed.
type CreateCardRequest struct {
	cards.Patch
	Authored
}

// Foresee lists the problems that can be told without the store.
func (r CreateCardRequest) Foresee() []string { return r.Onto(cards.Blank()).Problems() }

// CreateCard makes a card. A retry returns the first.
func (a *App) CreateCard(ctx context.Context, req CreateCardRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		var id string
		err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			pl := newPlan(v, p.cleanPath)
			item := pl.create("", "", req.Patch)
			drafts, err := pl.events()
			p.authored(newChecks(drafts)...)
			id = item.card.ID
			first, ok := index.Cards().Newest(v, index.CreatedKey(p.actor, item.content.Revision()))
			if err == nil && ok && !first.IsRetired() && first.Status() != cards.Done && p.justNow(first.Created.Time) {
				id, drafts = first.ID, nil
			}
			return drafts, err
		})
		if err != nil {
			return CardResult{}, err
		}
		return p.cardResult(ctx, id)
	})
}

// Members are values for each of a card's lists.
type Members struct {
	Constraints []string `json:"constraints,omitempty"`
	Acceptance  []string `json:"acceptance,omitempty"`
	DependsOn   []string `json:"dependsOn,omitempty"`
	Paths       []string `json:"paths,omitempty"`
	Checks      []string `json:"checks,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Sources     []string `json:"sources,omitempty"`
}

// EditCardRequest is a merge patch of a card's keys, with members to add to
// its lists and to take from them.
type EditCardRequest struct {
	Target
	cards.Patch
	Add    Members `json:"add,omitzero"`
	Remove Members `json:"remove,omitzero"`
	Reason string  `json:"reason,omitempty"`
	Authored
}

// EditCard changes a card's content.
func (a *App) EditCard(ctx context.Context, req EditCardRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		return p.changeCard(ctx, req.Target, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			pl := newPlan(v, p.cleanPath)
			pl.edit("", "", c, req.merged(pl, c.Content())).reason = req.Reason
			drafts, err := pl.events()
			p.authored(newChecks(drafts)...)
			return drafts, err
		})
	})
}

// merged folds Add and Remove into the request's patch.
func (req EditCardRequest) merged(pl *plan, had cards.Content) cards.Patch {
	patch := req.Patch
	base := patch.Onto(had)
	verbatim := func(s string) (string, error) { return s, nil }
	merge := func(field string, list **[]string, have, add, remove []string, stored func(string) (string, error)) {
		if len(add)+len(remove) == 0 {
			return
		}
		for _, value := range remove {
			if !slices.Contains(have, value) {
				if other, _ := stored(value); slices.Contains(have, other) {
					value = other
				} else {
					pl.fail("", "%s has no %q to remove", field, text.Clip(value, 80))
				}
			}
			have = event.Without(have, []string{value})
		}
		*list = new(append(have, add...))
	}
	merge("constraints", &patch.Constraints, base.Constraints, req.Add.Constraints, req.Remove.Constraints, verbatim)
	merge("acceptance", &patch.Acceptance, base.Acceptance, req.Add.Acceptance, req.Remove.Acceptance, verbatim)
	merge("dependsOn", &patch.DependsOn, base.DependsOn, req.Add.DependsOn, req.Remove.DependsOn, pl.cardID)
	merge("paths", &patch.Paths, base.Paths, req.Add.Paths, req.Remove.Paths, pl.cleanPath)
	merge("checks", &patch.Checks, base.Checks, req.Add.Checks, req.Remove.Checks, verbatim)
	merge("labels", &patch.Labels, base.Labels, req.Add.Labels, req.Remove.Labels, verbatim)
	merge("sources", &patch.Sources, base.Sources, req.Add.Sources, req.Remove.Sources,
		func(s string) (string, error) { return strings.ToLower(s), nil })
	return patch
}
