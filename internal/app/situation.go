package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// situation gathers what a card's brief draws on. Of what need not be known it
// loads at most limit items of each sort; a limit of 0 loads all.
func (p *project) situation(ctx context.Context, v *index.View, c cards.Card, limit int) sessions.Situation {
	g := v.Graph()
	s := sessions.Situation{Now: p.Now(), Card: c, Problems: append(cardProblems(v, c.ID), storeProblems(v)...)}
	s.Next, _ = index.Progress().Newest(v, index.NextKey(c.ID))
	s.Checkpoint, _ = lastProgress(v, c.ID, sessions.TypeCheckpoint)
	s.Handoff, _ = lastProgress(v, c.ID, sessions.TypeHandoff)
	s.Withheld = s.Handoff.ID != "" && withheld(v, s.Handoff)

	lineage := append([]string{c.ID}, cards.Ancestors(g, c.ID)...)
	for _, id := range lineage[1:] {
		ancestor, _ := index.Cards().Get(v, id)
		s.Ancestors = append(s.Ancestors, ancestor)
		for _, conflict := range ancestor.Conflicts() {
			s.Problems = append(s.Problems, fmt.Sprintf("Ancestor %s has a conflict in %s.", ancestor.Callsign(), conflict.Field))
		}
	}
	p.recall(ctx, v, &s, append(lineage, ""), limit)

	s.Dependencies = firstLines(cards.Unfinished(g, c.ID), limit, func(d cards.Dependency) string {
		dep, _ := index.Cards().Get(v, d.ID)
		if d.Node.Retired && dep.Retired.Replacement != "" {
			return d.String() + "; replaced by " + cards.Callsign(dep.Retired.Replacement)
		}
		return text.Join(": ", d.String(), dep.Title.Value())
	})
	open := slices.DeleteFunc(slices.Clone(g.Children(c.ID)), func(id string) bool { return !g.Node(id).Open() })
	s.Children = firstLines(open, limit, func(id string) string {
		child, _ := v.Card(id)
		return cardLine(p.summary(v, child))
	})

	s.Problems = append(s.Problems, p.absentCode(ctx, v, s)...)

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
		s.Sources = append(s.Sources, sessions.Source{Name: name, Why: content.SourceRoles[name].Why, Text: d.Text.Value()})
	}
	return s
}

// recall adds the notes of owners and the card's evidence to a situation, each
// marked if the code has moved on.
func (p *project) recall(ctx context.Context, v *index.View, s *sessions.Situation, owners []string, limit int) {
	card := s.Card.ID
	near := v.NotesAbout(s.Card.Paths.Values(), index.Page{Limit: 5 * limit})
	deadEnds := notesFor(v, near, owners, 0, notes.DeadEnd)
	decisions := notesFor(v, near, owners, limit, notes.Decision)
	others := notesFor(v, near, []string{card, ""}, (limit+3)/4, notes.Question, notes.Assumption, notes.Observation)
	latest := latestEvidence(v, card)
	results := pageOf(latest, Paging{Limit: new((limit + 3) / 4)})

	a := p.age(ctx, allNotes, slices.Concat(deadEnds.list, decisions.list, others.list), results)
	s.DeadEnds, s.Decisions, s.Notes = a.lines(deadEnds, card), a.lines(decisions, card), a.lines(others, card)
	s.Evidence = sessions.Lines{Total: len(latest), Items: each(a.evidence(v, results), func(e Evidence) string { return resultLine(e, s.Now) })}
}

// storeProblems tells of events that could not be read at all, since any of
// them may bear on any card.
func storeProblems(v *index.View) []string {
	problems, total := v.ProblemsOf("", index.Page{Limit: 1})
	if total == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The store has %s that this Dipper cannot use, such as: %s", text.Count(total, "record"), problems[0])}
}

func firstLines[T any](list []T, limit int, show func(T) string) sessions.Lines {
	return sessions.Lines{Items: each(pageOf(list, Paging{Limit: &limit}), show), Total: len(list)}
}

// cardLine writes a card in a line of bounded length.
func cardLine(c CardSummary) string {
	state := c.Stage()
	if c.Holder != nil {
		state += ", held by " + c.Holder.String()
	}
	return fmt.Sprintf("%s [%s] %s", c.Callsign, text.Clip(state, 70), text.Line(c.Title, 80))
}
