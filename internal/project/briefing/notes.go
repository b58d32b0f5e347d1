package briefing

import (
	"cmp"
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

const (
	// mostRelated is the most notes of a kind that reach a card in each way from other cards.
	mostRelated = 100
	// leadingNotes is how many notes about a card's paths come even before its own
	// remarks. Any more follow those, so that they cannot crowd them out.
	leadingNotes = 3
	// mostOthers is how many dead ends that do not bear on a card its brief may show.
	mostOthers = 5
)

// Notes are the first of Total notes, in the order of a brief.
type Notes struct {
	List  []note.Note
	Total int
}

// A noteList gathers Notes from several lists, which may have notes in common.
type noteList struct {
	view   *index.View
	listed map[string]bool
	notes  []note.Note
	// totals counts the notes of each owner and kind that were asked for, loaded or not.
	totals map[index.Filter]int
}

func newNoteList(v *index.View) *noteList {
	return &noteList{view: v, listed: map[string]bool{}, totals: map[index.Filter]int{}}
}

// ownedBy selects the notes of a kind on a card, or for "" the project-wide ones.
func ownedBy(owner string, kind note.Kind) index.Filter {
	return index.Filter{Card: owner, ProjectWide: owner == "", Tag: string(kind)}
}

func (l *noteList) add(notes []note.Note) {
	for _, n := range notes {
		if !l.listed[n.ID] {
			l.notes = append(l.notes, n)
		}
		l.listed[n.ID] = true
	}
}

// load returns an owner's newest limit notes of a kind, or for 0 all, and counts the rest.
func (l *noteList) load(owner string, kind note.Kind, limit int) []note.Note {
	f := ownedBy(owner, kind)
	notes, total := project.FirstOf(l.view, index.Notes(), f, limit)
	l.totals[f] = total
	return notes
}

// result returns what was gathered. Of notes that say the same it has the first.
func (l *noteList) result() Notes {
	unloaded := 0
	for _, total := range l.totals {
		unloaded += total
	}
	for _, n := range l.notes {
		if _, counted := l.totals[ownedBy(n.Card, n.Kind)]; counted {
			unloaded--
		}
	}
	distinct := note.Distinct(l.notes)
	return Notes{List: distinct, Total: len(distinct) + unloaded}
}

// lessonList starts a list with the dead ends or decisions of a card and its
// ancestors, and then those that reach it from elsewhere.
func (c *circle) lessonList(kind note.Kind, limit int) *noteList {
	l := newNoteList(c.view)
	l.add(l.load(c.card.ID, kind, limit))
	for _, id := range c.ancestors {
		l.add(l.load(id, kind, limit))
	}
	l.add(c.lessons(kind, cmp.Or(limit, mostRelated)))
	return l
}

// deadEnds returns all the dead ends that bear on the card, and a count of the
// others. The newest of those that might concern any card are listed.
func (c *circle) deadEnds() (bearing, others Notes) {
	l := c.lessonList(note.DeadEnd, 0)
	bearing = l.result()
	others.Total = c.deadEndCount - len(l.notes)
	if others.Total == 0 {
		return bearing, others
	}

	general := index.Notes().List(c.view, ownedBy("", note.DeadEnd), index.Page{Limit: project.Few})
	general = slices.DeleteFunc(general, func(n note.Note) bool { return l.listed[n.ID] || n.AboutOtherFiles(c.paths) })
	distinct := note.Distinct(slices.Concat(bearing.List, general))[len(bearing.List):]
	others.Total -= len(general) - len(distinct)
	others.List = distinct[:min(len(distinct), mostOthers)]
	return bearing, others
}

// decisions returns those that bear on the card, and then the project-wide ones.
func (c *circle) decisions(limit int) Notes {
	l := c.lessonList(note.Decision, limit)
	projectWide := l.load("", note.Decision, limit)
	l.add(slices.DeleteFunc(slices.Clone(projectWide), func(n note.Note) bool { return n.AboutOtherFiles(c.paths) }))
	l.add(projectWide)
	return l.result()
}

// remarks returns the questions, assumptions and observations of the card, of its
// paths and of the project.
func (c *circle) remarks(limit int) Notes {
	l := newNoteList(c.view)
	var named, own, ofPaths, projectWide []note.Note
	for _, kind := range []note.Kind{note.Question, note.Assumption, note.Observation} {
		own = append(own, l.load(c.card.ID, kind, limit)...)
		projectWide = append(projectWide, l.load("", kind, limit)...)
		for _, n := range c.aboutPaths(kind, cmp.Or(limit, project.Few)) {
			if n.Scoped() && n.Card != c.card.ID && len(named) < leadingNotes {
				named = append(named, n)
			}
			ofPaths = append(ofPaths, n)
		}
	}
	l.add(slices.Concat(named, own, ofPaths, projectWide))
	return l.result()
}

// ProjectWide returns the newest few project-wide notes of a kind.
func ProjectWide(v *index.View, kind note.Kind) Notes {
	l := newNoteList(v)
	l.add(l.load("", kind, mostOthers))
	return l.result()
}
