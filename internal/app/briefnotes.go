package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// leadingNotes is how many project-wide notes about a card's paths come even
// before its own. Any more follow those, so that they cannot crowd them out.
const leadingNotes = 3

// briefNotes are the first of total notes, in the order of a brief.
type briefNotes struct {
	list  []notes.Note
	total int
}

// notesFor returns the notes of some kinds that belong to owners: cards, or ""
// for the project. It loads at most limit of each kind for each owner, newest
// first; a limit of 0 loads all. Those of near come first, however old.
func notesFor(v *index.View, near []notes.Note, owners []string, limit int, kinds ...notes.Kind) briefNotes {
	near = slices.DeleteFunc(slices.Clone(near), func(n notes.Note) bool { return !slices.Contains(kinds, n.Kind) })
	near = pageOf(near, Paging{Limit: &limit})
	isNear := map[string]bool{}
	for _, n := range near {
		isNear[n.ID] = true
	}
	lead := min(len(near), leadingNotes)
	found := briefNotes{list: slices.Clone(near[:lead])}
	for _, owner := range owners {
		if owner == "" {
			found.list = append(found.list, near[lead:]...)
		}
		for _, kind := range kinds {
			list, total := firstOf(v, index.Notes(), index.Filter{Card: owner, ProjectWide: owner == "", Tag: string(kind)}, limit)
			found.total += total
			found.list = append(found.list, slices.DeleteFunc(list, func(n notes.Note) bool { return isNear[n.ID] })...)
		}
	}
	return found
}

// noteLines is notesFor, written for the brief of c.
func (p *project) noteLines(ctx context.Context, v *index.View, c cards.Card, owners []string, limit int, kinds ...notes.Kind) sessions.Lines {
	found := notesFor(v, nil, owners, limit, kinds...)
	return p.age(ctx, allNotes, found.list, nil).lines(found, c.ID)
}

// lines writes notes for the brief of a card. A warning comes first, where no
// shortening can take it off.
func (a ages) lines(found briefNotes, card string) sessions.Lines {
	return sessions.Lines{Total: found.total, Items: each(found.list, func(n notes.Note) string {
		if len(n.Paths) == 0 {
			return noteLine(n, card)
		}
		switch r := a.ofNote(n); r.State {
		case freshness.Fresh:
			return noteLine(n, card)
		case freshness.Unknown:
			return fmt.Sprintf("[freshness unknown; note %s] %s", notes.Short(n.ID), noteLine(n, card))
		default:
			if len(r.Changed) == 0 {
				r.Changed = []string{"something in " + strings.Join(n.Paths, ", ")}
			}
			return fmt.Sprintf("[%s; note %s] %s", r, notes.Short(n.ID), noteLine(n, card))
		}
	})}
}

// resultLine writes a result for a brief.
func resultLine(e Evidence, now time.Time) string {
	standing := e.String()
	if e.State == freshness.Unknown {
		standing = "freshness unknown"
	}
	return fmt.Sprintf("%s (%s; %s): %s", e.Outcome, text.Ago(e.Time, now), standing, e.Subject())
}

// noteLine writes a note for the brief of a card.
func noteLine(n notes.Note, card string) string {
	line := n.Text
	switch {
	case n.Open():
		line = "Open question: " + line
	case n.Kind == notes.Question:
		// The answer is the news, so it must outlast any shortening.
		last := n.Answers[len(n.Answers)-1]
		line = last.Actor + " answered: " + last.Text + " (asked: " + line + ")"
	case n.Kind == notes.Assumption:
		line = "Assumed: " + line
	}
	switch n.Card {
	case card:
		return line
	case "":
		return line + " (project-wide)"
	}
	return line + " (from " + cards.Callsign(n.Card) + ")"
}
