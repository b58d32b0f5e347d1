package importers

import (
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
)

// setStatus gives r the status that a word of the source stands for. Work that
// the source would not offer to be picked up is blocked. It reports false for a
// word that it does not know.
func (s *Source) setStatus(r *record, word string) bool {
	where := strings.ToLower(word) + " in " + s.Format.tool()
	switch strings.ReplaceAll(strings.ReplaceAll(text.Squash(word), "'", ""), "’", "") {
	case "", "open", "todo", "pending", "planned", "backlog", "new", "ready", "notstarted":
	case "inprogress", "hooked", "doing", "started", "active", "wip":
		r.status = card.InProgress
	case "blocked", "deferred", "pinned", "draft", "onhold", "waiting":
		r.status, r.reason = card.Blocked, where
	case "review", "inreview", "codereview":
		r.status = card.Review
	case "closed", "done", "completed", "complete", "finished", "resolved":
		r.status = card.Done
	case "tombstone", "deleted":
		r.retired = "deleted in " + s.Format.tool()
	case "cancelled", "canceled", "wontdo", "wontfix", "archived", "abandoned", "rejected", "duplicate":
		r.retired = where
	default:
		return false
	}
	return true
}

// isOpen reports whether the source has the record as unfinished work.
func (r *record) isOpen() bool { return r.status != card.Done && r.retired == "" }

// setAside blocks work that `start --next` would hand out, if there is a reason
// why the source would not. word is the source's own status.
func (r *record) setAside(word, reason string) {
	if reason == "" || r.retired != "" || r.status != card.Planned && r.status != card.InProgress {
		return
	}
	if r.status == card.InProgress {
		r.keep("status", word)
	}
	r.status, r.reason = card.Blocked, reason
}

// readStatus is setStatus for a source that has no statuses of its own making.
func (s *Source) readStatus(r *record, word string) {
	if !s.setStatus(r, word) {
		s.unknownStatus(r, word)
	}
}

func (s *Source) unknownStatus(r *record, word string) {
	r.keep("status", word)
	s.warn(r, warnStatus, "status %q is unknown, so the card is %s; the word is kept on it", word, r.status)
}

func (f Format) tool() string {
	switch f {
	case Beads:
		return "Beads"
	case Backlog:
		return "Backlog.md"
	case TaskMaster:
		return "Task Master"
	case Markdown:
		return "Markdown"
	default:
		return "Dipper"
	}
}

// readPriority takes a number from 0 to 4, P0 to P4, or a word.
func (s *Source) readPriority(r *record, given string) {
	word := text.Squash(given)
	n, err := strconv.ParseFloat(strings.TrimPrefix(word, "p"), 64)
	switch {
	case word == "", word == "medium", word == "normal":
	case word == "critical", word == "urgent":
		r.content.Priority = 0
	case word == "high":
		r.content.Priority = 1
	case word == "low":
		r.content.Priority = 3
	case err == nil && n >= 0 && n <= card.LowestPriority && n == float64(int(n)):
		r.content.Priority = int(n)
	default:
		r.keep("priority", given)
		s.warn(r, warnValue, "priority %q is unknown, so the card has %d; the word is kept on it", given, card.DefaultPriority)
	}
}

// parseTime reads a time that starts with its year. One with no zone is in UTC.
func parseTime(s string) (time.Time, bool) {
	if s == "" {
		return time.Time{}, false
	}
	for _, layout := range []string{
		time.RFC3339, "2006-1-2 15:04", "2006-1-2", "2006-1-2 15:04:05", "2006-1-2T15:04:05", "2006-1-2T15:04",
		"2006-1-2 15:04:05Z07:00", "2006-1-2T15:04:05Z0700", "2006-1-2T15:04Z07:00", "2006-1-2 15:04:05 MST", "2006-1-2 15:04:05 -0700 MST",
		"2006/1/2", "2006/1/2 15:04", "2006/1/2 15:04:05",
	} {
		if t, err := time.Parse(layout, s); err == nil {
			// JSON has no form for a year of five digits, which an offset can make.
			return t.UTC(), t.UTC().Year() >= 1 && t.UTC().Year() <= 9999
		}
	}
	return time.Time{}, false
}

// readTime returns the time of a change, or zero. One that cannot be read
// without guessing is kept as text.
func (s *Source) readTime(r *record, v value) time.Time {
	if v.String() == "" {
		return time.Time{}
	}
	t, ok := parseTime(v.String())
	if !ok {
		r.keep(v.key, v.String())
		s.warn(r, warnValue, "%s %q is no time of the form 2026-01-31 14:05; it is kept as text", v.key, v.String())
		return time.Time{}
	}
	return s.saw(t)
}

// keepTime is readTime for a time that no event of the card will show.
func (s *Source) keepTime(r *record, v value) time.Time {
	t := s.readTime(r, v)
	if !t.IsZero() {
		r.keep(v.key, t.Format(time.RFC3339))
	}
	return t
}
