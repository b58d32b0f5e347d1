package freshness

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// mostByPath is how many cards are shown only because they have the path.
const mostByPath = 8

// addNamedCards gives each cause that has no card from a record the cards that its
// commit's message names.
func addNamedCards(ctx context.Context, p *project.Project, v *index.View, causes []Cause) error {
	var commits []string
	for _, c := range causes {
		if c.Card == nil {
			commits = append(commits, c.Commit)
		}
	}
	named, err := recording.NamedCards(ctx, p, v, commits)
	for i := range causes {
		c := &causes[i]
		if c.Card != nil {
			continue
		}
		c.Named = named[c.Commit]
		if len(c.Named) > 0 {
			c.Card = &c.Named[0]
		}
	}
	return err
}

// cardsOfPath returns the cards, retired ones too, whose paths meet the code: those
// that name it most closely first, and of those the newest.
func cardsOfPath(v *index.View, t codeHistory) []string {
	var touches []index.Touch
	for _, name := range t.names[:min(len(t.names), project.Few)] {
		touches = append(touches, v.Naming(name, mostNear)...)
	}
	touches = slices.DeleteFunc(touches, func(t index.Touch) bool { return !t.IsCard })
	depth := func(t index.Touch) int { return strings.Count(scope.Base(t.Path), "/") }
	slices.SortStableFunc(touches, func(a, b index.Touch) int { return cmp.Compare(depth(b), depth(a)) })
	return event.Distinct(lists.Map(touches, func(t index.Touch) string { return t.Card }))
}

// addCards adds the first few of some cards to e. It returns their ids, and the
// section that tells of them.
func (e *Explanation) addCards(p *project.Project, v *index.View, title string, ids []string, most int) ([]string, session.Section) {
	shown := ids[:min(len(ids), most)]
	section := session.Section{Title: title, Clip: 320, Unlisted: len(ids) - len(shown)}
	for _, id := range shown {
		c, ok := v.Card(id)
		if !ok {
			continue
		}
		summary := p.Summary(v, c)
		if len(e.Cards) < project.Few {
			e.Cards = append(e.Cards, summary)
		}
		line := briefing.CardLine(summary)
		if c.IsRetired() && c.Retired.Reason != "" {
			line += " (" + text.Line(c.Retired.Reason, 120) + ")"
		}
		section.Items = append(section.Items, text.Join(": ", line, c.Purpose.Value()))
	}
	return shown, section
}
