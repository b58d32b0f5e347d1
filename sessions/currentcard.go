package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
)

// currentCard returns the card named, else the only one held from this worktree,
// else the only one in progress if it is free for the caller. Otherwise it is zero.
func currentCard(ctx context.Context, p *project.Project, v *index.View, name string) (card.Card, error) {
	if name != "" && name != "-" {
		return project.FindCard(v, name)
	}
	var live, lapsed []card.Card
	here := p.PlaceID()
	for _, c := range index.Cards().Keyed(v, index.PlaceKey(here), index.Page{}) {
		for _, claim := range p.Claims(v, c) {
			if claim.Place == here && claim.Lapsed() {
				lapsed = append(lapsed, c)
			} else if claim.Place == here {
				live = append(live, c)
			}
		}
	}
	if len(live) == 1 {
		return live[0], nil
	}
	if len(live) == 0 && len(lapsed) == 1 {
		return lapsed[0], nil
	}
	if working := v.ListCards(index.CardFilter{Status: card.InProgress}, index.Page{Limit: 2}); len(working) == 1 {
		only := working[0].Card
		isAnothers := only.AwaitsAssignee() && only.AssignedToOthers(p.CallerNames(ctx))
		if isOffered(p, v, only) && !isAnothers {
			return only, nil
		}
	}
	return card.Card{}, nil
}
