package briefing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// Warnings tells why some notes may not hold in this checkout.
type Warnings struct {
	code     project.CodeReading
	unlanded recording.Unlanded
}

// WarningsOf finds the warnings of notes, given a reading of the code that they are about.
func WarningsOf(ctx context.Context, p *project.Project, v *index.View, code project.CodeReading, list []note.Note) Warnings {
	return Warnings{code: code, unlanded: recording.UnlandedAmong(ctx, p, v, code, list)}
}

// of returns a note's warnings, or "".
func (w Warnings) of(n note.Note) string {
	if n.Kind == note.Rule {
		return ""
	}
	branch := w.unlanded.Warning(n)
	if len(n.Paths) == 0 {
		return branch
	}
	r := w.code.OfNote(n)
	switch {
	case r.State == fingerprint.Fresh:
		return branch
	case r.State == fingerprint.Unknown:
		return text.Join("; ", branch, "freshness unknown")
	case len(r.Changed) == 0:
		r.Changed = []string{"something in " + strings.Join(n.Paths, ", ")}
	}
	return text.Join("; ", branch, r.String())
}

// Lines writes notes for the brief of a card. A warning comes first, where no
// shortening can take it off.
func (w Warnings) Lines(found Notes, cardID string) session.Lines {
	own := slices.IndexFunc(found.List, func(n note.Note) bool { return n.Card != cardID })
	if own < 0 {
		own = len(found.List)
	}
	return session.Lines{Total: found.Total, Yielding: len(found.List) - own, Items: lists.Map(found.List, func(n note.Note) string {
		warning := w.of(n)
		if warning == "" {
			return noteLine(n, cardID)
		}
		return fmt.Sprintf("[%s; note %s] %s", warning, note.Short(n.ID), noteLine(n, cardID))
	})}
}

// resultLine writes a result for a brief.
func resultLine(e project.Evidence, now time.Time) string {
	standing := e.String()
	if e.State == fingerprint.Unknown {
		standing = "freshness unknown"
	}
	return fmt.Sprintf("%s (%s; %s): %s", e.Outcome, text.Ago(e.Time, now), standing, e.Subject())
}

// noteLine writes a note for the brief of a card.
func noteLine(n note.Note, cardID string) string {
	line := n.Text
	switch {
	case n.Open():
		line = "Open question: " + line
	case n.Kind == note.Question:
		// The answer is the news, so it must outlast any shortening.
		last := n.Answers[len(n.Answers)-1]
		line = last.Actor + " answered: " + last.Text + " (asked: " + line + ")"
	case n.Kind == note.Rule && n.Scoped():
		line = "For " + strings.Join(n.Paths, ", ") + ": " + line
	case n.Kind == note.Assumption:
		line = "Assumed: " + line
	}
	switch n.Card {
	case cardID:
		return line
	case "":
		return line + " (project-wide)"
	}
	return line + " (from " + card.Callsign(n.Card) + ")"
}
