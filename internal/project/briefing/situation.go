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
	addProgress(v, &s)

	around := circleOf(v, c)
	for _, id := range around.ancestors {
		ancestor, _ := index.Cards().Get(v, id)
		s.Ancestors = append(s.Ancestors, ancestor)
	}
	addNotes(ctx, p, around, &s, limit)
	addFinished(around, &s, limit)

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
	own := readPersonal(ctx, p)
	s.Rules = around.rules(own.rules).lines(c.ID)
	s.Personal = own.forBrief()
	s.Problems = append(s.Problems, own.problems...)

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

// addProgress adds where the card's work was left.
func addProgress(v *index.View, s *session.Situation) {
	s.Next, _ = index.Progress().Newest(v, index.NextKey(s.Card.ID))
	s.Checkpoint, _ = project.LastProgress(v, s.Card.ID, session.TypeCheckpoint)
	s.Handoff, _ = project.LastProgress(v, s.Card.ID, session.TypeHandoff)
	s.Withheld = s.Handoff.ID != "" && project.Withheld(v, s.Handoff)
}

// addNotes adds the notes that bear on the card and its evidence to a situation,
// each marked if the code has moved on.
func addNotes(ctx context.Context, p *project.Project, around *circle, s *session.Situation, limit int) {
	v, id := around.view, s.Card.ID
	deadEnds, otherDeadEnds := around.deadEnds()
	decisions := around.decisions(limit)
	remarks := around.remarks(fewer(limit))
	latest := project.LatestEvidence(v, id)
	results := project.Cut(latest, project.Paging{Limit: new(fewer(limit))})

	shown := slices.Concat(deadEnds.List, otherDeadEnds.List, decisions.List, remarks.List)
	code := p.ReadCode(ctx, project.AllNotes, shown, results)
	warnings := WarningsOf(ctx, p, v, code, shown)
	s.DeadEnds = warnings.Lines(deadEnds, id)
	s.OtherDeadEnds = warnings.Lines(otherDeadEnds, id)
	s.Decisions = warnings.Lines(decisions, id)
	s.Notes = warnings.Lines(remarks, id)
	s.Evidence = session.Lines{Total: len(latest), Items: lists.Map(code.Evidence(v, results), func(e project.Evidence) string { return resultLine(e, s.Now) })}
}

// addFinished adds how the cards that were finished before this one were left.
func addFinished(around *circle, s *session.Situation, limit int) {
	finished := around.finished()
	line := func(id string) string { return howLeft(around.view, id) }
	s.FinishedDependencies = firstLines(finished.dependencies, limit, line)
	s.FinishedSiblings = firstLines(finished.siblings, fewer(limit), line)
	s.EarlierWork = firstLines(finished.samePaths, fewer(limit), line)
}

// fewer is the limit for the sorts of item that matter least. It is 0, for all, if limit is.
func fewer(limit int) int { return (limit + 3) / 4 }

// Borrowed returns what a card's brief takes from beyond the card's own line: the
// notes that bear on it, and the ids of the finished cards whose handoffs it tells.
func Borrowed(ctx context.Context, p *project.Project, v *index.View, c card.Card) (notes []note.Note, cards []string) {
	around := circleOf(v, c)
	deadEnds, _ := around.deadEnds()
	rules := around.rules(readPersonal(ctx, p).rules)
	finished := around.finished()
	notes = slices.Concat(deadEnds.List, around.decisions(0).List, around.remarks(0).List, rules.project, rules.personal)
	return notes, slices.Concat(finished.dependencies, finished.siblings, finished.samePaths)
}

func firstLines[T any](list []T, limit int, show func(T) string) session.Lines {
	return session.Lines{Items: lists.Map(project.Cut(list, project.Paging{Limit: &limit}), show), Total: len(list)}
}

// CardLine writes a card in a line of bounded length.
func CardLine(c project.CardSummary) string {
	state := stateOf(c)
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
	return fmt.Sprintf("Status: %s, held by nobody. Take it with `dipper start %s`.", stateOf(c), c.Callsign)
}

// stateOf gives a card's stage, with what may keep `start --next` from taking it.
func stateOf(c project.CardSummary) string {
	state := text.Join(", ", c.Stage(), c.Deferral())
	if c.AssignedTo != "" {
		state += ", assigned to " + c.AssignedTo
	}
	return state
}
