package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/library"
)

const (
	// saturation and lengthBias are BM25's k1 and b.
	saturation = 1.2
	lengthBias = 0.85
	// titleWeight is how many words of the body one of the title is worth.
	titleWeight = 3.0
	// passageWords is the length of a passage, stop words included.
	passageWords = 60
	// passageLuck is how much a passage is discounted for the length of its text,
	// since among many passages one will match by chance.
	passageLuck = 0.3
	// Neighbours in the question earn nearWeight again for standing within nearWords
	// of each other, in either order, and pairWeight more for standing as they were asked.
	nearWeight, nearWords, pairWeight = 0.25, 8, 0.35
	// kinWeight is how much of an occurrence a word's kin is.
	kinWeight = 0.3
	// leadWords is the most words of an opening line that stand in for a title.
	leadWords = 30
)

// A reading is where a question's terms stand in one candidate.
type reading struct {
	// title has the hits in the title, and in a line that stands in for one.
	// body has all those of the body, and rest those after such a line.
	title, body, rest []words.Hit
	// length is in words, with the title weighted.
	length float64
	// passage is the part of rest that matches best. The title counts as a part of every passage.
	passage []words.Hit
	// worth has, for each term, what its occurrences are worth if its weight is 1.
	worth []float64
	// pairs are those of the question that stand together here too.
	pairs []foundPair
}

// A foundPair is a pair of the question, with the share of its terms' weights that it earns.
type foundPair struct {
	words.Pair
	worth float64
}

// occurrences returns how much of an occurrence a hit is.
func occurrences(h words.Hit) float64 {
	if h.Kin {
		return kinWeight
	}
	return 1
}

func readAll(q Question, candidates []Candidate) []reading {
	reader := q.Words.Reader()
	readings := make([]reading, len(candidates))
	var logs, count float64
	for i, c := range candidates {
		readings[i] = read(reader, c)
		if readings[i].matches() {
			logs += math.Log(readings[i].length)
			count++
		}
	}
	// Candidates are longer than texts at large, which the geometric mean makes up for.
	usualLength := math.Exp(logs / max(count, 1))
	weights := q.weights()
	for i := range readings {
		if readings[i].matches() {
			readings[i].weigh(q.Words.Pairs, weights, readings[i].length/usualLength)
		}
	}
	return readings
}

func (r *reading) matches() bool { return len(r.title)+len(r.body) > 0 }

func read(reader words.Reader, c Candidate) reading {
	title, titleLength := reader.Read(c.Title)
	body, bodyLength := reader.Read(c.Body)
	labels, labelsLength := reader.Read(c.Labels)
	for _, h := range labels {
		h.Place += bodyLength
		h.Start += len(c.Body)
		body = append(body, h)
	}
	bodyLength += labelsLength
	lead := leadLength(c)
	inLead := 0
	for inLead < len(body) && body[inLead].Place < lead {
		inLead++
	}
	return reading{
		title: append(title, body[:inLead]...), body: body, rest: body[inLead:],
		length: titleWeight*float64(titleLength+lead) + float64(bodyLength-lead),
	}
}

// leadLength returns how many words at the start of the body say what it is about,
// as a title does: the first line of a note, or a document's front matter and heading.
func leadLength(c Candidate) int {
	front, prose := library.CutFrontMatter(c.Body)
	line, _, _ := strings.Cut(strings.TrimLeft(prose, "\n"), "\n")
	if c.Class == Overheard || c.Title != "" && !strings.HasPrefix(line, "# ") {
		line = ""
	}
	length := words.Count(front, leadWords)
	return length + words.Count(line, leadWords-length)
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
		times[h.Term] += titleWeight * occurrences(h)
	}
	for _, h := range body {
		times[h.Term] += occurrences(h)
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
		change(h, occurrences(h))
		for h.Place-body[first].Place >= size {
			change(body[first], -occurrences(body[first]))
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

// weigh takes three views of a text: the whole of it, its best passage, and the
// question's pairs of words.
func (r *reading) weigh(pairs []words.Pair, weights []float64, relativeLength float64) {
	r.passage = bestWindow(weights, r.title, r.rest, passageWords)
	whole := counts(len(weights), r.title, r.rest)
	passage := counts(len(weights), r.title, r.passage)
	passageWeight := math.Pow(max(1, relativeLength), -passageLuck)
	r.worth = make([]float64, len(weights))
	for term := range weights {
		r.worth[term] = saturated(whole[term], relativeLength) + passageWeight*saturated(passage[term], 1)
	}
	for _, p := range pairs {
		if whole[p.First] == 0 || whole[p.Second] == 0 {
			continue
		}
		if worth := max(pairWorth(r.title, p), pairWorth(r.body, p)); worth > 0 {
			r.pairs = append(r.pairs, foundPair{p, worth})
		}
	}
}

// score returns what the text earns if the terms have these weights.
func (r *reading) score(weights []float64) (score float64) {
	for term, worth := range r.worth {
		score += weights[term] * worth
	}
	for _, p := range r.pairs {
		score += p.worth * (weights[p.First] + weights[p.Second])
	}
	return score
}

// pairWorth returns what a pair earns where its terms stand closest among some hits.
func pairWorth(hits []words.Hit, p words.Pair) (worth float64) {
	const nowhere = math.MinInt / 2
	firstAt, secondAt := nowhere, nowhere
	for _, h := range hits {
		apart := math.MaxInt
		switch h.Term {
		case p.First:
			firstAt = h.Place
			apart = firstAt - secondAt
		case p.Second:
			secondAt = h.Place
			apart = secondAt - firstAt
		}
		if apart >= 0 && apart <= max(1, p.Gap) && h.Term == p.Second {
			return nearWeight + pairWeight
		}
		if apart >= 0 && apart <= nearWords {
			worth = nearWeight
		}
	}
	return worth
}

// termsIn returns the distinct terms of some hits, in the question's order. Kin do not count.
func termsIn(title, body []words.Hit) []int {
	var terms []int
	for _, h := range slices.Concat(title, body) {
		if !h.Kin {
			terms = append(terms, h.Term)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
