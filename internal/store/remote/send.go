package remote

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
)

// send offers head as the project's branch, on the lease that the branch is
// where it was last seen. So a push never lands on a remote that was emptied or
// changed unseen, and may have been encrypted meanwhile.
func (x *exchange) send(ctx context.Context, head string) error {
	u := update{ref: branchPrefix + x.ProjectID, from: x.Head, to: head}
	var err error
	switch {
	case x.Head == "":
		err = x.prepareFirst(ctx, &u)
	case x.local.Descends(ctx, head, x.Head):
	case x.local.Supersedes(ctx, x.Head):
		u.replaces = true
		// The project's name may be among what was erased.
		err = x.addLabel(ctx, &u, "+")
	default:
		err = x.behind()
	}
	if err == nil && x.Encrypted {
		err = x.seal(ctx, &u)
	}
	if err != nil {
		return err
	}
	moved, err := x.push(ctx, u)
	if err != nil {
		return err
	}
	if moved {
		x.noteSent(ctx, x.Head, head)
	}
	x.Position, x.Current = Position{Head: head}, true
	if x.Encrypted {
		x.Parcel = u.to
		_ = x.store.NoteLastParcel(u.to) // Without it, the next fetch only brings more.
	}
	return nil
}

// behind is the refusal that makes deliver fetch before it tries again.
func (x *exchange) behind() error {
	return fault.Environment(fault.CodeRejected, "%s has changed since it was last fetched", x.URL).WithHint("run `dipper sync`")
}

// prepareFirst sees to it that the remote is encrypted if and only if this
// machine takes it to be, before a project goes there for the first time.
func (x *exchange) prepareFirst(ctx context.Context, u *update) error {
	found, err := x.survey(ctx)
	if err != nil {
		return err
	}
	if err := x.checkKey(ctx, found); err != nil {
		return err
	}
	if slices.Contains(found.projects, x.ProjectID) {
		return x.behind()
	}
	if x.Encrypted && !found.sealed && len(found.projects) == 0 {
		if err := x.pushSeal(ctx); err != nil {
			return err
		}
	}
	return x.addLabel(ctx, u, "")
}

// addLabel sends the project's label along. With force, "+", it replaces the one there.
func (x *exchange) addLabel(ctx context.Context, u *update, force string) error {
	label, err := x.label(ctx, x.Describe())
	u.further = append(u.further, force+label)
	return err
}

// seal turns an update of commits into one of parcels. A new generation starts a new chain.
func (x *exchange) seal(ctx context.Context, u *update) (err error) {
	known, previous := x.Head, x.Parcel
	if u.replaces {
		known, previous = "", ""
	} else if known != "" && !x.store.Holds(ctx, previous) {
		return x.behind() // The mirror was thrown away.
	}
	u.from = x.Parcel
	u.to, err = x.wrap(ctx, u.to, known, previous)
	return err
}

func (x *exchange) noteSent(ctx context.Context, from, to string) {
	diff, _ := x.local.Diff(context.WithoutCancel(ctx), from, to) // The push stands, counted or not.
	x.Sent = append(x.Sent, diff.Paths()...)
}
