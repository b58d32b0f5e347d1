package exporters

import (
	"strconv"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// The most bytes that Beads can store in a title, and in any other text.
const (
	mostTitle = 500
	mostText  = 65535
)

// partSuffix tells the parts of a long text apart. The first, number 0, has none.
func partSuffix(n int) string {
	if n == 0 {
		return ""
	}
	return "#" + strconv.Itoa(n+1)
}

// memories returns a text as one memory, or as several if it is too long for one.
func (db database) memories(key, value string) []memory {
	var all []memory
	for n, part := range text.Pages(value, mostText) {
		all = append(all, memory{"memory", key + partSuffix(n), part, db.project})
	}
	return all
}

// fit cuts each text that is too long for its field, and adds the whole of it as comments.
func (i *issue) fit() {
	for _, field := range []struct {
		name string
		text *string
	}{{"description", &i.Description}, {"design", &i.Design}, {"criteria", &i.Acceptance}, {"notes", &i.Notes}, {"close reason", &i.CloseReason}} {
		if len(*field.text) > mostText {
			by := event.Stamp{Actor: i.CreatedBy, Time: i.UpdatedAt}
			i.comment([]Entry{{Kind: string(note.Observation), Text: "The whole " + field.name + ": " + *field.text, Stamp: by}})
			*field.text = text.Clip(*field.text, mostText)
		}
	}
}
