package memory

import (
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
)

// findItem returns the subject that a ref names. A retracted or removed item is found too.
func findItem(v *index.View, ref string) (event.Subject, error) {
	found := itemsAt(v, ref)
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		// The ref is not quoted, since it may be the words, typed here by mistake.
		return "", fault.Usage(fault.CodeUnknownRef, "a ref names no item").
			WithHint("use a ref from a brief or a search, such as note:ID, card:CARD or library:NAME; to erase words, give them with --text-from FILE")
	}
	return "", project.Ambiguous(ref, "item", lists.Map(found, func(s event.Subject) string { return text.Line(string(s), 120) }))
}

func itemsAt(v *index.View, ref string) []event.Subject {
	kind, name, qualified := strings.Cut(ref, ":")
	if !qualified {
		var found []event.Subject
		for _, kind := range []string{card.SubjectKind, note.SubjectKind, session.ProgressKind, card.EvidenceKind, "library"} {
			found = append(found, itemsAt(v, kind+":"+ref)...)
		}
		return found
	}
	kind = strings.ToLower(kind)
	switch kind {
	case card.SubjectKind:
		if name == "" {
			return nil
		}
		return lists.Map(v.Named(name, project.MostCandidates+1), func(c card.Card) event.Subject { return event.About(kind, c.ID) })
	case "library", library.SubjectKind:
		return itemNamed(v, library.SubjectKind, name)
	case star.SubjectKind:
		return itemNamed(v, kind, name)
	case session.TypeCheckpoint, session.TypeHandoff:
		// A brief names the last of a card's by the card.
		if c, err := project.FindCard(v, name); err == nil {
			if last, found := project.LastProgress(v, c.ID, kind); found {
				return []event.Subject{event.About(session.ProgressKind, last.ID)}
			}
		}
		kind = session.ProgressKind
	}
	const shortestPrefix = 4
	if len(name) < shortestPrefix {
		return nil
	}
	ids := v.SubjectsStarting(kind, strings.ToLower(name), project.MostCandidates+1)
	return lists.Map(ids, func(id string) event.Subject { return event.About(kind, id) })
}

// itemNamed finds a document or a star by its whole name only.
func itemNamed(v *index.View, kind, name string) []event.Subject {
	subject := event.About(kind, strings.ToLower(name))
	if v.CountEventsOf(subject) == 0 {
		return nil
	}
	return []event.Subject{subject}
}
