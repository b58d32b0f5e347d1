package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/scope"
	"github.com/dipper/dipper/internal/sessions"
)

// knownNotes are the notes behind some code, with their freshness.
type knownNotes struct {
	// byKind has those that are neither decisions nor dead ends under "".
	byKind map[notes.Kind]briefNotes
	ages
}

// unowned stands for the reader's own card. No stored note is on it, so each
// says whose it is; a ruling, which is nobody's, is put there.
const unowned = "-"

// notesBehind returns the notes that bear on a trail: the rulings that its
// commits were built on, the notes about its path, the notes of its cards, and
// the decisions and dead ends that those cards inherit.
func (p *project) notesBehind(ctx context.Context, v *index.View, t trail, owners, commits []string) knownNotes {
	about := func(n notes.Note) bool {
		return slices.ContainsFunc(n.Paths, func(pattern string) bool {
			return slices.ContainsFunc(t.names, func(name string) bool { return scope.Covers(pattern, name) || scope.Covers(name, pattern) })
		})
	}
	list := commitRulings(v, commits...)
	for i := range list {
		list[i].Card = unowned
	}
	list = append(list, slices.DeleteFunc(v.NotesWithPaths(), func(n notes.Note) bool { return !about(n) })...)
	lineage := slices.Clone(owners)
	for _, id := range owners {
		lineage = append(lineage, cards.Ancestors(v.Graph(), id)...)
	}
	for _, id := range event.Distinct(lineage) {
		for _, n := range index.Notes().List(v, index.Filter{Card: id}, index.Page{}) {
			weighty := n.Kind == notes.Decision || n.Kind == notes.DeadEnd
			if !about(n) && (weighty || len(n.Paths) == 0 && slices.Contains(owners, id)) {
				list = append(list, n)
			}
		}
	}

	known := knownNotes{byKind: map[notes.Kind]briefNotes{}}
	var shown []notes.Note
	for _, n := range list {
		kind := n.Kind
		if kind != notes.Decision && kind != notes.DeadEnd {
			kind = ""
		}
		found := known.byKind[kind]
		if found.total++; len(found.list) < 2*few {
			found.list, shown = append(found.list, n), append(shown, n)
		}
		known.byKind[kind] = found
	}
	known.ages = p.age(ctx, everything, shown, nil)
	return known
}

func (k knownNotes) section(title string, kind notes.Kind) sessions.Section {
	s := k.ages.lines(k.byKind[kind], unowned).Section(title, "", 320)
	s.Rest = func(int) string {
		if kind == "" {
			return "dipper note list"
		}
		return "dipper note list --kind " + string(kind)
	}
	return s
}
