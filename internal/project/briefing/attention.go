package briefing

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// addAttention adds what the reader must heed before anything else. The
// situation already has its card, ancestors and latest progress.
func addAttention(ctx context.Context, p *project.Project, v *index.View, s *session.Situation) {
	s.Problems = append(project.CardProblems(v, s.Card.ID), StoreProblems(v)...)
	for _, ancestor := range s.Ancestors {
		for _, conflict := range ancestor.Conflicts() {
			s.Problems = append(s.Problems, fmt.Sprintf("Ancestor %s has a conflict in %s.", ancestor.Callsign(), conflict.Field))
		}
	}
	addReplies(v, s)
	addConcurrentWork(v, s)
	addDeferrals(s)
	s.Doubts = doubtsOf(s.Card)
	s.Problems = append(s.Problems, absentCode(ctx, p, v, *s)...)
}

// StoreProblems tells of events that could not be read at all, since any of
// them may bear on any card.
func StoreProblems(v *index.View) []string {
	problems, total := v.ProblemsOf("", index.Page{Limit: 1})
	if total == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The store has %s that this Dipper cannot use, such as: %s", text.Count(total, "record"), problems[0])}
}
