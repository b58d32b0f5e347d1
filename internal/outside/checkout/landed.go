package checkout

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// IsAncestor reports whether the history of tip holds a commit. It is false for
// a commit that this repository lacks.
func (c Checkout) IsAncestor(ctx context.Context, commit, tip string) bool {
	_, err := c.Git().Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// HoldsWorkOf reports whether HEAD has all that a commit and its history
// changed: merged, rebased, or squashed into one commit.
func (c Checkout) HoldsWorkOf(ctx context.Context, commit string) bool {
	base := c.CommonAncestor(ctx, commit, "HEAD")
	if base == "" {
		return false
	}
	if base == commit {
		return true
	}
	unmatched, err := c.Git().Line(ctx, "rev-list", "--cherry-pick", "--right-only", "--no-merges", "--max-count=1", "HEAD..."+commit, "--")
	if err == nil && unmatched == "" {
		return true
	}

	// A squash leaves each file as the work left it, whatever later commits do.
	wanted, err := c.fileVersions(ctx, "diff-tree", "-r", base, commit)
	if err != nil {
		return false
	}
	reached, err := c.fileVersions(ctx, "log", "--format=", "--no-show-signature", "--max-count=2000", base+"..HEAD")
	if err != nil {
		return false
	}
	slices.Sort(reached)
	return !slices.ContainsFunc(wanted, func(version string) bool {
		_, found := slices.BinarySearch(reached, version)
		return !found
	})
}

// fileVersions runs a command that lists changes, and returns "OBJECT PATH" for
// what each changed file became.
func (c Checkout) fileVersions(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.Git().Run(ctx, append(args, "--raw", "-z", "--no-abbrev", "--no-renames", "--")...)
	var versions []string
	for change := range slices.Chunk(gitcmd.Fields(out), 2) {
		// A change is ":MODE MODE OBJECT OBJECT STATUS", and then its path.
		if facts := strings.Fields(change[0]); len(facts) == 5 && len(change) == 2 {
			versions = append(versions, facts[3]+" "+change[1])
		}
	}
	return versions, err
}

// CommonAncestor returns the latest commit that two histories share, or "".
func (c Checkout) CommonAncestor(ctx context.Context, a, b string) string {
	base, _ := c.Git().Line(ctx, "merge-base", "--end-of-options", a, b)
	return base
}
