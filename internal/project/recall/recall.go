// Package recall finds what a project remembers about a question, some paths or
// a card. It asks the index for a bounded number of candidates, and has package
// rank order them.
package recall

import (
	"cmp"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// An Ask says what to look for. Any of Text, Paths and Card may be left out.
type Ask struct {
	// Text is a sentence, a prompt or a pasted error, of any length.
	Text string
	// Paths are files, folders or globs, as they are stored.
	Paths []string
	// NamedWork has the links between Paths and cards that only git knows of.
	NamedWork []index.Touch
	// Card is the id of the card that is worked. What it and the cards around it
	// hold ranks higher.
	Card string
	// Kinds, if there are any, keeps only memos of these kinds, such as "note" and "handoff".
	Kinds []string
	// Keep, if it is set, drops the items for which it is false. It sees an
	// item's Memo and Ref.
	Keep func(Item) bool
	// Unasked keeps only what is relevant enough to be told unasked. It also reads less.
	Unasked bool
	// Limit is the most items that are wanted.
	Limit int
	// Sources give further candidates, from outside the project's index.
	Sources []Source
}

// A Source returns its best few dozen candidates for a question. It fills in each
// one's Kind, Body, Ref and Time, and if it can its Title and Card. They rank
// below the project's own texts of equal relevance.
type Source func(words.Question) []Item

// An Item is one thing that was recalled.
type Item struct {
	// Memo has no Row or Subject if the item came from a Source.
	index.Memo
	// Ref reads the whole of it.
	Ref string
	// Time is when it was last written or changed.
	Time time.Time
	// Passage is the line of its body that matters, and Why the reasons for its choice.
	Passage string
	Why     []string
	// Score can be compared with that of an item that another project gave for the same Ask.
	Score float64
	// Sure is true if it is relevant enough to be told unasked.
	Sure bool
}

// passageSize is about the most bytes of an item's Passage.
const passageSize = 240

// Find returns what bears on ask, best first. Of texts that say the same, it
// returns one.
func Find(v *index.View, ask Ask) []Item {
	g := gather(v, ask)
	items, candidates := g.candidates()
	var found []Item
	order := rank.Order(g.question, candidates)
	if ask.Unasked {
		// Only a few are told, and a lesson on the very subject must be among them.
		named := slices.DeleteFunc(slices.Clone(order), func(r rank.Ranked) bool { return !r.Named })
		order = slices.Concat(named, slices.DeleteFunc(order, func(r rank.Ranked) bool { return r.Named }))
	}
	for _, r := range order {
		if len(found) == ask.Limit {
			break
		}
		item := items[r.Index]
		if ask.Unasked && !r.Sure || slices.ContainsFunc(found, item.repeats) {
			continue
		}
		item.Score, item.Sure = r.Score, r.Sure
		item.Passage = r.Passage(g.question, candidates[r.Index], passageSize)
		item.Why = r.Why(g.question, candidates[r.Index])
		if item.Row != 0 {
			item.Time = v.LastChange(item.Row)
		}
		found = append(found, item)
	}
	return found
}

// repeats reports whether two items are one text, as when two actors noted the
// same, or a handoff repeats a checkpoint.
func (i Item) repeats(other Item) bool {
	return i.Title == "" && other.Title == "" && i.Body == other.Body
}

// candidates returns what was gathered, and then what the sources have.
func (g *gathering) candidates() (items []Item, candidates []rank.Candidate) {
	add := func(item Item, class rank.Class) {
		wanted := item.Kind != "" && (len(g.Kinds) == 0 || slices.Contains(g.Kinds, item.Kind))
		if !wanted || g.Keep != nil && !g.Keep(item) {
			return
		}
		items = append(items, item)
		candidates = append(candidates, rank.Candidate{
			Title: item.Title, Body: item.Body, Labels: item.Labels, Class: class, Card: item.Card, Files: g.linksOf(item.Memo), Tie: g.ties[item.Card],
			Called: slices.Contains(g.called, item.Row),
		})
	}
	for _, memo := range g.read() {
		add(Item{Memo: memo, Ref: project.RefOf(memo.Subject)}, classOf(memo))
	}
	if len(g.question.Words.Terms) > 0 {
		for _, source := range g.Sources {
			for _, item := range source(g.question.Words) {
				add(item, rank.Overheard)
			}
		}
	}
	return items, candidates
}

// read returns the memos of the rows that were gathered, newest first.
func (g *gathering) read() []index.Memo {
	var memos []index.Memo
	seen := map[index.Row]bool{}
	size := 0
	for _, row := range g.rows {
		if seen[row] || size > mostBytes {
			continue
		}
		seen[row] = true
		memo := g.view.Memo(row)
		size += len(memo.Body)
		memos = append(memos, memo)
	}
	slices.SortFunc(memos, func(a, b index.Memo) int { return cmp.Compare(b.Row, a.Row) })
	return memos
}

func classOf(m index.Memo) rank.Class {
	switch m.Kind {
	case note.SubjectKind:
		if slices.Contains([]note.Kind{note.DeadEnd, note.Decision, note.Rule}, note.Kind(m.Tag)) {
			return rank.Lesson
		}
	case jury.SubjectKind:
		return rank.Lesson
	case session.TypeCheckpoint, journey.SubjectKind:
		return rank.Passing
	case library.SubjectKind:
		if library.Withdrawn(m.Body) != "" {
			return rank.Withdrawn
		}
	}
	return rank.Plain
}

// Closest asks for what comes nearest to a search that found nothing.
func Closest(req project.SearchRequest) Ask {
	const most = 5
	ask := Ask{Text: req.Query, Limit: most}
	if req.Kind != "" {
		ask.Kinds = []string{string(req.Kind)}
	}
	return ask
}
