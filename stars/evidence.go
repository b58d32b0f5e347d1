package stars

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// An EvidenceLine is one result that a caller reported for a star.
type EvidenceLine struct {
	ID string `json:"id"`
	memory.Stamp
	Text string `json:"text"`
	// Requirement is the present number of the one that it is for. It is null if
	// the line is for none, or for one that the star no longer has.
	Requirement *int `json:"requirement"`
	// Result says whether the code is still what the line was written about.
	fingerprint.Result
}

func evidenceLine(s star.Star, e star.Evidence, code fingerprint.Result) EvidenceLine {
	line := EvidenceLine{ID: e.ID, Stamp: e.Stamp, Text: e.Text, Result: code}
	if n := s.Number(e.Requirement); n > 0 {
		line.Requirement = &n
	}
	return line
}

// AddEvidenceRequest is a result that bears on a star.
type AddEvidenceRequest struct {
	Name string `json:"name" need:""`
	Text string `json:"text" need:""`
	// Requirement is the number, from 1, of the one that it is for.
	Requirement *int `json:"requirement,omitempty"`
	memory.Authored
}

// An EvidenceResult is a line as it was stored.
type EvidenceResult struct {
	Name string `json:"name"`
	EvidenceLine
	memory.Receipt
}

// AddEvidence appends a line, anchored to the present code. The same line
// from the same actor on the same code is no new evidence, and is stored once.
func AddEvidence(ctx context.Context, m *memory.Memory, req AddEvidenceRequest) (EvidenceResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (result EvidenceResult, err error) {
		code := starview.StarCode(ctx, p)
		f := code.Fingerprint(nil)
		err = p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			r, err := starview.FindStar(v, req.Name)
			if err != nil {
				return nil, err
			}
			e := star.Evidence{
				ID: project.NewID(), Stamp: event.Stamp{Actor: p.Actor, Time: p.EventTime()},
				Seen: star.Seen{Star: r.Name, Text: req.Text, Fingerprint: f},
			}
			if n, all := req.Requirement, r.Star().Requirements; n != nil {
				if *n < 1 || *n > len(all) {
					return nil, fault.Usage(fault.CodeUnknownRequirement, "star %s has %s, so there is no number %d", r.Name, text.Count(len(all), "requirement"), *n).
						WithHint("they count from 1, as in `dipper star show %s`", r.Name)
				}
				e.Requirement = all[*n-1]
			}
			drafts := []event.Draft{{Subject: event.About(star.EvidenceKind, e.ID), Payload: e.Seen, Time: e.Time}}
			if earlier, repeated := index.StarEvidence().Newest(v, index.RetryKey(e.Digest())); repeated {
				e, drafts = earlier, nil
			}
			result = EvidenceResult{Name: r.Name, EvidenceLine: evidenceLine(r.Star(), e, fingerprint.Result{})}
			return drafts, nil
		})
		result.Result = code.Compare(f)
		return result, err
	})
}

// An EvidenceList is a part of a star's evidence, oldest first.
type EvidenceList struct {
	Name     string         `json:"name"`
	Evidence []EvidenceLine `json:"evidence"`
	memory.Paged
}

// ListEvidence lists a star's evidence, and marks what the code has changed under.
func ListEvidence(ctx context.Context, m *memory.Memory, req PageRequest) (EvidenceList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (EvidenceList, error) {
		r, err := starview.FindStar(v, req.Name)
		if err != nil {
			return EvidenceList{}, err
		}
		stored := index.StarEvidence().List(v, starview.EvidenceOfStar(r.Name), project.PageFor(req.Paging))
		list := EvidenceList{Name: r.Name, Evidence: []EvidenceLine{}, Paged: project.PagedAt(req.Paging, index.StarEvidence().Count(v, starview.EvidenceOfStar(r.Name)))}
		prints := lists.Map(stored, func(e star.Evidence) fingerprint.Fingerprint { return e.Fingerprint })
		for i, code := range starview.StarFreshness(ctx, p, prints) {
			list.Evidence = append(list.Evidence, evidenceLine(r.Star(), stored[i], code))
		}
		return list, nil
	})
}
