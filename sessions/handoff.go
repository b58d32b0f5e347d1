package sessions

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// HandoffRequest is a work session's last word.
type HandoffRequest struct {
	CheckpointRequest
	// Status is partial if empty.
	Status      Outcome              `json:"status,omitempty"`
	Commits     []string             `json:"commits,omitempty"`
	Integration string               `json:"integration,omitempty" jsonschema:"how the card's stated integration was met"`
	Evidence    []freshness.Reported `json:"evidence,omitempty"`
	cards.Proving
}

// Problems lists what is wrong with r.
func (r HandoffRequest) Problems() []string {
	return append(r.CheckpointRequest.Problems(), prove.WaiverProblems(r.Proving, card.Status(r.Status))...)
}

// HandedOff is a handoff that was saved and granted.
type HandedOff struct {
	Recorded
	Status  Outcome  `json:"status"`
	Commits []string `json:"commits"`
	Code    Code     `json:"code"`
	// Worth is that of the card's proof. Its Doubts are never null.
	cards.Worth
	// NowReady lists the cards that finishing this one made ready.
	NowReady []cards.CardSummary `json:"nowReady"`
	// NowReadyTotal counts them, those past the end of the list too.
	NowReadyTotal int `json:"nowReadyTotal"`
}

// Handoff records progress, commits and reported evidence, and releases the
// card. If its status is refused, the rest is saved and the claim stays. The
// rest is also saved before any check runs. One that finds no work session is
// refused, and leaves its words as notes.
func Handoff(ctx context.Context, m *memory.Memory, req HandoffRequest) (HandedOff, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (HandedOff, error) {
		p.Haste = project.WaitForRemote
		h := &handoffAttempt{Prover: prove.NewProver(p, req.Proving), req: req, caller: p.Actor}
		h.said, h.badCommits = handoffOf(ctx, p, req)
		h.records, h.code = handoffRecords(ctx, p, h.said), reportedOn(ctx, p, req)
		const mend = "your summary and notes are saved and you still hold the card; mend what fails and send the handoff again"
		err := h.Try(ctx, mend, func() error {
			err := p.Write(ctx, h.decide)
			h.saved, h.Work = true, h.session.Work
			return cmp.Or(err, h.refusal)
		})
		if err != nil {
			return HandedOff{}, err
		}
		p.WarnUnsaved(marksFile(p, h.Work).Remove())
		if card.Status(h.said.Status) == card.Blocked && p.Caller.Conversation != "" {
			p.WarnUnsaved(blockedIn(p, h.id).Jot(p.Caller.Conversation))
		}
		return reportHandoff(ctx, p, h.session, h.id, req.Seen)
	})
}

// A handoffAttempt is one handoff on its way into the store.
type handoffAttempt struct {
	*prove.Prover
	req HandoffRequest
	// caller is the actor as it was before the session's took its place.
	caller string

	// What git told, before the store was locked.
	said       session.Handoff
	badCommits error
	records    func(v *index.View, card string) []event.Draft
	code       fingerprint.Fingerprint

	// What the last attempt came to. Once saved, only the status is left to try.
	session workSession
	id      string
	refusal error
	saved   bool
}

// decide returns the events of one attempt. They are due even if it sets a refusal.
func (h *handoffAttempt) decide(v *index.View) ([]event.Draft, error) {
	if h.saved {
		h.session.card, _ = index.Cards().Get(v, h.session.card.ID)
		return h.closing(v), nil
	}
	req := h.req.CheckpointRequest
	h.Actor, h.refusal = h.caller, nil
	first, repeated := h.repeated(v)
	session, err := findWork(h.Project, v, req)
	// With its own session ended, a retry must not fall on another's in this worktree.
	ownAgain := first.Actor == h.caller && session.Actor != h.caller
	if repeated && (ownAgain || err != nil && !fault.Is(err, fault.CodeAmbiguousSession)) {
		h.id, h.session = first.ID, workSession{Session: card.Session{Work: first.Work, Actor: first.Actor, Place: h.PlaceID()}}
		h.session.card, _ = index.Cards().Get(v, first.Card)
		return nil, nil
	}
	if err != nil {
		var drafts []event.Draft
		drafts, h.refusal = leaveAsNotes(h.Project, v, req, err)
		return drafts, nil
	}

	var drafts []event.Draft
	h.session = session
	h.said.Code.Base = prove.StartOf(h.Prover.Project, session.card.ID).Head
	h.id, drafts = progressEvents(h.Project, v, session, req, h.said, h.said.Digest)
	if drafts != nil {
		drafts = append(drafts, h.records(v, session.card.ID)...)
		for _, e := range h.req.Evidence {
			drafts = append(drafts, e.DraftOn(project.NewID(), session.card.ID, h.code))
		}
		drafts = append(drafts, takeBackNotes(v, req, h.caller, session.card.ID)...)
	}
	return append(session.sign(drafts), h.closing(v)...), nil
}

