package cards

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/quarantine"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Scope says which projects a read covers, and how fresh they must be.
type Scope = project.Scope

// A Named says which project something is from, in an answer about several.
type Named = project.Named

// A Caveat says why a project's part of an answer is missing, or may be out of date.
type Caveat = project.Caveat

// InboxRequest asks for a part of the inbox.
type InboxRequest struct {
	Scope
	memory.Paging
}

// An Inbox is a part of what waits on a person, most urgent first.
type Inbox struct {
	Items   []InboxItem `json:"items"`
	Caveats []Caveat    `json:"caveats,omitempty"`
	memory.Paged
}

// ShowInbox lists what waits on a person. In the inbox of every project, each
// hint is a command that works from any folder.
func ShowInbox(ctx context.Context, m *memory.Memory, req InboxRequest) (Inbox, error) {
	if err := input.Check(&req, true); err != nil {
		return Inbox{}, err
	}
	visits, err := project.VisitProjects(ctx, m, req.Scope, func(p *project.Project, v *index.View) (Inbox, error) {
		return projectInbox(p, v, project.PageFor(upToEndOf(req.Paging))), nil
	})
	if err != nil {
		return Inbox{}, err
	}

	inbox := Inbox{Items: []InboxItem{}, Paged: memory.Paged{Offset: req.Offset}}
	for _, visit := range visits {
		for _, item := range visit.Result.Items {
			item.Named, item.Hint = visit.Named, visit.FromAnywhere(item.Hint)
			inbox.Items = append(inbox.Items, item)
		}
		inbox.Total += visit.Result.Total
		inbox.Caveats = append(inbox.Caveats, visit.Caveats...)
	}
	personal := lists.Map(quarantine.PersonalItems(m), project.ShowWaiting)
	inbox.Items = append(inbox.Items, personal...)
	inbox.Total += len(personal)
	slices.SortStableFunc(inbox.Items, func(a, b InboxItem) int { return a.Urgency() - b.Urgency() })
	inbox.Items = project.Cut(inbox.Items, req.Paging)
	return inbox, nil
}

// projectInbox returns a page of the items that the index holds, and then those
// that only this machine knows of.
func projectInbox(p *project.Project, v *index.View, page index.Page) Inbox {
	local := slices.Concat(p.UnmetItems(v), trustItems(p, v), quarantine.Items(p))
	items := lists.Map(append(v.Inbox(page), local...), project.ShowWaiting)
	return Inbox{Items: items, Paged: memory.Paged{Total: v.CountInbox() + len(local)}}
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
