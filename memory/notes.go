package memory

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A NoteResult is a note as a write has left it.
type NoteResult struct {
	Note
	// Twins are the other notes that say nearly what a new one does.
	Twins []Note `json:"twins,omitempty"`
	Receipt
}

// writeNote writes the events that decide returns, and returns the note it names.
// read is the reading of the note's paths that the write has made, or nil.
func writeNote(ctx context.Context, p *project.Project, read *project.CodeReading, decide func(*index.View) (string, []event.Draft, error)) (NoteResult, error) {
	var id string
	err := p.Write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
		id, drafts, err = decide(v)
		return drafts, err
	})
	if err != nil {
		return NoteResult{}, err
	}
	return project.View(ctx, p, func(v *index.View) (NoteResult, error) {
		n, _ := index.Notes().Get(v, id)
		if read != nil {
			return NoteResult{Note: read.Notes([]note.Note{n})[0]}, nil
		}
		return NoteResult{Note: p.Notes(ctx, []note.Note{n})[0]}, nil
	})
}

// AnswerRequest answers a question.
type AnswerRequest struct {
	Note string `json:"note" need:""`
	Text string `json:"text" need:""`
	Authored
}

// AnswerNote answers a question, which then leaves the inbox. If it was the last
// that a blocked handoff waited for, the card is planned again.
func AnswerNote(ctx context.Context, m *Memory, req AnswerRequest) (NoteResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (NoteResult, error) {
		return writeNote(ctx, p, nil, func(v *index.View) (string, []event.Draft, error) {
			n, err := project.FindNote(v, req.Note)
			if err == nil && (n.Kind != note.Question || !n.Live()) {
				err = fault.Usage(fault.CodeNotAQuestion, "note %s is no open question", note.Short(n.ID)).
					WithHint("see the open ones with `dipper inbox`; to correct a note, add one with --supersedes")
			}
			if err != nil || slices.ContainsFunc(n.Answers, func(a note.Answer) bool { return a.Text == req.Text && a.Actor == p.Actor }) {
				return n.ID, nil, err
			}
			return n.ID, answerEvents(v, n, req.Text), nil
		})
	})
}

// ListNotesRequest selects notes.
type ListNotesRequest struct {
	Card string   `json:"card,omitempty"`
	Kind NoteKind `json:"kind,omitempty"`
	// All adds superseded and retracted notes.
	All bool `json:"all,omitempty"`
	// Stale keeps the notes whose files have changed since they were written or confirmed.
	Stale bool `json:"stale,omitempty"`
	// Paths keeps the notes that are about any of these files, folders and globs.
	Paths []string `json:"paths,omitempty"`
	Paging
}

// A NoteList is a part of a list of notes, newest first.
type NoteList struct {
	Notes []Note `json:"notes"`
	Paged
}

// ListNotes lists notes.
func ListNotes(ctx context.Context, m *Memory, req ListNotesRequest) (NoteList, error) {
	if m.Personal && !personal.Exists(m) {
		return NoteList{Notes: []Note{}}, input.Check(&req, true)
	}
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (NoteList, error) {
		card, err := project.FindCardID(v, req.Card)
		if err != nil {
			return NoteList{}, err
		}
		f := index.Filter{Card: card, Tag: string(req.Kind), Dead: req.All}
		if req.Stale || len(req.Paths) > 0 {
			return listAnchored(ctx, p, v.NotesWithPaths(f), req)
		}
		return NoteList{Notes: p.Notes(ctx, index.Notes().List(v, f, project.PageFor(req.Paging))), Paged: project.PagedAt(req.Paging, index.Notes().Count(v, f))}, nil
	})
}

// listAnchored lists those of notes, which all have paths, that req selects by their files.
func listAnchored(ctx context.Context, p *project.Project, notes []note.Note, req ListNotesRequest) (NoteList, error) {
	paths, err := cleanNotePaths(p, req.Paths)
	if err != nil {
		return NoteList{}, err
	}
	notes = slices.DeleteFunc(notes, func(n note.Note) bool { return len(paths) > 0 && !scope.Overlap(n.Paths, paths) })
	if !req.Stale {
		return NoteList{Notes: p.Notes(ctx, project.Cut(notes, req.Paging)), Paged: project.PagedAt(req.Paging, len(notes))}, nil
	}
	shown := p.Notes(ctx, notes)
	unknown := 0
	for _, n := range shown {
		if n.State == fingerprint.Unknown {
			unknown++
		}
	}
	if unknown > 0 {
		p.Warnf("left out: %s whose freshness is unknown; `dipper note list` says why", text.Count(unknown, "note"))
	}
	shown = slices.DeleteFunc(shown, func(n Note) bool { return n.State != fingerprint.Stale })
	return NoteList{Notes: project.Cut(shown, req.Paging), Paged: project.PagedAt(req.Paging, len(shown))}, nil
}
