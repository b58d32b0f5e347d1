package cards

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// An Inbox is a part of what waits on a person, most urgent first.
type Inbox struct {
	Items []InboxItem `json:"items"`
	memory.Paged
}

// ShowInbox lists what waits on a person.
func ShowInbox(ctx context.Context, m *memory.Memory, req memory.Paging) (Inbox, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Inbox, error) {
		// Trust is this machine's own, so the index cannot hold those items.
		local, upTo := trustItems(p, v), index.Page{}
		if page := project.PageFor(req); page.Limit > 0 {
			upTo.Limit = page.Offset + page.Limit
		}
		items := append(v.Inbox(upTo), local...)
		slices.SortStableFunc(items, func(a, b index.Waiting) int { return a.Urgency() - b.Urgency() })
		return Inbox{Items: lists.Map(project.Cut(items, req), project.ShowWaiting), Paged: project.PagedAt(req, v.CountInbox()+len(local))}, nil
	})
}

// trustItems returns the inbox's items for commands that wait. Past a
// screenful, one item stands for all the rest.
func trustItems(p *project.Project, v *index.View) []index.Waiting {
	var items []index.Waiting
	for i, command := range p.FirstUntrusted(v) {
		item := index.Waiting{Kind: index.WaitTrust, Text: "more commands wait for approval", Hint: "dipper trust"}
		if owners := v.Runners(command, 1); i < project.Few && len(owners) > 0 {
			item.Subject, item.ID = owners[0].Kind(), owners[0].ID()
			name, what := item.ID, "star "+item.ID+": command"
			if item.Subject == card.SubjectKind {
				item.Card = item.ID
				name = card.Callsign(item.ID)
				what = "check"
			}
			item.Text = fmt.Sprintf("%s `%s` is not trusted on this machine, so it will not run", what, text.Line(command, 300))
			item.Hint += " " + name
		}
		items = append(items, item)
	}
	return items
}
