package project

import (
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// WaitUnmet is the kind of the inbox's item for an UnmetGoal.
const WaitUnmet index.Wait = "unmet"

// An UnmetGoal is a goal that did not hold when the stop gate let an agent go.
// Like the gate, it is known to this machine only.
type UnmetGoal struct {
	// Goal names it in a sentence. Card or Star is set if it is one of those.
	Goal string `json:"goal"`
	Card string `json:"card,omitempty"`
	Star string `json:"star,omitempty"`
	// Why says why the gate let go.
	Why  string    `json:"why"`
	Time time.Time `json:"time"`
}

// UnmetFile holds a project's unmet goals, oldest first.
func UnmetFile(h local.Home) local.File[[]UnmetGoal] { return local.At[[]UnmetGoal](h.Unmet()) }

// UnmetItems returns the inbox's items for the goals that are still unmet.
func (p *Project) UnmetItems(v *index.View) []index.Waiting {
	var items []index.Waiting
	for _, g := range UnmetFile(p.Home).Recall() {
		if g.overtaken(v) {
			continue
		}
		item := index.Waiting{Kind: WaitUnmet, Card: g.Card, Hint: "dipper disarm"}
		item.Text = text.Line("The stop gate let an agent go, and "+g.Goal+" is not met: "+g.Why, 1000)
		switch {
		case g.Card != "":
			item.Subject, item.ID = card.SubjectKind, g.Card
		case g.Star != "":
			item.Subject, item.ID = star.SubjectKind, g.Star
		}
		items = append(items, item)
	}
	return items
}

// overtaken reports whether the goal has been met or given up since, or has
// another item that tells of it.
func (g UnmetGoal) overtaken(v *index.View) bool {
	if g.Star != "" {
		last, _ := index.Verdicts().Latest(v, index.Filter{Tag: g.Star})
		return last.Outcome == star.Met && last.Time.After(g.Time)
	}
	c, _ := index.Cards().Get(v, g.Card)
	return c.IsRetired() || c.BlockedByHandoff() || c.Status().Finishes() && c.LastStatus.Time.After(g.Time)
}
