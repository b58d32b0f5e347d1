package exporters

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
)

func TestLongTextsFitBeadsAndAreWhole(t *testing.T) {
	long := strings.Repeat("ünï\n", 25000)
	lines, err := Beads(Project{
		Notes:     []note.Note{{ID: "a", Kind: note.Decision, Text: long}},
		Documents: []library.Document{{Name: "guide", Text: event.Register[string]{{Value: long}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	var document, comments string
	for _, line := range lines {
		var got struct {
			Key, Value, Description string
			Comments                []comment
		}
		if err := json.Unmarshal(line, &got); err != nil {
			t.Fatal(err)
		}
		longest := max(len(got.Value), len(got.Description))
		for _, c := range got.Comments {
			comments += c.Text
			longest = max(longest, len(c.Text))
		}
		if longest > 65535 {
			t.Errorf("a text has %d bytes", longest)
		}
		keys = append(keys, got.Key)
		document += got.Value
	}
	if got := strings.Join(keys, " "); got != " library/guide library/guide#2 library/guide#3" {
		t.Errorf("the keys are %q", got)
	}
	if document != long || !strings.Contains(comments, long) {
		t.Errorf("of %d bytes, the memories hold %d and the comments %d", len(long), len(document), len(comments))
	}
}
