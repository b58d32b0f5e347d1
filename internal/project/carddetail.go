package project

import (
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// Relatives splits Related into the parent, if it is there, and the dependencies.
func (c CardDetail) Relatives() (parent, dependencies []CardSummary) {
	if c.Parent != nil && len(c.Related) > 0 && c.Related[0].ID == *c.Parent {
		return c.Related[:1], c.Related[1:]
	}
	return nil, c.Related
}

// CheckpointSinceHandoff returns the last checkpoint, unless a handoff has overtaken it.
func (c CardDetail) CheckpointSinceHandoff() *session.Progress {
	if c.LastCheckpoint != nil && c.LastHandoff != nil && c.LastCheckpoint.Clock <= c.LastHandoff.Clock {
		return nil
	}
	return c.LastCheckpoint
}

// CardRequest names a card.
type CardRequest struct {
	Card string `json:"card" need:""`
}

// A CardDetail is a card with what has gathered around it. A list that is too
// long holds what matters most, and its total counts all.
type CardDetail struct {
	Card
	// Next is the latest next step that a checkpoint or a handoff named.
	Next           string            `json:"next"`
	LastCheckpoint *session.Progress `json:"lastCheckpoint"`
	LastHandoff    *session.Progress `json:"lastHandoff"`
	// Related holds the parent and the dependencies. DependsOn has the ids of them all.
	Related       []CardSummary `json:"related"`
	Children      []CardSummary `json:"children"`
	ChildrenTotal int           `json:"childrenTotal"`
	Notes         []Note        `json:"notes"`
	NotesTotal    int           `json:"notesTotal"`
	Evidence      []Evidence    `json:"evidence"`
	EvidenceTotal int           `json:"evidenceTotal"`
	// Waivers and DroppedChecks are all the ways in which it has got round its checks.
	Waivers       []card.Waiver       `json:"waivers"`
	DroppedChecks []card.DroppedCheck `json:"droppedChecks"`
	Problems      []string            `json:"problems"`
	// Cost is what its conversations took on this machine, if it has had any.
	Cost *conversation.Spent `json:"cost,omitempty"`
	Surroundings
}

// Detail returns a card with a few items in each list, and without its Surroundings.
func (p *Project) Detail(ctx context.Context, v *index.View, id string) CardDetail {
	return p.DetailUpTo(ctx, v, id, Few, ScopesOnly)
}

// DetailUpTo is Detail with up to limit items in each list, or all for 0.
// It reads as much of the checkout as reach allows.
func (p *Project) DetailUpTo(ctx context.Context, v *index.View, id string, limit int, reach Reach) CardDetail {
	c, _ := v.Card(id)
	d := CardDetail{Card: p.Card(v, c), Problems: lists.NonNil(CardProblems(v, id))}
	next, _ := index.Progress().Newest(v, index.NextKey(id))
	d.Next = next.Next
	if last, ok := LastProgress(v, id, session.TypeCheckpoint); ok {
		d.LastCheckpoint = &last
	}
	if last, ok := LastProgress(v, id, session.TypeHandoff); ok {
		d.LastHandoff = &last
		last.Commits = lists.NonNil(last.Commits)
	}

	dependencies := firstThatMatter(d.DependsOn, limit, func(id string) bool { return v.Graph().Node(id).Status != card.Done })
	d.Related = p.SummariesOf(v, append([]string{c.Parent.Value()}, dependencies...))
	children := v.Graph().Children(id)
	d.Children = p.SummariesOf(v, firstThatMatter(children, limit, isOpen(v)))
	d.ChildrenTotal = len(children)

	own := index.Filter{Card: id}
	latest, notesTotal := notesThatMatter(v, id, limit)
	results, evidenceTotal := FirstOf(v, index.Evidence(), own, limit)
	a := p.ReadCode(ctx, reach, latest, results)
	d.Notes = a.Notes(latest)
	d.NotesTotal = notesTotal
	d.Evidence = a.Evidence(v, results)
	d.EvidenceTotal = evidenceTotal
	d.Waivers = lists.NonNil(c.Waivers)
	d.DroppedChecks = lists.NonNil(c.DroppedChecks)
	return d
}

// notesThatMatter returns up to limit of a card's notes, and how many there are.
// If they all fit, the newest is first. If not, open questions come first, then
// rules, dead ends and decisions however old, and then the latest few of any kind.
func notesThatMatter(v *index.View, id string, limit int) ([]note.Note, int) {
	latest, total := FirstOf(v, index.Notes(), index.Filter{Card: id}, limit)
	if len(latest) == total {
		return latest, total
	}
	var chosen []note.Note
	choose := func(notes []note.Note, upTo int) {
		for _, n := range notes {
			if len(chosen) < upTo && !slices.ContainsFunc(chosen, func(c note.Note) bool { return c.ID == n.ID }) {
				chosen = append(chosen, n)
			}
		}
	}
	for _, question := range Cut(v.OpenQuestions(id), Paging{Limit: &limit}) {
		n, _ := index.Notes().Get(v, question)
		chosen = append(chosen, n)
	}
	choose(index.Notes().List(v, index.Filter{Card: id, Tag: string(note.Rule)}, index.Page{Limit: limit}), limit)
	choose(index.Notes().List(v, index.Filter{Card: id, Tag: string(note.DeadEnd)}, index.Page{Limit: limit}), limit)
	choose(index.Notes().List(v, index.Filter{Card: id, Tag: string(note.Decision)}, index.Page{Limit: limit}), limit-limit/4)
	choose(latest, limit)
	return chosen, total
}

// FirstOf returns up to limit of what f selects, and how many there are. A
// limit of 0 returns all.
func FirstOf[S any](v *index.View, kind index.Kind[S], f index.Filter, limit int) ([]S, int) {
	list := kind.List(v, f, index.Page{Limit: limit})
	if limit == 0 || len(list) < limit {
		return list, len(list)
	}
	return list, kind.Count(v, f)
}

// LastProgress returns a card's latest checkpoint or handoff.
func LastProgress(v *index.View, card, eventType string) (session.Progress, bool) {
	return index.Progress().Latest(v, index.Filter{Card: card, Tag: eventType})
}

// CardProblems lists what a merge, damage or a newer version has left wrong with a card.
func CardProblems(v *index.View, id string) []string {
	var lines []string
	if v.OnCycle(id) {
		lines = append(lines, "Cycle: "+card.Path(card.Cycle(v.Graph(), id), card.Callsign)+
			". Break it with `dipper card edit CARD --remove-depends-on CARD` or `--remove-parent`.")
	}
	problems, _ := v.ProblemsOf(id, index.Page{Limit: Few})
	return append(lines, lists.Map(problems, index.Problem.String)...)
}

// Withheld reports whether a handoff did not get what it asked for.
func Withheld(v *index.View, h session.Progress) bool {
	var granting event.Payload = card.StatusChanged{}
	if h.Status == session.Partial {
		granting = card.WorkEnded{}
	}
	return !v.WroteAfter(h.Card, h.Work, h.Clock, granting.EventType())
}

// ConcurrentHandoffs returns, newest first, the handoffs of a card that were made
// unaware of each other and that nobody has acted on. Usually there are none.
func ConcurrentHandoffs(v *index.View, c card.Card) []session.Progress {
	last := c.LastHandoffs()
	if len(last) < 2 {
		return nil
	}
	var handoffs []session.Progress
	for _, h := range index.Progress().List(v, index.Filter{Card: c.ID, Tag: session.TypeHandoff}, index.Page{}) {
		// A session whose status was refused has handed off more than once.
		if at := slices.IndexFunc(last, func(w event.Write[string]) bool { return w.Value == h.Work }); at >= 0 {
			last = slices.Delete(last, at, at+1)
			handoffs = append(handoffs, h)
		}
	}
	return handoffs
}

// DescribeDeferral says how c is deferred, to a reader of the card with the
// given id, which is c or a descendant. It is empty if c is not deferred at now.
func DescribeDeferral(c card.Card, reader string, now time.Time) string {
	d := c.DeferredAt(now)
	if d.Until.IsZero() {
		return ""
	}
	said := "deferred until " + moment.Show(d.Until, now.Location())
	if c.ID != reader {
		said += ", as a part of " + c.Callsign()
	}
	return text.Join(": ", said, d.Reason)
}
