package app

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// The bounds of the context that is handed to an agent at once.
const (
	MostContextCards = 6
	contextSize      = 2 * sessions.BriefSize
)

// CardContextRequest names the cards that an agent is to be told of.
type CardContextRequest struct {
	Cards []string `json:"cards" need:""`
}

// Problems lists what is wrong with r.
func (r CardContextRequest) Problems() []string {
	if len(r.Cards) > MostContextCards {
		return []string{fmt.Sprintf("at most %d cards fit in one draft", MostContextCards)}
	}
	return nil
}

// CardContext returns a brief for each card, of at most 8 KiB together. It
// claims nothing and writes nothing.
func (a *App) CardContext(ctx context.Context, req CardContextRequest) ([]string, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) ([]string, error) {
		var briefs []string
		for _, name := range req.Cards {
			c, err := findCard(v, name)
			if err != nil {
				return nil, err
			}
			listed, _ := v.Card(c.ID)
			s := p.situation(ctx, v, c, few)
			s.Standing = standing(p.summary(v, listed))
			size := min(sessions.BriefSize, contextSize/len(req.Cards))
			briefs = append(briefs, text.Clip(sessions.Compose(s.Sections(), size).Text, size))
		}
		return briefs, nil
	})
}
