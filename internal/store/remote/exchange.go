package remote

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// A Request asks for one exchange of a project with a remote.
type Request struct {
	Project Project
	// Known is the Head of the last Outcome from this remote, if there was one.
	Known string
	// Send is false to fetch and merge only.
	Send bool
	// Now dates a merge.
	Now func() time.Time
	// Progress, if it is set, is given each line of git's meters.
	Progress func(line string)
}

// An Outcome is what an exchange did, as far as it got.
type Outcome struct {
	// Head is the remote's latest commit as last seen, which the store holds.
	// It is empty if the remote has no branch for the project.
	Head string
	// Current is true if the store came to hold all that the remote had.
	Current bool
	// Sent lists the files that the remote gained.
	Sent []string
	// Merged sums up what arrived. It is Rewound if the branch was deleted, too.
	gitstore.Merged
}

type exchange struct {
	*conn
	Request
	Outcome
}

// Exchange merges the remote's branch into store and, if asked, makes the
// branch hold all that store does. Run one at a time on a store; writes may go
// on beside it. The Outcome holds even with an error.
func (r Remote) Exchange(ctx context.Context, store *gitstore.Store, req Request) (Outcome, error) {
	// A store that was put back from a backup may lack what was known.
	if _, err := store.Diff(ctx, req.Known, req.Known); err != nil && ctx.Err() == nil {
		req.Known = ""
	}
	x := &exchange{r.dial(store), req, Outcome{Head: req.Known}}
	x.progress = req.Progress
	head, err := store.Head()
	// A push that is taken proves that there was nothing to fetch, so it goes first.
	if err == nil && (!req.Send || head == req.Known) {
		err = x.receive(ctx)
	}
	if err == nil && req.Send {
		err = x.deliver(ctx)
	}
	return x.Outcome, err
}

func (x *exchange) receive(ctx context.Context) error {
	defer x.forgetFetches()
	theirs, err := x.fetchBranch(ctx, x.Project.ID)
	switch {
	case err != nil:
		return err
	case theirs == "":
		x.Rewound = x.Rewound || x.Head != ""
	default:
		m, err := x.store.Merge(ctx, gitstore.Arrival{Commit: theirs, ProjectID: x.Project.ID, Previous: x.Head}, x.Now())
		if err != nil {
			return x.explain(err)
		}
		x.Added, x.Ignored, x.Kept = append(x.Added, m.Added...), append(x.Ignored, m.Ignored...), append(x.Kept, m.Kept...)
		x.Rewound = x.Rewound || m.Rewound
	}
	x.Head, x.Current = theirs, true
	return nil
}

// deliver pushes until the remote has the head. Losing a race means that
// another machine got through, so it is worth many more tries than a refusal.
func (x *exchange) deliver(ctx context.Context) error {
	const mostTries, mostRefusals = 40, 3
	for tries, refusals := 1, 0; ; tries++ {
		head, err := x.store.Head()
		if err != nil || head == x.Head {
			return err
		}
		before := x.Head
		failure := x.send(ctx, head)
		if failure == nil || ctx.Err() != nil || fault.Is(failure, fault.CodeTimeout) || fault.Is(failure, fault.CodeGhHangs) {
			return failure
		}
		rejected := fault.Is(failure, fault.CodeRejected)
		if rejected && tries > 1 {
			pause(ctx, tries)
		}
		// Whatever kept the push out, there may be news, and it may have arrived
		// after all.
		switch err := x.receive(ctx); {
		case err != nil && rejected:
			return err
		case err != nil:
			return failure
		case x.Head == before:
			refusals++
		case !rejected && x.Head != "" && x.store.Descends(ctx, x.Head, head):
			x.noteSent(ctx, before, head)
			continue
		}
		if !rejected || tries >= mostTries || refusals == mostRefusals {
			return failure
		}
	}
}

// pause waits for a random time, so that machines that collided do not again.
func pause(ctx context.Context, tries int) {
	select {
	case <-ctx.Done():
	case <-time.After(rand.N(25 * time.Millisecond << min(tries, 6))):
	}
}

func (x *exchange) send(ctx context.Context, head string) error {
	var labels []string
	if x.Head == "" {
		label, err := x.label(ctx, x.Project)
		if err != nil {
			return err
		}
		labels = []string{label}
	}
	before, err := x.push(ctx, x.Project.ID, head, labels...)
	if err != nil {
		return err
	}
	if x.Head != "" && (before == "" || !x.store.Descends(ctx, before, x.Head)) {
		x.Rewound = true
	}
	x.noteSent(ctx, before, head)
	x.Head, x.Current = head, true
	if before == "" && labels == nil {
		// The remote was emptied, so it has lost the label too. Without one the
		// project can still be attached by its id.
		if label, err := x.label(ctx, x.Project); err == nil {
			_, _ = x.push(ctx, x.Project.ID, head, label)
		}
	}
	return nil
}

func (x *exchange) noteSent(ctx context.Context, from, to string) {
	diff, _ := x.store.Diff(context.WithoutCancel(ctx), from, to) // The push stands, counted or not.
	x.Sent = append(x.Sent, diff.Paths()...)
}

// Copy fetches all of a project's commits into an empty store, and moves no
// head. If the remote lacks the project, there is nothing to fetch.
func (r Remote) Copy(ctx context.Context, into *gitstore.Store, projectID string, progress func(line string)) error {
	c := r.dial(into)
	c.progress = progress
	_, err := c.fetchBranch(ctx, projectID)
	return err
}
