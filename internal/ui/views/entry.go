package views

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// An Entry is the one thing that a ref names, with all its keys. It is zero for
// a ref that names anything else, which sessions.Read gives as text or refuses.
type Entry struct {
	Note     *memory.Note          `json:"note,omitempty"`
	Progress *session.Progress     `json:"progress,omitempty"`
	Evidence *project.Evidence     `json:"evidence,omitempty"`
	Commit   *project.JourneyEntry `json:"commit,omitempty"`
	// Star names the star of which the ref is a line of evidence.
	Star string `json:"star,omitempty"`
	// Cards are those that it belongs to.
	Cards []cards.CardSummary `json:"cards,omitempty"`
}

// ReadEntry reads the note, checkpoint, handoff, evidence or commit's record that ref names.
// A note that the project lacks is looked for in the personal memory.
func ReadEntry(ctx context.Context, m *memory.Memory, ref string) (Entry, error) {
	e, err := readEntry(ctx, m, ref)
	isMissingNote := err == nil && e.Note == nil && strings.HasPrefix(ref, note.SubjectKind+":")
	if !isMissingNote || !personal.Exists(m) {
		return e, err
	}
	return readEntry(ctx, personal.Of(m), ref)
}

func readEntry(ctx context.Context, m *memory.Memory, ref string) (Entry, error) {
	return project.Query(ctx, m, &struct{}{}, func(p *project.Project, v *index.View) (Entry, error) {
		kind, id, _ := strings.Cut(strings.ToLower(ref), ":")
		var e Entry
		var owners []string
		switch kind {
		case note.SubjectKind:
			if n, ok := only(v, index.Notes(), id); ok {
				e.Note = &p.Notes(ctx, []note.Note{n})[0]
				owners = []string{n.Card}
			}
		case session.ProgressKind:
			if progress, ok := only(v, index.Progress(), id); ok {
				e.Progress = &progress
				owners = []string{progress.Card}
			}
		case card.EvidenceKind:
			if evidence, ok := only(v, index.Evidence(), id); ok {
				e.Evidence = &p.Evidence(ctx, v, []card.Evidence{evidence})[0]
				owners = []string{evidence.Card}
			}
		case journey.SubjectKind:
			if record, ok := only(v, index.Records(), id); ok && len(record.Versions) > 0 {
				e.Commit = new(project.RecordEntry(record))
				owners = e.Commit.Cards
			}
		case star.EvidenceKind:
			line, _ := only(v, index.StarEvidence(), id)
			e.Star = line.Star
		}
		e.Cards = p.SummariesOf(v, owners)
		return e, nil
	})
}

// only returns the one subject whose id starts with prefix, if there is just one.
func only[S any](v *index.View, kind index.Kind[S], prefix string) (subject S, ok bool) {
	found := kind.Starting(v, prefix, 2)
	if prefix == "" || len(found) != 1 {
		return subject, false
	}
	return found[0], true
}
