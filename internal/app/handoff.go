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
// rest is also saved before any check runs.
func (a *App) Handoff(ctx context.Context, req HandoffRequest) (HandedOff, error) {
	return command(ctx, a, &req, func(p *project) (HandedOff, error) {
		p.urgent = true
		h, badCommits := p.handoffOf(ctx, req)
		records := p.handoffRecords(ctx, h)
		code, prover := p.reportedOn(ctx, req), p.prover(req.Proving)
		var w work
		var id string
		var refusal error
		saved := false
		decide := func(v *index.View) (drafts []event.Draft, err error) {
			if saved {
				w.card, _ = index.Cards().Get(v, w.card.ID)
			} else if w, err = p.findWork(v, req.CheckpointRequest); err != nil {
				if first, ok := p.justHandedOff(v, req, h); ok && !fault.Is(err, "ambiguous-session") {
					w, id, err = first.work, first.id, nil
				}
				return nil, err
			} else if id, drafts = p.progress(v, w, req.CheckpointRequest, h, h.Digest); drafts != nil {
				drafts = append(drafts, records(v, w.card.ID)...)
				for _, e := range req.Evidence {
					drafts = append(drafts, e.DraftOn(newID(), w.card.ID, code))
				}
			}
			var closing []event.Draft
			if refusal = badCommits; refusal == nil {
				closing, refusal = sessions.Close(v.Graph(), w.card, w.Work, h, prover.proofOf(v, w.card))
			}
			return w.sign(append(drafts, closing...)), nil
		}
		const mend = "your summary and notes are saved and you still hold the card; mend what fails and send the handoff again"
		err := prover.try(ctx, mend, func() error {
			err := p.write(ctx, decide)
			saved, prover.work = true, w.Work
			return cmp.Or(err, refusal)
		})
		if err != nil {
			return HandedOff{}, err
		}
		p.jot(p.marks(w.Work).Remove())
		if cards.Status(h.Status) == cards.Blocked && p.Caller.Conversation != "" {
			p.jot(p.blockedIn(id).Jot(p.Caller.Conversation))
		}
		return p.handedOff(ctx, w, id, req.Seen)
	})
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

type earlierHandoff struct {
	work
	id string
}

// justHandedOff finds the handoff that a request repeats, after it has ended its session.
func (p *project) justHandedOff(v *index.View, req HandoffRequest, h sessions.Handoff) (earlierHandoff, bool) {
	card, err := findCardID(v, req.Card)
	stated := p.Caller.named(req.Authored) != ""
	for _, first := range index.Progress().Keyed(v, index.RetryKey(h.Digest), index.Page{Limit: few}) {
		c, _ := index.Cards().Get(v, first.Card)
		if err == nil && !withheld(v, first) && p.justNow(first.Time) && (first.Actor == p.actor || !stated) &&
			(card == "" || card == first.Card) && strings.HasPrefix(first.Work, req.WorkID) && !c.Holds(first.Work) {
			session := cards.Session{Work: first.Work, Actor: first.Actor, Place: p.here()}
			return earlierHandoff{work{session, c}, first.ID}, true
		}
	}
	return earlierHandoff{}, false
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
