package briefing

import (
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// addConcurrentWork tells of what machines did to the card, or to its
// dependencies, unaware of each other.
func addConcurrentWork(v *index.View, s *session.Situation) {
	if v.CountWaiting() == 0 {
		return // Each of these also waits in the inbox.
	}
	c := s.Card
	if c.Overlap() != card.NoOverlap {
		s.Leads = append(s.Leads, fmt.Sprintf("Concurrent work: %s. Settle it: %s", c.DescribeOverlap(), c.SettleOverlap()))
	}
	for _, h := range project.ConcurrentHandoffs(v, c) {
		said := text.Join(" Next: ", text.Line(h.Summary, 500), text.Line(h.Next, 300))
		s.Leads = append(s.Leads, fmt.Sprintf("Handoff by %s (%s; code: %s): %s", text.Line(h.Who(), 60), h.Status, h.Code, said))
	}

	conflicts, _ := v.InboxConflicts(index.Page{})
	conflicts = slices.DeleteFunc(conflicts, func(w index.Waiting) bool { return w.Subject != card.SubjectKind || w.Field != "status" })
	if len(conflicts) == 0 {
		return
	}
	for _, d := range card.Dependencies(v.Graph(), c.ID) {
		if at := slices.IndexFunc(conflicts, func(w index.Waiting) bool { return w.ID == d.ID }); at >= 0 {
			s.Problems = append(s.Problems, fmt.Sprintf("Dependency %s may not be done: its %s. Settle it: %s",
				card.Callsign(d.ID), conflicts[at].Text, conflicts[at].Hint))
		}
	}
}

// ProjectConflicts is the part of the project's brief that lists the oldest
// conflicts, each with the command that settles it.
func ProjectConflicts(v *index.View) session.Section {
	conflicts, total := v.InboxConflicts(index.Page{Limit: 3})
	section := session.Section{Title: "Conflicts", Unlisted: total - len(conflicts), Rest: func(int) string { return "dipper inbox" }}
	for _, w := range conflicts {
		line := text.Join(" ", project.ShowWaiting(w).Callsign, text.Line(w.Text, 200))
		section.Items = append(section.Items, line+". Settle it: "+w.Hint)
	}
	return section
}
