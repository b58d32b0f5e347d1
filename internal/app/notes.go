package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
)

// A Note is a note as users see it.
type Note struct {
	ID   string     `json:"id"`
	Kind notes.Kind `json:"kind"`
	Text string     `json:"text"`
	// Card is null for a project-wide note.
	Card  *string  `json:"card"`
	Paths []string `json:"paths"`
	event.Stamp
	Answers      []notes.Answer   `json:"answers"`
	Supersedes   string           `json:"supersedes,omitempty"`
	SupersededBy string           `json:"supersededBy,omitempty"`
	Retracted    bool             `json:"retracted"`
	Retraction   *notes.Retracted `json:"retraction,omitempty"`
	freshness.Result
	// Confirmed says who last anchored it again.
	Confirmed event.Stamp `json:"confirmed,omitzero"`
}

// notes shows notes with their freshness.
func (p *project) notes(ctx context.Context, list []notes.Note) []Note {
	return p.age(ctx, everything, list, nil).notes(list)
}

func (a ages) notes(list []notes.Note) []Note {
	return each(list, func(n notes.Note) Note {
		shown := Note{
			ID: n.ID, Kind: n.Kind, Text: n.Text, Card: orNull(n.Card), Paths: listed(n.Paths), Stamp: n.Added, Confirmed: n.Confirmed,
			Answers: listed(n.Answers), Supersedes: n.Supersedes, SupersededBy: n.SupersededBy, Retracted: n.Retracted,
			Result: freshness.Result{State: freshness.Unanchored},
		}
		if len(n.Paths) > 0 {
			shown.Result = a.ofNote(n)
		}
		if n.Retracted {
			shown.Retraction = &notes.Retracted{Reason: n.Reason}
		}
		return shown
	})
}

// A NoteResult is a note as a write has left it.
type NoteResult struct {
	Note
	Receipt
}

// writeNote writes the events that decide returns, and returns the note it names.
// read is the reading of the note's paths that the write has made, or nil.
func (p *project) writeNote(ctx context.Context, read *ages, decide func(*index.View) (string, []event.Draft, error)) (NoteResult, error) {
	var id string
	err := p.write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
		id, drafts, err = decide(v)
		return drafts, err
	})
	if err != nil {
		return NoteResult{}, err
	}
	return view(ctx, p, func(v *index.View) (NoteResult, error) {
		n, _ := index.Notes().Get(v, id)
		if read != nil {
			return NoteResult{Note: read.notes([]notes.Note{n})[0]}, nil
		}
		return NoteResult{Note: p.notes(ctx, []notes.Note{n})[0]}, nil
	})
}

func findNote(v *index.View, name string) (notes.Note, error) {
	return findByID(v, index.Notes(), name, "note", func(n notes.Note) string { return n.ID + "  " + text.Line(n.Text, 80) })
}

// saidBy returns the newest live note in which actor said just what n says.
func saidBy(v *index.View, actor string, n notes.Note) (notes.Note, bool) {
	n.Added.Actor = actor
	return index.Notes().Newest(v, index.RetryKey(n.Digest()))
}

// newNote returns the id of n and the event that adds it, or the id of the
// same note that the actor has just added, and no event.
func (p *project) newNote(v *index.View, n notes.Note) (string, []event.Draft) {
	if first, ok := saidBy(v, p.actor, n); ok && p.justNow(first.Added.Time) {
		return first.ID, nil
	}
	n.ID = newID()
	return n.ID, []event.Draft{n.Add()}
}

