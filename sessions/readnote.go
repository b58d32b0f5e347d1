package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// noteText returns the text of one of the project's notes, or else of a personal one.
func noteText(ctx context.Context, p *project.Project, v *index.View, name string) (string, error) {
	n, err := project.FindNote(v, name)
	if fault.Is(err, fault.CodeUnknownNote) && personal.Exists(p.Memory) {
		n, err = personal.Read(ctx, p.Memory, func(_ *project.Project, own *index.View) (note.Note, error) { return project.FindNote(own, name) })
	}
	if n.Kind != note.Question {
		return n.Text + "\n", err
	}
	// Quoted, neither a question nor an answer can pass for a further answer.
	whole := "Question: " + text.Hang(n.Text) + "\n"
	for _, a := range n.Answers {
		whole += "\nAnswer from " + text.Line(a.Actor, 200) + ": " + text.Hang(a.Text) + "\n"
	}
	return whole, err
}
