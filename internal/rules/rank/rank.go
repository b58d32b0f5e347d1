// Package rank orders what a project remembers by how much it bears on a
// question, and says why. It serves recall, briefs and the hooks alike.
//
// A candidate earns a score by its words and by its files. Its place in the plan
// and its kind then scale that score, so neither can make an unrelated text relevant.
package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/dipper/dipper/internal/base/words"
)

// A Question is what is asked, with what the project as a whole says of its terms.
type Question struct {
	Words words.Question
	// Texts is how many texts the project has, and Having how many of them have each term.
	Texts  int
	Having []int
	// Paths is how many paths were asked about.
	Paths int
}

// Weight returns how much a term tells: its inverse document frequency.
func (q Question) Weight(term int) float64 { return q.rarity(q.Having[term]) }

func (q Question) rarity(having int) float64 {
	// Among a few dozen texts, a word that most have still tells something.
	const unwritten = 6
	return math.Log(float64(max(q.Texts, having)+unwritten) / (float64(having) + 0.5))
}

func (q Question) weights() []float64 {
	weights := make([]float64, len(q.Having))
	for term := range weights {
		weights[term] = q.Weight(term)
	}
	return weights
}

func sum(weights []float64) (total float64) {
	for _, w := range weights {
		total += w
	}
	return total
}

// A Candidate is one text that may answer a question.
type Candidate struct {
	Title, Body string
	// Labels count as the body does, but are never its passage.
	Labels string
	Class  Class
	// Card is the id of the card that it is or belongs to, if any.
	Card string
	// Files are its links to the paths that were asked about.
	Files []Link
	Tie   Tie
	// Called is true for a card whose id, callsign or alias is in the question.
	Called bool
}

// A Class says how deliberately a text was written to be remembered.
type Class int

// The classes.
const (
	// Plain is a card, a document, an observation and the like.
	Plain Class = iota
	// Lesson is a rule, a dead end, a decision or a ruling.
	Lesson
	// Passing is a checkpoint or a commit's record.
	Passing
	// Overheard is a passage of a conversation.
	Overheard
	// Withdrawn is a document that calls itself superseded.
	Withdrawn
)

func (c Class) factor() float64 {
	return [...]float64{Plain: 1, Lesson: 1.15, Passing: 0.85, Overheard: 0.7, Withdrawn: 0.7}[c]
}

// A Tie is how a candidate's card stands to the card that is asked about.
type Tie int

// The ties, from the loosest.
const (
	Untied Tie = iota
	Sibling
	Child
	Ancestor
	Dependency
	Own
)

func (t Tie) factor() float64 {
	return [...]float64{Untied: 1, Sibling: 1.2, Child: 1.3, Ancestor: 1.3, Dependency: 1.3, Own: 1.5}[t]
}

// A Ranked is the judgement of one candidate.
type Ranked struct {
	// Index is the candidate's place in the list that was ranked.
	Index int
	// Score is relative to the weight of the question, so the scores that two
	// projects give for one question can be compared.
	Score float64
	// Sure is true if the candidate is relevant enough to be told unasked.
	Sure bool
	// Named is true for a lesson whose very subject the question names. It is Sure.
	Named bool

	reading reading
}

// Order returns the candidates that bear on q at all, best first. Of two that are
// equal, the earlier stays first.
func Order(q Question, candidates []Candidate) []Ranked {
	readings := readAll(q, candidates)
	weights := q.weights()
	scale := sum(weights) + q.rarity(1)
	var order []Ranked
	for i, c := range candidates {
		score := readings[i].score(weights) + q.FileScore(c.Files)
		if c.Tie != Untied && c.Class == Lesson {
			// What the cards around a card have learned bears on it, in whatever words.
			score = max(score, q.rarity(1)/4)
		}
		score *= c.Class.factor() * c.Tie.factor() / scale
		if c.Called {
			score += calledScore
		}
		if score > 0 {
			order = append(order, Ranked{Index: i, Score: score, reading: readings[i]})
		}
	}
	sortByScore(order)
	spread(order, candidates)
	markSure(q, order, candidates)
	return order
}

// calledScore is more than words and files can earn.
const calledScore = 100

func sortByScore(order []Ranked) {
	slices.SortStableFunc(order, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
}

// spread lowers each further result from one card, so that a card with many
// notes does not fill the answer.
func spread(order []Ranked, candidates []Candidate) {
	const step, floor = 0.9, 0.7
	earlier := map[string]float64{}
	for i, r := range order {
		if card := candidates[r.Index].Card; card != "" {
			order[i].Score *= max(floor, math.Pow(step, earlier[card]))
			earlier[card]++
		}
	}
	sortByScore(order)
}

// Alike reports whether two texts say nearly the same: most of the stems that
// either has, both have.
func Alike(a, b string) bool {
	const least = 0.7
	ours, theirs := words.Stems(a), words.Stems(b)
	shared := 0
	for stem := range ours {
		if theirs[stem] {
			shared++
		}
	}
	either := len(ours) + len(theirs) - shared
	return a == b || shared > 0 && float64(shared) >= least*float64(either)
}
