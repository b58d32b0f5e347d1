package rank

import (
	"math"
	"slices"

	"github.com/dipper/dipper/internal/base/words"
)

const (
	// saturation and lengthBias are BM25's k1 and b.
	saturation = 1.2
	lengthBias = 0.75
	// titleWeight is how many words of the body one of the title is worth.
	titleWeight = 2.0
	// passageWords is the length of a passage, stop words included.
	passageWords = 60
	// passageWeight and pairWeight are relative to the score of the whole text.
	passageWeight = 1.0
	pairWeight    = 0.25
)

// A reading is where a question's terms stand in one candidate.
type reading struct {
	title, body []words.Hit
	// length is in words, with the title weighted.
	length float64
	// passage is the part of body that matches best. The title counts as a part of every passage.
	passage []words.Hit
}

// readAll also returns the mean length of the candidates that have any term.
func readAll(q Question, candidates []Candidate) (readings []reading, usualLength float64) {
	reader := q.Words.Reader()
	weights := q.weights()
	readings = make([]reading, len(candidates))
	var sum, count float64
	for i, c := range candidates {
		title, titleLength := reader.Read(c.Title)
		body, bodyLength := reader.Read(c.Body)
		r := reading{title: title, body: body, length: titleWeight*float64(titleLength) + float64(bodyLength)}
		r.passage = bestWindow(weights, title, body, passageWords)
		readings[i] = r
		if len(title)+len(body) > 0 {
			sum += r.length
			count++
		}
	}
	return readings, sum / max(count, 1)
}

func (q Question) weights() []float64 {
	weights := make([]float64, len(q.Having))
	for term := range weights {
		weights[term] = q.Weight(term)
	}
	return weights
}

// saturated is what a term is worth that occurs so many times: 1 for once in a
// text of the usual length, and little more for each repeat.
func saturated(times, relativeLength float64) float64 {
	return times * (saturation + 1) / (times + saturation*(1-lengthBias+lengthBias*relativeLength))
}

// counts returns how often each term occurs in a title and a part of a body.
func counts(terms int, title, body []words.Hit) []float64 {
	times := make([]float64, terms)
	for _, h := range title {
		times[h.Term] += titleWeight
	}
	for _, h := range body {
		times[h.Term]++
	}
	return times
}

// bestWindow returns the run of hits, within so many words, that scores highest.
func bestWindow(weights []float64, title, body []words.Hit, size int) []words.Hit {
	times := counts(len(weights), title, nil)
	var score, best float64
	change := func(h words.Hit, by float64) {
		score += weights[h.Term] * (saturated(times[h.Term]+by, 1) - saturated(times[h.Term], 1))
		times[h.Term] += by
	}
	var window []words.Hit
	first := 0
	for last, h := range body {
		change(h, 1)
		for h.Place-body[first].Place >= size {
			change(body[first], -1)
			first++
		}
		const rounding = 1e-9
		if score > best+rounding {
			best = score
			window = body[first : last+1]
		}
	}
	return window
}

// score adds three views of a text: the whole of it, its best passage, and the
// question's pairs of words that it has side by side too.
func (r reading) score(q Question, usualLength float64) (score float64) {
	if len(r.title)+len(r.body) == 0 {
		return 0
	}
	terms := len(q.Having)
	whole := counts(terms, r.title, r.body)
	passage := counts(terms, r.title, r.passage)
	for term := range terms {
		if whole[term] > 0 {
			score += q.Weight(term) * (saturated(whole[term], r.length/usualLength) + passageWeight*saturated(passage[term], 1))
		}
	}
	for _, p := range q.Words.Pairs {
		if whole[p.First] > 0 && whole[p.Second] > 0 && r.has(p) {
			score += pairWeight * (q.Weight(p.First) + q.Weight(p.Second))
		}
	}
	return score
}

func (r reading) has(p words.Pair) bool { return hasPair(r.title, p) || hasPair(r.body, p) }

func hasPair(hits []words.Hit, p words.Pair) bool {
	firstAt := math.MinInt / 2
	for _, h := range hits {
		if h.Term == p.Second && h.Place-firstAt <= max(1, p.Gap) {
			return true
		}
		if h.Term == p.First {
			firstAt = h.Place
		}
	}
	return false
}

// termsIn returns the distinct terms of some hits, in the question's order.
func termsIn(title, body []words.Hit) []int {
	var terms []int
	for _, h := range slices.Concat(title, body) {
		terms = append(terms, h.Term)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
