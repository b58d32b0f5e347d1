package sessions

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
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
	memory.Authored
}

// Problems lists what is wrong with r.
func (r CheckpointRequest) Problems() []string {
	problems := r.Seen.problems()
	// Start and orient take a card in this place.
	if card.IsCallsign(r.Summary) {
		problems = append(problems, "the summary is only the card's name; say where the work stands, and name the card with --card")
	}
	return problems
}

// said returns the request without what only routes it.
func (r CheckpointRequest) said() CheckpointRequest {
	r.Card, r.WorkID, r.Seen, r.Authored = "", "", "", memory.Authored{}
	return r
}

// notes returns the request's dead ends, decisions and questions, for a card or for none.
func (r CheckpointRequest) notes(card string) (list []note.Note) {
	add := func(kind note.Kind, texts []string) {
		for _, t := range event.Distinct(texts) {
			if strings.TrimSpace(t) != "" {
				list = append(list, note.Note{Kind: kind, Text: t, Card: card})
			}
		}
	}
	add(note.DeadEnd, r.DeadEnds)
	add(note.Decision, r.Decisions)
	add(note.Question, r.Questions)
	return list
}

// Recorded is progress that was saved, with what others changed meanwhile.
type Recorded struct {
	// ID is that of the checkpoint or handoff.
	ID     string            `json:"id"`
	WorkID string            `json:"workId"`
	Card   cards.CardSummary `json:"card"`
	// Displaced is true if the work session had lost its claim.
	Displaced bool `json:"displaced"`
	News
	memory.Receipt
}

// Checkpoint records progress and keeps the claim. A retry returns the first.
func Checkpoint(ctx context.Context, m *memory.Memory, req CheckpointRequest) (Recorded, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Recorded, error) {
		status := worktreeStatus(ctx, p)
		defer status()
		checkpoint := session.Checkpoint{Summary: req.Summary, Next: req.Next, Digest: digest.Of(req.said())}
		var w workSession
		var id string
		err := p.Write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
			w, err = findWork(p, v, req)
			if err == nil {
				id, drafts = progressEvents(p, v, w, req, checkpoint, checkpoint.Digest)
			}
			return drafts, err
		})
		if err != nil {
			return Recorded{}, err
		}
		conversations.Claim(ctx, p, w.card.ID, w.Work)
		if p.Wrote() && w.Place == p.PlaceID() {
			p.WarnUnsaved(marksFile(p, w.Work).Jot([]worktreeMark{{Actor: w.Actor, Place: w.Place, Status: status()}}))
		}
		return reportSaved(ctx, p, w, id, req.Seen)
	})
}

// progressEvents returns the id of a checkpoint or handoff, and the events that store
// it with its notes. If it repeats the session's last word, it returns that
// one's id and no events.
func progressEvents(p *project.Project, v *index.View, w workSession, req CheckpointRequest, payload event.Payload, requestDigest string) (string, []event.Draft) {
	last, _ := index.Progress().Latest(v, index.Filter{Card: w.card.ID})
	if last.Work == w.Work && last.Type == payload.EventType() && last.Digest == requestDigest && last.Actor == p.Actor &&
		(last.Type == session.TypeHandoff || p.IsRecent(last.Time)) {
		return last.ID, nil
	}

	id := project.NewID()
	drafts := []event.Draft{{Subject: event.About(session.ProgressKind, id), Card: w.card.ID, Payload: payload}}
	drafts = append(drafts, addNew(p, v, req.notes(w.card.ID))...)
	return id, w.sign(drafts)
}

// addNew returns the events that add those of list that the actor has not said
// before: agents repeat a dead end at every checkpoint, and a brief must show
// each whole. A question that was answered a while ago is asked anew.
func addNew(p *project.Project, v *index.View, list []note.Note) (drafts []event.Draft) {
	for _, n := range list {
		if said, ok := project.SaidBy(v, p.Actor, n); !ok || len(said.Answers) > 0 && !p.IsRecent(said.Added.Time) {
			n.ID = project.NewID()
			n.WrittenOn = p.Origin()
			drafts = append(drafts, n.Add())
		}
	}
	return drafts
}

// sign marks drafts as the work session's.
func (w workSession) sign(drafts []event.Draft) []event.Draft {
	for i := range drafts {
		drafts[i].Work = w.Work
	}
	return drafts
}

// reportSaved reports saved progress, and moves the caller's cursor past what it reports.
func reportSaved(ctx context.Context, p *project.Project, w workSession, id string, seen Cursor) (Recorded, error) {
	r, err := project.View(ctx, p, func(v *index.View) (Recorded, error) {
		c, _ := v.Card(w.card.ID)
		return Recorded{
			ID: id, WorkID: w.Work, Card: p.Summary(v, c), Displaced: w.displaced(), News: newsSince(p, v, c.Card, w.Session, seen),
		}, nil
	})
	if err == nil {
		p.WarnUnsaved(cursorFile(p, w.card.ID, w.Session).Jot(r.Seen))
	}
	return r, err
}
