package sync

import (
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/quarantine"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/remote"
	"github.com/dipper/dipper/memory"
)

// Synced is what an exchange with the remote did.
type Synced struct {
	ProjectID string `json:"projectId"`
	Remote    string `json:"remote"`
	// Sent, Received and Unsynced count events.
	Sent     int `json:"sent"`
	Received int `json:"received"`
	Unsynced int `json:"unsynced"`
	// Conflicts lists the first of those that are new, and ConflictsTotal counts them.
	Conflicts      []cards.InboxItem `json:"conflicts"`
	ConflictsTotal int               `json:"conflictsTotal"`
	Notices        []Notice          `json:"notices"`
}

// Now fetches, merges and pushes, however the last try went.
func Now(ctx context.Context, m *memory.Memory, req memory.Transfer) (Synced, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (Synced, error) {
		r, err := p.Remote()
		if err != nil {
			return Synced{}, err
		}
		return syncWith(ctx, p, r, req)
	})
}

// Share uploads the project to this machine's remote. From then on it syncs by itself.
func Share(ctx context.Context, m *memory.Memory, req memory.Transfer) (Synced, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (Synced, error) {
		r, err := project.ConnectedRemote(m)
		if err == nil {
			err = project.ApartFromCode(ctx, p.Checkout, r)
		}
		if err != nil {
			return Synced{}, err
		}
		synced, err := syncWith(ctx, p, r, req)
		if err != nil {
			return Synced{}, err
		}
		return synced, project.ConsentFile(p.Home).Write(project.Consent{URL: r.Address()})
	})
}

func syncWith(ctx context.Context, p *project.Project, r remote.Remote, req memory.Transfer) (Synced, error) {
	type standing struct {
		conflicts []index.Waiting
		problems  []index.Problem
	}
	stand := func(v *index.View) (standing, error) {
		problems, _ := v.Problems(index.Page{})
		return standing{conflicts: v.Conflicts(), problems: problems}, nil
	}
	before, err := project.View(ctx, p, stand)
	if err != nil {
		return Synced{}, err
	}
	o, err := p.Exchange(ctx, r, project.ExchangeOptions{Send: true, Progress: req.Progress})
	if err != nil {
		p.WarnOf(o)
		return Synced{}, fault.From(err)
	}
	p.WarnUnsaved(quarantine.Expire(ctx, p))
	if p.WantsUpkeep() {
		p.StartBackground()
	}
	return project.View(ctx, p, func(v *index.View) (Synced, error) {
		after, _ := stand(v)
		conflicts := newIn(after.conflicts, before.conflicts)
		notices := project.NoticesOf(o, p.EventTime())
		for _, problem := range project.Cut(newIn(after.problems, before.problems), memory.Paging{Limit: new(project.Few)}) {
			notices = append(notices, Notice{Time: p.EventTime(), Kind: "unusable", Message: problem.String()})
		}
		return Synced{
			ProjectID: p.ID, Remote: r.URL, Sent: v.CountEventsIn(o.Sent), Received: v.CountEventsIn(o.Added), Unsynced: v.CountEventsAfter(o.Head),
			Conflicts: lists.Map(project.Cut(conflicts, memory.Paging{}), project.ShowWaiting), ConflictsTotal: len(conflicts), Notices: notices,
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

// A Status is how a project stands with its remote, as far as this machine knows.
type Status struct {
	ProjectID string `json:"projectId"`
	Shared    bool   `json:"shared"`
	// Remote is this machine's, whether or not the project is shared with it.
	Remote    *string `json:"remote"`
	Encrypted bool    `json:"encrypted"`
	Offline   bool    `json:"offline"`
	Unsynced  int     `json:"unsynced"`
	// LastFetch is when this machine last held all that the remote did.
	LastFetch   *time.Time `json:"lastFetch"`
	LastSuccess *time.Time `json:"lastSuccess"`
	// LastFailure is null once a later sync has succeeded.
	LastFailure *Failure `json:"lastFailure"`
	// RetryAt is when automatic sync ends its pause, if it is in one.
	RetryAt *time.Time `json:"retryAt"`
	Notices []Notice   `json:"notices"`
}

// ShowStatus tells how the project stands with its remote, without the network.
func ShowStatus(ctx context.Context, m *memory.Memory, req struct{}) (Status, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Status, error) {
		s := Status{ProjectID: p.ID, Remote: project.OrNull(project.RemoteFile(m).Recall().URL), Offline: m.Sync.Offline, Notices: []Notice{}}
		r, err := p.Remote()
		if project.IsUnshared(err) {
			return s, nil
		}
		l := p.SyncRecord(r)
		s.Shared = true
		s.Encrypted = r.Encrypted
		s.Unsynced = v.CountEventsAfter(l.Head)
		s.LastFailure = l.Failure
		s.Notices = lists.NonNil(l.RecentNotices(p.Now()))
		if !l.Seen.IsZero() {
			s.LastFetch = &l.Seen
		}
		if !l.Success.IsZero() {
			s.LastSuccess = &l.Success
		}
		if l.Pausing(p.Now()) {
			s.RetryAt = &l.RetryAt
		}
		return s, err
	})
}
