package freshness

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// ListEvidenceRequest selects evidence: that of a card, that of no card, or all.
type ListEvidenceRequest struct {
	Card        string `json:"card,omitempty"`
	ProjectWide bool   `json:"projectWide,omitempty"`
	memory.Paging
}

// Problems lists what is wrong with r.
func (r ListEvidenceRequest) Problems() []string {
	if r.Card != "" && r.ProjectWide {
		return []string{"name a card or ask for the evidence of none (--project-wide), but not both"}
	}
	return r.Paging.Problems()
}

// An EvidenceList is a part of a list of results, newest first.
type EvidenceList struct {
	Evidence []Evidence `json:"evidence"`
	memory.Paged
}

// ListEvidence lists results with their freshness.
func ListEvidence(ctx context.Context, m *memory.Memory, req ListEvidenceRequest) (EvidenceList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (EvidenceList, error) {
		card, err := project.FindCardID(v, req.Card)
		if err != nil {
			return EvidenceList{}, err
		}
		f := index.Filter{Card: card, ProjectWide: req.ProjectWide}
		page := index.Evidence().List(v, f, project.PageFor(req.Paging))
		return EvidenceList{Evidence: p.Evidence(ctx, v, page), Paged: project.PagedAt(req.Paging, index.Evidence().Count(v, f))}, nil
	})
}
