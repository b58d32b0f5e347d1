package rank

import (
	"slices"

	"github.com/dipper/dipper/internal/base/words"
)

// namesSubject reports whether a question names the very thing that a lesson is
// about, which is worth telling however much else was asked: "use alpine" names
// the subject of "Alpine lacks glibc". So does an error that the lesson quotes.
func (q Question) namesSubject(c Candidate, r *reading) bool {
	if c.Class != Lesson {
		return false
	}
	// A name that many texts have is the project's daily bread, and singles out none.
	const few, share = 3, 200
	telling := slices.DeleteFunc(slices.Clone(r.body), func(h words.Hit) bool {
		return h.Kin || h.Start >= len(c.Body) || !q.Words.Terms[h.Term].Tells()
	})
	isRareName := func(h words.Hit) bool {
		return q.Having[h.Term] <= few+q.Texts/share && q.Words.Terms[h.Term].IsNameAt(c.Body, h.Start)
	}
	return slices.ContainsFunc(telling, isRareName) || len(telling) > 0 && q.Words.Repeats(c.Body)
}
