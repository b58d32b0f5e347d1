package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// handoffRecords asks git about a handoff's commits, before the store is locked.
// The function that it returns gives the events that record them for a card.
func handoffRecords(ctx context.Context, p *project.Project, h session.Handoff) func(v *index.View, card string) []event.Draft {
	studied, err := recording.Study(ctx, p, h.Commits, h.Code)
	if err != nil {
		// Nothing may cost a handoff, so its commits are recorded by id alone.
		p.Warnf("the commits cannot be followed through a rewrite until you run `dipper record` on them: %v", err)
		studied = lists.Map(h.Commits, func(id string) journey.Recorded {
			return journey.Recorded{Version: journey.Version{Commit: id, Branch: h.Code.Branch}}
		})
	}
	return func(v *index.View, card string) (drafts []event.Draft) {
		for _, said := range studied {
			r := recording.RecordOf(v, said.Version.Commit)
			said.Handoff = text.Clip(h.Summary, journey.MostHandoff)
			said.Cards = r.Cards.ChangeTo(append(r.Cards.Values(), card))
			drafts = append(drafts, r.Update(said)...)
		}
		return drafts
	}
}
