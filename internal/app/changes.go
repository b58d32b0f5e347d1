package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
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

// cursor remembers how much one actor has seen of one card, from one worktree.
func (p *project) cursor(card string, s cards.Session) local.File[Cursor] {
	return local.At[Cursor](p.dir.local("seen", digest.Of([]string{card, s.Actor, s.Place})+".json"))
}

// A Change is something that another writer did.
type Change struct {
	ID    string    `json:"id"`
	Type  string    `json:"type"`
	Actor string    `json:"actor"`
	Time  time.Time `json:"time"`
	// Card is the card that it concerns, if any.
	Card    string `json:"card,omitempty"`
	Summary string `json:"summary"`
}

// Line tells of the change to one who works on the given card.
func (c Change) Line(card string) string {
	what := c.Summary
	if !strings.HasPrefix(c.Type, "note-") && !strings.HasPrefix(c.Type, "work-") {
		what = text.Join(": ", c.Type, what)
	}
	if c.Card != "" && c.Card != card {
		return fmt.Sprintf("%s, on %s: %s", c.Actor, cards.Callsign(c.Card), what)
	}
	return c.Actor + ": " + what
}

// News is what others changed since a cursor, newest first, and the next cursor.
type News struct {
	Seen         Cursor   `json:"seen"`
	Changes      []Change `json:"changes"`
	ChangesTotal int      `json:"changesTotal"`
	// SeenUnknown is true if the cursor is not from this store, so that nothing can be told.
	SeenUnknown bool `json:"seenUnknown,omitempty"`
}

// news returns what others changed on and around a card since given, or else
// since the cursor that is remembered for the session's holder.
func (p *project) news(v *index.View, c cards.Card, s cards.Session, given Cursor) News {
	news := News{Seen: Cursor(v.Head()), Changes: []Change{}}
	since := cmp.Or(given, p.cursor(c.ID, s).Recall())
	if since == "" {
		return news
	}
	g := v.Graph()
	reach := index.Reach{
		Cards: append(cards.Ancestors(g, c.ID), c.ID), Kinds: []string{notes.SubjectKind}, Work: s.Work, Actor: s.Actor,
	}
	neighbours := each(cards.Dependencies(g, c.ID), func(d cards.Dependency) string { return d.ID })
	for _, id := range slices.Concat(neighbours, g.Children(c.ID)) {
		reach.Subjects = append(reach.Subjects, event.About(cards.SubjectKind, id))
	}
	for _, name := range append(c.Sources.Values(), library.Northstar) {
		reach.Subjects = append(reach.Subjects, event.About(library.SubjectKind, name))
	}

	events, total, known := v.Since(string(since), reach, few)
	news.ChangesTotal, news.SeenUnknown = total, !known
	news.Changes = each(events, func(s index.Stored) Change {
		return Change{s.ID, s.Type, text.Line(s.Actor, 60), s.Time, s.Card, text.Line(index.Describe(s.Event), 200)}
	})
	return news
}

func (n News) lines(card string) sessions.Lines {
	if n.SeenUnknown {
		return sessions.Lines{Items: []string{"Unknown: the cursor is not from this machine's store."}}
	}
	return sessions.Lines{Items: each(n.Changes, func(c Change) string { return c.Line(card) }), Total: n.ChangesTotal}
}
