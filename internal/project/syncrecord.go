package project

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/retry"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/internal/store/remote"
)

// A SyncFailure is why an exchange with the remote did not finish.
type SyncFailure struct {
	Time    time.Time  `json:"time"`
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Hint    string     `json:"hint"`
}

// A SyncNotice tells of something on the remote that Dipper did not put there.
type SyncNotice struct {
	Time time.Time `json:"time"`
	// Kind is rewound, altered, ignored, unusable or erased.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// A SyncRecord is what this machine remembers of its exchanges with a remote. It is
// safe to forget: the next exchange finds it all out again.
type SyncRecord struct {
	URL string `json:"url"`
	remote.Position
	// Seen is when the store last held all that the remote did.
	Seen    time.Time `json:"seen,omitzero"`
	Success time.Time `json:"success,omitzero"`
	// Failure stands until an exchange of the kind that failed succeeds.
	Failure *SyncFailure `json:"failure,omitempty"`
	// PushOnly is true if fetching still worked.
	PushOnly bool `json:"pushOnly,omitempty"`
	// Failures counts those in a row, and RetryAt is when the pause after them ends.
	Failures int          `json:"failures,omitempty"`
	RetryAt  time.Time    `json:"retryAt,omitzero"`
	Notices  []SyncNotice `json:"notices,omitempty"`
}

func (p *Project) syncRecordFile() local.File[SyncRecord] {
	return local.At[SyncRecord](p.Home.SyncRecord())
}

// SyncRecord returns what this machine remembers of its exchanges with r.
func (p *Project) SyncRecord(r remote.Remote) SyncRecord {
	if l := p.syncRecordFile().Recall(); l.URL == r.Address() {
		return l
	}
	return SyncRecord{URL: r.Address()}
}

// Pausing reports whether automatic sync should leave the remote alone.
func (l SyncRecord) Pausing(now time.Time) bool {
	return l.Failure != nil && retry.Pausing(now, l.Failure.Time, l.RetryAt)
}

// RecentNotices returns those of the last week.
func (l SyncRecord) RecentNotices(now time.Time) []SyncNotice {
	return slices.DeleteFunc(slices.Clone(l.Notices), func(n SyncNotice) bool { return now.Sub(n.Time) > 7*24*time.Hour })
}

// enter records an exchange that began at the given time.
func (l *SyncRecord) enter(began, now time.Time, sending bool, o remote.Outcome, err error) {
	const mostNotices = 10
	l.Position = o.Position
	// An erasure has the inbox, which lets go of it once it is confirmed.
	o.Erased = 0
	l.Notices = append(l.RecentNotices(now), NoticesOf(o, now)...)
	l.Notices = l.Notices[max(0, len(l.Notices)-mostNotices):]
	if o.Current {
		l.Seen = began
	}
	switch {
	case errors.Is(err, context.Canceled):
	case err != nil:
		f := fault.From(err)
		limit, _ := errors.AsType[remote.RateLimit](err)
		l.Failure = &SyncFailure{Time: now, Code: f.Code, Message: f.Message, Hint: f.Hint}
		l.PushOnly = o.Current
		l.RetryAt = retry.At(now, l.Failures, limit.Until)
		l.Failures++
	case sending || !l.PushOnly:
		*l = SyncRecord{URL: l.URL, Position: l.Position, Seen: l.Seen, Notices: l.Notices, Success: now}
	}
}

// NoticesOf puts into words what an exchange found on the remote that Dipper did not put there.
func NoticesOf(o remote.Outcome, now time.Time) []SyncNotice {
	some := func(paths []string) string {
		return strings.Join(text.Few(paths, 5, func(p string) string { return text.Line(p, 128) }), ", ")
	}
	notices := []SyncNotice{}
	if o.Rewound {
		notices = append(notices, SyncNotice{Time: now, Kind: "rewound", Message: "the remote was rewound or emptied; nothing is lost here, and what it lacks is sent again"})
	}
	if o.Erased > 0 {
		message := "another machine erased text in " + text.Count(o.Erased, "event") + "; it is hidden here, and `dipper quarantine show` has it for now"
		notices = append(notices, SyncNotice{Time: now, Kind: "erased", Message: message})
	}
	if len(o.Kept) > 0 {
		notices = append(notices, SyncNotice{Time: now, Kind: "altered", Message: "altered or removed on the remote, and kept here as it was: " + some(o.Kept)})
	}
	if len(o.Ignored) > 0 {
		notices = append(notices, SyncNotice{Time: now, Kind: "ignored", Message: "on the remote but no file of events, so left in the history only: " + some(o.Ignored)})
	}
	return notices
}

// Unsent counts the events that the remote is not known to have.
func (p *Project) Unsent(ctx context.Context, l SyncRecord) (int, error) {
	return View(ctx, p, func(v *index.View) (int, error) { return v.CountEventsAfter(l.Head), nil })
}

// Ahead reports whether the store has commits that the remote is not known to have.
func (p *Project) Ahead(l SyncRecord) bool {
	head, err := p.Store.Head()
	return err == nil && head != l.Head
}
