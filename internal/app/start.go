package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// StartRequest asks for a work session on a card, or on the next free one.
type StartRequest struct {
	Card string `json:"card,omitempty"`
	Next bool   `json:"next,omitempty"`
	// TakeOver overrides another holder's claim.
	TakeOver bool `json:"takeOver,omitempty"`
	// Seen overrides the cursor that is remembered for the caller.
	Seen Cursor `json:"seen,omitempty"`
	Authored
}

// Problems lists what is wrong with r.
func (r StartRequest) Problems() []string {
	problems := r.Seen.problems()
	switch {
	case r.Card == "" && !r.Next:
		problems = append(problems, "name a card, or take the next free one with `dipper start --next`")
	case r.Card != "" && r.Next:
		problems = append(problems, "name a card or ask for the next one, but not both")
	}
	return problems
}

// Started is an open work session, and the brief to work from.
type Started struct {
	WorkID  string `json:"workId"`
	Resumed bool   `json:"resumed"`
	// TookOverFrom names the holder whose live claim was overridden.
	TookOverFrom  string          `json:"tookOverFrom,omitempty"`
	Card          Card            `json:"card"`
	Brief         string          `json:"brief"`
	RequiredReads []sessions.Read `json:"requiredReads"`
	// Omitted counts the items that did not fit the brief.
	Omitted int `json:"omitted"`
	News
	Receipt
}

// Start opens a work session and claims its card, or resumes the caller's own.
func (a *App) Start(ctx context.Context, req StartRequest) (Started, error) {
	return command(ctx, a, &req, func(p *project) (Started, error) {
		p.urgent = true
		p.refresh(ctx)
		place, err := p.settle(ctx)
		if err != nil {
			return Started{}, err
		}
		me := cards.Session{Work: newID(), Actor: p.actor, Place: place}
		var before cards.Card
		var opening sessions.Opening
		err = p.write(ctx, func(v *index.View) (_ []event.Draft, err error) {
			if req.Next {
				before, err = p.nextCard(v)
			} else {
				before, err = findCard(v, req.Card)
			}
			if err == nil {
				opening, err = sessions.Start(before, p.claims(v, before), me, req.TakeOver)
			}
			return opening.Events, err
		})
		if err != nil {
			return Started{}, err
		}
		me.Work = opening.Work

		interruptions := p.takeUp(ctx, before, me, opening.Resumed)
		started, err := view(ctx, p, func(v *index.View) (Started, error) {
			c, _ := index.Cards().Get(v, before.ID)
			news := p.news(v, c, me, req.Seen)
			s := p.situation(ctx, v, c, few)
			s.Standing, s.Changes, s.Interruptions = welcome(before, me, opening, news), news.lines(c.ID), interruptions()
			if before.Status() == cards.Blocked && c.Status() != cards.Blocked {
				s.Problems = append(s.Problems, text.Join(": ", "It was blocked until you started it", before.LastStatus.Reason))
			}
			brief := s.Brief([]sessions.Section{{Items: p.syncLines(v)}}, nil)
			return Started{
				WorkID: me.Work, Resumed: opening.Resumed, Card: p.bounded(v, c.ID),
				Brief: brief.Text, RequiredReads: listed(brief.Reads), Omitted: brief.Omitted, News: news,
			}, nil
		})
		if opening.Started.TakeOver {
			started.TookOverFrom = opening.Started.Displaced
		}
		if err == nil {
			p.jot(p.cursor(before.ID, me).Jot(started.Seen))
		}
		return started, err
	})
}

// nextCard returns the first card that nobody holds: an interrupted one, or
// else one that is ready.
func (p *project) nextCard(v *index.View) (cards.Card, error) {
	for _, f := range []index.CardFilter{{Status: cards.InProgress}, {Ready: true}} {
		for page := (index.Page{Limit: 8}); ; page.Offset, page.Limit = page.Offset+page.Limit, 2*page.Limit {
			list := v.ListCards(f, page)
			for _, c := range list {
				if _, held := sessions.Live(p.claims(v, c.Card)); !held {
					return c.Card, nil
				}
			}
			if len(list) < page.Limit {
				break
			}
		}
	}
	return cards.Card{}, fault.No("nothing-ready", "no card is free: none is ready, and none in progress is without a holder").
		WithHint("see what is held, blocked or waiting with `dipper orient`")
}

// takeUp marks how the worktree stands for a new session, which inherits the
// marks of the one it displaces, and starts asking what happened after those.
func (p *project) takeUp(ctx context.Context, before cards.Card, me cards.Session, resumed bool) func() []sessions.Interruption {
	old := p.marksOf(before)
	since := p.interruptions(ctx, old)
	if !resumed {
		marks := slices.Clone(old)
		if !slices.ContainsFunc(old, func(m mark) bool { return m.Place == me.Place }) {
			marks = append(marks, mark{me.Actor, me.Place, p.worktreeStatus(ctx)()})
		}
		p.jot(p.marks(me.Work).Jot(marks))
	}
	return since
}

// welcome says in a line what start has done.
func welcome(before cards.Card, me cards.Session, o sessions.Opening, news News) string {
	actor, other := text.Line(me.Actor, 40), text.Line(o.Started.Displaced, 40)
	switch {
	case o.Resumed && news.ChangesTotal == 0 && !news.SeenUnknown:
		return fmt.Sprintf("Resumed as %s (work %.8s). Others have changed nothing.", actor, me.Work)
	case o.Resumed:
		return fmt.Sprintf("Resumed as %s (work %.8s).", actor, me.Work)
	case o.Started.TakeOver:
		return fmt.Sprintf("Started as %s (work %.8s), taking over from %s.", actor, me.Work, other)
	case other != "":
		return fmt.Sprintf("Started as %s (work %.8s). The claim of %s had lapsed.", actor, me.Work, other)
	case before.Status() == cards.Review:
		return fmt.Sprintf("Started as %s (work %.8s). The card was in review.", actor, me.Work)
	}
	return fmt.Sprintf("Started as %s (work %.8s).", actor, me.Work)
}
