package views

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Findings are a part of what a search found, best first.
type Findings struct {
	Results []memory.Recollection `json:"results"`
	memory.Paged
	// Closest is what recall finds, if nothing has all the words.
	Closest []memory.Recollection `json:"closest"`
}

// Search finds what memory.Search does, and also tells of each result whether it still holds.
func Search(ctx context.Context, m *memory.Memory, req memory.SearchRequest) (Findings, error) {
	found, err := project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Findings, error) {
		hits, total, err := project.FindHits(req, v)
		if err != nil {
			return Findings{}, err
		}
		items := lists.Map(hits, func(h index.Hit) recall.Item {
			return recall.Item{Memo: h.Memo, Ref: project.RefOf(h.Subject), Passage: h.Snippet}
		})
		return Findings{Results: recall.Results(ctx, p, v, items, project.AllNotes), Paged: project.PagedAt(req.Paging, total)}, nil
	})
	if err != nil || found.Total > 0 {
		return found, err
	}
	none, err := memory.Search(ctx, m, req)
	found.Closest = none.Closest
	return found, err
}
