package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/sync"
	"github.com/dipper/dipper/internal/text"
)

// remoteFile holds this machine's remote.
func (a *App) remoteFile() local.File[sync.Remote] {
	return local.At[sync.Remote](a.Root, "remote.json")
}

// A consent names the remote that a project was shared with, or attached from.
// It syncs with no other, so connecting elsewhere uploads nothing by itself.
type consent struct {
	URL string `json:"url"`
}

func (h home) consent() local.File[consent] { return local.At[consent](h.local("shared.json")) }

// connected returns this machine's remote, or an error if it has none.
func (a *App) connected() (sync.Remote, error) {
	r, err := a.remoteFile().Read()
	switch {
	case err != nil:
		return r, fault.Environment("bad-settings", "%w", err).WithHint("run `dipper connect` again")
	case r.URL == "":
		return r, fault.Usage(codeNoRemote, "this machine has no memory remote").
			WithHint("run `dipper connect OWNER/REPO --create` for a new one on GitHub, or `dipper connect URL`")
	}
	return r, nil
}

const (
	codeNoRemote  = "no-remote"
	codeNotShared = "not-shared"
)

// remote returns the remote that the project syncs with. If it has none, the
// error is one that isUnshared.
func (p *project) remote() (sync.Remote, error) {
	given, err := p.dir.consent().Read()
	if err != nil {
		return sync.Remote{}, fault.Environment("bad-settings", "%w", err).WithHint("run `dipper share` again")
	}
	if given.URL == "" {
		return sync.Remote{}, fault.Usage(codeNotShared, "this project is not shared").
			WithHint("set a remote with `dipper connect`, if you have not, then run `dipper share`")
	}
	r, err := p.connected()
	if err == nil && r.URL != given.URL {
		err = fault.Usage(codeNotShared, "this project was shared with %s, and this machine's remote is now %s", given.URL, r.URL).
			WithHint("run `dipper share` to send it there, or connect to the first again")
	}
	return r, err
}

func isUnshared(err error) bool { return fault.Is(err, codeNoRemote) || fault.Is(err, codeNotShared) }

// A SyncFailure is why an exchange with the remote did not finish.
type SyncFailure struct {
	Time    time.Time `json:"time"`
	Code    string    `json:"code"`
	Message string    `json:"message"`
	Hint    string    `json:"hint"`
}

