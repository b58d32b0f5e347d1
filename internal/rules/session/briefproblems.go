package session

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

func (s Situation) leads() Section {
	return Section{Title: "Read this first", Items: s.Leads, Ref: s.ref("first"), Must: "what changed the card's course"}
}

func (s Situation) doubts() Section {
	return Section{Title: "Doubts about the proof", Items: s.Doubts, Ref: s.ref("doubts"), Clip: 280}
}

func (s Situation) problems() Section {
	var items []string
	if s.Card.IsRetired() {
		items = append(items, "Retired: "+s.Card.Retired.Reason)
	}
	if s.Card.Status() == card.Blocked {
		items = append(items, text.Join(": ", "Blocked", s.Card.LastStatus.Reason))
	}
	if s.Card.Drifted() {
		items = append(items, "The card's contract changed after it was marked "+string(s.Card.Status())+".")
	}
	if n := len(s.Card.Waivers); n > 0 {
		items = append(items, "Waiver: "+s.Card.Waivers[n-1].String())
	}
	for _, d := range s.Card.DroppedChecks {
		if !d.Accepted {
			items = append(items, "The "+d.String()+".")
		}
	}
	for _, c := range s.Card.Conflicts() {
		items = append(items, fmt.Sprintf("Conflict in %s: %s. Settle it: %s", c.Field, Sides(c), s.Card.Settle(c.Field)))
	}
	return Section{Title: "Problems", Items: append(items, s.Problems...), Ref: s.ref("problems"), Clip: 280}
}

// Sides writes the values of a conflict, shortened, each with its author.
func Sides(c event.Conflict) string {
	sides := make([]string, len(c.Values))
	for i, w := range c.Values {
		sides[i] = fmt.Sprintf(`"%s" (%s)`, text.Line(w.Value, 60), text.Line(w.Who(), 60))
	}
	return strings.Join(sides, " or ")
}
