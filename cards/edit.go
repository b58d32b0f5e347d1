package cards

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/plan"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// A Result is a card as a write has left it.
type Result struct {
	CardDetail
	// NowReady lists the cards that the write made ready.
	NowReady []CardSummary `json:"nowReady"`
	// NowReadyTotal counts them, those past the end of the list too.
	NowReadyTotal int `json:"nowReadyTotal"`
	// Work says, for an acceptance, where the work is and whether it has landed here.
	Work *Whereabouts `json:"work,omitempty"`
	memory.Receipt
}

func cardResult(ctx context.Context, p *project.Project, id string) (Result, error) {
	return project.View(ctx, p, func(v *index.View) (Result, error) {
		return Result{CardDetail: p.Detail(ctx, v, id), NowReady: []CardSummary{}}, nil
	})
}

// changeCard writes the events that decide returns for the named card, if it
// is at the expected revision, and returns the card.
func changeCard(ctx context.Context, p *project.Project, t Target, decide func(*index.View, card.Card) ([]event.Draft, error)) (Result, error) {
	var id string
	err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
		c, err := project.FindCard(v, t.Card)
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
		return Result{}, err
	}
	return cardResult(ctx, p, id)
}

// admitChecks approves the checks that the caller is adding, and warns of any that can hide a failure.
func admitChecks(p *project.Project, drafts []event.Draft) {
	checks := event.Distinct(plan.NewChecks(drafts))
	p.ApproveOwn(checks...)
	prove.WarnOfHiddenFailures(p, checks)
}

// A Target is the card that a request changes.
type Target struct {
	Card string `json:"card" need:""`
	// ExpectedRevision, if given, must be the card's present revision.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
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

// EditRequest is a merge patch of a card's keys, with members to add to
// its lists and to take from them.
type EditRequest struct {
	Target
	Patch
	Add    Members `json:"add,omitzero"`
	Remove Members `json:"remove,omitzero"`
	Reason string  `json:"reason,omitempty"`
	memory.Authored
}

// Edit changes a card's content.
func Edit(ctx context.Context, m *memory.Memory, req EditRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		return changeCard(ctx, p, req.Target, func(v *index.View, c card.Card) ([]event.Draft, error) {
			return req.events(p, v, []card.Card{c})
		})
	})
}

// events returns the events that make the edit to each of some cards.
func (req EditRequest) events(p *project.Project, v *index.View, named []card.Card) ([]event.Draft, error) {
	pl := project.NewPlan(v, p.CleanPath)
	for _, c := range named {
		at := "" // A problem names its card only if there are several.
		if len(named) > 1 {
			at = c.Callsign()
		}
		pl.Edit(at, "", c, req.merged(pl, at, p.CleanPath, c.Content())).Reason = req.Reason
	}
	drafts, err := pl.Events()
	admitChecks(p, drafts)
	return drafts, err
}

// merged folds Add and Remove into the request's patch.
func (req EditRequest) merged(pl *plan.Plan, at string, cleanPath func(string) (string, error), had card.Content) card.Patch {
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
					pl.Fail(at, "%s has no %q to remove", field, text.Clip(value, 80))
				}
			}
			have = event.Without(have, []string{value})
		}
		*list = new(slices.Concat(have, add))
	}
	merge("constraints", &patch.Constraints, base.Constraints, req.Add.Constraints, req.Remove.Constraints, verbatim)
	merge("acceptance", &patch.Acceptance, base.Acceptance, req.Add.Acceptance, req.Remove.Acceptance, verbatim)
	merge("dependsOn", &patch.DependsOn, base.DependsOn, req.Add.DependsOn, req.Remove.DependsOn, pl.CardID)
	merge("paths", &patch.Paths, base.Paths, req.Add.Paths, req.Remove.Paths, cleanPath)
	merge("checks", &patch.Checks, base.Checks, req.Add.Checks, req.Remove.Checks, verbatim)
	merge("labels", &patch.Labels, base.Labels, req.Add.Labels, req.Remove.Labels, verbatim)
	merge("sources", &patch.Sources, base.Sources, req.Add.Sources, req.Remove.Sources,
		func(s string) (string, error) { return strings.ToLower(s), nil })
	return patch
}
