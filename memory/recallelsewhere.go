package memory

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recall"
)

// recalledWith completes the results of the caller's project, whose id is own, with
// those of the personal memory and, if the request says so, of every other project.
// The notice tells of any that cannot be read.
func recalledWith(ctx context.Context, m *Memory, req RecallRequest, ask recall.Ask, own string, results []Recollection) (Recalled, error) {
	notice := noticeOf(ask)
	if !m.Personal {
		found, err := recall.Personal(ctx, m, ask)
		if err != nil {
			notice = text.Join(" ", notice, "The personal memory could not be read (dipper doctor --personal).")
		}
		results = recall.Merge(results, found)
	}
	if !req.All {
		return recalled(results, req.limit(), notice, m.Now()), nil
	}

	ids, err := project.IDs(m)
	if err != nil {
		return Recalled{}, err
	}
	unread := 0
	for _, id := range ids {
		if id == own {
			continue
		}
		found, err := recall.InProject(ctx, m, id, ask)
		if err != nil {
			unread++
		}
		results = recall.Merge(results, found)
	}
	if unread > 0 {
		notice = text.Join(" ", notice, fmt.Sprintf("%s could not be read (dipper project list).", text.Count(unread, "project")))
	}
	return recalled(results, req.limit(), notice, m.Now()), ctx.Err()
}

// needsNoProject reports whether a request can be answered in spite of the failure
// to open the caller's project: it asks them all, and by words alone.
func (r RecallRequest) needsNoProject(failure error) bool {
	return project.IsNoProject(failure) && r.All && r.Question != "" && r.Card == "" && len(r.Paths) == 0
}
