package app

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/index"
)

// Evidence is one result that stands behind a card.
type Evidence struct {
	cards.Evidence
	Kind string `json:"kind"`
}

func (p *project) evidence(_ context.Context, _ *index.View, list []cards.Evidence) []Evidence {
	return each(list, func(e cards.Evidence) Evidence { return Evidence{e, "reported"} })
}
