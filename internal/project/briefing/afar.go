package briefing

import (
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// FromAfar gathers a card's own content, progress and notes for a reader in
// another project, who has no checkout to compare them with.
func FromAfar(p *project.Project, v *index.View, c card.Card) session.Situation {
	s := session.Situation{Now: p.Now(), Card: c}
	s.Standing = "Status: " + string(c.Status()) + ", in project " + text.Line(p.Name(v), 80) + ". Nothing here was compared with its code."
	addProgress(v, &s)
	lines := func(kinds ...note.Kind) (found session.Lines) {
		for _, kind := range kinds {
			notes := index.Notes().List(v, ownedBy(c.ID, kind), index.Page{})
			found.Items = append(found.Items, lists.Map(notes, func(n note.Note) string { return noteLine(n, c.ID) })...)
		}
		return found
	}
	s.DeadEnds = lines(note.DeadEnd)
	s.Decisions = lines(note.Decision)
	s.Notes = lines(note.Question, note.Assumption, note.Observation)
	return s
}
