// Package retry says how long automatic sync leaves a failing remote alone.
package retry

import "time"

const (
	firstPause   = 30 * time.Second
	longestPause = 5 * time.Minute
	// longestAsked bounds the pause that a host may ask for.
	longestAsked = time.Hour
)

// At returns when to try again after a failure at now, which followed so many
// others in a row. asked is when the host said to come back, or zero.
func At(now time.Time, earlierFailures int, asked time.Time) time.Time {
	doubled := min(longestPause, firstPause<<min(max(earlierFailures, 0), 8))
	return now.Add(max(doubled, min(longestAsked, asked.Sub(now))))
}

// Pausing reports whether now lies in the pause from a failure to its retry. A
// clock that has been set back ends the pause.
func Pausing(now, failed, retryAt time.Time) bool { return !now.Before(failed) && now.Before(retryAt) }
