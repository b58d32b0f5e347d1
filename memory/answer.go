package memory

import (
	"slices"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// answerEvents returns the events that answer a question. The answer to the
// last open question of a card that a handoff blocked also frees the card.
func answerEvents(v *index.View, question note.Note, answer string) []event.Draft {
	drafts := []event.Draft{question.Draft(note.Answered{Text: answer})}
	if question.Card == "" || !slices.Equal(v.OpenQuestions(question.Card), []string{question.ID}) {
		return drafts
	}
	c, _ := index.Cards().Get(v, question.Card)
	if freed, ok := c.Free(answer); ok {
		drafts = append(drafts, c.Draft(freed))
	}
	return drafts
}
