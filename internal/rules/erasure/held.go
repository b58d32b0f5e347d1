package erasure

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
)

// HeldFor is how long a machine keeps text that another has erased. Anyone who
// can push can erase, so nobody's text is destroyed before its owner could look.
const HeldFor = 14 * 24 * time.Hour

// Held is text that another machine has erased, as it lies in this one's quarantine.
type Held struct {
	ID string `json:"id"`
	// Erasures are those that arrived together and took the text.
	Erasures []Erasure `json:"erasures"`
	// Until is when the text is destroyed unasked.
	Until time.Time  `json:"until"`
	Texts []Original `json:"texts"`
	// Words are those that were erased wherever they stood.
	Words []string `json:"words,omitempty"`
}

// An Original is one text as it was before it was erased.
type Original struct {
	Subject event.Subject `json:"subject"`
	Event   string        `json:"event"`
	// Key says where in the event it stood.
	Key  string `json:"key"`
	Text string `json:"text"`
	// Whole is true if nothing of it is left.
	Whole bool `json:"whole,omitempty"`
}

// Hold returns the quarantine for a loss. It reports false if no text was lost.
func Hold(id string, loss Loss, erasures []Erasure, now time.Time) (Held, bool) {
	h := Held{ID: id, Erasures: append([]Erasure{}, erasures...), Until: now.Add(HeldFor), Words: loss.Words.Phrases()}
	h.Texts = loss.originals()
	return h, len(h.Texts) > 0
}

// Expired reports whether the text is due to be destroyed.
func (h Held) Expired(now time.Time) bool { return !now.Before(h.Until) }

// Without returns h less what this machine's owner has now ordered erased, and
// whether that changed it.
func (h Held) Without(o Order) (Held, bool) {
	rest := h
	rest.Texts, rest.Words = nil, nil
	for _, t := range h.Texts {
		t.Text = o.Words.Replace(t.Text)
		if !slices.Contains(o.Items, t.Subject) {
			rest.Texts = append(rest.Texts, t)
		}
	}
	for _, word := range h.Words {
		if o.Words.Replace(word) == word {
			rest.Words = append(rest.Words, word)
		}
	}
	return rest, !slices.Equal(rest.Texts, h.Texts) || !slices.Equal(rest.Words, h.Words)
}
