package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// A Cursor says how much of the store a caller has seen. It is the store's head
// at that time, so what is new is a tree diff: that follows the order of
// arrival, whatever the events' clocks, and needs nothing from the index.
type Cursor string

func (c Cursor) problems() []string {
	if c == "" || len(c) == 40 && strings.Trim(string(c), "0123456789abcdef") == "" {
		return nil
	}
	return []string{"seen is no cursor; pass the one that start or checkpoint returned, or leave it out"}
}

// cursorFile remembers how much one actor has seen of one card, from one worktree.
func cursorFile(p *project.Project, card string, s card.Session) local.File[Cursor] {
	return local.At[Cursor](p.Home.Cursor(card, s.Actor, s.Place))
}

// A Change is something that another writer did.
type Change struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Actor string `json:"actor"`
	// Behalf is set if the actor is an agent of someone else than the reader is.
	event.Behalf
	Time time.Time `json:"time"`
	// Card is the card that it concerns, if any.
	Card    string `json:"card,omitempty"`
	Summary string `json:"summary"`
}

// Line tells of the change to one who works on the given card.
func (c Change) Line(cardID string) string {
	what := c.Summary
	if !strings.HasPrefix(c.Type, "note-") && !strings.HasPrefix(c.Type, "work-") {
		what = text.Join(": ", c.Type, what)
	}
	if c.Card != "" && c.Card != cardID {
		return fmt.Sprintf("%s, on %s: %s", c.Qualify(c.Actor), card.Callsign(c.Card), what)
	}
	return c.Qualify(c.Actor) + ": " + what
}

// News is what others changed since a cursor, newest first, and the next cursor.
type News struct {
	Seen         Cursor   `json:"seen"`
	Changes      []Change `json:"changes"`
	ChangesTotal int      `json:"changesTotal"`
	// SeenUnknown is true if the cursor is not from this store, so that nothing can be told.
	SeenUnknown bool `json:"seenUnknown,omitempty"`
}

// newsSince returns what others changed on and around a card since given, or else
// since the cursor that is remembered for the session's holder.
func newsSince(p *project.Project, v *index.View, c card.Card, s card.Session, given Cursor) News {
	news := News{Seen: Cursor(v.Head()), Changes: []Change{}}
	since := cmp.Or(given, cursorFile(p, c.ID, s).Recall())
	if since == "" {
		return news
	}
	g := v.Graph()
	reach := index.Reach{
		Cards: append(card.Ancestors(g, c.ID), c.ID), Kinds: []string{note.SubjectKind}, Work: s.Work, Actor: s.Actor,
	}
	if at := slices.IndexFunc(c.Sessions, func(open card.Session) bool { return open.Work == s.Work }); at >= 0 {
		reach.For = c.Sessions[at].For
	} else {
		reach.For = s.For
	}
	neighbours := lists.Map(card.Dependencies(g, c.ID), func(d card.Dependency) string { return d.ID })
	for _, id := range slices.Concat(neighbours, g.Children(c.ID)) {
		reach.Subjects = append(reach.Subjects, event.About(card.SubjectKind, id))
	}
	for _, name := range append(c.Sources.Values(), library.Northstar) {
		reach.Subjects = append(reach.Subjects, event.About(library.SubjectKind, name))
	}

	events, total, known := v.Since(string(since), reach, project.Few)
	news.ChangesTotal, news.SeenUnknown = total, !known
	news.Changes = lists.Map(events, func(s index.Stored) Change {
		change := Change{ID: s.ID, Type: s.Type, Actor: text.Line(s.Actor, 60), Time: s.Time, Card: s.Card, Summary: text.Line(v.Tell(s.Event), 200)}
		if s.For != reach.For {
			change.Behalf = event.Behalf{For: text.Line(s.For, 60), Via: text.Line(s.Via, 60)}
		}
		return change
	})
	return news
}

func (n News) lines(card string) session.Lines {
	if n.SeenUnknown {
		return session.Lines{Items: []string{"Unknown: the cursor is not from this machine's store."}}
	}
	return session.Lines{Items: lists.Map(n.Changes, func(c Change) string { return c.Line(card) }), Total: n.ChangesTotal}
}
