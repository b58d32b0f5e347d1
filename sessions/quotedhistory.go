package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// quotedHistory returns what the last conversation in this worktree left with no
// handoff.
func quotedHistory(ctx context.Context, p *project.Project, v *index.View, _ card.Card) session.History {
	return conversations.History(ctx, p, v)
}
