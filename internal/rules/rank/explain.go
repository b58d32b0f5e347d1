package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
)

// Passage returns the line of about size bytes of c's body that matters most.
func (r Ranked) Passage(q Question, c Candidate, size int) string {
	const bytesPerWord = 8
	at := 0
	inBody := slices.DeleteFunc(slices.Clone(r.reading.body), func(h words.Hit) bool {
		// A date tells which text is meant, and not which part of it.
		return h.Start >= len(c.Body) || q.Words.Terms[h.Term].InDate
	})
	if window := bestWindow(q.weights(), nil, inBody, size/bytesPerWord); len(window) > 0 {
		at = window[0].Start
		// What fits from the beginning is easier to read from there.
		if window[len(window)-1].Start < size-2*bytesPerWord {
			at = 0
		}
	}
	return words.Excerpt(c.Body, at, size)
}

// Why returns the reasons for which c was chosen, in words.
func (r Ranked) Why(q Question, c Candidate) []string {
	var why []string
	if c.Called {
		why = append(why, "the question names it")
	}
	why = append(why, r.reading.reasons(q, !c.Called && len(c.Files) == 0 && c.Tie == Untied)...)
	if len(c.Files) > 0 {
		best := slices.MaxFunc(c.Files, func(a, b Link) int { return cmp.Compare(a.worth(), b.worth()) })
		how := [...]string{Named: "about ", Changed: "a commit changed ", OfCard: "its card is about ", Ruled: "a rule for "}[best.Via]
		why = append(why, how+text.Line(best.Path, 80))
	}
	if c.Tie != Untied {
		why = append(why, [...]string{
			Sibling: "from a sibling of the card", Child: "from a part of the card", Ancestor: "from a card above it",
			Dependency: "from a dependency of the card", Own: "from the card itself",
		}[c.Tie])
	}
	return why
}

// reasons names the terms that a text has, and those of which it has only kin. If
// nothing else speaks for it, and it lacks most of a short question or a word that no
// text has, they say that too: a text on building is then not taken for one on ARM64.
func (r *reading) reasons(q Question, wordsAlone bool) (why []string) {
	const shortQuestion = 8
	has := termsIn(r.title, r.body)
	var kin, lacks []int
	var lacking float64
	lacksNews := false
	for term, worth := range r.worth {
		if worth == 0 {
			lacks = append(lacks, term)
			lacking += q.Weight(term)
			lacksNews = lacksNews || q.Having[term] == 0 && q.Words.Terms[term].Tells()
		} else if !slices.Contains(has, term) {
			kin = append(kin, term)
		}
	}
	say := func(label string, terms []int) {
		if len(terms) > 0 {
			why = append(why, label+q.rarest(terms))
		}
	}
	say("words: ", has)
	say("words like: ", kin)
	if wordsAlone && len(r.worth) <= shortQuestion && (lacksNews || lacking > sum(q.weights())/2) {
		say("lacks: ", lacks)
	}
	return why
}

// rarest lists the few rarest of some terms.
func (q Question) rarest(terms []int) string {
	const most = 5
	slices.SortStableFunc(terms, func(a, b int) int { return cmp.Compare(q.Having[a], q.Having[b]) })
	var list []string
	for _, term := range terms[:min(len(terms), most)] {
		list = append(list, text.Line(q.Words.Terms[term].Word, 24))
	}
	return strings.Join(list, ", ")
}
