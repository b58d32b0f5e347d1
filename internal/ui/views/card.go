package views

import (
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// CardRequest names a card.
type CardRequest struct {
	Card string `json:"card" need:""`
	// Whole asks that none of its lists be cut.
	Whole bool
}

// A Card is a card as a person reviews it. Each list leads with what matters, whether or not it is cut.
type Card struct {
	cards.CardDetail
	// Work says where finished work is and whether it has landed here, until it is accepted.
	Work string `json:"work,omitempty"`
}

// ReadCard reads a card. Unlike cards.Show, it reads the whole checkout if the
// freshness of a note or of evidence rests on that.
func ReadCard(ctx context.Context, m *memory.Memory, req CardRequest) (Card, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Card, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return Card{}, err
		}
		limit := project.Few
		if req.Whole {
			limit = 0
		}
		// This comes first, since reading the transcripts may show that a claim has ended.
		cost := conversations.SpentOn(ctx, p, c.ID)
		shown := cardOf(ctx, p, v, c, limit)
		shown.Cost = cost
		return shown, nil
	})
}

// cardOf returns c with up to limit items in each list, or all for 0.
func cardOf(ctx context.Context, p *project.Project, v *index.View, c card.Card, limit int) Card {
	shown := Card{CardDetail: p.DetailUpTo(ctx, v, c.ID, limit, project.Everything)}
	shown.Surroundings = p.Surroundings(v, c, limit)

	_, dependencies := shown.Relatives()
	for _, list := range [][]cards.CardSummary{dependencies, shown.Blocks, shown.Children} {
		slices.SortStableFunc(list, func(a, b cards.CardSummary) int { return cardRank(a) - cardRank(b) })
	}
	slices.SortStableFunc(shown.Notes, func(a, b memory.Note) int { return noteRank(a) - noteRank(b) })

	if c.Status().Finishes() && !c.IsAccepted() {
		if work := prove.Locate(ctx, p, v, c); work.Recorded() {
			shown.Work = "The work is " + work.String() + "."
		}
	}
	return shown
}

// cardRank is lower for a card that is unfinished.
func cardRank(c cards.CardSummary) int {
	if c.Retired || c.Status == card.Done {
		return 1
	}
	return 0
}

// noteRank is lowest for an open question, and then for a rule, a dead end and a decision.
func noteRank(n memory.Note) int {
	leading := []note.Kind{note.Question, note.Rule, note.DeadEnd, note.Decision}
	rank := slices.Index(leading, n.Kind)
	if rank < 0 || len(n.Answers) > 0 {
		return len(leading)
	}
	return rank
}
