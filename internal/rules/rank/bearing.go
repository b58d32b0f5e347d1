package rank

import "github.com/dipper/dipper/internal/base/words"

// Surprise tells whether a lesson bears on a card by its words. q is the card's
// words, of which the first titleTerms are its title's, and its counts are of lessons.
//
// It returns 0 if the lesson shares too few of them, or no more than some lesson
// would by chance. Otherwise the result is at least 1, and grows as chance shrinks.
func Surprise(q Question, titleTerms int, lesson string) float64 {
	const (
		// unwritten keeps the words of a young project from all looking common.
		unwritten = 20
		// A lesson with more stems than usualStems has any word more easily.
		usualStems = 15
		// These are how many lessons may be expected to share as much by chance. Words
		// from anywhere in the card can be combined in many more ways than its title's.
		chanceByTitle, chanceByAll = 0.25, 0.01
	)
	stems := words.Stems(lesson)
	lessons := float64(q.Texts + unwritten)
	length := max(1, float64(len(stems))/usualStems)
	byTitle, byAll := lessons, lessons
	inTitle, inAll := 0, 0
	for i, having := range q.Having {
		if !stems[words.Stem(q.Words.Terms[i].Word)] {
			continue
		}
		chance := min(1, length*float64(max(having, 1))/lessons)
		byAll *= chance
		inAll++
		if i < titleTerms {
			byTitle *= chance
			inTitle++
		}
	}
	switch {
	case inTitle >= 2 && 3*inTitle >= titleTerms && byTitle <= chanceByTitle:
		return chanceByTitle / byAll
	case inAll >= 3 && byAll <= chanceByAll:
		return chanceByAll / byAll
	}
	return 0
}
