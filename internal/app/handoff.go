package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
)

// HandoffRequest is a work session's last word.
type HandoffRequest struct {
	CheckpointRequest
	// Status is partial if empty.
	Status      sessions.Outcome `json:"status,omitempty"`
	Commits     []string         `json:"commits,omitempty"`
	Integration string           `json:"integration,omitempty" jsonschema:"how the card's stated integration was met"`
	Evidence    []cards.Reported `json:"evidence,omitempty"`
	Proving
}

// Problems lists what is wrong with r.
func (r HandoffRequest) Problems() []string {
	return append(r.CheckpointRequest.Problems(), r.waiverProblems(cards.Status(r.Status))...)
}

// HandedOff is a handoff that was saved and granted.
type HandedOff struct {
	Recorded
	Status  sessions.Outcome `json:"status"`
	Commits []string         `json:"commits"`
	Code    sessions.Code    `json:"code"`
	// NowReady lists the cards that finishing this one made ready.
	NowReady []CardSummary `json:"nowReady"`
}

// Handoff records progress, commits and reported evidence, and releases the
// card. If its status is refused, the rest is saved and the claim stays. The
// rest is also saved before any check runs. One that finds no work session is
// refused, and leaves its words as notes.
func (a *App) Handoff(ctx context.Context, req HandoffRequest) (HandedOff, error) {
	return command(ctx, a, &req, func(p *project) (HandedOff, error) {
		p.urgent = true
		h := &handing{prover: p.prover(req.Proving), req: req, caller: p.actor}
		h.said, h.badCommits = p.handoffOf(ctx, req)
		h.records, h.code = p.handoffRecords(ctx, h.said), p.reportedOn(ctx, req)
		const mend = "your summary and notes are saved and you still hold the card; mend what fails and send the handoff again"
		err := h.try(ctx, mend, func() error {
			err := p.write(ctx, h.decide)
			h.saved, h.work = true, h.session.Work
			return cmp.Or(err, h.refusal)
		})
		if err != nil {
			return HandedOff{}, err
		}
		p.jot(p.marks(h.work).Remove())
		if cards.Status(h.said.Status) == cards.Blocked && p.Caller.Conversation != "" {
			p.jot(p.blockedIn(h.id).Jot(p.Caller.Conversation))
		}
		return p.handedOff(ctx, h.session, h.id, req.Seen)
	})
}

// A handing is one handoff on its way into the store.
type handing struct {
	*prover
	req HandoffRequest
	// caller is the actor as it was before the session's took its place.
	caller string

	// What git told, before the store was locked.
	said       sessions.Handoff
	badCommits error
	records    func(v *index.View, card string) []event.Draft
	code       freshness.Fingerprint

	// What the last attempt came to. Once saved, only the status is left to try.
	session work
	id      string
	refusal error
	saved   bool
}

// decide returns the events of one attempt. They are due even if it sets a refusal.
func (h *handing) decide(v *index.View) ([]event.Draft, error) {
	if h.saved {
		h.session.card, _ = index.Cards().Get(v, h.session.card.ID)
		return h.closing(v), nil
	}
	req := h.req.CheckpointRequest
	h.actor, h.refusal = h.caller, nil
	first, repeated := h.repeated(v)
	session, err := h.findWork(v, req)
	// With its own session ended, a retry must not fall on another's in this worktree.
	ownAgain := first.Actor == h.caller && session.Actor != h.caller
	if repeated && (ownAgain || err != nil && !fault.Is(err, codeAmbiguousSession)) {
		h.id, h.session = first.ID, work{Session: cards.Session{Work: first.Work, Actor: first.Actor, Place: h.here()}}
		h.session.card, _ = index.Cards().Get(v, first.Card)
		return nil, nil
	}
	if err != nil {
		var drafts []event.Draft
		drafts, h.refusal = h.leaveAsNotes(v, req, err)
		return drafts, nil
	}

	var drafts []event.Draft
	h.session = session
	if h.id, drafts = h.progress(v, session, req, h.said, h.said.Digest); drafts != nil {
		drafts = append(drafts, h.records(v, session.card.ID)...)
		for _, e := range h.req.Evidence {
			drafts = append(drafts, e.DraftOn(newID(), session.card.ID, h.code))
		}
		drafts = append(drafts, takeBackNotes(v, req, h.caller, session.card.ID)...)
	}
	return append(session.sign(drafts), h.closing(v)...), nil
}

