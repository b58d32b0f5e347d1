package session

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Source is a Library document that a card requires.
type Source struct {
	Name, Why, Text string
}

// mostSources is how many documents are named as reads of their own. The rest
// are bound into one, so that the list of reads stays bounded.
const mostSources = 20

func (s Source) read() Read {
	why := text.Line(s.Why, 200)
	if why == "" {
		why = "a source of this card"
	}
	return Read{"library:" + s.Name, why, len(text.Pages(s.Text, PageSize))}
}

func (s Situation) sources() Section {
	section := Section{Title: "Required reading", Ref: s.ref("sources"), Must: "the card's required sources"}
	var appendix strings.Builder
	for i, source := range s.Sources {
		r := source.read()
		item := "dipper read " + r.Ref
		if r.Pages > 1 {
			item += fmt.Sprintf(" (%d pages)", r.Pages)
		}
		section.Items = append(section.Items, text.Join(": ", item, source.Why))
		if i >= mostSources {
			fmt.Fprintf(&appendix, "\n## %s\n- %s\n", text.Line(r.Ref, mostTitle), text.Hang(source.Text))
		}
	}
	section.Appendix = appendix.String()
	return section
}
