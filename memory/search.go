package memory

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/store/index"
)

// A Hit is one result of a search.
type Hit = recall.Hit

// SearchResults are a part of what was found, best first.
type SearchResults struct {
	Results []Hit `json:"results"`
	Paged
	// Closest is what Recall finds for the query, if nothing has all its words.
	Closest []Recollection `json:"closest"`
}

// Search looks through cards, notes, progress and documents, finished ones included.
func Search(ctx context.Context, m *Memory, req SearchRequest) (SearchResults, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (SearchResults, error) {
		hits, total, err := project.FindHits(req, v)
		if err != nil {
			return SearchResults{}, err
		}
		closest := []Recollection{}
		if total == 0 {
			closest = closestTo(ctx, p, v, recall.Closest(req))
		}
		return SearchResults{
			Results: lists.Map(hits, func(h index.Hit) Hit { return recall.HitOf(h.Memo, h.Snippet) }),
			Paged:   project.PagedAt(req.Paging, total),
			Closest: closest,
		}, nil
	})
}

// closestTo returns what the project and the personal memory have on ask.
func closestTo(ctx context.Context, p *project.Project, v *index.View, ask recall.Ask) []Recollection {
	results := recall.Results(ctx, p, v, recall.Find(v, ask), project.AllNotes)
	if p.Personal {
		return results
	}
	own, err := recall.Personal(ctx, p.Memory, ask)
	if err != nil {
		p.Warnf("the personal memory could not be read (dipper doctor --personal)")
	}
	results = lists.NonNil(recall.Merge(results, own))
	return results[:min(len(results), ask.Limit)]
}
