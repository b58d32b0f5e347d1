package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// A work is an open work session with its card.
type work struct {
	cards.Session
	card cards.Card
}

func (w work) displaced() bool { return !w.card.Holds(w.Work) }

// findWork returns the work session that a checkpoint or a handoff is for: the
// one named, or else the caller's only one in this worktree. A caller that
// states no actor then writes as the session's.
func (p *project) findWork(v *index.View, req CheckpointRequest) (work, error) {
	card, err := findCardID(v, req.Card)
	if err != nil {
		return work{}, err
	}
	stated := p.Caller.named(req.Authored) != ""
	open := slices.DeleteFunc(p.openWork(v, req.WorkID), func(w work) bool { return card != "" && w.card.ID != card })
	if req.WorkID == "" {
		mine := slices.DeleteFunc(slices.Clone(open), func(w work) bool { return w.Actor != p.actor })
		if stated || len(mine) > 0 {
			open = mine
		}
		if held := slices.DeleteFunc(slices.Clone(open), work.displaced); len(held) > 0 {
			open = held
		}
	}
	switch len(open) {
	case 0:
		return work{}, p.noWork(v, card, req.WorkID)
	case 1:
		if !stated {
			p.actor = open[0].Actor
		}
		return open[0], nil
	}
	return work{}, fault.Usage(codeAmbiguousSession, "%d work sessions are open here", len(open)).
		Because(each(open, func(w work) string {
			return fmt.Sprintf("--card %s or --work %.8s: %s (%s)", w.card.Callsign(), w.Work, text.Line(w.card.Title.Value(), 60), text.Line(w.Actor, 40))
		})...).
		WithHint("say which with --card CARD or --work ID")
}

// openWork returns the open sessions whose ids start with prefix, or without
// one, those of this worktree.
func (p *project) openWork(v *index.View, prefix string) []work {
	prefix = strings.ToLower(prefix)
	here := p.here()
	held := index.Cards().Keyed(v, index.PlaceKey(here), index.Page{})
	if prefix != "" {
		held = index.Cards().KeyedFrom(v, index.WorkKey(prefix), mostCandidates)
	}
	var open []work
	for _, c := range held {
		for _, s := range c.Sessions {
			if prefix != "" && strings.HasPrefix(s.Work, prefix) || prefix == "" && s.Place == here {
				open = append(open, work{s, c})
			}
		}
	}
	return open
}

const (
	codeNoSession        = "no-session"
	codeAmbiguousSession = "ambiguous-session"
)

func (p *project) noWork(v *index.View, card, workID string) error {
	if workID != "" {
		return fault.Usage(codeNoSession, "no open work session matches %q", text.Clip(workID, 40)).
			WithHint("open one with `dipper start CARD`, then send this again")
	}
	if card == "" {
		return fault.Usage(codeNoSession, "%s has no open work session in this worktree", text.Line(p.actor, 60)).
			WithHint("open one with `dipper start CARD`, then send this again")
	}
	c, _ := index.Cards().Get(v, card)
	if holder, held := sessions.Live(p.claims(v, c)); held {
		return fault.From(sessions.Held(c, holder)).
			WithHint("a note needs no claim (`dipper note add TEXT --card %s`); for more, run `dipper start %[1]s --take-over` and send this again", c.Callsign())
	}
	return fault.Usage(codeNoSession, "%s has no open work session on %s", text.Line(p.actor, 60), c.Callsign()).
		WithHint("open one with `dipper start %s`, then send this again", c.Callsign())
}

// claims returns the claims on a card, with how long each has been idle. Another
// machine's clock is never trusted: its activity counts from when it arrived.
func (p *project) claims(v *index.View, c cards.Card) []sessions.Claim {
	var claims []sessions.Claim
	for _, w := range c.Claim {
		last, _ := v.LastActivity(c.ID, w.Value.Work, w.Value.Actor)
		active := last.Arrived
		if _, ours := p.placeOf(w.Value.Place); ours && last.Work != "" {
			active = last.Time
		}
		claims = append(claims, sessions.Claim{Session: w.Value, Idle: max(0, p.Now().Sub(active))})
	}
	return claims
}
