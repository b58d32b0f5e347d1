package sessions

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// StartRequest asks for a work session on a card, or on the next free one.
type StartRequest struct {
	Card string `json:"card,omitempty"`
	Next bool   `json:"next,omitempty"`
	// TakeOver overrides another holder's claim.
	TakeOver bool `json:"takeOver,omitempty"`
	// Seen overrides the cursor that is remembered for the caller.
	Seen Cursor `json:"seen,omitempty"`
	memory.Authored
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
	TookOverFrom  string         `json:"tookOverFrom,omitempty"`
	Card          cards.Card     `json:"card"`
	Brief         string         `json:"brief"`
	RequiredReads []RequiredRead `json:"requiredReads"`
	// Omitted counts the items that did not fit the brief.
	Omitted int `json:"omitted"`
	News
	memory.Receipt
}

// Start opens a work session and claims its card, or resumes the caller's own.
func Start(ctx context.Context, m *memory.Memory, req StartRequest) (Started, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Started, error) {
		p.Haste = project.WaitForRemote
		p.Fetch(ctx)
		conversations.CatchUp(ctx, p)
		place, err := p.EnsurePlace(ctx)
		if err != nil {
			return Started{}, err
		}
		me := card.Session{Work: project.NewID(), Actor: p.Actor, Place: place}
		var before card.Card
		var opening session.Opening
		err = p.Write(ctx, func(v *index.View) (_ []event.Draft, err error) {
			if req.Next {
				before, err = nextCard(ctx, p, v)
			} else {
				before, err = project.FindCard(v, req.Card)
			}
			if err == nil {
				opening, err = session.Start(before, p.Claims(v, before), me, req.TakeOver)
			}
			return opening.Events, err
		})
		if err != nil {
			return Started{}, err
		}
		me.Work = opening.Work
		conversations.Claim(ctx, p, before.ID, me.Work)

		interruptions := takeUp(ctx, p, before, me, opening.Resumed)
		defer interruptions() // The session is open, so its marks are saved even if the brief fails.
		started, err := project.View(ctx, p, func(v *index.View) (Started, error) {
			c, _ := index.Cards().Get(v, before.ID)
			news := newsSince(p, v, c, me, req.Seen)
			s := briefing.Gather(ctx, p, v, c, project.Few)
			s.Standing, s.Changes, s.Interruptions = welcome(before, me, opening, news), news.lines(c.ID), interruptions()
			s.History = conversations.History(ctx, p, v)
			if before.Status() == card.Blocked && c.Status() != card.Blocked {
				s.Problems = append(s.Problems, text.Join(": ", "It was blocked until you started it", before.LastStatus.Reason))
			}
			brief := s.Brief([]session.Section{{Items: p.SyncLines(v)}}, nil)
			return Started{
				WorkID: me.Work, Resumed: opening.Resumed, Card: p.BoundedCard(v, c.ID),
				Brief: brief.Text, RequiredReads: lists.NonNil(brief.Reads), Omitted: brief.Omitted, News: news,
			}, nil
		})
		if opening.Started.TakeOver {
			started.TookOverFrom = opening.Started.Displaced
		}
		if err == nil {
			p.WarnUnsaved(cursorFile(p, before.ID, me).Jot(started.Seen))
		}
		return started, err
	})
}

// takeUp starts asking git how the worktree stands, and what happened after the marks
// of the session that is displaced, so that the brief can be gathered meanwhile. The
// function that it returns waits for both, and saves the marks of a new session.
func takeUp(ctx context.Context, p *project.Project, before card.Card, me card.Session, resumed bool) func() []session.Interruption {
	old := marksOf(p, before)
	since := askInterruptions(ctx, p, old)
	if resumed {
		return since
	}
	var status func() checkout.Status
	if !slices.ContainsFunc(old, func(m worktreeMark) bool { return m.Place == me.Place }) {
		status = worktreeStatus(ctx, p)
	}
	return sync.OnceValue(func() []session.Interruption {
		marks := slices.Clone(old)
		if status != nil {
			marks = append(marks, worktreeMark{Actor: me.Actor, Place: me.Place, Status: status()})
		}
		p.WarnUnsaved(marksFile(p, me.Work).Jot(marks))
		prove.MarkStart(p, before.ID, marks[0].Status)
		return since()
	})
}

// welcome says in a line what start has done.
func welcome(before card.Card, me card.Session, o session.Opening, news News) string {
	actor := text.Line(me.Actor, 40)
	other := text.Line(o.Started.Displaced, 40)
	switch {
	case o.Resumed && news.ChangesTotal == 0 && !news.SeenUnknown:
		return fmt.Sprintf("Resumed as %s (work %.8s). Others have changed nothing.", actor, me.Work)
	case o.Resumed:
		return fmt.Sprintf("Resumed as %s (work %.8s).", actor, me.Work)
	case o.Started.TakeOver:
		return fmt.Sprintf("Started as %s (work %.8s), taking over from %s.", actor, me.Work, other)
	case o.HolderEnded:
		return fmt.Sprintf("Started as %s (work %.8s). The conversation of %s had ended.", actor, me.Work, other)
	case other != "":
		return fmt.Sprintf("Started as %s (work %.8s). The claim of %s had lapsed.", actor, me.Work, other)
	case before.Status() == card.Review:
		return fmt.Sprintf("Started as %s (work %.8s). The card was in review.", actor, me.Work)
	}
	return fmt.Sprintf("Started as %s (work %.8s).", actor, me.Work)
}
