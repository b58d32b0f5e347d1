package transfer

import (
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A Target shows a project to an import.
type Target struct {
	*index.View
	ProjectID string
}

// ID returns the project's id.
func (t Target) ID() string { return t.ProjectID }

// Card returns the card with this id.
func (t Target) Card(id string) (card.Card, bool) { return index.Cards().Get(t.View, id) }

// Note returns the note with this id.
func (t Target) Note(id string) (note.Note, bool) { return index.Notes().Get(t.View, id) }

// Document returns the document of this name.
func (t Target) Document(name string) (library.Document, bool) {
	return index.Documents().Get(t.View, name)
}

// Ledgers returns what earlier imports recorded.
func (t Target) Ledgers() []ledger.Ledger { return project.EveryOf(t.View, index.Ledgers()) }
