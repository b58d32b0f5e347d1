package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// An Arrival is a commit that has been fetched into the store's objects.
type Arrival struct {
	Commit string
	// ProjectID is the project that it must belong to.
	ProjectID string
	// Previous is the commit that last came from the same place, if any did.
	Previous string
	// Keeper is needed if the arrival turns out to be of another generation.
	Keeper
}

// Merged tells what a merge made of an Arrival. Each list holds paths.
type Merged struct {
	// Added is the files of events that are new here.
	Added []string
	// Ignored is what is no file of events. It stays in the history only.
	Ignored []string
	// Kept is what the arrival had altered or removed. Ours stand.
	Kept []string
	// Rewound is true if the arrival does not descend from Previous.
	Rewound bool
	// Erased counts the events here that lost text, since the arrival had erased it.
	Erased int
}

// Merge makes the head a descendant of both itself and the arrival, with the
// files of both. It makes a commit only where neither will do as it is.
//
// An arrival of another generation gives its events and not its history, and
// leaves the store Unpurged. Text that either side has erased stays erased.
func (s *Store) Merge(ctx context.Context, a Arrival, now time.Time) (Merged, error) {
	head, err := s.Head()
	if err != nil {
		return Merged{}, err
	}
	if s.Supersedes(ctx, a.Commit) {
		return Merged{}, s.markUnpurged() // Fetching it has brought its text back.
	}
	base, err := s.mergeBase(ctx, head, a.Commit)
	if err != nil {
		return Merged{}, err
	}
	if !s.Holds(ctx, a.Previous) {
		a.Previous = ""
	}
	rewound := a.Previous != "" && a.Previous != base && !s.Descends(ctx, a.Commit, a.Previous)
	if base == a.Commit {
		return Merged{Rewound: rewound}, nil
	}
	if err := s.admit(ctx, a, head); err != nil {
		return Merged{}, err
	}
	// A history that starts again in order to erase has not gone back.
	arrived := s.generationOf(ctx, a.Commit)
	renewed := !s.generationOf(ctx, a.Previous).Covers(arrived)
	if rewound {
		a.Previous = ""
	}

	merged, err := s.mergeWithin(ctx, a, head, base, now)
	if errors.Is(err, errOtherGeneration) {
		merged, err = s.mergeAcross(ctx, a, now)
	}
	if err != nil {
		return Merged{}, err
	}
	merged.Rewound = rewound && !renewed
	return merged, nil
}

// generationOf returns none for a commit whose header cannot be read.
func (s *Store) generationOf(ctx context.Context, commit string) erasure.Generation {
	if commit == "" {
		return nil
	}
	h, _ := s.Header(ctx, commit)
	return h.Erasures
}

// mergeWithin merges an arrival of the head's own generation. base is their common ancestor.
func (s *Store) mergeWithin(ctx context.Context, a Arrival, head, base string, now time.Time) (Merged, error) {
	var u *union
	var origins origins
	merge := func(w *Writer) error {
		generation := s.generationOf(ctx, w.head)
		if w.head != "" && !slices.Equal(generation, s.generationOf(ctx, a.Commit)) {
			return errOtherGeneration
		}
		u = &union{commit: w.newCommit(), origins: origins}
		top, theirs, err := u.roots(ctx, a)
		switch {
		case err != nil:
			return fmt.Errorf("merge %s: %w", a.Commit, err)
		case len(u.disputed) > 0 && origins == nil:
			return errDisputed
		case u.erasedApart && len(generation) > 0:
			return errOtherGeneration
		case w.head == base && top == theirs:
			return w.advance(ctx, a.Commit, nil)
		}
		u.merged = a.Commit
		return u.seal(ctx, top, "merge", now)
	}
	// Tracing reads the whole history, so writers do not wait for it.
	err := s.Write(ctx, merge)
	if errors.Is(err, errDisputed) {
		origins, err = s.trace(ctx, u.disputed, head, a.Commit)
		if err == nil {
			err = s.Write(ctx, merge)
		}
	}
	if err != nil {
		return Merged{}, err
	}
	return u.Merged, nil
}

var (
	errDisputed        = errors.New("a file has two contents")
	errOtherGeneration = errors.New("the two have not erased the same text")
)

// admit refuses another project's commit, and a newer format on either side. A header that is only
// missing or garbled is restored like any other file, if there is one here.
func (s *Store) admit(ctx context.Context, a Arrival, head string) error {
	if ours, err := s.Header(ctx, head); ours.Format > firstFormat && err != nil {
		return err
	}
	h, err := s.Header(ctx, a.Commit)
	switch {
	case h.Format > firstFormat && err != nil:
		return err
	case h.ProjectID != "" && h.ProjectID != a.ProjectID:
		return fault.Environment(fault.CodeForeignBranch, "the remote's branch for project %s holds another project", a.ProjectID).
			WithHint("delete that branch on the remote, then run `dipper sync` on a machine that has the project")
	case head == "" && (err != nil || h.ProjectID == ""):
		return fault.Environment(fault.CodeForeignBranch, "the remote's branch for project %s has no sound %s", a.ProjectID, headerFile).
			WithHint("run `dipper sync` on a machine that has the project, which restores it")
	}
	return nil
}

// mergeBase returns a latest common ancestor of two commits, or "" if they have none.
func (s *Store) mergeBase(ctx context.Context, a, b string) (string, error) {
	if a == "" || a == b {
		return a, nil
	}
	base, err := gitcmd.Store(s.dir).Line(ctx, "merge-base", a, b)
	if gitcmd.Exited(err, 1) {
		return "", nil
	}
	return base, err
}

// Descends reports whether commit is known to be ancestor or to come after it.
func (s *Store) Descends(ctx context.Context, commit, ancestor string) bool {
	// A deadline that is meant for the network must not turn into a no.
	base, err := s.mergeBase(context.WithoutCancel(ctx), commit, ancestor)
	return err == nil && base == ancestor
}
