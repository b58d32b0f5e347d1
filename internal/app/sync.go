package app

import (
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sync"
)

// A Transfer is the part that every request to move a project has.
type Transfer struct {
	// Progress, if it is set, is given each line of git's meters.
	Progress func(line string) `json:"-"`
}

// Synced is what an exchange with the remote did.
type Synced struct {
	ProjectID string `json:"projectId"`
	Remote    string `json:"remote"`
	// Sent, Received and Unsynced count events.
	Sent     int `json:"sent"`
	Received int `json:"received"`
	Unsynced int `json:"unsynced"`
	// Conflicts lists the first of those that are new, and ConflictsTotal counts them.
	Conflicts      []InboxItem  `json:"conflicts"`
	ConflictsTotal int          `json:"conflictsTotal"`
	Notices        []SyncNotice `json:"notices"`
}

// SyncNow fetches, merges and pushes, however the last try went.
func (a *App) SyncNow(ctx context.Context, req Transfer) (Synced, error) {
	return opened(ctx, a, func(p *project) (Synced, error) {
		r, err := p.remote()
		if err != nil {
			return Synced{}, err
		}
		return p.syncWith(ctx, r, req)
	})
}

// Share uploads the project to this machine's remote. From then on it syncs by itself.
func (a *App) Share(ctx context.Context, req Transfer) (Synced, error) {
	return opened(ctx, a, func(p *project) (Synced, error) {
		r, err := a.connected()
		if err == nil {
			err = apartFromCode(ctx, p.checkout, r)
		}
		if err != nil {
			return Synced{}, err
		}
		synced, err := p.syncWith(ctx, r, req)
		if err != nil {
			return Synced{}, err
		}
		return synced, p.dir.consent().Write(consent{r.URL})
	})
}

func (p *project) syncWith(ctx context.Context, r sync.Remote, req Transfer) (Synced, error) {
	type standing struct {
		conflicts []index.Waiting
		problems  []index.Problem
	}
	stand := func(v *index.View) (standing, error) {
		problems, _ := v.Problems(index.Page{})
		return standing{v.Conflicts(), problems}, nil
	}
	before, err := view(ctx, p, stand)
	if err != nil {
		return Synced{}, err
	}
	o, err := p.exchange(ctx, r, course{send: true, progress: req.Progress})
	if err != nil {
		p.warnOf(o)
		return Synced{}, fault.From(err)
	}
	if p.wantsUpkeep() {
		p.detach()
	}
	return view(ctx, p, func(v *index.View) (Synced, error) {
		after, _ := stand(v)
		conflicts := newIn(after.conflicts, before.conflicts)
		notices := noticesOf(o, p.now())
		for _, problem := range pageOf(newIn(after.problems, before.problems), Paging{Limit: new(few)}) {
			notices = append(notices, SyncNotice{p.now(), "unusable", problem.String()})
		}
		return Synced{
			ProjectID: p.id, Remote: r.URL, Sent: v.CountEventsIn(o.Sent), Received: v.CountEventsIn(o.Added), Unsynced: v.CountEventsAfter(o.Head),
			Conflicts: each(pageOf(conflicts, Paging{}), inboxItem), ConflictsTotal: len(conflicts), Notices: notices,
		}, nil
	})
}

// newIn returns those of after that are not in before.
func newIn[T comparable](after, before []T) []T {
	old := make(map[T]bool, len(before))
	for _, item := range before {
		old[item] = true
	}
	return slices.DeleteFunc(after, func(item T) bool { return old[item] })
}

// A SyncStatus is how a project stands with its remote, as far as this machine knows.
type SyncStatus struct {
	ProjectID string `json:"projectId"`
	Shared    bool   `json:"shared"`
	// Remote is this machine's, whether or not the project is shared with it.
	Remote   *string `json:"remote"`
	Offline  bool    `json:"offline"`
	Unsynced int     `json:"unsynced"`
	// LastFetch is when this machine last held all that the remote did.
	LastFetch   *time.Time `json:"lastFetch"`
	LastSuccess *time.Time `json:"lastSuccess"`
	// LastFailure is null once a later sync has succeeded.
	LastFailure *SyncFailure `json:"lastFailure"`
	// RetryAt is when automatic sync ends its pause, if it is in one.
	RetryAt *time.Time   `json:"retryAt"`
	Notices []SyncNotice `json:"notices"`
}

// SyncStatus tells how the project stands with its remote, without the network.
func (a *App) SyncStatus(ctx context.Context, req struct{}) (SyncStatus, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (SyncStatus, error) {
		s := SyncStatus{ProjectID: p.id, Remote: orNull(a.remoteFile().Recall().URL), Offline: a.Sync.Offline, Notices: []SyncNotice{}}
		r, err := p.remote()
		if isUnshared(err) {
			return s, nil
		}
		l := p.ledger(r)
		s.Shared, s.Unsynced, s.LastFailure, s.Notices = true, v.CountEventsAfter(l.Head), l.Failure, listed(l.notices(p.Now()))
		if !l.Seen.IsZero() {
			s.LastFetch = &l.Seen
		}
		if !l.Success.IsZero() {
			s.LastSuccess = &l.Success
		}
		if l.pausing(p.Now()) {
			s.RetryAt = &l.RetryAt
		}
		return s, err
	})
}
