package memory

import (
	"cmp"
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
)

// A Hit is one result of a search.
type Hit struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Ref reads the whole of it: `dipper read REF`.
	Ref string `json:"ref"`
	// Card and Callsign name the card that it is or belongs to, if any.
	Card     string `json:"card,omitempty"`
	Callsign string `json:"callsign,omitempty"`
	// Title is a card's title, a document's name or a note's kind.
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// SearchResults are a part of what was found, best first.
type SearchResults struct {
	Results []Hit `json:"results"`
	Paged
}

// Search looks through cards, notes, progress and documents, finished ones included.
func Search(ctx context.Context, m *Memory, req SearchRequest) (SearchResults, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (SearchResults, error) {
		hits, total, err := project.FindHits(req, v)
		return SearchResults{Results: lists.Map(hits, func(h index.Hit) Hit {
			hit := Hit{Kind: h.Kind, ID: h.ID, Ref: project.RefOf(h.Subject), Card: h.Card, Title: cmp.Or(h.Title, h.Tag), Snippet: h.Snippet}
			if h.Card != "" {
				hit.Callsign = card.Callsign(h.Card)
			}
			return hit
		}), Paged: project.PagedAt(req.Paging, total)}, err
	})
}
