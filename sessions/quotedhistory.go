package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// quotedHistory returns what the last conversation in this worktree left with no
// handoff, for the brief of a card. The card is zero if there is no current one.
func quotedHistory(context.Context, *project.Project, *index.View, card.Card) session.History {
	return session.History{}
}
