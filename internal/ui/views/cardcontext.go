package views

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// The bounds of the context that is handed to an agent at once.
const (
	MostContextCards = 6
	contextSize      = 2 * session.BriefSize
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
func CardContext(ctx context.Context, m *memory.Memory, req CardContextRequest) ([]string, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) ([]string, error) {
		var briefs []string
		for _, name := range req.Cards {
			c, err := project.FindCard(v, name)
			if err != nil {
				return nil, err
			}
			listed, _ := v.Card(c.ID)
			s := briefing.Gather(ctx, p, v, c, project.Few)
			s.Standing = briefing.Standing(p.Summary(v, listed))
			size := min(session.BriefSize, contextSize/len(req.Cards))
			briefs = append(briefs, text.Clip(session.Compose(s.Sections(), size).Text, size))
		}
		return briefs, nil
	})
}