// AddNoteRequest is a new note.
type AddNoteRequest struct {
	Text string `json:"text" need:""`
	// Kind is observation if empty, or that of the note superseded.
	Kind notes.Kind `json:"kind,omitempty"`
	// Card is empty for a project-wide note.
	Card       string   `json:"card,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	Supersedes string   `json:"supersedes,omitempty"`
	Authored
}

// AddNote adds a note. One that supersedes another takes its card, kind and
// paths, unless it has its own.
func (a *App) AddNote(ctx context.Context, req AddNoteRequest) (NoteResult, error) {
	return command(ctx, a, &req, func(p *project) (NoteResult, error) {
		paths, err := p.notePaths(ctx, req.Paths, req.Supersedes)
		if err != nil {
			return NoteResult{}, err
		}
		anchor, read := p.anchor(ctx, paths)
		return p.writeNote(ctx, &read, func(v *index.View) (string, []event.Draft, error) {
			card, err := findCardID(v, req.Card)
			var old notes.Note
			if err == nil && req.Supersedes != "" {
				old, err = findNote(v, req.Supersedes)
			}
			if err != nil {
				return "", nil, err
			}
			n := notes.Note{
				Kind: cmp.Or(req.Kind, old.Kind, notes.Observation), Text: req.Text,
				Card: cmp.Or(card, old.Card), Paths: paths, Anchor: anchor, Supersedes: old.ID,
			}
			id, drafts := p.newNote(v, n)
			if first, _ := index.Notes().Get(v, id); len(drafts) == 0 && first.Anchor.Digest != anchor.Digest {
				// Said again of other content, it is no mere retry.
				return id, []event.Draft{first.Draft(notes.Confirmed{Anchor: anchor})}, nil
			}
			if old.ID == "" || len(drafts) == 0 {
				return id, drafts, nil
			}
			if old.SupersededBy != "" {
				return "", nil, fault.Conflict("superseded", "note %s has already given way to %s", notes.Short(old.ID), notes.Short(old.SupersededBy)).
					WithHint("read that one with `dipper read note:%s`, and supersede it instead", notes.Short(old.SupersededBy))
			}
			return id, append(drafts, old.Draft(notes.Superseded{By: id})), nil
		})
	})
}

// AnswerRequest answers a question.
type AnswerRequest struct {
	Note string `json:"note" need:""`
	Text string `json:"text" need:""`
	Authored
}

// AnswerNote answers a question, which then leaves the inbox.
func (a *App) AnswerNote(ctx context.Context, req AnswerRequest) (NoteResult, error) {
	return command(ctx, a, &req, func(p *project) (NoteResult, error) {
		return p.writeNote(ctx, nil, func(v *index.View) (string, []event.Draft, error) {
			n, err := findNote(v, req.Note)
			if err == nil && (n.Kind != notes.Question || !n.Live()) {
				err = fault.Usage("not-a-question", "note %s is no open question", notes.Short(n.ID)).
					WithHint("see the open ones with `dipper inbox`; to correct a note, add one with --supersedes")
			}
			if err != nil || slices.ContainsFunc(n.Answers, func(a notes.Answer) bool { return a.Text == req.Text && a.Actor == p.actor }) {
				return n.ID, nil, err
			}
			return n.ID, []event.Draft{n.Draft(notes.Answered{Text: req.Text})}, nil
		})
	})
}

// RetractRequest withdraws a note.
type RetractRequest struct {
	Note   string `json:"note" need:""`
	Reason string `json:"reason,omitempty"`
	Authored
}

// RetractNote takes a note out of briefs and search. It stays in history.
func (a *App) RetractNote(ctx context.Context, req RetractRequest) (NoteResult, error) {
	return command(ctx, a, &req, func(p *project) (NoteResult, error) {
		return p.writeNote(ctx, nil, func(v *index.View) (string, []event.Draft, error) {
			n, err := findNote(v, req.Note)
			if err != nil || n.Retracted {
				return n.ID, nil, err
			}
			return n.ID, []event.Draft{n.Draft(notes.Retracted{Reason: req.Reason})}, nil
		})
	})
}

// ListNotesRequest selects notes.
type ListNotesRequest struct {
	Card string     `json:"card,omitempty"`
	Kind notes.Kind `json:"kind,omitempty"`
	// All adds superseded and retracted notes.
	All bool `json:"all,omitempty"`
	Paging
}

// A NoteList is a part of a list of notes, newest first.
type NoteList struct {
	Notes []Note `json:"notes"`
	Paged
}

// ListNotes lists notes.
func (a *App) ListNotes(ctx context.Context, req ListNotesRequest) (NoteList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (NoteList, error) {
		card, err := findCardID(v, req.Card)
		if err != nil {
			return NoteList{}, err
		}
		f := index.Filter{Card: card, Tag: string(req.Kind), Dead: req.All}
		return NoteList{p.notes(ctx, index.Notes().List(v, f, req.page())), req.of(index.Notes().Count(v, f))}, nil
	})
}
