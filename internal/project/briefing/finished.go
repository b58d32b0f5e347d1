package briefing

import (
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// finishedWork is the cards that were finished before one, by id.
type finishedWork struct {
	dependencies, siblings []string
	// samePaths has also the cards that were retired.
	samePaths []string
}

func (c *circle) finished() finishedWork {
	var f finishedWork
	g := c.view.Graph()
	for _, d := range card.Dependencies(g, c.card.ID) {
		if d.Node.Status == card.Done {
			f.dependencies = append(f.dependencies, d.ID)
		}
	}
	told := slices.Concat(f.dependencies, c.ancestors, []string{c.card.ID})
	if len(c.ancestors) > 0 {
		f.siblings = event.Without(c.view.DoneChildren(c.ancestors[0]), told)
	}
	others := event.Without(c.samePaths, slices.Concat(told, f.siblings))
	f.samePaths = slices.DeleteFunc(others[:min(len(others), project.Few)], func(id string) bool {
		node := g.Node(id)
		return node.Status == "" || node.Open()
	})
	return f
}

// howLeft says of a finished card that it is done or retired, and what its last handoff told.
func howLeft(v *index.View, id string) string {
	c, _ := index.Cards().Get(v, id)
	handoff, _ := project.LastProgress(v, id, session.TypeHandoff)
	name := c.Callsign() + " " + text.Line(c.Title.Value(), 200)
	if c.IsRetired() {
		return text.Join(": ", name+" (retired: "+text.Line(c.Retired.Reason, 200)+")", handoff.Summary)
	}
	return text.Join(": ", name, handoff.Summary) + " (done)"
}
