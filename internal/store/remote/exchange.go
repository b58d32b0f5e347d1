package remote

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// A Request asks for one exchange of a project with a remote.
type Request struct {
	ProjectID string
	// Describe returns the project's label. It is asked only when one is sent,
	// and so after any erasure of the project's name has arrived.
	Describe func() Project
	// Known is the Position of the last Outcome from this remote, if there was one.
	Known Position
	// Send is false to fetch and merge only.
	Send bool
	// Mirror is a disposable folder for the parcels of an encrypted remote.
	Mirror string
	// Keeper is called on if the remote has erased text.
	Keeper gitstore.Keeper
	// Now dates a merge.
	Now func() time.Time
	// Progress, if it is set, is given each line of git's meters.
	Progress func(line string)
}

// A Position is where a project's branch on a remote stood when it was last seen.
type Position struct {
	// Head is the latest commit there, all of whose events the store holds. It
	// is empty if the remote has no branch for the project.
	Head string `json:"head"`
	// Parcel is what the branch of an encrypted remote points to: the parcel that holds Head.
	Parcel string `json:"parcel,omitempty"`
}

// An Outcome is what an exchange did, as far as it got.
type Outcome struct {
	Position
	// Current is true if the store came to hold all that the remote had.
	Current bool
	// Sent lists the files that the remote gained.
	Sent []string
	// Merged sums up what arrived. It is Rewound if the branch was deleted, too.
	gitstore.Merged
}

type exchange struct {
	// conn runs git in the local store, or for an encrypted remote in the mirror.
	*conn
	local *gitstore.Store
	Request
	Outcome
}

// Exchange merges the remote's branch into store and, if asked, makes the
// branch hold all that store does. Run one at a time on a store; writes may go
// on beside it. The Outcome holds even with an error.
func (r Remote) Exchange(ctx context.Context, store *gitstore.Store, req Request) (Outcome, error) {
	// A store that was put back from a backup may lack what was known.
	if _, err := store.Diff(ctx, req.Known.Head, req.Known.Head); err != nil && ctx.Err() == nil {
		req.Known = Position{}
	}
	x := &exchange{local: store, Request: req, Outcome: Outcome{Position: req.Known}}
	if !r.Encrypted {
		x.conn = r.dial(store)
		err := x.run(ctx)
		return x.Outcome, err
	}
	if r.Key == "" {
		return x.Outcome, r.KeyMissing()
	}
	err := x.runThroughMirror(ctx, r)
	if errors.Is(err, gitstore.ErrDamaged) || fault.Is(err, fault.CodeDamaged) {
		// The damage may be the mirror's.
		if os.RemoveAll(req.Mirror) == nil {
			err = x.runThroughMirror(ctx, r)
		}
	}
	return x.Outcome, err
}

func (x *exchange) runThroughMirror(ctx context.Context, r Remote) error {
	mirror, err := openMirror(x.Mirror)
	if err != nil {
		return err
	}
	defer mirror.Close()
	x.conn = r.dial(mirror)
	err = x.run(ctx)
	if err == nil && mirror.Untidy() {
		_ = mirror.Pack(ctx) // The next exchange tries again.
	}
	return err
}

func (x *exchange) run(ctx context.Context) error {
	x.progress = x.Progress
	head, err := x.local.Head()
	// A push that is taken proves that there was nothing to fetch, so it goes first.
	if err == nil && (!x.Send || head == x.Head) {
		err = x.receive(ctx)
	}
	if err == nil && x.Send {
		err = x.deliver(ctx)
	}
	return err
}

// fetchHead brings the project's commits into the local store's objects.
func (x *exchange) fetchHead(ctx context.Context) (Position, error) {
	tip, err := x.fetchRef(ctx, branchPrefix+x.ProjectID)
	if err != nil || tip == "" || !x.Encrypted {
		return Position{Head: tip}, err
	}
	head, err := x.unwrap(ctx, tip)
	return Position{Head: head, Parcel: tip}, err
}

// stillHasErased reports whether the remote stands where it stood before an
// erasure here. A fetch would then bring all of the old history, and nothing new.
func (x *exchange) stillHasErased(ctx context.Context) bool {
	if x.Head == "" || x.local.Holds(ctx, x.Head) || !x.local.Supersedes(ctx, x.Head) {
		return false
	}
	ref := branchPrefix + x.ProjectID
	listing, _ := x.transfer(ctx, []string{"ls-remote", "--heads"}, ref) // The fetch tells of a failure.
	return strings.TrimSpace(listing) == cmp.Or(x.Parcel, x.Head)+"\t"+ref
}

func (x *exchange) receive(ctx context.Context) error {
	if x.stillHasErased(ctx) {
		x.Current = true
		return nil
	}
	defer x.forgetFetches()
	theirs, err := x.fetchHead(ctx)
	switch {
	case err != nil:
		return err
	case theirs.Head == "":
		x.Rewound = x.Rewound || x.Head != ""
	default:
		m, err := x.local.Merge(ctx, gitstore.Arrival{Commit: theirs.Head, ProjectID: x.ProjectID, Previous: x.Head, Keeper: x.Keeper}, x.Now())
		if fault.Is(err, fault.CodeStoreFormat) {
			return x.blameKey(ctx, err) // Parcels look like a newer format.
		}
		if err != nil {
			return x.explain(err)
		}
		x.Added = append(x.Added, m.Added...)
		x.Ignored = append(x.Ignored, m.Ignored...)
		x.Kept = append(x.Kept, m.Kept...)
		x.Rewound = x.Rewound || m.Rewound
		x.Erased += m.Erased
	}
	x.Position, x.Current = theirs, true
	return nil
}

// deliver pushes until the remote has the head. Losing a race means that
// another machine got through, so it is worth many more tries than a refusal.
func (x *exchange) deliver(ctx context.Context) error {
	const mostTries, mostRefusals = 40, 3
	for tries, refusals := 1, 0; ; tries++ {
		head, err := x.local.Head()
		if err != nil || head == x.Head {
			return err
		}
		before := x.Head
		failure := x.send(ctx, head)
		if failure == nil || ctx.Err() != nil || isFinal(failure) {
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
		case !rejected && x.Head != "" && x.local.Descends(ctx, x.Head, head):
			x.noteSent(ctx, before, head)
			continue
		}
		if !rejected || tries >= mostTries || refusals == mostRefusals {
			return failure
		}
	}
}

// isFinal reports whether a fetch is bound to fail as a push did.
func isFinal(failure error) bool {
	final := []fault.Code{fault.CodeTimeout, fault.CodeGhHangs, fault.CodeNoKey, fault.CodeBadKey}
	return slices.ContainsFunc(final, func(code fault.Code) bool { return fault.Is(failure, code) })
}

// pause waits for a random time, so that machines that collided do not again.
func pause(ctx context.Context, tries int) {
	select {
	case <-ctx.Done():
	case <-time.After(rand.N(25 * time.Millisecond << min(tries, 6))):
	}
}

// Copy fetches all of a project's commits into an empty store, and moves no
// head. If the remote lacks the project, there is nothing to fetch.
func (r Remote) Copy(ctx context.Context, into *gitstore.Store, projectID string, progress func(line string)) error {
	x := &exchange{conn: r.dial(into), local: into, Request: Request{ProjectID: projectID}}
	if r.Encrypted {
		if r.Key == "" {
			return r.KeyMissing()
		}
		scratch, done, err := r.dialScratch()
		if err != nil {
			return err
		}
		defer done()
		x.conn = scratch
	}
	x.progress = progress
	_, err := x.fetchHead(ctx)
	return err
}
