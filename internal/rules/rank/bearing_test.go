package rank

import (
	"testing"

	"github.com/dipper/dipper/internal/base/words"
)

func TestALessonBearsOnlyByWordsThatChanceWouldNotShare(t *testing.T) {
	const titleTerms = 3
	card := words.Ask("Speed up the CSV importer\nLarge uploads stall the worker")
	among := func(lessons, having int) Question {
		q := Question{Words: card, Texts: lessons}
		for range card.Terms {
			q.Having = append(q.Having, having)
		}
		return q
	}
	for _, c := range []struct {
		lesson string
		q      Question
		bears  bool
	}{
		{"Regexes in the importer fail on quoted CSV", among(2, 1), true},
		{"Regexes in the importer fail on quoted CSV", among(3000, 10), true},
		{"Regexes in the importer fail on quoted CSV", among(3000, 300), false},
		{"The CSV export is unsorted", among(3000, 1), false},
		{"A large upload stalled the queue", among(3000, 10), true},
		{"Large workers cost more", among(3000, 10), false},
	} {
		if got := Surprise(c.q, titleTerms, c.lesson) > 0; got != c.bears {
			t.Errorf("%q, with each word in %d of %d lessons: bears is %v", c.lesson, c.q.Having[0], c.q.Texts, got)
		}
	}
}
