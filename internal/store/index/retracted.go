package index

import (
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// Tell is Describe for a brief or a packet, which leave out text that has been
// retracted since.
func (v *View) Tell(e event.Event) string {
	if v.holdsRetracted(e) {
		return event.RetractedText
	}
	return Describe(e)
}

func (v *View) holdsRetracted(e event.Event) bool {
	if _, retracts := event.RetractionIn(e); retracts {
		return false
	}
	switch e.Subject.Kind() {
	case session.ProgressKind:
		p, _ := Progress().Get(v, e.Subject.ID())
		return p.Retracted
	case card.EvidenceKind:
		evidence, _ := Evidence().Get(v, e.Subject.ID())
		return evidence.Retracted
	case note.SubjectKind:
		n, _ := Notes().Get(v, e.Subject.ID())
		return n.Retracted && e.Type == note.Added{}.EventType()
	}
	return v.quotesRetractedHandoff(e)
}

// quotesRetractedHandoff reports whether e is a change of status whose reason
// is the summary of a handoff that has been retracted.
func (v *View) quotesRetractedHandoff(e event.Event) bool {
	if e.Type != (card.StatusChanged{}).EventType() || e.Work == "" {
		return false
	}
	reason := event.Say(e, func(s card.StatusChanged) string { return s.Reason })
	if reason == "" {
		return false
	}
	progress := Progress().List(v, Filter{Card: e.Card, Dead: true}, Page{})
	return slices.ContainsFunc(progress, func(h session.Progress) bool {
		return h.Retracted && h.Work == e.Work && h.StatusReason() == reason
	})
}
