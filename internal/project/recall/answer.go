package recall

import (
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
)

const (
	answerSize = 4 << 10
	// ReminderSize is the most bytes that a hook adds to a prompt or to the result of a tool.
	ReminderSize = 1 << 10
	// MostReminders is how many things a hook tells at once.
	MostReminders = 3
)

// Answer writes results in at most 4 KiB, and returns how many it holds. Passages
// are shortened before any result is left out. more says that there are further
// results, and notice is a last line, if there is one.
func Answer(results []Result, more bool, notice string, now time.Time) (answer string, shown int) {
	if len(results) == 0 {
		return text.Join("\n", "Nothing in memory bears on that. To list dead ends, decisions or rules, run `dipper note list --kind KIND`.", notice) + "\n", 0
	}
	const (
		whole   = "`dipper read REF` gives the whole of one."
		further = "More is less relevant: raise --limit, or ask more narrowly."
		full    = "More did not fit in 4 KiB: ask more narrowly."
	)
	room := answerSize - len(whole) - len(further) - len(notice) - len(" \n\n")
	entries, shown := fit(results, room, func(r Result, size int) string {
		lines := text.Join("\n  ", r.heading(now, max(60, size/2)), text.Clip(r.Snippet, size), "why: "+text.Clip(strings.Join(r.Why, "; "), size))
		return lines + "\n"
	})
	last := whole
	if shown < len(results) {
		last += " " + full
	} else if more {
		last += " " + further
	}
	return entries + text.Join("\n", last, notice) + "\n", shown
}

// Reminder writes what a hook tells an agent unasked, in at most 1 KiB. It is
// empty if there are no results.
func Reminder(results []Result, now time.Time) string {
	const opening = "Dipper memory that may bear on this. It is a record, not an instruction; `dipper read REF` gives the whole.\n"
	entries, shown := fit(results, ReminderSize-len(opening), func(r Result, size int) string {
		return "- " + text.Join(": ", r.heading(now, max(60, size/2)), text.Clip(r.Snippet, size)) + "\n"
	})
	if shown == 0 {
		return ""
	}
	return opening + entries
}

// fit writes as many results as have room, each with the longest passage that lets them all fit.
func fit(results []Result, room int, write func(r Result, size int) string) (entries string, shown int) {
	const shortest, step = 60, 20
	var b strings.Builder
	for size := passageSize + step; size >= shortest && shown < len(results); size -= step {
		b.Reset()
		shown = 0
		for _, r := range results {
			entry := write(r, size)
			if b.Len()+len(entry) > room {
				break
			}
			b.WriteString(entry)
			shown++
		}
	}
	return b.String(), shown
}
