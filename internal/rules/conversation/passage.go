package conversation

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// passageSize is the most bytes in a passage.
const passageSize = 900

// Passages returns the pieces by which a record is searched: those of what was
// asked, answered or planned, and a failed command with its output.
func (r Record) Passages() []string {
	switch {
	case r.Kind == Prompt || r.Kind == Reply || r.Kind == Plan:
		return cutAtWords(r.Text)
	case r.Kind == Command && r.Outcome == Failed && r.Output != "" && purposeOf(r.Text) != nil:
		return []string{text.Line(r.Text, passageSize/3) + "\n" + end(r.Output, 2*passageSize/3)}
	}
	return nil
}

// cutAtWords splits s at line ends where it can, and else between words.
func cutAtWords(s string) []string {
	var pieces []string
	for len(s) > passageSize {
		piece := text.Pages(s[:passageSize+1], passageSize)[0]
		if space := strings.LastIndexAny(piece, " \n"); space > passageSize/2 {
			piece = piece[:space+1]
		}
		pieces = append(pieces, piece)
		s = s[len(piece):]
	}
	return append(pieces, s)
}

// hiddenVerdict is that of a line which would have succeeded anyway, like `make | tail`.
const hiddenVerdict = "exit code hidden"

// Verdict says in a word or two how a command went.
func (r Record) Verdict() string {
	switch {
	case r.Outcome == Worked && purposeOf(r.Text).hidden():
		return hiddenVerdict
	case r.Outcome == Worked:
		return "ok"
	case r.Outcome == Pending:
		return "no result"
	case r.Outcome == Refused:
		return "not run"
	case r.Exit != 0:
		return fmt.Sprint("exit ", r.Exit)
	}
	return "failed"
}

// Line writes a record for somebody who reads the whole conversation. It is empty
// for one that tells them nothing. Later lines are marked, so that no text can
// pass for another record.
func (r Record) Line() string {
	switch r.Kind {
	case Prompt:
		return "\nOwner (" + r.Time().Format("2006-01-02 15:04 MST") + "): " + text.Hang(r.Text) + "\n"
	case Reply:
		return "Agent: " + text.Hang(r.Text) + "\n"
	case Command:
		return "Ran (" + r.Verdict() + "): " + text.Hang(text.Join("\n", r.Text, r.Output)) + "\n"
	case Plan:
		return "Plan: " + text.Hang("\n"+r.Text) + "\n"
	case Compaction:
		return "(The context was compacted.)\n"
	case TurnEnd:
		if r.Ending != Answered && r.Ending != "" {
			return "(The turn ended: " + text.Hang(text.Join(": ", string(r.Ending), r.Text)) + ")\n"
		}
	}
	if r.ChangedFile() {
		return "Edited: " + text.Hang(r.Text) + "\n"
	}
	return ""
}
