package scenario

import (
	"fmt"
	"testing"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
)

func TestACutListKeepsWhatMatters(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	parent := f.create(card.Patch{Title: new("Parent"), Constraints: &[]string{"No new dependency"}})
	var dependencies []string
	for i := range 22 {
		id := f.create(card.Patch{Title: new(fmt.Sprint("Dependency ", i))})
		dependencies = append(dependencies, id)
		if i < 21 {
			_, err := cards.SetStatus(ctx, f.Memory, cards.StatusRequest{Target: cards.Target{Card: id}, Status: card.Done})
			f.must(err)
		}
	}
	open := dependencies[21]
	id := f.create(card.Patch{Title: new("Waiting"), Parent: &parent, DependsOn: &dependencies})
	for i := range 23 {
		kind := map[int]note.Kind{0: note.DeadEnd, 1: note.Question}[i]
		_, err := memory.AddNote(ctx, f.Memory, memory.AddNoteRequest{Card: id, Kind: kind, Text: fmt.Sprint("Note ", i)})
		f.must(err)
	}

	c, err := cards.Show(ctx, f.Memory, cards.CardRequest{Card: id})
	f.must(err)
	if _, shown := c.Relatives(); len(shown) != 20 || shown[0].ID != open {
		t.Errorf("the dependencies are %v", shown)
	}
	if got := fmt.Sprintf("%s, %s, %s; %d of %d", c.Notes[0].Text, c.Notes[1].Text, c.Notes[2].Text, len(c.Notes), c.NotesTotal); got != "Note 1, Note 0, Note 22; 20 of 23" {
		t.Errorf("the notes begin and count as %q", got)
	}
	if len(c.NotReady) != 1 || c.NotReady[0].Card != open || len(c.InheritedConstraints) != 1 || c.InheritedConstraints[0].From != parent {
		t.Errorf("the surroundings are %+v", c.Surroundings)
	}
	c, err = cards.ShowWhole(ctx, f.Memory, cards.CardRequest{Card: id})
	f.must(err)
	if len(c.Related) != 23 || len(c.Notes) != 23 {
		t.Errorf("the whole card has %d relatives and %d notes", len(c.Related), len(c.Notes))
	}
}
