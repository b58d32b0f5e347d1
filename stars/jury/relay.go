package jury

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/juryview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A runChange is one write to a run, while it is being put together.
type runChange struct {
	view  *index.View
	actor string
	// run has every event of drafts folded into it.
	run        juryrules.Run
	drafts     []event.Draft
	overturned []juryrules.Use
}

func changeJury(ctx context.Context, p *project.Project, name string, amend func(*runChange) error) (Change, error) {
	var a runChange
	err := p.Write(ctx, func(v *index.View) (_ []event.Draft, err error) {
		a = runChange{view: v, actor: p.Actor}
		a.run, err = findJury(v, name)
		if err == nil {
			err = amend(&a)
		}
		return a.drafts, err
	})
	if err != nil {
		return Change{}, err
	}
	return project.View(ctx, p, func(v *index.View) (Change, error) {
		r, _ := index.Juries().Get(v, a.run.ID)
		return Change{Run: juryview.Show(p, v, r), Overturned: lists.Map(a.overturned, func(u juryrules.Use) BuiltOn { return juryview.ShowUse(v, u) })}, nil
	})
}

// add adds an event of the run.
func (a *runChange) add(payload event.Payload) error {
	d := a.run.Draft(payload)
	data, err := event.Marshal(payload)
	if err != nil {
		return err
	}
	a.drafts = append(a.drafts, d)
	return a.run.Apply(event.Event{Type: payload.EventType(), Subject: d.Subject, Actor: a.actor, Data: data}, event.SawAll)
}

// relay brings the work built on a decision into line with how it now stands.
// Each card gets the ruling as a decision note in place of the last. It adds
// just what is out of line, so it also mends whatever a merge has left.
func (a *runChange) relay(label string) error {
	d, err := a.run.Decision(label)
	if err != nil || d.Conflicted() {
		return err
	}
	var earlier []note.Note
	for _, id := range d.Notes {
		if n, ok := index.Notes().Get(a.view, id); ok && n.SupersededBy == "" {
			earlier = append(earlier, n)
		}
	}
	told := juryrules.Relayed{Label: d.Label, Pick: d.Pick()}
	for _, card := range cardsOf(d.Uses) {
		old := slices.DeleteFunc(slices.Clone(earlier), func(n note.Note) bool { return n.Kind != note.Decision || n.Card != card })
		if len(old) != 1 || old[0].Text != d.Line() {
			told.Notes = append(told.Notes, a.note(note.Note{Kind: note.Decision, Card: card, Text: d.Line()}, old))
		}
	}

	astray := slices.DeleteFunc(slices.Clone(d.Uses), func(u juryrules.Use) bool { return u.Pick == d.Pick() })
	asked := slices.DeleteFunc(earlier, func(n note.Note) bool { return !n.Open() })
	if overturned := d.Overturned(); len(overturned) > 0 {
		a.block(d, overturned)
		a.overturned = append(a.overturned, astray...)
		told.Notes = append(told.Notes, a.note(a.howFar(d, astray), asked))
	} else if len(astray) > 0 && len(asked) > 1 {
		// Each side of a merge has asked, about its own ruling.
		told.Notes = append(told.Notes, a.note(a.howFar(d, astray), asked))
	} else if len(astray) == 0 {
		for _, n := range asked {
			a.drafts = append(a.drafts, n.Draft(note.Retracted{Reason: "no work rests on an overturned ruling any more"}))
		}
	}
	if len(told.Notes) == 0 && !slices.ContainsFunc(d.Uses, func(u juryrules.Use) bool { return u.Told != d.Pick() }) {
		return nil
	}
	return a.add(told)
}

func cardsOf(uses []juryrules.Use) []string {
	return event.Without(event.Distinct(lists.Map(uses, func(u juryrules.Use) string { return u.Card })), []string{""})
}

// note adds n in place of some older notes, and returns its id.
func (a *runChange) note(n note.Note, older []note.Note) string {
	n.ID = project.NewID()
	if len(older) > 0 {
		n.Supersedes = older[len(older)-1].ID
	}
	a.drafts = append(a.drafts, n.Add())
	for _, old := range older {
		a.drafts = append(a.drafts, old.Draft(note.Superseded{By: n.ID}))
	}
	return n.ID
}

// block stops the unfinished cards among uses.
func (a *runChange) block(d juryrules.Decision, uses []juryrules.Use) {
	for _, u := range uses {
		if c, ok := index.Cards().Get(a.view, u.Card); ok && c.Status() != card.Done && !c.IsRetired() {
			reason := fmt.Sprintf("built on %s of jury %s, which was overturned; %s", u.Pick, d.Name(), text.Line(d.Standing(), 200))
			a.drafts = append(a.drafts, c.Draft(c.Move(card.Blocked, reason)))
		}
	}
}

// howFar asks a person what is to become of the work built on an overturned ruling.
func (a *runChange) howFar(d juryrules.Decision, uses []juryrules.Use) note.Note {
	work := lists.Map(uses, func(u juryrules.Use) string {
		if u.Commit != "" {
			return fmt.Sprintf("commit %.8s", u.Commit)
		}
		return card.Callsign(u.Card)
	})
	picks := event.Distinct(lists.Map(uses, func(u juryrules.Use) string { return u.Pick }))
	n := note.Note{Kind: note.Question, Text: fmt.Sprintf("How far should the work built on %s be corrected? Jury %s on %q was overturned; %s. Built on it: %s.",
		strings.Join(picks, " or "), d.Name(), text.Line(d.Title, 100), text.Line(d.Standing(), 200), strings.Join(event.Distinct(work), ", "))}
	if owners := cardsOf(uses); len(owners) == 1 {
		n.Card = owners[0]
	}
	return n
}
