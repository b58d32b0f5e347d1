package erasure

import (
	"slices"
	"strings"
)

// shortestCopy is the fewest bytes of an item's text that are sought outside
// the store. A shorter one, such as "Done", stands there by chance.
const shortestCopy = 8

// A Replacer takes erased text out of prose that lies outside the store.
type Replacer func(string) string

// Replacer returns what removes the words, and exact copies of the texts that
// went whole. It is nil if there is neither.
func (l Loss) Replacer() Replacer { return newReplacer(l.Words, l.originals()) }

// Replacer is that of the loss which h was made from.
func (h Held) Replacer() Replacer { return newReplacer(NewWords(h.Words), h.Texts) }

func newReplacer(w Words, originals []Original) Replacer {
	var texts []string
	for _, o := range originals {
		text := strings.TrimSpace(o.Text)
		if o.Whole && len(text) >= shortestCopy {
			texts = append(texts, text)
		}
	}
	if len(texts)+len(w.phrases) == 0 {
		return nil
	}
	// One text may begin another, and a replacer takes the first that fits.
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		pairs = append(pairs, text, Mark)
	}
	copies := strings.NewReplacer(pairs...)
	return func(s string) string { return w.Replace(copies.Replace(s)) }
}

func (l Loss) originals() []Original {
	var all []Original
	for _, edit := range l.Edits {
		for _, t := range edit.Texts {
			all = append(all, Original{Subject: edit.Event.Subject, Event: edit.Event.ID, Key: t.Key, Text: t.Before, Whole: t.After == Mark})
		}
	}
	return all
}
