package cards

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/logbook"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// A LogEntry is one thing that happened.
type LogEntry = logbook.Entry

// A LogKind says what happened, in a word.
type LogKind = logbook.Kind

// LogRequest asks what happened. Its paging counts cards, not entries.
type LogRequest struct {
	// Since is a date, or a span back from now. If it is empty, the log covers the
	// last seven days, or for one card all time.
	Since string `json:"since,omitempty"`
	Card  string `json:"card,omitempty"`
	// By keeps what one actor did, or what one person and their agents did.
	By string `json:"by,omitempty"`
	Scope
	memory.Paging
}

// Problems lists what is wrong with r.
func (r LogRequest) Problems() []string {
	problems := r.Paging.Problems()
	if r.All && r.Card != "" {
		problems = append(problems, "a card belongs to one project, so name a card or ask for all, but not both")
	}
	return problems
}

// A Log is what happened, card by card. The card with the latest entry is first.
type Log struct {
	Since   time.Time  `json:"since,omitzero"`
	Groups  []LogGroup `json:"groups"`
	Caveats []Caveat   `json:"caveats"`
	memory.Paged
}

// A LogGroup is what happened to one card.
type LogGroup struct {
	Named
	// Card is the card as it is now. It is null for what concerns the whole project.
	Card *CardSummary `json:"card"`
	// Entries are the latest of EntriesTotal, oldest first.
	Entries      []LogEntry `json:"entries"`
	EntriesTotal int        `json:"entriesTotal"`
	// Hint is the command that lists the rest, if any are left out.
	Hint string `json:"hint,omitempty"`
}

func (g LogGroup) latest() time.Time { return g.Entries[len(g.Entries)-1].Time }

func latestFirst(a, b LogGroup) int { return b.latest().Compare(a.latest()) }

// ShowLog tells what was started, finished, blocked, rejected, decided and learned.
func ShowLog(ctx context.Context, m *memory.Memory, req LogRequest) (Log, error) {
	if err := input.Check(&req, true); err != nil {
		return Log{}, err
	}
	since, err := req.since(m.Now())
	if err != nil {
		return Log{}, fault.Invalid([]string{"since: " + err.Error()}, "pass --since 7d, say")
	}
	visits, err := project.VisitProjects(ctx, m, req.Scope, func(p *project.Project, v *index.View) (Log, error) {
		return projectLog(p, v, req, since)
	})
	if err != nil {
		return Log{}, err
	}

	log := Log{Since: since, Groups: []LogGroup{}, Caveats: []Caveat{}, Paged: memory.Paged{Offset: req.Offset}}
	for _, visit := range visits {
		for _, g := range visit.Result.Groups {
			g.Named, g.Hint = visit.Named, visit.FromAnywhere(g.Hint)
			log.Groups = append(log.Groups, g)
		}
		log.Total += visit.Result.Total
		log.Caveats = append(log.Caveats, visit.Caveats...)
	}
	slices.SortStableFunc(log.Groups, latestFirst)
	log.Groups = project.Cut(log.Groups, req.Paging)
	return log, nil
}

func (r LogRequest) since(now time.Time) (time.Time, error) {
	switch {
	case r.Since != "":
		return moment.Ago(r.Since, now)
	case r.Card != "":
		return time.Time{}, nil
	}
	return now.AddDate(0, 0, -7), nil
}

// projectLog returns one project's groups, from the first to the end of the page asked for.
func projectLog(p *project.Project, v *index.View, req LogRequest, since time.Time) (Log, error) {
	only, err := project.FindCardID(v, req.Card)
	if err != nil {
		return Log{}, err
	}
	var order []string
	eventsOf := map[string][]event.Event{}
	for _, e := range v.EventsFrom(since, logbook.Types(), only) {
		if eventsOf[e.Card] == nil {
			order = append(order, e.Card)
		}
		eventsOf[e.Card] = append(eventsOf[e.Card], e)
	}

	var groups []LogGroup
	for _, id := range slices.Backward(order) {
		replies := sync.OnceValue(func() []card.Reply {
			c, _ := index.Cards().Get(v, id)
			return c.Replies
		})
		entries := logbook.Tell(eventsOf[id], replies, p.Now().Location())
		entries = slices.DeleteFunc(entries, func(e LogEntry) bool { return req.By != "" && !e.By(req.By) })
		if len(entries) > 0 {
			groups = append(groups, LogGroup{Card: &CardSummary{ID: id}, Entries: entries, EntriesTotal: len(entries)})
		}
	}
	slices.SortStableFunc(groups, latestFirst)

	log := Log{Groups: project.Cut(groups, upToEndOf(req.Paging)), Paged: memory.Paged{Total: len(groups)}}
	whole := only != "" || project.PageFor(req.Paging).Limit == 0
	for i := range log.Groups {
		log.Groups[i].fill(p, v, since, whole)
	}
	return log, nil
}

// fill looks up the group's card, and bounds its entries unless they are wanted whole.
func (g *LogGroup) fill(p *project.Project, v *index.View, since time.Time, whole bool) {
	const mostEntries, mostText = 12, 1000
	rest := "dipper log --limit 0 --since " + since.In(p.Now().Location()).Format(time.DateOnly)
	if c, ok := v.Card(g.Card.ID); ok {
		*g.Card = p.Summary(v, c)
		rest = "dipper log --card " + c.Callsign()
	} else {
		g.Card = nil
	}
	if !whole && len(g.Entries) > mostEntries {
		g.Entries, g.Hint = g.Entries[len(g.Entries)-mostEntries:], rest
	}
	for i := range g.Entries {
		g.Entries[i].Text = text.Clip(g.Entries[i].Text, mostText)
	}
}

// upToEndOf asks for the start of a list, as far as paging reaches. Each project
// gives that much, since any of it may fall on the page of them all.
func upToEndOf(paging memory.Paging) memory.Paging {
	page := project.PageFor(paging)
	if page.Limit == 0 {
		return memory.Paging{Limit: new(0)}
	}
	return memory.Paging{Limit: new(max(page.Limit, page.Offset+page.Limit))} // The sum may overflow.
}