// closing returns the events that give the card its status and end the session.
func (h *handing) closing(v *index.View) (drafts []event.Draft) {
	if s := h.session; h.badCommits == nil {
		drafts, h.refusal = sessions.Close(v.Graph(), s.card, s.Work, h.said, h.proofOf(v, s.card))
	} else {
		h.refusal = h.badCommits
	}
	return h.session.sign(drafts)
}

// repeated finds the handoff that the request repeats, if that has ended its session.
func (h *handing) repeated(v *index.View) (sessions.Progress, bool) {
	card, err := findCardID(v, h.req.Card)
	stated := h.Caller.named(h.req.Authored) != ""
	for _, first := range index.Progress().Keyed(v, index.RetryKey(h.said.Digest), index.Page{Limit: few}) {
		c, _ := index.Cards().Get(v, first.Card)
		if err == nil && !withheld(v, first) && h.justNow(first.Time) && (first.Actor == h.caller || !stated) &&
			(card == "" || card == first.Card) && strings.HasPrefix(first.Work, h.req.WorkID) && !c.Holds(first.Work) {
			return first, true
		}
	}
	return sessions.Progress{}, false
}

// reportedOn names the code that a handoff's evidence is about, if it has any.
func (p *project) reportedOn(ctx context.Context, req HandoffRequest) freshness.Fingerprint {
	if len(req.Evidence) == 0 {
		return freshness.Fingerprint{}
	}
	w, err := view(ctx, p, func(v *index.View) (work, error) { return p.findWork(v, req.CheckpointRequest) })
	if err != nil {
		return freshness.Fingerprint{} // The write meets the same error, and reports it.
	}
	return p.present(ctx, w.card).Fingerprint(w.card.Paths.Values())
}

// handoffOf gathers what a handoff records from git. If a commit does not
// exist, the handoff lacks it, and the error is the refusal that follows saving.
func (p *project) handoffOf(ctx context.Context, req HandoffRequest) (sessions.Handoff, error) {
	status := p.worktreeStatus(ctx)
	pushed := p.checkout.Pushed(ctx)
	commits, err := p.checkout.Resolve(ctx, req.Commits)
	if fault.Is(err, "invalid-input") {
		err = fault.From(err).WithHint("your summary and notes are saved and you still hold the card; " +
			"find the commit with `git log --oneline`, then send the handoff again")
	}
	req.CheckpointRequest, req.Status = req.said(), cmp.Or(req.Status, sessions.Partial)
	req.Proving = Proving{} // Sent again with a waiver, it is the same handoff.
	return sessions.Handoff{
		Checkpoint: sessions.Checkpoint{Summary: req.Summary, Next: req.Next, Digest: digest.Of([]string{digest.Of(req), digest.Of(commits)})},
		Status:     req.Status, Integration: req.Integration, Commits: commits,
		Code: sessions.Code{Branch: status().Branch, Head: status().Head, Pushed: pushed, Dirty: len(status().Dirty)},
	}, err
}

// withheld reports whether a handoff did not get what it asked for.
func withheld(v *index.View, h sessions.Progress) bool {
	var granting event.Payload = cards.StatusChanged{}
	if h.Status == sessions.Partial {
		granting = cards.WorkEnded{}
	}
	return !v.WroteAfter(h.Card, h.Work, h.Clock, granting.EventType())
}

func (p *project) handedOff(ctx context.Context, w work, id string, seen Cursor) (HandedOff, error) {
	recorded, err := p.recorded(ctx, w, id, seen)
	if err != nil {
		return HandedOff{}, err
	}
	recorded.Displaced = recorded.Displaced && p.wrote
	return view(ctx, p, func(v *index.View) (HandedOff, error) {
		h, _ := index.Progress().Get(v, id)
		result := HandedOff{Recorded: recorded, Status: h.Status, Commits: listed(h.Commits), Code: h.Code, NowReady: []CardSummary{}}
		if cards.Status(h.Status) == cards.Done {
			result.NowReady = p.freedBy(v, w.card.ID)
		}
		return result, nil
	})
}
