package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/manifest"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/plan"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Applied says what a manifest changed.
type Applied struct {
	ProjectID string        `json:"projectId"`
	Revision  string        `json:"revision"`
	Created   []CardSummary `json:"created"`
	Updated   []CardSummary `json:"updated"`
	Documents []string      `json:"documents"`
	// Notes and Evidence count those that were added.
	Notes    int `json:"notes"`
	Evidence int `json:"evidence"`
	memory.Receipt
}

// Apply changes what a manifest mentions, and nothing else, if the project is
// at the manifest's expectedRevision.
func Apply(ctx context.Context, mem *memory.Memory, m memory.Manifest) (Applied, error) {
	return project.Command(ctx, mem, &m, func(p *project.Project) (Applied, error) {
		var drafts []event.Draft
		err := p.Write(ctx, func(v *index.View) (_ []event.Draft, err error) {
			switch m.ExpectedRevision {
			case v.Revision():
				drafts, err = manifest.Events(p, v, m)
			case "":
				err = fault.Usage(fault.CodeInvalidInput, "expectedRevision is missing").
					WithHint("the project is at revision %s; put that in the file, or pass --expect %[1]s", v.Revision())
			default:
				err = fault.Conflict(fault.CodeStaleRevision, "the project changed after revision %s", text.Line(m.ExpectedRevision, 40)).
					WithHint("review it with `dipper orient`, then set expectedRevision to %s", v.Revision())
			}
			return drafts, err
		})
		if err != nil {
			return Applied{}, err
		}
		prove.WarnOfHiddenFailures(p, event.Distinct(plan.NewChecks(drafts)))
		return project.View(ctx, p, func(v *index.View) (Applied, error) { return describeApplied(p, v, drafts), nil })
	})
}

func describeApplied(p *project.Project, v *index.View, drafts []event.Draft) Applied {
	result := Applied{ProjectID: p.ID, Revision: v.Revision(), Documents: []string{}}
	var created, updated []string
	for _, d := range drafts {
		switch d.Payload.(type) {
		case card.Created:
			created = append(created, d.Card)
		case card.Updated:
			updated = append(updated, d.Card)
		case library.Put:
			result.Documents = append(result.Documents, d.Subject.ID())
		case note.Added:
			result.Notes++
		case card.Reported:
			result.Evidence++
		}
	}
	result.Created = p.SummariesOf(v, created)
	result.Updated = p.SummariesOf(v, updated)
	return result
}
