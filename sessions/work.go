package sessions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// A workSession is an open work session with its card.
type workSession struct {
	card.Session
	card card.Card
}

func (w workSession) displaced() bool { return !w.card.Holds(w.Work) }

// findWork returns the work session that a checkpoint or a handoff is for: the
// one named, or else the caller's only one in this worktree. A caller that
// states no actor then writes as the session's.
func findWork(p *project.Project, v *index.View, req CheckpointRequest) (workSession, error) {
	card, err := project.FindCardID(v, req.Card)
	if err != nil {
		return workSession{}, err
	}
	stated := project.NamedActor(p.Caller, req.Authored) != ""
	open := slices.DeleteFunc(openWork(p, v, req.WorkID), func(w workSession) bool { return card != "" && w.card.ID != card })
	if req.WorkID == "" {
		mine := slices.DeleteFunc(slices.Clone(open), func(w workSession) bool { return w.Actor != p.Actor })
		if stated || len(mine) > 0 {
			open = mine
		}
		if held := slices.DeleteFunc(slices.Clone(open), workSession.displaced); len(held) > 0 {
			open = held
		}
	}
	switch len(open) {
	case 0:
		return workSession{}, noWork(p, v, card, req.WorkID)
	case 1:
		if !stated {
			p.Actor = open[0].Actor
		}
		return open[0], nil
	}
	return workSession{}, fault.Usage(fault.CodeAmbiguousSession, "%d work sessions are open here", len(open)).
		Because(lists.Map(open, func(w workSession) string {
			return fmt.Sprintf("--card %s or --work %.8s: %s (%s)", w.card.Callsign(), w.Work, text.Line(w.card.Title.Value(), 60), text.Line(w.Actor, 40))
		})...).
		WithHint("say which with --card CARD or --work ID")
}

// openWork returns the open sessions whose ids start with prefix, or without
// one, those of this worktree.
func openWork(p *project.Project, v *index.View, prefix string) []workSession {
	prefix = strings.ToLower(prefix)
	here := p.PlaceID()
	held := index.Cards().Keyed(v, index.PlaceKey(here), index.Page{})
	if prefix != "" {
		held = index.Cards().KeyedFrom(v, index.WorkKey(prefix), project.MostCandidates)
	}
	var open []workSession
	for _, c := range held {
		for _, s := range c.Sessions {
			if prefix != "" && strings.HasPrefix(s.Work, prefix) || prefix == "" && s.Place == here {
				open = append(open, workSession{Session: s, card: c})
			}
		}
	}
	return open
}

func noWork(p *project.Project, v *index.View, card, workID string) error {
	if workID != "" {
		return fault.Usage(fault.CodeNoSession, "no open work session matches %q", text.Clip(workID, 40)).
			WithHint("open one with `dipper start CARD`, then send this again")
	}
	if card == "" {
		return fault.Usage(fault.CodeNoSession, "%s has no open work session in this worktree", text.Line(p.Actor, 60)).
			WithHint("open one with `dipper start CARD`, then send this again")
	}
	c, _ := index.Cards().Get(v, card)
	if holder, held := session.Live(p.Claims(v, c)); held {
		return fault.From(session.Held(c, holder)).
			WithHint("a note needs no claim (`dipper note add TEXT --card %s`); for more, run `dipper start %[1]s --take-over` and send this again", c.Callsign())
	}
	return fault.Usage(fault.CodeNoSession, "%s has no open work session on %s", text.Line(p.Actor, 60), c.Callsign()).
		WithHint("open one with `dipper start %s`, then send this again", c.Callsign())
}
