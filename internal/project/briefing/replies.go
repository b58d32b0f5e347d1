package briefing

import (
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// addReplies leads the brief with what people have said since the last handoff:
// why the card was sent back or unblocked, and the answers to its questions.
func addReplies(v *index.View, s *session.Situation) {
	for _, r := range s.Card.UnheardReplies() {
		reason := r.Reason
		if reason == "" {
			reason = "no reason was given"
		}
		s.Leads = append(s.Leads, fmt.Sprintf("%s by %s, %s: %s", r.Verb(), text.Line(r.Who(), 60), text.Ago(r.Time, s.Now), reason))
	}
	if s.Card.Status().Finishes() {
		return
	}
	questions := index.Notes().List(v, index.Filter{Card: s.Card.ID, Tag: string(note.Question)}, index.Page{})
	for _, q := range slices.Backward(questions) {
		for _, a := range q.Answers {
			// An answer from a machine that was offline may have the lower clock, and still be news.
			if a.Clock > s.Handoff.Clock || a.Time.After(s.Handoff.Time) {
				s.Leads = append(s.Leads, fmt.Sprintf("Answer from %s, %s: %s (asked: %s)",
					text.Line(a.Who(), 60), text.Ago(a.Time, s.Now), a.Text, text.Line(q.Text, 200)))
			}
		}
	}
}

// addDeferrals tells of the deferrals that keep the card from being ready.
func addDeferrals(s *session.Situation) {
	for _, c := range append([]card.Card{s.Card}, s.Ancestors...) {
		if line := project.DescribeDeferral(c, s.Card.ID, s.Now); line != "" && s.Card.Status() == card.Planned {
			s.Problems = append(s.Problems, "It is "+line)
		}
	}
}
