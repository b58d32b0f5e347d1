package importers

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
)

func (p *planner) writeCard(it *item, mark *ledger.Mark) {
	c, isNew := card.Card{ID: it.subject}, it.card == nil
	it.want.Extra = it.content.Extra
	if !isNew {
		keepErased(it.want.Extra, it.card.Content().Extra)
	}
	mark.Facts = string(it.facts)
	if isNew {
		p.addAs(it, it.created, c.Draft(card.Created{Content: *it.want}), true)
	} else {
		c = *it.card
		if u := c.ChangeTo(*it.want); !u.Empty() {
			u.Reason = "changed in " + p.Format.tool()
			p.addAs(it, event.Stamp{}, c.Draft(u), false)
		}
	}
	for _, m := range it.remarks {
		p.writeText(it, mark, note.Note{Kind: note.Observation, Card: c.ID}, m)
	}
	if it.decision != nil {
		p.writeOutcome(it, mark)
	}
	if p.takesDeferral(it, c) {
		p.addAs(it, event.Stamp{}, c.Draft(c.Defer(it.deferredUntil, "as in "+p.Format.tool())), false)
	}

	takes := func(field, here, there string) bool {
		return isNew && here != there || !isNew && p.takes(it, field, here, there)
	}
	if takes("status", string(c.Status()), string(it.status)) {
		p.addAs(it, it.moved, c.Draft(card.StatusChanged{Status: it.status, Reason: it.reason, Imported: true}), false)
	}
	switch {
	case !takes("retired", strconv.FormatBool(c.IsRetired()), strconv.FormatBool(it.retired != "")):
	case it.retired != "":
		p.addAs(it, it.moved, c.Draft(card.Retired{Reason: it.retired}), false)
	default:
		p.addAs(it, event.Stamp{}, c.Draft(card.Restored{Reason: "brought back in " + p.Format.tool()}), false)
	}
}

// keepErased leaves a source's further fields as they are here, where they have
// lost text. Nothing tells whether the source has changed one, so it may hold that text still.
func keepErased(source, here map[string]string) {
	for key, value := range here {
		if _, given := source[key]; given && strings.Contains(value, erasure.Mark) {
			source[key] = value
		}
	}
}

func (p *planner) writeNote(it *item, mark *ledger.Mark) {
	n := note.Note{Kind: it.noteKind, Card: it.content.Parent}
	by := it.created
	if it.was.Version() != "" {
		by.Time = it.changed
	}
	ids := p.writeText(it, mark, n, remark{ledger.WholeText, it.content.Purpose, by})
	for _, id := range ids {
		if old, exists := p.project.Note(id); it.retired != "" && (!exists || old.Live()) {
			n.ID, n.Card = id, cmp.Or(old.Card, n.Card)
			p.addAs(it, it.moved, n.Draft(note.Retracted{Reason: it.retired}), false)
		}
	}
}

// writeText makes notes like n of a remark, as many as its length takes, and
// returns their ids. A note that the project has had is not made again.
func (p *planner) writeText(it *item, mark *ledger.Mark, n note.Note, m remark) (ids []string) {
	for i, page := range text.Pages(m.Text, input.MaxText) {
		slot := m.Slot
		if i > 0 && slot != "" {
			slot += "/" + strconv.Itoa(i+1)
		}
		n.Text, n.Supersedes = page, ""
		n.ID = derive(it.subject, slot, page)
		if slot == "" {
			n.ID = derive(it.subject, m.Actor, strconv.FormatInt(m.Time.Unix(), 10), strconv.Itoa(i), page)
		}
		var old note.Note
		had := false
		if it.was.Version() != "" {
			old, _ = p.project.Note(it.was.Notes[slot])
			_, had = p.project.Note(n.ID)
		}
		switch {
		// The ids still tell that it is the same text, if that has been erased here.
		case old.Text == page, old.ID == n.ID, old.Supersedes != "" && old.ID == derive(n.ID, old.Supersedes):
			n.ID, had = old.ID, true
		case had && old.ID != "":
			// The source has gone back to a text whose note was superseded.
			n.ID, had = derive(n.ID, old.ID), false
		}
		ids = append(ids, n.ID)
		if slot != "" {
			mark.Notes[slot] = n.ID
		}
		if had || p.drafted(note.SubjectKind, n.ID) {
			continue
		}
		if old.ID != "" && old.Live() {
			n.Supersedes = old.ID
			p.addAs(it, m.Stamp, old.Draft(note.Superseded{By: n.ID}), false)
		}
		p.addAs(it, m.Stamp, n.Add(), true)
	}
	return ids
}

// writeDocument puts a document in the Library, in as many parts as its length
// takes. It keeps the name that it first got.
func (p *planner) writeDocument(it *item, mark *ledger.Mark) {
	if mark.Document == "" {
		mark.Document = it.content.Title
		_, exists := p.project.Document(mark.Document)
		if exists || p.drafted(library.SubjectKind, mark.Document) {
			mark.Document += "-" + it.subject[:8]
			p.warn(it, warnTwin, "the Library has a document %s already, so this one is %s", it.content.Title, mark.Document)
		}
	}
	var revisions []string
	pages := text.Pages(it.content.Purpose, input.MaxDocument)
	if len(pages) > 1 {
		p.warn(it, warnText, "it is over %s, so it arrives in %d parts", input.Size(input.MaxDocument), len(pages))
	}
	for i, page := range pages {
		name := mark.Document
		if i > 0 {
			name = fmt.Sprintf("%s/%d", name, i+1)
		}
		revisions = append(revisions, fact("revision", library.Revision(page)))
		d, exists := p.project.Document(name)
		if !exists || p.takes(it, "revision", d.Revision(), library.Revision(page)) {
			p.addAs(it, event.Stamp{}, event.Draft{Subject: event.About(library.SubjectKind, name), Payload: library.Put{Text: page}}, false)
		}
	}
	mark.Facts = string(factsOf(revisions))
}
