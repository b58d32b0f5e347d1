package journey

import (
	"strings"
	"testing"
)

func TestAMessageMentionsNamesButNotProse(t *testing.T) {
	for message, want := range map[string]string{
		"Fix the parser (bd-a3f8.1, BD-7).":   "bd-a3f8.1 bd-7",
		"TASK-5: add auth":                    "task-5",
		"fix:vega-3k7q":                       "fix:vega-3k7q vega-3k7q",
		"Merge branch 'feat/bd-12-lexer'":     "bd-12-lexer bd-12",
		"[auth] Close the door":               "auth",
		"Finish task 5.2, and subtask #7":     "5.2 7",
		"Bump to 5.2 and retry 3 times (#14)": "",
		"Revert bd-1-2":                       "bd-1-2",
	} {
		if got := strings.Join(Mentions(message), " "); got != want {
			t.Errorf("%q mentions %q, not %q", message, got, want)
		}
	}
}
