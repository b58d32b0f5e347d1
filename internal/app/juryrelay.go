package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/stars/jury"
	"github.com/dipper/dipper/internal/text"
)

// An amendment is one write to a run, while it is being put together.
type amendment struct {
	view  *index.View
	actor string
	// run has every event of drafts folded into it.
	run        jury.Run
	drafts     []event.Draft
	overturned []jury.Use
}

func (p *project) changeJury(ctx context.Context, name string, amend func(*amendment) error) (JuryChange, error) {
	var a amendment
	err := p.write(ctx, func(v *index.View) (_ []event.Draft, err error) {
		a = amendment{view: v, actor: p.actor}
		if a.run, err = findJury(v, name); err == nil {
			err = amend(&a)
		}
		return a.drafts, err
	})
	if err != nil {
		return JuryChange{}, err
	}
	return view(ctx, p, func(v *index.View) (JuryChange, error) {
		r, _ := index.Juries().Get(v, a.run.ID)
		return JuryChange{JuryRun: p.juryRun(v, r), Overturned: each(a.overturned, func(u jury.Use) JuryUse { return juryUse(v, u) })}, nil
	})
}

// add adds an event of the run.
func (a *amendment) add(payload event.Payload) error {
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
func (a *amendment) relay(label string) error {
	d, err := a.run.Decision(label)
	if err != nil || d.Conflicted() {
		return err
	}
	var earlier []notes.Note
	for _, id := range d.Notes {
		if n, ok := index.Notes().Get(a.view, id); ok && n.SupersededBy == "" {
			earlier = append(earlier, n)
		}
	}
	told := jury.Relayed{Label: d.Label, Pick: d.Pick()}
	for _, card := range cardsOf(d.Uses) {
		old := slices.DeleteFunc(slices.Clone(earlier), func(n notes.Note) bool { return n.Kind != notes.Decision || n.Card != card })
		if len(old) != 1 || old[0].Text != d.Line() {
			told.Notes = append(told.Notes, a.note(notes.Note{Kind: notes.Decision, Card: card, Text: d.Line()}, old))
		}
	}

	astray := slices.DeleteFunc(slices.Clone(d.Uses), func(u jury.Use) bool { return u.Pick == d.Pick() })
	asked := slices.DeleteFunc(earlier, func(n notes.Note) bool { return !n.Open() })
	if overturned := d.Overturned(); len(overturned) > 0 {
		a.block(d, overturned)
		a.overturned = append(a.overturned, astray...)
		told.Notes = append(told.Notes, a.note(a.howFar(d, astray), asked))
	} else if len(astray) > 0 && len(asked) > 1 {
		// Each side of a merge has asked, about its own ruling.
		told.Notes = append(told.Notes, a.note(a.howFar(d, astray), asked))
	} else if len(astray) == 0 {
		for _, n := range asked {
			a.drafts = append(a.drafts, n.Draft(notes.Retracted{Reason: "no work rests on an overturned ruling any more"}))
		}
	}
	if len(told.Notes) == 0 && !slices.ContainsFunc(d.Uses, func(u jury.Use) bool { return u.Told != d.Pick() }) {
		return nil
	}
	return a.add(told)
}

func cardsOf(uses []jury.Use) []string {
	return event.Without(event.Distinct(each(uses, func(u jury.Use) string { return u.Card })), []string{""})
}

// note adds n in place of some older notes, and returns its id.
func (a *amendment) note(n notes.Note, older []notes.Note) string {
	if n.ID = newID(); len(older) > 0 {
		n.Supersedes = older[len(older)-1].ID
	}
	a.drafts = append(a.drafts, n.Add())
	for _, old := range older {
		a.drafts = append(a.drafts, old.Draft(notes.Superseded{By: n.ID}))
	}
	return n.ID
}

// block stops the unfinished cards among uses.
func (a *amendment) block(d jury.Decision, uses []jury.Use) {
	for _, u := range uses {
		if c, ok := index.Cards().Get(a.view, u.Card); ok && c.Status() != cards.Done && !c.IsRetired() {
			reason := fmt.Sprintf("built on %s of jury %s, which was overturned; %s", u.Pick, d.Name(), text.Line(d.Standing(), 200))
			a.drafts = append(a.drafts, c.Draft(c.Move(cards.Blocked, reason)))
		}
	}
}

// howFar asks a person what is to become of the work built on an overturned ruling.
func (a *amendment) howFar(d jury.Decision, uses []jury.Use) notes.Note {
	work := each(uses, func(u jury.Use) string {
		if u.Commit != "" {
			return fmt.Sprintf("commit %.8s", u.Commit)
		}
		return cards.Callsign(u.Card)
	})
	picks := event.Distinct(each(uses, func(u jury.Use) string { return u.Pick }))
	n := notes.Note{Kind: notes.Question, Text: fmt.Sprintf("How far should the work built on %s be corrected? Jury %s on %q was overturned; %s. Built on it: %s.",
		strings.Join(picks, " or "), d.Name(), text.Line(d.Title, 100), text.Line(d.Standing(), 200), strings.Join(event.Distinct(work), ", "))}
	if owners := cardsOf(uses); len(owners) == 1 {
		n.Card = owners[0]
	}
	return n
}
