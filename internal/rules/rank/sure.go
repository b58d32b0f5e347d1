package rank

import (
	"math"
	"slices"
	"strings"
)

// What is told unasked interrupts, so it must clear a bar: its score, relative to
// the weight of what was asked, must be more than chance would give.
const (
	// fullBar holds from so many texts on. Among fewer, less matches by chance,
	// and the bar falls towards a part of that.
	fullBar, fullBarTexts, leastOfBar = 1.28, 500, 0.5
	// Common words meet by chance more often than rare ones, and two words more often
	// than five. So the bar rises with this power of the number of texts that have a
	// word of the question, and falls with that of the number of words that are shared.
	commonCaution, sharedTrust = 0.1, 0.3
	// clauseCaution raises the bar for each of a question's clauses by how many they are.
	clauseCaution = 0.25
	// Once one result clears the bar, the others of the first few need only a share of its strength.
	firstFew, companionShare = 3, 0.6
	// latestCards is how many of the cards that touched a file have their lessons told.
	latestCards = 3
)

// markSure decides which of the ordered candidates may be told unasked.
func markSure(q Question, order []Ranked, candidates []Candidate) {
	tests := q.tests()
	strengths := make([]float64, len(order))
	for i, r := range order {
		c := candidates[r.Index]
		together := termsIn(r.reading.title, r.reading.passage)
		for _, t := range tests {
			strengths[i] = max(strengths[i], t.strength(q, &r.reading, together)*c.Class.factor())
		}
		order[i].Named = q.namesSubject(c, &r.reading)
		order[i].Sure = strengths[i] >= 1 || order[i].Named || c.Called || slices.ContainsFunc(c.Files, c.isCloseTo)
	}
	first := strengths[:min(len(strengths), firstFew)]
	for i, strength := range first {
		if best := slices.Max(first); best >= 1 && strength >= companionShare*best {
			order[i].Sure = true
		}
	}
}

// isCloseTo reports whether a link alone justifies speaking unasked: the text
// names the file, or is a lesson of a card that was lately and closely concerned with it.
func (c Candidate) isCloseTo(l Link) bool {
	return l.Via == Named || l.Via == Ruled || c.Class == Lesson && l.closeness() >= folderCloseness && l.Later < latestCards
}

// A test is one way to clear the bar: by the whole question, or by one clause of it.
type test struct {
	// weights are 0 for the terms that are not in the clause.
	weights []float64
	bar     float64
}

func (q Question) tests() []test {
	if q.Words.Vague {
		return nil
	}
	size := min(1, math.Log(float64(1+q.Texts))/math.Log(fullBarTexts))
	bar := fullBar * (leastOfBar + (1-leastOfBar)*size)
	bar *= math.Pow(q.usualHaving(), commonCaution)
	// In a young project every word is in a large share of the few texts, which
	// does not make it common. So rarity is judged as if there were some more.
	const unwritten = 15
	q.Texts += unwritten
	weights := q.weights()
	tests := []test{q.test(weights, bar)}

	bar *= 1 + clauseCaution*math.Log(float64(1+len(q.Words.Clauses)))
	for _, clause := range q.Words.Clauses {
		own := make([]float64, len(weights))
		for _, term := range clause {
			// An error's line has times, ports and hashes that no text could be expected to have.
			if q.Having[term] > 0 || !strings.ContainsAny(q.Words.Terms[term].Word, "0123456789") {
				own[term] = weights[term]
			}
		}
		tests = append(tests, q.test(own, bar))
	}
	return tests
}

// test scales a bar to the terms that have these weights.
func (q Question) test(weights []float64, bar float64) test {
	// One rare word is added to what was asked, so that two common words cannot clear the bar.
	bar *= sum(weights) + q.rarity(1)

	// A word that a large project has never used is a sign of another subject.
	var known float64
	for term, weight := range weights {
		if q.Having[term] > 0 {
			known += weight
		}
	}
	if known > 0 {
		bar *= math.Pow(sum(weights)/known, min(1, float64(q.Texts)/fullBarTexts))
	}
	return test{weights, bar}
}

// strength is 1 at the bar. It is 0 unless two of the test's terms are among
// those that stand together in one passage, and one of them is no everyday word.
func (t test) strength(q Question, r *reading, together []int) float64 {
	const least = 2
	shared := 0
	tells := false
	for _, term := range together {
		if t.weights[term] > 0 {
			shared++
			tells = tells || q.Words.Terms[term].Tells()
		}
	}
	if shared < least || !tells {
		return 0
	}
	return r.score(t.weights) * math.Pow(float64(shared), sharedTrust) / t.bar
}

// usualHaving returns how many texts have a word of the question, as a geometric mean.
func (q Question) usualHaving() float64 {
	var logs float64
	for _, having := range q.Having {
		logs += math.Log(float64(having) + 0.5)
	}
	return math.Exp(logs / float64(len(q.Having)))
}
