package recall

import (
	"slices"

	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
)

// Twins returns, newest first, a few live notes that say nearly what text says.
//
// Every new note asks this, so nothing is ranked. The text's terms are dealt into a
// few groups, and a twin, which lacks only one or two, has some group whole.
func Twins(v *index.View, text string) []note.Note {
	const mostGroups, leastInGroup, mostTerms, mostRows, mostTwins = 3, 2, 18, 6, 5
	terms := words.Ask(text).Terms
	terms = terms[:min(len(terms), mostTerms)]
	if len(terms) == 0 {
		return nil
	}
	groups := make([][]words.Term, min(mostGroups, max(1, len(terms)/leastInGroup)))
	for i, term := range terms {
		groups[i%len(groups)] = append(groups[i%len(groups)], term)
	}
	var rows []index.Row
	for _, group := range groups {
		having, _ := v.Having(group, []string{note.SubjectKind}, mostRows)
		rows = append(rows, having...)
	}
	slices.Sort(rows)

	var twins []note.Note
	for _, row := range slices.Backward(slices.Compact(rows)) {
		n := v.NoteIn(row)
		if len(twins) < mostTwins && rank.Alike(text, n.Text) {
			twins = append(twins, n)
		}
	}
	return twins
}
