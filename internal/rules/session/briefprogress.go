package session

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// An Interruption is what happened in a worktree after the last word of a work
// session. Only the machine it ran on can tell.
type Interruption struct {
	Actor string
	// Worktree is where it ran, if that is not where the reader is.
	Worktree string
	Commits  []string
	Files    []string
}

func (s Situation) next() Section {
	next := Section{Title: "Next step", Ref: s.ref("next"), Must: "the next step"}
	if s.Next.Next == "" || s.Card.Status().Finishes() {
		return next
	}
	switch {
	case s.Card.IsSentBack() && s.Next.Clock <= s.Handoff.Clock:
		next.Title += " (named before the work was sent back)"
	case s.Next.Clock < max(s.Checkpoint.Clock, s.Handoff.Clock):
		next.Title += " (named before the latest progress)"
	}
	next.Items = []string{s.Next.Next}
	return next
}

func (s Situation) byline(p Progress) string {
	return text.Line(p.Actor, 40) + ", " + text.Ago(p.Time, s.Now)
}

func (s Situation) handoff() Section {
	h := s.Handoff
	section := Section{Ref: s.ref("handoff"), Must: "where the work was left", Clip: 600, Most: 1000}
	if h.ID == "" {
		return section
	}
	outcome := string(h.Status)
	if s.Withheld {
		outcome += " was asked for, and not granted"
	}
	section.Title = fmt.Sprintf("Last handoff (%s, %s)", s.byline(h), outcome)
	section.Items = []string{h.Summary, "Code: " + h.Code.String()}
	if len(h.Commits) > 0 {
		short := make([]string, len(h.Commits))
		for i, c := range h.Commits {
			short[i] = fmt.Sprintf("%.8s", c)
		}
		section.Items = append(section.Items, "Commits: "+strings.Join(short, " "))
	}
	if h.Integration != "" {
		section.Items = append(section.Items, "Integration: "+h.Integration)
	}
	return section
}

func (s Situation) checkpoint() Section {
	section := Section{Ref: s.ref("checkpoint"), Clip: 500}
	if s.Checkpoint.Clock > s.Handoff.Clock {
		section.Title = fmt.Sprintf("Last checkpoint (%s, no handoff since)", s.byline(s.Checkpoint))
		section.Items = []string{s.Checkpoint.Summary}
	}
	for _, i := range s.Interruptions {
		if section.Title == "" {
			section.Title = fmt.Sprintf("Work by %s, with no checkpoint or handoff", text.Line(i.Actor, 40))
		}
		where := " since: "
		if i.Worktree != "" {
			where = " since, in " + i.Worktree + ": "
		}
		if len(i.Commits) > 0 {
			section.Items = append(section.Items, text.Count(len(i.Commits), "commit")+where+strings.Join(i.Commits, "; "))
		}
		if len(i.Files) > 0 {
			section.Items = append(section.Items, text.Count(len(i.Files), "file")+" changed"+where+strings.Join(i.Files, ", "))
		}
	}
	return section
}
