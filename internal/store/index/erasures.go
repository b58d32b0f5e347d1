package index

import "github.com/dipper/dipper/internal/rules/erasure"

// WaitErased is the wait of text that another machine has erased, and this one still holds in quarantine.
const WaitErased Wait = "erased"

// Erasures holds the record of each erasure.
func Erasures() Kind[erasure.Erasure] {
	return Kind[erasure.Erasure]{
		name: erasure.SubjectKind, apply: (*erasure.Erasure).Apply, describe: erasure.Describe,
		entry: func(erasure.Erasure) entry { return entry{live: true} },
	}
}

// SubjectsStarting returns up to limit subjects of a kind whose ids start with
// prefix, whether they are live or not. One whose id is prefix comes first.
func (v *View) SubjectsStarting(kind, prefix string, limit int) []string {
	return column[string](v, "SELECT id FROM subjects WHERE kind = ? AND id >= ? AND id < ? ORDER BY id LIMIT ?", kind, prefix, prefix+lastRune, limit)
}
