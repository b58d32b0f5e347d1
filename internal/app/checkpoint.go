package app

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
)

// CheckpointRequest is progress on a card.
type CheckpointRequest struct {
	Summary   string   `json:"summary" need:""`
	Next      string   `json:"next,omitempty" jsonschema:"the next step, for whoever resumes"`
	DeadEnds  []string `json:"deadEnds,omitempty" jsonschema:"what was tried and failed, and why"`
	Decisions []string `json:"decisions,omitempty"`
	Questions []string `json:"questions,omitempty" jsonschema:"for the owner's inbox"`
	// Card or WorkID says which work session is meant, if several are open.
	Card   string `json:"card,omitempty"`
	WorkID string `json:"workId,omitempty"`
	Seen   Cursor `json:"seen,omitempty"`
	Authored
}

// Problems lists what is wrong with r.
func (r CheckpointRequest) Problems() []string {
	problems := r.Seen.problems()
	// Start and orient take a card in this place.
	if cards.IsCallsign(r.Summary) {
		problems = append(problems, "the summary is only the card's name; say where the work stands, and name the card with --card")
	}
	return problems
}

// said returns the request without what only routes it.
func (r CheckpointRequest) said() CheckpointRequest {
	r.Card, r.WorkID, r.Seen, r.Authored = "", "", "", Authored{}
	return r
}

// notes returns the request's dead ends, decisions and questions, for a card or for none.
func (r CheckpointRequest) notes(card string) (list []notes.Note) {
	add := func(kind notes.Kind, texts []string) {
		for _, t := range event.Distinct(texts) {
			if strings.TrimSpace(t) != "" {
				list = append(list, notes.Note{Kind: kind, Text: t, Card: card})
			}
		}
	}
	add(notes.DeadEnd, r.DeadEnds)
	add(notes.Decision, r.Decisions)
	add(notes.Question, r.Questions)
	return list
}

// Recorded is progress that was saved, with what others changed meanwhile.
type Recorded struct {
	// ID is that of the checkpoint or handoff.
	ID     string      `json:"id"`
	WorkID string      `json:"workId"`
	Card   CardSummary `json:"card"`
	// Displaced is true if the work session had lost its claim.
	Displaced bool `json:"displaced"`
	News
	Receipt
}

// Checkpoint records progress and keeps the claim. A retry returns the first.
func (a *App) Checkpoint(ctx context.Context, req CheckpointRequest) (Recorded, error) {
	return command(ctx, a, &req, func(p *project) (Recorded, error) {
		status := p.worktreeStatus(ctx)
		defer status()
		checkpoint := sessions.Checkpoint{Summary: req.Summary, Next: req.Next, Digest: digest.Of(req.said())}
		var w work
		var id string
		err := p.write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
			if w, err = p.findWork(v, req); err == nil {
				id, drafts = p.progress(v, w, req, checkpoint, checkpoint.Digest)
			}
			return drafts, err
		})
		if err != nil {
			return Recorded{}, err
		}
		if p.wrote && w.Place == p.here() {
			p.jot(p.marks(w.Work).Jot([]mark{{w.Actor, w.Place, status()}}))
		}
		return p.recorded(ctx, w, id, req.Seen)
	})
}

// progress returns the id of a checkpoint or handoff, and the events that store
// it with its notes. If it repeats the session's last word, it returns that
// one's id and no events.
func (p *project) progress(v *index.View, w work, req CheckpointRequest, payload event.Payload, requestDigest string) (string, []event.Draft) {
	last, _ := index.Progress().Latest(v, index.Filter{Card: w.card.ID})
	if last.Work == w.Work && last.Type == payload.EventType() && last.Digest == requestDigest && last.Actor == p.actor &&
		(last.Type == sessions.TypeHandoff || p.justNow(last.Time)) {
		return last.ID, nil
	}

	id := newID()
	drafts := []event.Draft{{Subject: event.About(sessions.ProgressKind, id), Card: w.card.ID, Payload: payload}}
	drafts = append(drafts, p.addNew(v, req.notes(w.card.ID))...)
	return id, w.sign(drafts)
}

// addNew returns the events that add those of list that the actor has not said
// before: agents repeat a dead end at every checkpoint, and a brief must show
// each whole. A question that was answered a while ago is asked anew.
func (p *project) addNew(v *index.View, list []notes.Note) (drafts []event.Draft) {
	for _, n := range list {
		if said, ok := saidBy(v, p.actor, n); !ok || len(said.Answers) > 0 && !p.justNow(said.Added.Time) {
			n.ID = newID()
			drafts = append(drafts, n.Add())
		}
	}
	return drafts
}

// sign marks drafts as the work session's.
func (w work) sign(drafts []event.Draft) []event.Draft {
	for i := range drafts {
		drafts[i].Work = w.Work
	}
	return drafts
}

// recorded reports saved progress, and moves the caller's cursor past what it reports.
func (p *project) recorded(ctx context.Context, w work, id string, seen Cursor) (Recorded, error) {
	r, err := view(ctx, p, func(v *index.View) (Recorded, error) {
		c, _ := v.Card(w.card.ID)
		return Recorded{
			ID: id, WorkID: w.Work, Card: p.summary(v, c), Displaced: w.displaced(), News: p.news(v, c.Card, w.Session, seen),
		}, nil
	})
	if err == nil {
		p.jot(p.cursor(w.card.ID, w.Session).Jot(r.Seen))
	}
	return r, err
}