// A SyncNotice tells of something on the remote that Dipper did not put there.
type SyncNotice struct {
	Time time.Time `json:"time"`
	// Kind is rewound, altered, ignored or unusable.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// A ledger is what this machine remembers of its exchanges with a remote. It is
// safe to forget: the next exchange finds it all out again.
type ledger struct {
	URL string `json:"url"`
	// Head is the remote's latest commit as last seen.
	Head string `json:"head"`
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

func (p *project) ledgerFile() local.File[ledger] { return local.At[ledger](p.dir.local("sync.json")) }

func (p *project) ledger(r sync.Remote) ledger {
	if l := p.ledgerFile().Recall(); l.URL == r.URL {
		return l
	}
	return ledger{URL: r.URL}
}

// pausing reports whether automatic sync should leave the remote alone. A clock
// that has been set back ends the pause.
func (l ledger) pausing(now time.Time) bool {
	return l.Failure != nil && now.Before(l.RetryAt) && !now.Before(l.Failure.Time)
}

// notices returns those of the last week.
func (l ledger) notices(now time.Time) []SyncNotice {
	return slices.DeleteFunc(slices.Clone(l.Notices), func(n SyncNotice) bool { return now.Sub(n.Time) > 7*24*time.Hour })
}

// enter records an exchange that began at the given time.
func (l *ledger) enter(began, now time.Time, sending bool, o sync.Outcome, err error) {
	const (
		firstPause, longestPause = 30 * time.Second, 5 * time.Minute
		mostNotices              = 10
	)
	l.Head, l.Notices = o.Head, append(l.notices(now), noticesOf(o, now)...)
	l.Notices = l.Notices[max(0, len(l.Notices)-mostNotices):]
	if o.Current {
		l.Seen = began
	}
	switch {
	case errors.Is(err, context.Canceled):
	case err != nil:
		f := fault.From(err)
		l.Failure, l.PushOnly = &SyncFailure{now, f.Code, f.Message, f.Hint}, o.Current
		l.RetryAt = now.Add(min(longestPause, firstPause<<min(l.Failures, 8)))
		if limit, ok := errors.AsType[sync.RateLimit](err); ok && limit.Until.After(l.RetryAt) {
			l.RetryAt = now.Add(min(time.Hour, limit.Until.Sub(now)))
		}
		l.Failures++
	case sending || !l.PushOnly:
		l.Success, l.Failure, l.PushOnly, l.Failures, l.RetryAt = now, nil, false, 0, time.Time{}
	}
}

func noticesOf(o sync.Outcome, now time.Time) []SyncNotice {
	some := func(paths []string) string {
		const most = 5
		named := strings.Join(each(paths[:min(len(paths), most)], func(p string) string { return text.Line(p, 128) }), ", ")
		if len(paths) > most {
			named += fmt.Sprintf(" and %d more", len(paths)-most)
		}
		return named
	}
	notices := []SyncNotice{}
	if o.Rewound {
		notices = append(notices, SyncNotice{now, "rewound", "the remote was rewound or emptied; nothing is lost here, and what it lacks is sent again"})
	}
	if len(o.Kept) > 0 {
		notices = append(notices, SyncNotice{now, "altered", "altered or removed on the remote, and kept here as it was: " + some(o.Kept)})
	}
	if len(o.Ignored) > 0 {
		notices = append(notices, SyncNotice{now, "ignored", "on the remote but no file of events, so left in the history only: " + some(o.Ignored)})
	}
	return notices
}

func (p *project) lockSync(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(p.dir.local(), disk.DirMode); err != nil {
		return nil, err
	}
	return disk.Lock(ctx, p.dir.local("sync.lock"))
}

// A course is how one exchange is to go.
type course struct {
	// send is false to fetch only.
	send bool
	// progress may be nil.
	progress func(string)
	// needless, if it is set, is asked once this call's turn has come: the
	// exchange that it waited for may have done the work.
	needless func(ledger) bool
}

// exchange syncs with r, one process at a time, and records how it went.
func (p *project) exchange(ctx context.Context, r sync.Remote, c course) (sync.Outcome, error) {
	req := sync.Request{Project: sync.Project{ID: p.id}, Send: c.send, Now: p.Now, Progress: c.progress}
	if c.send {
		// A project that cannot be read can still be sent, without its label.
		_ = p.index.Read(ctx, func(v *index.View) error {
			about, _ := index.Projects().Get(v, p.id)
			req.Project.Name, req.Project.RootCommits = about.Name, about.RootCommits
			return nil
		})
	}
	release, err := p.lockSync(ctx)
	if err != nil {
		return sync.Outcome{}, p.explain(err)
	}
	defer release()
	l, began := p.ledger(r), p.now()
	if c.needless != nil && c.needless(l) {
		return sync.Outcome{Head: l.Head}, nil
	}
	req.Known = l.Head
	o, err := r.Exchange(ctx, p.store, req)
	err = p.explain(err)
	l.enter(began, p.now(), c.send, o, err)
	if unrecorded := p.ledgerFile().Jot(l); unrecorded != nil && err == nil {
		p.warn("the sync went through, but this machine's note of it is not saved: %v", unrecorded)
	}
	return o, err
}

// unsent counts the events that the remote is not known to have.
func (p *project) unsent(ctx context.Context, l ledger) (int, error) {
	return view(ctx, p, func(v *index.View) (int, error) { return v.CountEventsAfter(l.Head), nil })
}

// ahead reports whether the store has commits that the remote is not known to have.
func (p *project) ahead(l ledger) bool {
	head, err := p.store.Head()
	return err == nil && head != l.Head
}
