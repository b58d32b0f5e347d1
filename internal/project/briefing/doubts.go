package briefing

import (
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
)

// doubtsOf returns the doubts about a card's proof. Work that is taken up again
// starts with those of the last time that it was finished.
func doubtsOf(c card.Card) []string {
	if c.Status().Finishes() {
		return lists.Map(c.Worth().Doubts, doubt.Doubt.String)
	}
	var lines []string
	for _, d := range c.LastDoubts {
		if d.Kind != doubt.HiddenFailure {
			lines = append(lines, "When it was last finished: "+text.Line(d.Text, 400))
		}
	}
	for _, check := range c.Checks.Values() {
		if d, hides := doubt.OfExitStatus(check); hides {
			lines = append(lines, d.Text)
		}
	}
	return slices.Compact(lines)
}
