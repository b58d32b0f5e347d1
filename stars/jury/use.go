package jury

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// UseRequest records work that was built on a ruling. Without a label, it was
// built on every ruling of the run.
type UseRequest struct {
	Target
	Card   string `json:"card,omitempty"`
	Commit string `json:"commit,omitempty"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r UseRequest) Problems() []string {
	if strings.TrimSpace(r.Card+r.Commit) == "" {
		return []string{"give --card or --commit"}
	}
	return nil
}

// Use records that a card or a commit was built on a ruling, which then
// stands in its brief and in `why` as a decision.
func Use(ctx context.Context, m *memory.Memory, req UseRequest) (Change, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Change, error) {
		var commit string
		var record func(*index.View) []event.Draft
		if req.Commit != "" {
			var err error
			commit, record, err = recording.RecordCommit(ctx, p, req.Commit)
			if err != nil {
				return Change{}, err
			}
		}
		return changeJury(ctx, p, req.Run, func(a *runChange) error {
			card, badCard := project.FindCardID(a.view, req.Card)
			decisions, badRuling := a.run.Usable(req.Label)
			if err := cmp.Or(badCard, badRuling); err != nil {
				return err
			}
			for _, d := range decisions {
				if err := a.use(d, card, commit); err != nil {
					return err
				}
			}
			// A record lets `why` follow the commit through a rebase.
			if record != nil {
				a.drafts = append(a.drafts, record(a.view)...)
			}
			return nil
		})
	})
}

// use records that a card, a commit or both were built on a decision.
func (a *runChange) use(d juryrules.Decision, card, commit string) error {
	for _, used := range []juryrules.Used{{Card: card}, {Commit: commit}} {
		used.Label, used.Pick = d.Label, d.Pick()
		if used.Card+used.Commit == "" || slices.ContainsFunc(d.Uses, func(u juryrules.Use) bool { return u.Used == used }) {
			continue
		}
		if err := a.add(used); err != nil {
			return err
		}
	}
	return a.relay(d.Label)
}
