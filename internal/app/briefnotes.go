package app

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/memory/notes"
	"github.com/dipper/dipper/sessions"
)

// noteLines returns, for the brief of c, the notes of some kinds that belong to
// owners: cards, or "" for the project. It loads at most limit of each kind
// for each owner, newest first; a limit of 0 loads all.
func (p *project) noteLines(_ context.Context, v *index.View, c cards.Card, owners []string, limit int, kinds ...notes.Kind) sessions.Lines {
	var lines sessions.Lines
	for _, owner := range owners {
		for _, kind := range kinds {
			list, total := firstOf(v, index.Notes(), index.Filter{Card: owner, ProjectWide: owner == "", Tag: string(kind)}, limit)
			lines.Total += total
			for _, n := range list {
				lines.Items = append(lines.Items, noteLine(n, c.ID))
			}
		}
	}
	return lines
}

// noteLine writes a note for the brief of a card.
func noteLine(n notes.Note, card string) string {
	line := n.Text
	switch {
	case n.Open():
		line = "Open question: " + line
	case n.Kind == notes.Question:
		// The answer is the news, so it must outlast any shortening.
		last := n.Answers[len(n.Answers)-1]
		line = last.Actor + " answered: " + last.Text + " (asked: " + line + ")"
	case n.Kind == notes.Assumption:
		line = "Assumed: " + line
	}
	switch n.Card {
	case card:
		return line
	case "":
		return line + " (project-wide)"
	}
	return line + " (from " + cards.Callsign(n.Card) + ")"
}
