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

func (t Target) ID() string { return t.ProjectID }

func (t Target) Card(id string) (card.Card, bool) { return index.Cards().Get(t.View, id) }

func (t Target) Note(id string) (note.Note, bool) { return index.Notes().Get(t.View, id) }

func (t Target) Document(name string) (library.Document, bool) {
	return index.Documents().Get(t.View, name)
}

func (t Target) Ledgers() []ledger.Ledger { return project.EveryOf(t.View, index.Ledgers()) }
