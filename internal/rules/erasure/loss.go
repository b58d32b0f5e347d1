package erasure

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Loss is what erasing took from a store. It holds the erased text.
type Loss struct {
	// Edits has one entry for each line that changed.
	Edits []Edit
	// Words are those that went wherever they stood.
	Words Words
	// became maps each text that changed to what stands in its place.
	became map[string]string
	// revisions does the same for the digests of cards and stars.
	revisions map[string]string
}

// An Edit is what erasing did to one event.
type Edit struct {
	// Event is the event as it is now. It is zero for a damaged line.
	Event event.Event
	// Path and Line place it in the store.
	Path string
	Line int
	// Texts lists the strings that changed. None did if only a digest has.
	Texts []Text
}

// A Text is one string of an event, before and after.
type Text struct {
	Key, Before, After string
}

func lossOf(lines []*line, w Words, revisions digests) Loss {
	loss := Loss{Words: w, became: map[string]string{}, revisions: map[string]string{}}
	for from, to := range revisions {
		loss.revisions[from.digest] = to
	}
	for _, l := range lines {
		if !l.changed() {
			continue
		}
		e, _ := event.Parse(l.now)
		edit := Edit{Event: e, Path: l.path, Line: l.index + 1, Texts: l.changedTexts()}
		for _, t := range edit.Texts {
			loss.became[t.Before] = t.After
		}
		loss.Edits = append(loss.Edits, edit)
	}
	return loss
}

func (l *line) changedTexts() []Text {
	was, _ := cutFlag(l.was)
	now, _ := cutFlag(l.now)
	before, isJSON := slotsOf(was)
	after, _ := slotsOf(now)
	if !isJSON || len(before) != len(after) {
		return []Text{{Key: "line", Before: string(l.was), After: string(l.now)}}
	}
	var texts []Text
	for i, s := range before {
		if s.role != structure && s.value != after[i].value {
			key := strings.Join(s.path, ".")
			texts = append(texts, Text{Key: strings.TrimPrefix(key, "data."), Before: s.value, After: after[i].value})
		}
	}
	return texts
}

// Scrub does to a JSON document that may hold copies of events' text what was
// done to the events. Anything but JSON is returned as it is.
func (l Loss) Scrub(document []byte) []byte {
	slots, _ := slotsOf(document)
	return rewrite(document, slots, func(_ int, s slot) string {
		if revision, moved := l.revisions[s.value]; moved {
			return revision
		}
		if after, changed := l.became[s.value]; changed && s.role != structure {
			return after
		}
		return s.without(l.Words)
	})
}

// QuotedIn reports whether a page that was made from events shows any of the
// lost text. Such a page may have cut a text short, so its beginning is enough.
func (l Loss) QuotedIn(page string) bool {
	const beginning = 24
	page = strings.Join(strings.Fields(page), " ")
	if l.Words.Replace(page) != page {
		return true
	}
	return slices.ContainsFunc(l.Edits, func(e Edit) bool {
		return slices.ContainsFunc(e.Texts, func(t Text) bool {
			first, _, _ := strings.Cut(strings.TrimSpace(t.Before), "\n")
			return strings.Contains(page, strings.TrimSuffix(text.Line(first, beginning), text.Ellipsis))
		})
	})
}
