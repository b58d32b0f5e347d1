package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Search looks through cards alone.
func Search(ctx context.Context, m *memory.Memory, req memory.SearchRequest) (CardList, error) {
	req.Kind = "card"
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (CardList, error) {
		hits, total, err := project.FindHits(req, v)
		return CardList{Cards: lists.Map(hits, func(h index.Hit) Card {
			c, _ := v.Card(h.Card)
			return p.Card(v, c)
		}), Paged: project.PagedAt(req.Paging, total)}, err
	})
}
