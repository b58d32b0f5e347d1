package index

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
)

// A Problem is something in the store that could not be folded. The rest works.
type Problem struct {
	// Card is the card that it concerns, if that is known.
	Card    string `json:"card,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s (%s:%d)", p.Message, text.Line(p.Path, 128), p.Line)
	case p.Path != "":
		return fmt.Sprintf("%s (%s)", p.Message, text.Line(p.Path, 128))
	}
	return p.Message
}

// report records a problem. Refolding its subject forgets it.
func (u *update) report(subject string, p Problem) {
	u.exec("REPLACE INTO problems VALUES (?, ?, ?, ?, ?)", subject, p.Path, p.Line, p.Card, text.Clip(p.Message, 400))
}

// Problems returns a page of all problems, and how many there are.
func (v *View) Problems(page Page) ([]Problem, int) { return v.problems("problems", page) }

// ProblemsOf returns a page of the problems of one card, or with "" those of
// none, and how many there are.
func (v *View) ProblemsOf(card string, page Page) ([]Problem, int) {
	return v.problems("problems WHERE card = ?", page, card)
}

func (v *View) problems(from string, page Page, args ...any) ([]Problem, int) {
	var list []Problem
	for scan := range v.rows("SELECT card, path, line, message FROM "+from+" ORDER BY path, line, card"+page.sql(), args...) {
		var p Problem
		if scan(&p.Card, &p.Path, &p.Line, &p.Message) {
			list = append(list, p)
		}
	}
	if len(list) == 0 && page.Offset == 0 {
		return nil, 0
	}
	return list, v.count(from, args...)
}
