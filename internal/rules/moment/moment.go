// Package moment reads a time as people type one: a date, or a span from now.
package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
)

// Ahead reads s, taking a span such as 2w to run forward from now.
func Ahead(s string, now time.Time) (time.Time, error) { return read(s, now, +1) }

// Ago reads s, taking a span such as 7d to run back from now.
func Ago(s string, now time.Time) (time.Time, error) { return read(s, now, -1) }

// read takes a date to mean its first moment, in the time zone of now.
func read(s string, now time.Time, direction int) (time.Time, error) {
	s = strings.TrimSpace(s)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch strings.ToLower(s) {
	case "now":
		return now, nil
	case "today":
		return today, nil
	case "tomorrow":
		return today.AddDate(0, 0, 1), nil
	case "yesterday":
		return today.AddDate(0, 0, -1), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, withMinutes, "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if t, err := time.ParseInLocation(layout, s, now.Location()); err == nil && storable(t) {
			return t, nil
		}
	}
	if t, ok := span(strings.ToLower(s), now, direction); ok && storable(t) {
		return t, nil
	}
	return time.Time{}, fmt.Errorf("%q is neither a date such as %s nor a span such as 30m, 12h, 7d, 2w or 3mo",
		text.Clip(s, 40), now.Format(time.DateOnly))
}

// storable reports whether t has a year of four digits, as RFC 3339 needs.
func storable(t time.Time) bool { return t.UTC().Year() >= 1000 && t.UTC().Year() <= 9999 }

func span(s string, now time.Time, direction int) (time.Time, bool) {
	unit := strings.TrimLeft(s, "0123456789")
	// Twenty bits keep the longest span of hours within a time.Duration.
	count, err := strconv.ParseUint(strings.TrimSuffix(s, unit), 10, 20)
	if err != nil {
		return time.Time{}, false
	}
	n := direction * int(count)
	switch strings.TrimSpace(unit) {
	case "s":
		return now.Add(time.Duration(n) * time.Second), true
	case "m":
		return now.Add(time.Duration(n) * time.Minute), true
	case "h", "hour", "hours":
		return now.Add(time.Duration(n) * time.Hour), true
	case "d", "day", "days":
		return now.AddDate(0, 0, n), true
	case "w", "week", "weeks":
		return now.AddDate(0, 0, 7*n), true
	case "mo", "month", "months":
		return now.AddDate(0, n, 0), true
	case "y", "year", "years":
		return now.AddDate(n, 0, 0), true
	}
	return time.Time{}, false
}

const withMinutes = "2006-01-02 15:04"

// Show writes t in a time zone: its date, and its time unless that is midnight.
func Show(t time.Time, zone *time.Location) string {
	return strings.TrimSuffix(t.In(zone).Format(withMinutes), " 00:00")
}
