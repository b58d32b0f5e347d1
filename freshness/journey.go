package freshness

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// JourneyRequest selects a part of the Journey.
type JourneyRequest struct {
	Card        string `json:"card,omitempty"`
	NewestFirst bool   `json:"newestFirst,omitempty"`
	memory.Paging
}

// A Journey is a part of the list of records and decisions.
type Journey struct {
	Entries []JourneyEntry `json:"entries"`
	memory.Paged
}

// ShowJourney lists the recorded commits with the decisions made along the way,
// oldest first. It runs no git.
func ShowJourney(ctx context.Context, m *memory.Memory, req JourneyRequest) (Journey, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (Journey, error) {
		card, err := project.FindCardID(v, req.Card)
		if err != nil {
			return Journey{}, err
		}
		steps, total := v.Journey(card, req.NewestFirst, project.PageFor(req.Paging))
		return Journey{Entries: lists.Map(steps, project.StepEntry), Paged: project.PagedAt(req.Paging, total)}, nil
	})
}
