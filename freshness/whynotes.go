package freshness

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// knownNotes are the notes behind some code, with their freshness.
type knownNotes struct {
	// byKind has those that are no rules, decisions or dead ends under "".
	byKind   map[note.Kind]briefing.Notes
	warnings briefing.Warnings
}

// unowned stands for the reader's own card. No stored note is on it, so each
// says whose it is; a ruling, which is nobody's, is put there.
const unowned = "-"

// notesBehind returns the notes that bear on some code: the rulings that its
// commits were built on, the notes about its path, the notes of its cards, and
// the decisions and dead ends that those cards inherit.
func notesBehind(ctx context.Context, p *project.Project, v *index.View, t codeHistory, owners, commits []string) knownNotes {
	about := func(n note.Note) bool {
		return slices.ContainsFunc(n.Paths, func(pattern string) bool {
			return slices.ContainsFunc(t.names, func(name string) bool { return scope.Covers(pattern, name) || scope.Covers(name, pattern) })
		})
	}
	list := commitRulings(v, commits...)
	for i := range list {
		list[i].Card = unowned
	}
	list = append(list, slices.DeleteFunc(v.NotesWithPaths(index.Filter{}), func(n note.Note) bool { return !about(n) })...)
	lineage := slices.Clone(owners)
	for _, id := range owners {
		lineage = append(lineage, card.Ancestors(v.Graph(), id)...)
	}
	for _, id := range event.Distinct(lineage) {
		for _, n := range index.Notes().List(v, index.Filter{Card: id}, index.Page{}) {
			weighty := n.Kind == note.Decision || n.Kind == note.DeadEnd
			if !about(n) && (weighty || len(n.Paths) == 0 && slices.Contains(owners, id)) {
				list = append(list, n)
			}
		}
	}

	known := knownNotes{byKind: map[note.Kind]briefing.Notes{}}
	var shown []note.Note
	for _, n := range note.Distinct(list) {
		kind := n.Kind
		if kind != note.Rule && kind != note.Decision && kind != note.DeadEnd {
			kind = ""
		}
		found := known.byKind[kind]
		found.Total++
		if len(found.List) < 2*project.Few {
			found.List = append(found.List, n)
			shown = append(shown, n)
		}
		known.byKind[kind] = found
	}
	known.warnings = briefing.WarningsOf(ctx, p, v, p.ReadCode(ctx, project.Everything, shown, nil), shown)
	return known
}

func (k knownNotes) section(title string, kind note.Kind) session.Section {
	s := k.warnings.Lines(k.byKind[kind], unowned).Section(title, "", 320)
	s.Yielding = 0
	s.Rest = func(int) string {
		if kind == "" {
			return "dipper note list"
		}
		return "dipper note list --kind " + string(kind)
	}
	return s
}

// commitRulings returns, as decisions, the rulings that some commits were built
// on. They are no stored notes: the ID of each is that of its run.
func commitRulings(v *index.View, commits ...string) (rulings []note.Note) {
	for _, commit := range commits {
		for _, r := range index.Juries().Keyed(v, index.RulingKey(commit), index.Page{}) {
			for _, d := range r.Decisions() {
				at := slices.IndexFunc(d.Uses, func(u jury.Use) bool { return u.Commit == commit })
				if at < 0 {
					continue
				}
				n := note.Note{ID: r.ID, Kind: note.Decision, Text: d.Line(), Added: d.Uses[at].Stamp}
				if built := d.Uses[at].Pick; built != d.Pick() {
					n.Text = "Built on " + built + ", since overturned: " + n.Text
				}
				if !slices.ContainsFunc(rulings, func(o note.Note) bool { return o.Text == n.Text }) {
					rulings = append(rulings, n)
				}
			}
		}
	}
	return rulings
}
