package sessions

import (
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
)

// recordText returns a handoff, a piece of evidence or the like, by its kind and
// the start of its id. It is quoted, so that no line of it can pass for Dipper's own.
func recordText(v *index.View, kind, id string) (string, bool) {
	whole, ok := v.Text(kind, id)
	if !ok {
		return "", false
	}
	if kind == card.EvidenceKind {
		if found := index.Evidence().Starting(v, id, 2); len(found) == 1 {
			return evidenceText(found[0]), true
		}
	}
	return "Stored " + kind + ": " + text.Hang(whole) + "\n", true
}

// evidenceText tells first whether Dipper ran the command, or someone only said so.
func evidenceText(e card.Evidence) string {
	lines := "Reported, and not verified: " + text.Hang(text.Join("\n", e.Command, e.Summary, e.Source)) + "\n"
	if e.Run != nil {
		lines = "Run by Dipper: " + text.Hang(e.Subject()) + "\nOutcome: " + text.Hang(e.Outcome()) + "\n"
	}
	if e.Output != "" {
		lines += "Output: " + text.Hang(e.Output) + "\n"
	}
	return lines
}
