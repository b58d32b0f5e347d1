package briefing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// leadingNotes is how many project-wide notes about a card's paths come even
// before its own. Any more follow those, so that they cannot crowd them out.
const leadingNotes = 3

// Notes are the first of total notes, in the order of a brief.
type Notes struct {
	List  []note.Note
	Total int
}

// notesFor returns the notes of some kinds that belong to owners: cards, or ""
// for the project. It loads at most limit of each kind for each owner, newest
// first; a limit of 0 loads all. Those of near come first, however old.
func notesFor(v *index.View, near []note.Note, owners []string, limit int, kinds ...note.Kind) Notes {
	near = slices.DeleteFunc(slices.Clone(near), func(n note.Note) bool { return !slices.Contains(kinds, n.Kind) })
	near = project.Cut(near, project.Paging{Limit: &limit})
	isNear := map[string]bool{}
	for _, n := range near {
		isNear[n.ID] = true
	}
	lead := min(len(near), leadingNotes)
	found := Notes{List: slices.Clone(near[:lead])}
	for _, owner := range owners {
		if owner == "" {
			found.List = append(found.List, near[lead:]...)
		}
		for _, kind := range kinds {
			list, total := project.FirstOf(v, index.Notes(), index.Filter{Card: owner, ProjectWide: owner == "", Tag: string(kind)}, limit)
			found.Total += total
			found.List = append(found.List, slices.DeleteFunc(list, func(n note.Note) bool { return isNear[n.ID] })...)
		}
	}
	return found
}

// NoteLines is notesFor, written for the brief of c.
func NoteLines(ctx context.Context, p *project.Project, v *index.View, c card.Card, owners []string, limit int, kinds ...note.Kind) session.Lines {
	found := notesFor(v, nil, owners, limit, kinds...)
	return MarkedLines(p.ReadCode(ctx, project.AllNotes, found.List, nil), found, c.ID)
}

// MarkedLines writes notes for the brief of a card. A warning comes first, where no
// shortening can take it off.
func MarkedLines(a project.CodeReading, found Notes, card string) session.Lines {
	return session.Lines{Total: found.Total, Items: lists.Map(found.List, func(n note.Note) string {
		if len(n.Paths) == 0 {
			return noteLine(n, card)
		}
		switch r := a.OfNote(n); r.State {
		case fingerprint.Fresh:
			return noteLine(n, card)
		case fingerprint.Unknown:
			return fmt.Sprintf("[freshness unknown; note %s] %s", note.Short(n.ID), noteLine(n, card))
		default:
			if len(r.Changed) == 0 {
				r.Changed = []string{"something in " + strings.Join(n.Paths, ", ")}
			}
			return fmt.Sprintf("[%s; note %s] %s", r, note.Short(n.ID), noteLine(n, card))
		}
	})}
}

// resultLine writes a result for a brief.
func resultLine(e project.Evidence, now time.Time) string {
	standing := e.String()
	if e.State == fingerprint.Unknown {
		standing = "freshness unknown"
	}
	return fmt.Sprintf("%s (%s; %s): %s", e.Outcome, text.Ago(e.Time, now), standing, e.Subject())
}

// noteLine writes a note for the brief of a card.
func noteLine(n note.Note, cardID string) string {
	line := n.Text
	switch {
	case n.Open():
		line = "Open question: " + line
	case n.Kind == note.Question:
		// The answer is the news, so it must outlast any shortening.
		last := n.Answers[len(n.Answers)-1]
		line = last.Actor + " answered: " + last.Text + " (asked: " + line + ")"
	case n.Kind == note.Assumption:
		line = "Assumed: " + line
	}
	switch n.Card {
	case cardID:
		return line
	case "":
		return line + " (project-wide)"
	}
	return line + " (from " + card.Callsign(n.Card) + ")"
}
