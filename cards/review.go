package cards

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/project/review"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/pullrequest"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// A Change is what the work on a card did to the code.
type Change = review.Change

// A Commit is one commit of the work, as this checkout has it.
type Commit = review.Commit

// A Diff is the change of one card, with where its work is.
type Diff struct {
	Card CardSummary `json:"card"`
	Work Whereabouts `json:"work"`
	Change
}

// ShowDiff returns the change that the work on a card made. It works in any
// checkout that has the commits, whichever branch is checked out, and is refused
// if it can show none of them.
func ShowDiff(ctx context.Context, m *memory.Memory, req CardRequest) (Diff, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Diff, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return Diff{}, err
		}
		if err := p.NeedCheckout(); err != nil {
			return Diff{}, err
		}
		change, err := review.ChangeOf(ctx, p, v, c)
		if err != nil {
			return Diff{}, err
		}
		listed, _ := v.Card(c.ID)
		d := Diff{Card: p.Summary(v, listed), Work: prove.Locate(ctx, p, v, c), Change: change}
		if len(d.Commits) == 0 && !d.Uncommitted && len(d.Missing) > 0 {
			return Diff{}, fault.No(fault.CodeRefused, "this checkout does not have the work of card %s", c.Callsign()).
				Because(append(d.Missing, "the work is "+d.Work.String())...).
				WithHint("have it committed and pushed, and run `git fetch`; if it is here already, name its commit with `dipper record COMMIT --card %s`", c.Callsign())
		}
		return d, nil
	})
}

// A Description is the text of a pull request.
type Description struct {
	Title string `json:"title"`
	// Body is Markdown.
	Body string `json:"body"`
}

// Describe words a card's work as a pull request: what, why, decisions and
// proof. It holds nothing of other cards, of project-wide notes or of the Library.
func Describe(ctx context.Context, m *memory.Memory, req CardRequest) (Description, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Description, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return Description{}, err
		}
		work := pullrequest.Work{
			Card:      c,
			Handoffs:  index.Progress().List(v, index.Filter{Card: c.ID, Tag: session.TypeHandoff, OldestFirst: true}, index.Page{}),
			Decisions: index.Notes().List(v, index.Filter{Card: c.ID, Tag: string(note.Decision), OldestFirst: true}, index.Page{}),
		}
		for _, e := range slices.Backward(p.Evidence(ctx, v, project.LatestEvidence(v, c.ID))) {
			work.Results = append(work.Results, pullrequest.Result{Evidence: e.Evidence, Fresh: e.State == fingerprint.Fresh})
		}
		return Description{Title: c.Title.Value(), Body: work.Body()}, nil
	})
}