// closing returns the events that give the card its status and end the session.
func (h *handoffAttempt) closing(v *index.View) (drafts []event.Draft) {
	if s := h.session; h.badCommits == nil {
		drafts, h.refusal = session.Close(v.Graph(), s.card, s.Work, h.said, h.ProofOf(v, s.card))
	} else {
		h.refusal = h.badCommits
	}
	return h.session.sign(drafts)
}

// repeated finds the handoff that the request repeats, if that has ended its session.
func (h *handoffAttempt) repeated(v *index.View) (session.Progress, bool) {
	card, err := project.FindCardID(v, h.req.Card)
	stated := project.NamedActor(h.Caller, h.req.Authored) != ""
	for _, first := range index.Progress().Keyed(v, index.RetryKey(h.said.Digest), index.Page{Limit: project.Few}) {
		c, _ := index.Cards().Get(v, first.Card)
		if err == nil && !project.Withheld(v, first) && h.IsRecent(first.Time) && (first.Actor == h.caller || !stated) &&
			(card == "" || card == first.Card) && strings.HasPrefix(first.Work, h.req.WorkID) && !c.Holds(first.Work) {
			return first, true
		}
	}
	return session.Progress{}, false
}

// reportedOn names the code that a handoff's evidence is about, if it has any.
func reportedOn(ctx context.Context, p *project.Project, req HandoffRequest) fingerprint.Fingerprint {
	if len(req.Evidence) == 0 {
		return fingerprint.Fingerprint{}
	}
	w, err := project.View(ctx, p, func(v *index.View) (workSession, error) { return findWork(p, v, req.CheckpointRequest) })
	if err != nil {
		return fingerprint.Fingerprint{} // The write meets the same error, and reports it.
	}
	return p.ReadCardCode(ctx, w.card).Fingerprint(w.card.Paths.Values())
}

// handoffOf gathers what a handoff records from git. If a commit does not
// exist, the handoff lacks it, and the error is the refusal that follows saving.
func handoffOf(ctx context.Context, p *project.Project, req HandoffRequest) (session.Handoff, error) {
	status := worktreeStatus(ctx, p)
	pushed := p.Checkout.Pushed(ctx)
	commits, err := p.Checkout.Resolve(ctx, req.Commits)
	if fault.Is(err, fault.CodeInvalidInput) {
		err = fault.From(err).WithHint("your summary and notes are saved and you still hold the card; " +
			"find the commit with `git log --oneline`, then send the handoff again")
	}
	req.CheckpointRequest = req.said()
	req.Status = cmp.Or(req.Status, session.Partial)
	req.Proving = cards.Proving{} // Sent again with a waiver, it is the same handoff.
	return session.Handoff{
		Checkpoint: session.Checkpoint{Summary: req.Summary, Next: req.Next, Digest: digest.Of([]string{digest.Of(req), digest.Of(commits)})},
		Status:     req.Status, Integration: req.Integration, Commits: commits,
		Code: session.Code{Branch: status().Branch, Head: status().Head, Pushed: pushed, Dirty: len(status().Dirty)},
	}, err
}

func reportHandoff(ctx context.Context, p *project.Project, w workSession, id string, seen Cursor) (HandedOff, error) {
	recorded, err := reportSaved(ctx, p, w, id, seen)
	if err != nil {
		return HandedOff{}, err
	}
	recorded.Displaced = recorded.Displaced && p.Wrote()
	return project.View(ctx, p, func(v *index.View) (HandedOff, error) {
		h, _ := index.Progress().Get(v, id)
		result := HandedOff{Recorded: recorded, Status: h.Status, Commits: lists.NonNil(h.Commits), Code: h.Code, NowReady: []cards.CardSummary{}}
		result.Worth = recorded.Card.Worth
		result.Doubts = lists.NonNil(result.Doubts)
		if card.Status(h.Status) == card.Done {
			prove.ForgetStart(p, w.card.ID)
			result.NowReady, result.NowReadyTotal = p.FreedBy(v, w.card.ID)
		}
		return result, nil
	})
}
