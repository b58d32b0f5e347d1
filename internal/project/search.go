package project

import (
	"cmp"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/store/index"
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

// FindHits returns a page of what has all the words of a query, and how many there are.
func FindHits(r SearchRequest, v *index.View) ([]index.Hit, int, error) {
	if strings.TrimSpace(r.Query) == "" {
		return nil, 0, fault.Usage(fault.CodeInvalidInput, "the query is empty").WithHint("run `dipper search WORDS`")
	}
	const screenful = 20
	r.Limit = cmp.Or(r.Limit, new(screenful))
	hits, total := v.Search(r.Query, string(r.Kind), PageFor(r.Paging))
	return hits, total, nil
}
