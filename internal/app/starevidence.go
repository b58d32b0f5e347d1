package app

import (
	"context"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// An EvidenceLine is one result that a caller reported for a star.
type EvidenceLine struct {
	ID string `json:"id"`
	event.Stamp
	Text string `json:"text"`
	// Requirement is the present number of the one that it is for. It is null if
	// the line is for none, or for one that the star no longer has.
	Requirement *int `json:"requirement"`
	// Result says whether the code is still what the line was written about.
	freshness.Result
}

func evidenceLine(s stars.Star, e stars.Evidence, code freshness.Result) EvidenceLine {
	line := EvidenceLine{ID: e.ID, Stamp: e.Stamp, Text: e.Text, Result: code}
	if n := s.Number(e.Requirement); n > 0 {
		line.Requirement = &n
	}
	return line
}

func evidenceOfStar(name string) index.Filter { return index.Filter{Tag: name, OldestFirst: true} }

// AddStarEvidenceRequest is a result that bears on a star.
type AddStarEvidenceRequest struct {
	Name string `json:"name" need:""`
	Text string `json:"text" need:""`
	// Requirement is the number, from 1, of the one that it is for.
	Requirement *int `json:"requirement,omitempty"`
	Authored
}

// A StarEvidenceResult is a line as it was stored.
type StarEvidenceResult struct {
	Name string `json:"name"`
	EvidenceLine
	Receipt
}

// AddStarEvidence appends a line, anchored to the present code. The same line
// from the same actor on the same code is no new evidence, and is stored once.
func (a *App) AddStarEvidence(ctx context.Context, req AddStarEvidenceRequest) (StarEvidenceResult, error) {
	return command(ctx, a, &req, func(p *project) (result StarEvidenceResult, err error) {
		code := p.starCode(ctx)
		fingerprint := code.Fingerprint(nil)
		err = p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			r, err := findStar(v, req.Name)
			if err != nil {
				return nil, err
			}
			e := stars.Evidence{
				ID: newID(), Stamp: event.Stamp{Actor: p.actor, Time: p.now()},
				Seen: stars.Seen{Star: r.Name, Text: req.Text, Fingerprint: fingerprint},
			}
			if n, all := req.Requirement, r.Star().Requirements; n != nil {
				if *n < 1 || *n > len(all) {
					return nil, fault.Usage("unknown-requirement", "star %s has %s, so there is no number %d", r.Name, text.Count(len(all), "requirement"), *n).
						WithHint("they count from 1, as in `dipper star show %s`", r.Name)
				}
				e.Requirement = all[*n-1]
			}
			drafts := []event.Draft{{Subject: event.About(stars.EvidenceKind, e.ID), Payload: e.Seen, Time: e.Time}}
			if earlier, repeated := index.StarEvidence().Newest(v, index.RetryKey(e.Digest())); repeated {
				e, drafts = earlier, nil
			}
			result = StarEvidenceResult{Name: r.Name, EvidenceLine: evidenceLine(r.Star(), e, freshness.Result{})}
			return drafts, nil
		})
		result.Result = code.Compare(fingerprint)
		return result, err
	})
}

// A StarEvidenceList is a part of a star's evidence, oldest first.
type StarEvidenceList struct {
	Name     string         `json:"name"`
	Evidence []EvidenceLine `json:"evidence"`
	Paged
}

// ListStarEvidence lists a star's evidence, and marks what the code has changed under.
func (a *App) ListStarEvidence(ctx context.Context, req StarPageRequest) (StarEvidenceList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (StarEvidenceList, error) {
		r, err := findStar(v, req.Name)
		if err != nil {
			return StarEvidenceList{}, err
		}
		stored := index.StarEvidence().List(v, evidenceOfStar(r.Name), req.page())
		list := StarEvidenceList{r.Name, []EvidenceLine{}, req.of(index.StarEvidence().Count(v, evidenceOfStar(r.Name)))}
		prints := each(stored, func(e stars.Evidence) freshness.Fingerprint { return e.Fingerprint })
		for i, code := range p.starFreshness(ctx, prints) {
			list.Evidence = append(list.Evidence, evidenceLine(r.Star(), stored[i], code))
		}
		return list, nil
	})
}
