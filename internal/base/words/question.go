package words

import (
	"slices"
	"strings"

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
	// Vague is true if the question has no terms but stop words.
	Vague bool

	// lowered is the question in lower case, with single spaces.
	lowered string
	// byStem has the index of each form's term, and byMonth that of each month, by its two digits.
	byStem, byMonth map[string]int
	// compounds has each pair of neighbours by the stem of the one word that they would make.
	compounds map[string]Pair
	// openings has the first two letters of every form, so that Read can pass over most words unseen.
	openings *[1 << 10]bool
}

// A Term is one word of a question, in all its forms.
type Term struct {
	// Word is the form that the question used, folded.
	Word string
	// InDate is true for a month, and for a number beside it.
	InDate bool
	forms  []string
	// root is what its longer kin begin with, and month its two digits if it is one.
	root, month string
}

// Match returns what finds the term, in FTS5's syntax.
func (t Term) Match() string {
	match := strings.Join(t.forms, `" OR "`)
	if t.month != "" {
		match += `" OR "` + Terms("-"+t.month+"-")
	}
	return `("` + match + `")`
}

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
	q := Question{
		byStem: map[string]int{}, byMonth: map[string]int{}, compounds: map[string]Pair{},
		openings: new([1 << 10]bool), Cut: len(question) > mostQuestionBytes,
	}
	if q.Cut {
		question = text.Clip(question, mostQuestionBytes/2) + " " + question[len(question)-mostQuestionBytes/2:]
	}
	question = WithoutColours(question)
	q.lowered = strings.Join(strings.Fields(strings.ToLower(question)), " ")
	all := usesIn(question)
	var uses []use
	for i, u := range all {
		if !asksOnly(question, all, i) {
			uses = append(uses, u)
		}
	}
	q.Vague = len(uses) == 0
	if q.Vague {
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
	q.addDates(question, uses)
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
	q.Terms = append(q.Terms, Term{Word: u.word, root: rootOf(u.word)})
	q.addForms(len(q.Terms)-1, formsOf(u.word)...)
	return true
}

// addForms gives a term those of the forms that no term has yet.
func (q *Question) addForms(term int, forms ...string) {
	for _, form := range forms {
		if _, known := q.byStem[Stem(form)]; !known {
			q.byStem[Stem(form)] = term
			q.openings[opening(form)] = true
			q.Terms[term].forms = append(q.Terms[term].forms, form)
		}
	}
}

func (q *Question) pair(a, b use) {
	first, hasFirst := q.byStem[a.stem]
	second, hasSecond := q.byStem[b.stem]
	known := slices.ContainsFunc(q.Pairs, func(p Pair) bool { return p.First == first && p.Second == second })
	if !hasFirst || !hasSecond || first == second || known || len(q.Pairs) == 2*mostQuestionTerms {
		return
	}
	p := Pair{first, second, b.place - a.place}
	q.Pairs = append(q.Pairs, p)
	if p.Gap == 1 && isSpelled(a.word+b.word) {
		q.compounds[Stem(a.word+b.word)] = p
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
