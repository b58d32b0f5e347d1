package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
)

// SearchRequest is words that must all occur. Double quotes make a phrase;
// nothing else is syntax.
type SearchRequest struct {
	Query string `json:"query"`
	// Kind keeps only results of one kind.
	Kind HitKind `json:"kind,omitempty"`
	Paging
}

// A HitKind is a kind of thing that a search finds.
type HitKind string

// Choices lists the kinds.
func (HitKind) Choices() []string {
	return []string{"card", "note", "checkpoint", "handoff", "document", "evidence", "commit", "star", "jury"}
}

func (r SearchRequest) search(v *index.View) ([]index.Hit, int, error) {
	if strings.TrimSpace(r.Query) == "" {
		return nil, 0, fault.Usage("invalid-input", "the query is empty").WithHint("run `dipper search WORDS`")
	}
	const screenful = 20
	r.Limit = cmp.Or(r.Limit, new(screenful))
	hits, total := v.Search(r.Query, string(r.Kind), r.page())
	return hits, total, nil
}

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
func (a *App) Search(ctx context.Context, req SearchRequest) (SearchResults, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (SearchResults, error) {
		hits, total, err := req.search(v)
		return SearchResults{each(hits, func(h index.Hit) Hit {
			hit := Hit{Kind: h.Kind, ID: h.ID, Ref: refOf(h.Subject), Card: h.Card, Title: cmp.Or(h.Title, h.Tag), Snippet: h.Snippet}
			if h.Card != "" {
				hit.Callsign = cards.Callsign(h.Card)
			}
			return hit
		}), req.of(total)}, err
	})
}

// SearchCards looks through cards alone.
func (a *App) SearchCards(ctx context.Context, req SearchRequest) (CardList, error) {
	req.Kind = "card"
	return query(ctx, a, &req, func(p *project, v *index.View) (CardList, error) {
		hits, total, err := req.search(v)
		return CardList{each(hits, func(h index.Hit) Card {
			c, _ := v.Card(h.ID)
			return p.card(v, c)
		}), req.of(total)}, err
	})
}
