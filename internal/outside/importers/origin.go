package importers

import (
	"strings"

	"github.com/dipper/dipper/internal/rules/ledger"
)

// A Bead is what a card was in Beads.
type Bead struct {
	// ID is in lower case.
	ID string
	// Design, Notes and Closed are the ids of the notes that those texts became.
	Design, Notes, Closed string
	// Outcome is the id of the note that a settled decision has on its card.
	Outcome string
}

// BeadsOf returns, by its id, what each card was that came from Beads with no namespace.
func BeadsOf(project Project) map[string]Bead {
	p := planner{Source: &Source{Format: Beads}, project: project}
	p.open()
	all := map[string]Bead{}
	for name, mark := range p.ledger.Marks {
		if !strings.Contains(name, "~") {
			all[p.idOf(name)] = Bead{name, mark.Notes["design"], mark.Notes["notes"], mark.Notes["closed"], mark.Notes[ledger.WholeText]}
		}
	}
	return all
}
