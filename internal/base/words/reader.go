package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Hit is one occurrence of a question's term in a text.
type Hit struct {
	// Term is an index of the question's Terms.
	Term int
	// Place counts the words before it, and Start the bytes.
	Place, Start int
	// Kin is true if the word is no form of the term, but one of the two begins with the other.
	Kin bool
}

// A Reader finds a question's terms in texts. It remembers the words that it has
// stemmed, so it is for one goroutine.
type Reader struct {
	question Question
	known    map[string]sense
}

// A sense is what one word of a text is to a question.
type sense struct {
	// hits have no place. A compound of two terms has both.
	hits []Hit
	// opens is true if a term begins with the word, so that the next word may complete it.
	opens bool
}

// Reader returns a Reader for q.
func (q Question) Reader() Reader { return Reader{q, map[string]sense{}} }

// Read returns the hits in s, in order, and its length in words. A compound is
// found however it is written: roadmap, road-map and "road map" find each other.
func (r Reader) Read(s string) (hits []Hit, length int) {
	if len(r.question.Terms) == 0 {
		return nil, 0
	}
	// opener is the word before this one, if a term begins with it.
	opener, openerPlace := "", 0
	length = eachWord(s, func(word string, place, start int) {
		found := r.senseAt(s, word, start)
		if opener != "" && place == openerPlace+1 {
			if term, known := r.question.byStem[Stem(fold(opener+word))]; known {
				hits = append(hits, Hit{Term: term, Place: place, Start: start})
			}
		}
		for _, hit := range found.hits {
			hit.Place, hit.Start = place, start
			hits = append(hits, hit)
		}
		opener = ""
		if found.opens {
			opener, openerPlace = word, place
		}
	})
	return hits, length
}

// senseAt returns the sense of a word that stands in s.
func (r Reader) senseAt(s, word string, start int) sense {
	if len(r.question.byMonth) > 0 && isMonthOfDate(s, start) {
		if term, asked := r.question.byMonth[word]; asked {
			return sense{hits: []Hit{{Term: term}}}
		}
		return sense{}
	}
	plain := word[0] < utf8.RuneSelf && word[min(1, len(word)-1)] < utf8.RuneSelf
	if plain && !r.question.openings[opening(word)] {
		return sense{}
	}
	found, known := r.known[word]
	if !known {
		found = r.question.senseOf(fold(word))
		r.known[word] = found
	}
	return found
}

func (q Question) senseOf(word string) sense {
	found := sense{opens: isSpelled(word) && slices.ContainsFunc(q.Terms, func(t Term) bool {
		return len(t.Word) > len(word)+1 && strings.HasPrefix(t.Word, word)
	})}
	stem := Stem(word)
	if term, known := q.byStem[stem]; known {
		found.hits = []Hit{{Term: term}}
	}
	if p, known := q.compounds[stem]; known {
		found.hits = append(found.hits, Hit{Term: p.First}, Hit{Term: p.Second})
	}
	if kin := slices.IndexFunc(q.Terms, func(t Term) bool { return t.isKin(word, stem) }); kin >= 0 && found.hits == nil {
		found.hits = []Hit{{Term: kin, Kin: true}}
	}
	return found
}

// isSpelled reports whether a word is made of letters, so that it can be half of a compound.
func isSpelled(word string) bool { return word != "" && !strings.ContainsFunc(word, unicode.IsDigit) }
