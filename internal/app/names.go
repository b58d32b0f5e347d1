package app

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/text"
)

// mostCandidates is how many matches of an ambiguous name are listed.
const mostCandidates = 10

// findCard returns the one card that answers to name.
func findCard(v *index.View, name string) (cards.Card, error) {
	var found []cards.Card
	if name = strings.TrimSpace(name); name != "" {
		found = v.Named(name, mostCandidates+1)
	}
	return theOne(found, name, "card", "list them with `dipper card list`, or look for one with `dipper card search WORDS`",
		func(c cards.Card) string {
			return fmt.Sprintf("%s  %s  %s", c.Callsign(), c.ID, text.Line(c.Title.Value(), 80))
		})
}

// findCardID is findCard for a name that may be left out.
func findCardID(v *index.View, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	c, err := findCard(v, name)
	return c.ID, err
}

// findByID returns the one subject whose id starts with prefix. noun is what
// the user calls it, and also the command that lists them.
func findByID[S any](v *index.View, kind index.Kind[S], prefix, noun string, show func(S) string) (S, error) {
	var found []S
	if prefix = strings.TrimSpace(prefix); prefix != "" {
		found = kind.Starting(v, strings.ToLower(prefix), mostCandidates+1)
	}
	return theOne(found, prefix, noun, "list them with `dipper "+noun+" list`", show)
}

func theOne[S any](found []S, name, noun, hint string, show func(S) string) (one S, err error) {
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return one, fault.Usage("unknown-"+noun, "there is no %s %q", noun, text.Clip(name, 80)).WithHint("%s", hint)
	}
	return one, ambiguous(name, noun, each(found, show))
}

func ambiguous(name, noun string, candidates []string) error {
	if len(candidates) > mostCandidates {
		candidates = append(candidates[:mostCandidates], "and more")
	}
	return fault.Usage("ambiguous", "%q names more than one %s", text.Clip(name, 80), noun).Because(candidates...).
		WithHint("name the one you mean in full")
}
