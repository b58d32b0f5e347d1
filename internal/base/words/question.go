package words

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/text"
)

// A Question is the terms of a sentence, a prompt or a pasted error. Unlike a
// Query, it is answered by texts that have only some of them.
type Question struct {
	// Terms are distinct, and in the order in which they were first used.
	Terms []Term
	// Pairs are the terms that stood side by side.
	Pairs []Pair
	// Clauses has the terms of each sentence or line, by their index, if there are several.
	Clauses [][]int
	// Cut is true if the question had more terms than are looked for.
	Cut bool

	byStem map[string]int
	// openings has the first two letters of every form, so that Read can pass over most words unseen.
	openings *[1 << 10]bool
}

// A Term is one word of a question, in all its forms.
type Term struct {
	// Word is the form that the question used, folded.
	Word  string
	forms []string
}

// Match returns what finds the term, in FTS5's syntax.
func (t Term) Match() string { return `("` + strings.Join(t.forms, `" OR "`) + `")` }

// A Pair is two terms of a question, by their index, with no other between them.
type Pair struct {
	First, Second int
	// Gap is the distance between them, in words.
	Gap int
}

// These bound the work of one question. Of a longer one the two ends are kept,
// since a request comes first and an error last.
const (
	mostQuestionTerms = 48
	mostQuestionBytes = 16 << 10
)

// A use is one occurrence of a word in a question.
type use struct {
	word, stem string
	// place counts the words before it, and start the bytes.
	place, start int
}

// Ask reads a question. Nothing in it is syntax. Stop words count only in a
// question that has no others.
func Ask(question string) Question {
	q := Question{byStem: map[string]int{}, openings: new([1 << 10]bool), Cut: len(question) > mostQuestionBytes}
	if q.Cut {
		question = text.Clip(question, mostQuestionBytes/2) + " " + question[len(question)-mostQuestionBytes/2:]
	}
	all := usesIn(question)
	uses := slices.DeleteFunc(slices.Clone(all), func(u use) bool { return isStop(u.word) })
	if len(uses) == 0 {
		uses = all
	}
	for _, u := range uses {
		q.add(u, mostQuestionTerms/2)
	}
	for _, u := range slices.Backward(uses) {
		if !q.add(u, mostQuestionTerms) {
			q.Cut = true
			break
		}
	}
	for i := 1; i < len(uses); i++ {
		q.pair(uses[i-1], uses[i])
	}
	if clauses := q.clauses(question, uses); len(clauses) > 1 {
		q.Clauses = clauses
	}
	return q
}

// clauses groups the terms by sentence and by line. It leaves out a clause that
// has a word which is no term, as those in the middle of a long question do.
func (q Question) clauses(question string, uses []use) (clauses [][]int) {
	var clause []int
	whole := true
	for i, u := range uses {
		term, known := q.byStem[u.stem]
		whole = whole && known
		if !slices.Contains(clause, term) {
			clause = append(clause, term)
		}
		if i+1 < len(uses) && !endsClause(question[u.start:uses[i+1].start]) {
			continue
		}
		if whole {
			clauses = append(clauses, clause)
		}
		clause, whole = nil, true
	}
	return clauses
}

func endsClause(s string) bool {
	return strings.ContainsAny(s, "\n。") || strings.Contains(s, ". ") || strings.Contains(s, "? ") || strings.Contains(s, "! ")
}

// Vague reports whether the question has no terms but stop words.
func (q Question) Vague() bool { return len(q.Terms) == 0 || isStop(q.Terms[0].Word) }

func usesIn(s string) []use {
	var uses []use
	eachWord(s, func(word string, place, start int) {
		if folded := fold(word); folded != "" {
			uses = append(uses, use{folded, Stem(folded), place, start})
		}
	})
	return uses
}

// eachWord visits the words of s, and after an identifier its parts, which share
// its place. It returns how many places there are.
func eachWord(s string, visit func(word string, place, start int)) (places int) {
	for at := range spans(s) {
		if at.sign {
			continue
		}
		word := s[at.start:at.end]
		visit(word, places, at.start)
		for _, part := range humps(word) {
			visit(part, places, at.start)
		}
		places++
	}
	return places
}

// add makes u a term unless there are most already, and reports whether it is one.
func (q *Question) add(u use, most int) bool {
	if _, known := q.byStem[u.stem]; known {
		return true
	}
	if len(q.Terms) >= most {
		return false
	}
	term := Term{Word: u.word, forms: formsOf(u.word)}
	for _, form := range term.forms {
		q.byStem[Stem(form)] = len(q.Terms)
		q.openings[opening(form)] = true
	}
	q.Terms = append(q.Terms, term)
	return true
}

func (q *Question) pair(a, b use) {
	first, hasFirst := q.byStem[a.stem]
	second, hasSecond := q.byStem[b.stem]
	known := slices.ContainsFunc(q.Pairs, func(p Pair) bool { return p.First == first && p.Second == second })
	if hasFirst && hasSecond && first != second && !known && len(q.Pairs) < 2*mostQuestionTerms {
		q.Pairs = append(q.Pairs, Pair{first, second, b.place - a.place})
	}
}

// opening hashes a word's first two letters, whatever their case.
func opening(word string) int {
	n := int(word[0]&31) << 5
	if len(word) > 1 {
		n |= int(word[1] & 31)
	}
	return n
}

// Match returns what finds the texts with any of the terms, in FTS5's syntax.
// It is empty if there are no terms.
func (q Question) Match() string {
	matches := make([]string, len(q.Terms))
	for i, t := range q.Terms {
		matches[i] = t.Match()
	}
	return strings.Join(matches, " OR ")
}

// A Hit is one occurrence of a question's term in a text.
type Hit struct {
	// Term is an index of the question's Terms.
	Term int
	// Place counts the words before it, and Start the bytes.
	Place, Start int
}

// A Reader finds a question's terms in texts. It remembers the words that it has
// stemmed, so it is for one goroutine.
type Reader struct {
	question Question
	// termOf has -1 for a word that is no term.
	termOf map[string]int
}

// Reader returns a Reader for q.
func (q Question) Reader() Reader { return Reader{q, map[string]int{}} }

// Read returns the hits in s, in order, and its length in words.
func (r Reader) Read(s string) (hits []Hit, length int) {
	if len(r.question.Terms) == 0 {
		return nil, 0
	}
	length = eachWord(s, func(word string, place, start int) {
		plain := word[0] < utf8.RuneSelf && word[min(1, len(word)-1)] < utf8.RuneSelf
		if plain && !r.question.openings[opening(word)] {
			return
		}
		if term := r.term(word); term >= 0 {
			hits = append(hits, Hit{term, place, start})
		}
	})
	return hits, length
}

func (r Reader) term(word string) int {
	term, known := r.termOf[word]
	if known {
		return term
	}
	term, known = r.question.byStem[Stem(fold(word))]
	if !known {
		term = -1
	}
	r.termOf[word] = term
	return term
}

// Stems returns the set of the stems of s, without stop words. Words that negate
// are kept, since they turn a statement into its opposite.
func Stems(s string) map[string]bool {
	stems := map[string]bool{}
	for _, u := range usesIn(text.Clip(s, mostQuestionBytes)) {
		if !isStop(u.word) || u.word == "not" || u.word == "no" {
			stems[u.stem] = true
		}
	}
	return stems
}
