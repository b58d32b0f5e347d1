package briefing

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// Gather gathers what a card's brief draws on. Of what need not be known it
// loads at most limit items of each sort; a limit of 0 loads all.
func Gather(ctx context.Context, p *project.Project, v *index.View, c card.Card, limit int) session.Situation {
	g := v.Graph()
	s := session.Situation{Now: p.Now(), Card: c}
	s.Next, _ = index.Progress().Newest(v, index.NextKey(c.ID))
	s.Checkpoint, _ = project.LastProgress(v, c.ID, session.TypeCheckpoint)
	s.Handoff, _ = project.LastProgress(v, c.ID, session.TypeHandoff)
	s.Withheld = s.Handoff.ID != "" && project.Withheld(v, s.Handoff)

	lineage := append([]string{c.ID}, card.Ancestors(g, c.ID)...)
	for _, id := range lineage[1:] {
		ancestor, _ := index.Cards().Get(v, id)
		s.Ancestors = append(s.Ancestors, ancestor)
	}
	addNotes(ctx, p, v, &s, append(lineage, ""), limit)

	s.Dependencies = firstLines(card.Unfinished(g, c.ID), limit, func(d card.Dependency) string {
		dep, _ := index.Cards().Get(v, d.ID)
		if d.Node.Retired && dep.Retired.Replacement != "" {
			return d.String() + "; replaced by " + card.Callsign(dep.Retired.Replacement)
		}
		return text.Join(": ", d.String(), dep.Title.Value())
	})
	open := slices.DeleteFunc(slices.Clone(g.Children(c.ID)), func(id string) bool { return !g.Node(id).Open() })
	s.Children = firstLines(open, limit, func(id string) string {
		child, _ := v.Card(id)
		return CardLine(p.Summary(v, child))
	})

	addAttention(ctx, p, v, &s)

	content := c.Content()
	for _, name := range content.Required() {
		d, ok := index.Documents().Get(v, name)
		if !ok {
			s.Problems = append(s.Problems, fmt.Sprintf("Required source %s is not in the Library.", name))
			continue
		}
		if d.Text.Conflicted() {
			s.Problems = append(s.Problems, fmt.Sprintf("Conflict: source %s has two versions; see `dipper library show %[1]s`.", name))
		}
		s.Sources = append(s.Sources, session.Source{Name: name, Why: content.SourceRoles[name].Why, Text: d.Text.Value()})
	}
	return s
}

// addNotes adds the notes of owners and the card's evidence to a situation, each
// marked if the code has moved on.
func addNotes(ctx context.Context, p *project.Project, v *index.View, s *session.Situation, owners []string, limit int) {
	card := s.Card.ID
	near := v.NotesAbout(s.Card.Paths.Values(), index.Page{Limit: 5 * limit})
	deadEnds := notesFor(v, near, owners, 0, note.DeadEnd)
	decisions := notesFor(v, near, owners, limit, note.Decision)
	others := notesFor(v, near, []string{card, ""}, (limit+3)/4, note.Question, note.Assumption, note.Observation)
	latest := project.LatestEvidence(v, card)
	results := project.Cut(latest, project.Paging{Limit: new((limit + 3) / 4)})

	a := p.ReadCode(ctx, project.AllNotes, slices.Concat(deadEnds.List, decisions.List, others.List), results)
	s.DeadEnds, s.Decisions, s.Notes = MarkedLines(a, deadEnds, card), MarkedLines(a, decisions, card), MarkedLines(a, others, card)
	s.Evidence = session.Lines{Total: len(latest), Items: lists.Map(a.Evidence(v, results), func(e project.Evidence) string { return resultLine(e, s.Now) })}
}

func firstLines[T any](list []T, limit int, show func(T) string) session.Lines {
	return session.Lines{Items: lists.Map(project.Cut(list, project.Paging{Limit: &limit}), show), Total: len(list)}
}

// CardLine writes a card in a line of bounded length.
func CardLine(c project.CardSummary) string {
	state := text.Join(", ", c.Stage(), c.Deferral())
	if c.Holder != nil {
		state += ", held by " + c.Holder.String()
	}
	return fmt.Sprintf("%s [%s] %s", c.Callsign, text.Clip(state, 70), text.Line(c.Title, 80))
}

// Standing says who has a card, and how the reader takes it up.
func Standing(c project.CardSummary) string {
	switch {
	case c.Holder != nil:
		return fmt.Sprintf("Status: %s, held by %s. If that is you, resume with `dipper start %s`.", c.Stage(), c.Holder, c.Callsign)
	case c.Retired || c.Status == card.Done:
		return "Status: " + c.Stage() + "."
	}
	return fmt.Sprintf("Status: %s, held by nobody. Take it with `dipper start %s`.", c.Stage(), c.Callsign)
}
