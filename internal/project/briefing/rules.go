package briefing

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// ProjectRules returns the rules of a brief that has no card, and what else it
// takes from the owner's personal memory.
func ProjectRules(ctx context.Context, p *project.Project, v *index.View) (session.Rules, session.Personal) {
	own := readPersonal(ctx, p)
	noCard := circle{view: v}
	return noCard.rules(own.rules).lines(""), own.forBrief()
}

func rulesOf(v *index.View, owner string) []note.Note {
	f := ownedBy(owner, note.Rule)
	f.OldestFirst = true
	return index.Notes().List(v, f, index.Page{})
}

// applyingRules are the rules of one brief.
type applyingRules struct {
	project, personal []note.Note
	// forPaths counts the rules for particular paths, where the brief has none to compare.
	forPaths int
}

// rules returns the rules that apply to the card: its own, its ancestors', the
// project's and the owner's. One that has paths applies where they meet the card's.
// If the card has none, its own line's rules apply and the others are counted.
func (c *circle) rules(personal []note.Note) applyingRules {
	var found applyingRules
	applying := func(rules []note.Note) (kept []note.Note) {
		for _, n := range rules {
			switch {
			case n.AboutOtherFiles(c.paths):
			case n.Card == "" && n.Scoped() && len(c.paths) == 0:
				found.forPaths++
			default:
				kept = append(kept, n)
			}
		}
		return kept
	}
	var rules []note.Note
	if c.card.ID != "" {
		rules = rulesOf(c.view, c.card.ID)
	}
	for _, owner := range slices.Concat(c.ancestors, []string{""}) {
		rules = append(rules, applying(rulesOf(c.view, owner))...)
	}
	found.project = note.Distinct(rules)
	found.personal = note.Distinct(slices.Concat(found.project, applying(personal)))[len(found.project):]
	return found
}

func (r applyingRules) lines(cardID string) session.Rules {
	rules := session.Rules{ForPaths: r.forPaths}
	for _, n := range r.project {
		if n.Card == "" {
			// Most rules are project-wide, so that goes without saying.
			n.Card = cardID
		}
		rules.Items = append(rules.Items, noteLine(n, cardID))
	}
	for _, n := range r.personal {
		rules.Items = append(rules.Items, noteLine(n, "")+" (personal)")
	}
	return rules
}
