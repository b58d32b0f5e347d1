package moment

import (
	"testing"
	"time"
)

func TestDatesAndSpansAreReadInTheCallersZone(t *testing.T) {
	zone := time.FixedZone("east", 2*3600)
	now := time.Date(2026, 3, 10, 9, 30, 0, 0, zone)
	for typed, want := range map[string][2]string{
		"2w":                   {"2026-03-24 09:30", "2026-02-24 09:30"},
		"\t7 Days\n":           {"2026-03-17 09:30", "2026-03-03 09:30"},
		"90m":                  {"2026-03-10 11:00", "2026-03-10 08:00"},
		"1mo":                  {"2026-04-10 09:30", "2026-02-10 09:30"},
		"tomorrow":             {"2026-03-11", "2026-03-11"},
		"2026-05-01":           {"2026-05-01", "2026-05-01"},
		"2026-05-01T10:00:00Z": {"2026-05-01 12:00", "2026-05-01 12:00"},
	} {
		ahead, _ := Ahead(typed, now)
		ago, _ := Ago(typed, now)
		if got := [2]string{Show(ahead, zone), Show(ago, zone)}; got != want {
			t.Errorf("%q is %q, not %q", typed, got, want)
		}
	}
	for _, typed := range []string{"", "7", "w", "-2d", "1.5d", "2026-02-30", "99999y", "99999999999h", "soon"} {
		if got, err := Ahead(typed, now); err == nil {
			t.Errorf("%q was read as %v", typed, got)
		}
	}
}
