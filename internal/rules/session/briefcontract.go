package session

import (
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
)

func (s Situation) about(content card.Content) Section {
	var items []string
	add := func(label, value string) {
		if value != "" {
			items = append(items, label+": "+value)
		}
	}
	add("Purpose", content.Purpose)
	add("Why now", content.WhyNow)
	add("Must bring together", content.Integration)
	if len(s.Ancestors) > 0 {
		add("Part of", s.Ancestors[0].Callsign()+" "+text.Line(s.Ancestors[0].Title.Value(), 100))
	}
	add("Paths", strings.Join(content.Paths, ", "))
	add("Checks", strings.Join(content.Checks, "; "))
	add("Tier", content.Tier)
	// However long, the card's own description must leave room for its contract.
	return Section{Title: "About", Items: items, Ref: s.ref("about"), Clip: max(120, 900/max(1, len(items)))}
}

func (s Situation) constraints(content card.Content) []string {
	items := content.Constraints
	for _, inherited := range s.Card.InheritedConstraints(s.Ancestors) {
		items = append(items, inherited.String())
	}
	return items
}
