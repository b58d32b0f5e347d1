package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// AddNoteRequest is a new note.
type AddNoteRequest struct {
	Text string `json:"text" need:""`
	// Kind is observation if empty, or that of the note superseded.
	Kind NoteKind `json:"kind,omitempty"`
	// Card is empty for a project-wide note.
	Card       string   `json:"card,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	Supersedes string   `json:"supersedes,omitempty"`
	// AlsoSupersedes names further notes that it replaces.
	AlsoSupersedes []string `json:"alsoSupersedes,omitempty"`
	// Personal puts the note in the owner's personal memory.
	Personal bool `json:"personal,omitempty" jsonschema:"about the owner, for every project"`
	Authored
}

// Problems lists what is wrong with r.
func (r AddNoteRequest) Problems() (problems []string) {
	if !r.Personal {
		return nil
	}
	if r.Card != "" {
		problems = append(problems, "a personal note holds in every project, so it is on no card")
	}
	if r.Kind == note.Question {
		problems = append(problems, "a question belongs in a project's inbox, so it cannot be personal")
	}
	if len(r.Paths) > 0 && r.Kind != note.Rule {
		problems = append(problems, "of personal notes only a rule takes paths, such as '**/*.go'")
	}
	for _, path := range r.Paths {
		if _, err := scope.Clean(path); err != nil {
			problems = append(problems, err.Error())
		}
	}
	return problems
}

// AddNote adds a note, and points out those that say nearly the same. One that
// supersedes another takes its card, kind and paths, unless it has its own. Of
// several it takes the first one's kind, all their paths, and their card if they share one.
// What supersedes a personal note is personal too.
func AddNote(ctx context.Context, m *Memory, req AddNoteRequest) (NoteResult, error) {
	result, err := addNote(ctx, m, req)
	notHere := fault.Is(err, fault.CodeUnknownNote) || project.IsNoProject(err)
	if !notHere || req.Supersedes == "" || req.Personal || m.Personal || !personal.Exists(m) {
		return result, err
	}
	own, ownErr := addNote(ctx, personal.Of(m), req)
	if fault.Is(ownErr, fault.CodeUnknownNote) {
		return result, err
	}
	return own, ownErr
}

func addNote(ctx context.Context, m *Memory, req AddNoteRequest) (NoteResult, error) {
	req.Personal = req.Personal || m.Personal
	if req.Personal {
		m = personal.Of(m)
		// A request that is refused must not leave a store behind.
		if err := input.Check(&req, req.AllowSecret); err != nil {
			return NoteResult{}, err
		}
		if err := personal.Ensure(ctx, m); err != nil {
			return NoteResult{}, err
		}
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (NoteResult, error) {
		n, replaced, err := noteOf(ctx, p, req)
		if err != nil {
			return NoteResult{}, err
		}
		warnOfTopGlobs(ctx, p, n.Paths)
		if n.Kind == note.Rule {
			warnOfAbsentRulePaths(ctx, p, n.Paths)
		}
		var read project.CodeReading
		if n.Ages() {
			n.Anchor, read = anchorPaths(ctx, p, n.Paths)
		}
		result, err := writeNote(ctx, p, &read, func(v *index.View) (string, []event.Draft, error) { return addEvents(p, v, n, replaced, req.Card) })
		if err != nil {
			return NoteResult{}, err
		}
		result.Personal = p.Personal
		result.Twins = twinsOf(ctx, p, result.Note)
		return result, nil
	})
}

// noteOf returns the note that a request asks for, but for a card that it names,
// and the ids of the notes that it replaces.
func noteOf(ctx context.Context, p *project.Project, req AddNoteRequest) (note.Note, []string, error) {
	given, err := cleanNotePaths(p, req.Paths)
	if err != nil {
		return note.Note{}, nil, err
	}
	n := note.Note{Kind: req.Kind, Text: req.Text, Paths: given}
	var replaced []string
	for _, name := range event.Without(append([]string{req.Supersedes}, req.AlsoSupersedes...), []string{""}) {
		old, err := project.View(ctx, p, func(v *index.View) (note.Note, error) { return project.FindNote(v, name) })
		if err != nil {
			return note.Note{}, nil, err
		}
		if len(replaced) == 0 {
			n.Kind, n.Card, n.Supersedes = cmp.Or(n.Kind, old.Kind), old.Card, old.ID
		} else if n.Card != old.Card {
			n.Card = ""
		}
		if len(given) == 0 {
			n.Paths = event.Distinct(append(n.Paths, presentPaths(ctx, p, old)...))
		}
		replaced = append(replaced, old.ID)
	}
	n.Kind = cmp.Or(n.Kind, note.Observation)
	return n, event.Distinct(replaced), nil
}

// addEvents returns the id of n, on the card of that name if one is given, and the events that store it.
func addEvents(p *project.Project, v *index.View, n note.Note, replaced []string, cardName string) (string, []event.Draft, error) {
	cardID, err := project.FindCardID(v, cardName)
	if err != nil {
		return "", nil, err
	}
	n.Card = cmp.Or(cardID, n.Card)
	id, drafts := p.NewNote(v, n)
	if len(drafts) == 0 {
		first, _ := index.Notes().Get(v, id)
		if first.Anchor.Digest != n.Anchor.Digest {
			// Said again of other content, it is no mere retry.
			drafts = append(drafts, first.Draft(note.Confirmed{Anchor: n.Anchor, WrittenOn: p.Origin()}))
		}
	}
	for _, oldID := range replaced {
		old, _ := index.Notes().Get(v, oldID)
		switch old.SupersededBy {
		case id: // This is a retry.
		case "":
			drafts = append(drafts, old.Draft(note.Superseded{By: id}))
		default:
			return "", nil, fault.Conflict(fault.CodeSuperseded, "note %s has already given way to %s", note.Short(old.ID), note.Short(old.SupersededBy)).
				WithHint("read that one with `dipper read note:%s`, and supersede it instead", note.Short(old.SupersededBy))
		}
	}
	return id, drafts, nil
}

// twinsOf returns the other notes that say nearly what n does. The note is saved,
// so a failure to find them is only reported.
func twinsOf(ctx context.Context, p *project.Project, n Note) []Note {
	twins, err := project.View(ctx, p, func(v *index.View) ([]note.Note, error) { return recall.Twins(v, n.Text), nil })
	if err != nil {
		p.Warnf("the note is saved, but it was not compared with the others: %v", err)
	}
	twins = slices.DeleteFunc(twins, func(twin note.Note) bool { return twin.ID == n.ID })
	if len(twins) == 0 {
		return nil
	}
	return p.Notes(ctx, twins)
}
