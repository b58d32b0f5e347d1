package erasure

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/parallel"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// An Order says what to erase.
type Order struct {
	// Words go wherever they stand.
	Words Words
	// Items lose all their prose, in every event of theirs.
	Items []event.Subject
}

// Erase returns the files without what the order names, and what they lost.
func Erase(files Files, order Order) (Files, Loss) {
	lines := files.lines()
	eraseItems(lines, order.Items)
	eraseWords(lines, order.Words)
	revisions := rejudge(lines, lines)
	return files.with(lines), lossOf(lines, order.Words, revisions)
}

// CountHolding returns how many events still hold the words. After Erase those
// have them in their structure, such as in an id.
func (f Files) CountHolding(w Words) int {
	count := 0
	for _, content := range f {
		if !w.mayBeIn(content) {
			continue
		}
		for _, l := range (Files{"": content}).lines() {
			if !w.mayBeIn(l.was) {
				continue
			}
			plain, _ := cutFlag(l.was)
			slots, _ := slotsOf(plain)
			if slices.ContainsFunc(slots, func(s slot) bool { return w.replace(s.value, s.mark()) != s.value }) {
				count++
			}
		}
	}
	return count
}

func eraseWords(lines []*line, w Words) {
	parallel.Each(len(lines), func(i int) {
		l := lines[i]
		switch {
		case !w.mayBeIn(l.now):
		case json.Valid(l.now):
			l.edit(lostWords, func(s slot) string { return s.without(w) })
		default:
			l.now = []byte(w.Replace(string(l.now)))
		}
	})
}

func eraseItems(lines []*line, items []event.Subject) {
	if len(items) == 0 {
		return
	}
	var summaries []string
	for _, l := range lines {
		if !slices.Contains(items, subjectOf(l.now)) {
			continue
		}
		l.edit(lostAll, func(s slot) string {
			if s.role != prose || s.value == "" {
				return s.value
			}
			if s.key() == "summary" {
				summaries = append(summaries, text.Line(s.value, len(s.value)))
			}
			return Mark
		})
	}
	eraseCopies(lines, summaries)
}

// eraseCopies erases what Dipper itself copied from a handoff's summary: the
// reason for the card's new status, and its beginning on a commit's record.
func eraseCopies(lines []*line, summaries []string) {
	isCopy := func(s slot) bool {
		if s.key() != "reason" && s.key() != "handoff" {
			return false
		}
		start, cut := strings.CutSuffix(text.Line(s.value, len(s.value)), text.Ellipsis)
		return start != "" && slices.ContainsFunc(summaries, func(summary string) bool {
			return summary == start || cut && strings.HasPrefix(summary, start)
		})
	}
	if len(summaries) == 0 {
		return
	}
	parallel.Each(len(lines), func(i int) {
		raw := string(lines[i].now)
		if !strings.Contains(raw, `"reason":`) && !strings.Contains(raw, `"handoff":`) {
			return
		}
		lines[i].edit(lostAll, func(s slot) string {
			if isCopy(s) {
				return Mark
			}
			return s.value
		})
	})
}
