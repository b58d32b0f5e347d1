package recording

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/store/index"
)

// mostNamed is how many cards one commit's message is taken to be about.
const mostNamed = 5

// NamedCards returns, for each of some commits, the ids of the cards that its message
// names. The body counts only if the subject names none, since it often speaks of other work.
func NamedCards(ctx context.Context, p *project.Project, v *index.View, commits []string) (map[string][]string, error) {
	messages, err := p.Checkout.Messages(ctx, event.Distinct(commits))
	var names []string
	for _, message := range messages {
		names = append(names, journey.Mentions(message)...)
	}
	called := v.CardsCalled(event.Distinct(names))
	cardsIn := func(message string) (ids []string) {
		for _, name := range journey.Mentions(message) {
			if len(called[name]) == 1 {
				ids = append(ids, called[name][0])
			}
		}
		ids = event.Distinct(ids)
		return ids[:min(len(ids), mostNamed)]
	}
	named := map[string][]string{}
	for commit, message := range messages {
		subject, body, _ := strings.Cut(message, "\n")
		named[commit] = cardsIn(subject)
		if len(named[commit]) == 0 {
			named[commit] = cardsIn(body)
		}
	}
	return named, err
}
