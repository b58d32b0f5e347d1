package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// RetractRequest withdraws a note, a checkpoint, a handoff or a piece of evidence.
type RetractRequest struct {
	// Note is a note's id, or a ref such as note:ID, progress:ID or evidence:ID.
	Note   string `json:"note" need:""`
	Reason string `json:"reason,omitempty"`
	Authored
}

// RetractNote takes an item out of briefs, search and recall. It stays in
// history. What is no note is returned in the shape of one, whose kind is
// checkpoint, handoff or evidence.
// A note that the project lacks is looked for in the personal memory.
func RetractNote(ctx context.Context, m *Memory, req RetractRequest) (NoteResult, error) {
	result, err := retract(ctx, m, req)
	notHere := fault.Is(err, fault.CodeUnknownNote) || project.IsNoProject(err)
	if !notHere || m.Personal || !personal.Exists(m) {
		return result, err
	}
	own, ownErr := retract(ctx, personal.Of(m), req)
	if fault.Is(ownErr, fault.CodeUnknownNote) || fault.Is(ownErr, fault.CodeUnknownRef) {
		return result, err
	}
	return own, ownErr
}

func retract(ctx context.Context, m *Memory, req RetractRequest) (NoteResult, error) {
	all, err := RetractSeveral(ctx, m, RetractSeveralRequest{RetractRequest: req})
	if err != nil {
		return NoteResult{}, err
	}
	return NoteResult{Note: all.Notes[0], Receipt: all.Receipt}, nil
}

// RetractSeveralRequest withdraws several items for one reason.
type RetractSeveralRequest struct {
	RetractRequest
	OtherNotes []string `json:"otherNotes,omitempty"`
}

// NoteResults are several notes as one write has left them, in the order named.
type NoteResults struct {
	Notes []Note `json:"notes"`
	Receipt
}

// RetractSeveral is RetractNote for several items. They are all retracted in one commit, or none is.
func RetractSeveral(ctx context.Context, m *Memory, req RetractSeveralRequest) (NoteResults, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (NoteResults, error) {
		var after []note.Note
		err := p.Write(ctx, func(v *index.View) (drafts []event.Draft, _ error) {
			after = nil
			for i, ref := range append([]string{req.Note}, req.OtherNotes...) {
				// A word of a reason that lacks its quotes, such as "bad", may be the start of an id.
				if i > 0 && len(ref) < shortestID {
					return nil, fault.Invalid([]string{fmt.Sprintf("%q is too short to name one of several notes", ref)},
						"give at least six digits of each id; text with spaces in it needs quotes")
				}
				item, err := findRetractable(v, ref, req.Reason)
				if err != nil {
					return nil, err
				}
				if !slices.ContainsFunc(after, func(n note.Note) bool { return n.ID == item.after.ID }) {
					after = append(after, item.after)
					drafts = append(drafts, item.drafts...)
				}
			}
			return drafts, nil
		})
		if err != nil {
			return NoteResults{}, err
		}
		return NoteResults{Notes: p.Notes(ctx, after)}, nil
	})
}

const shortestID = 6

// A retractable is an item with what it takes to retract it.
type retractable struct {
	// after is the item once it is retracted, as a note.
	after note.Note
	// drafts is empty if it is retracted already.
	drafts []event.Draft
}

func findRetractable(v *index.View, ref, reason string) (retractable, error) {
	kind, id, qualified := strings.Cut(strings.TrimSpace(ref), ":")
	if !qualified {
		kind, id = note.SubjectKind, ref
	}
	var item note.Note
	var retraction []event.Draft
	var err error
	switch strings.ToLower(kind) {
	case note.SubjectKind:
		item, err = project.FindNote(v, id)
		retraction = []event.Draft{item.Draft(note.Retracted{Reason: reason})}
	case session.ProgressKind, session.TypeCheckpoint, session.TypeHandoff:
		var p session.Progress
		p, err = findByRef(v, index.Progress(), ref, id, func(p session.Progress) string { return p.ID + "  " + text.Line(p.Summary, 80) })
		item = note.Note{ID: p.ID, Kind: note.Kind(p.Type), Text: p.Summary, Card: p.Card, Added: p.Stamp, Retracted: p.Retracted}
		retraction = append([]event.Draft{p.Retract(reason)}, withdrawCopies(v, p)...)
	case card.EvidenceKind:
		var e card.Evidence
		e, err = findByRef(v, index.Evidence(), ref, id, func(e card.Evidence) string { return e.ID + "  " + text.Line(e.Subject(), 80) })
		item = note.Note{ID: e.ID, Kind: card.EvidenceKind, Text: e.Subject(), Card: e.Card, Added: e.Stamp, Retracted: e.Retracted}
		retraction = []event.Draft{e.Retract(reason)}
	default:
		err = unknownRetractable(ref)
	}
	if err != nil || item.Retracted {
		return retractable{after: item}, err
	}
	item.Retracted = true
	item.Reason = reason
	return retractable{item, retraction}, nil
}

// withdrawCopies returns the events that replace a handoff's summary where it
// was copied: in the records of its commits, and as the reason why its card is blocked.
func withdrawCopies(v *index.View, h session.Progress) []event.Draft {
	var drafts []event.Draft
	for _, commit := range h.Commits {
		r := recording.RecordOf(v, commit)
		if r.ID != "" && !r.Retracted && r.Handoff == text.Clip(h.Summary, journey.MostHandoff) {
			drafts = append(drafts, r.Update(journey.Recorded{Handoff: cmp.Or(r.Versions[0].Subject, event.RetractedText)})...)
		}
	}
	c, _ := index.Cards().Get(v, h.Card)
	if card.Status(h.Status) == card.Blocked && c.Status() == card.Blocked && c.LastStatus.Work == h.Work && !c.State.Conflicted() {
		stillBlocked := c.Draft(c.Move(card.Blocked, event.RetractedText))
		stillBlocked.Work = h.Work // It goes on waiting in the inbox.
		drafts = append(drafts, stillBlocked)
	}
	return drafts
}

// findByRef returns the one subject of a kind whose id starts with id, which is a part of ref.
func findByRef[S any](v *index.View, kind index.Kind[S], ref, id string, show func(S) string) (S, error) {
	found := kind.Starting(v, strings.ToLower(id), project.MostCandidates+1)
	if len(found) == 0 || id == "" {
		var none S
		return none, unknownRetractable(ref)
	}
	return project.TheOne(found, ref, "item", "", show)
}

func unknownRetractable(ref string) error {
	return fault.Usage(fault.CodeUnknownRef, "there is nothing to retract at %q", text.Clip(ref, 120)).
		WithHint("give a note's id, or a ref that `dipper search` shows: note:ID, progress:ID or evidence:ID")
}
