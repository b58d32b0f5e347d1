package checkout

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/lists"
)

// IsAncestor reports whether the history of tip holds a commit. It is false for
// a commit that this repository lacks.
func (c Checkout) IsAncestor(ctx context.Context, commit, tip string) bool {
	_, err := c.Git().Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// HoldsWorkOf reports whether HEAD has all that a commit and its history
// changed: merged, rebased, amended, or squashed into one commit.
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

	return c.reachedFilesOf(ctx, base, commit) || c.hasLinesOf(ctx, base, commit) || c.hasRewritesOf(ctx, base, commit)
}

// mostSearched is how many of HEAD's latest commits are searched for some work.
const mostSearched = "--max-count=2000"

// reachedFilesOf reports whether each file that changed from base to commit was
// at some time just the same in HEAD's history. That finds a squash, whatever later commits do.
func (c Checkout) reachedFilesOf(ctx context.Context, base, commit string) bool {
	wanted, err := c.fileVersions(ctx, "diff-tree", "-r", base, commit)
	return err == nil && holdsAll(c.versionsSince(ctx, base), wanted)
}

// hasLinesOf reports whether the change from base to commit could be undone in
// the index. That finds a squash into files that others have changed too.
func (c Checkout) hasLinesOf(ctx context.Context, base, commit string) bool {
	patch, err := c.Git().Run(ctx, "diff-tree", "-r", "--patch", "--binary", "--no-renames", base, commit, "--")
	if err != nil {
		return false
	}
	_, err = c.Git().Feed(ctx, bytes.NewReader(patch), "apply", "--check", "--cached", "--reverse", "-C1", "--whitespace=nowarn")
	return err == nil
}

// hasRewritesOf reports whether each commit from base to commit has one with its
// author, time and subject in HEAD's history. Those outlast an amendment, and a rebase with conflicts.
func (c Checkout) hasRewritesOf(ctx context.Context, base, commit string) bool {
	authored := func(tip string) []string {
		out, _ := c.Git().Run(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--format=%at %ae %s", mostSearched, base+".."+tip, "--")
		return gitcmd.Fields(out) // A failure lists none.
	}
	wanted := authored(commit)
	return len(wanted) > 0 && holdsAll(authored("HEAD"), wanted)
}

func holdsAll(have, wanted []string) bool {
	slices.Sort(have)
	return !slices.ContainsFunc(wanted, func(item string) bool {
		_, found := slices.BinarySearch(have, item)
		return !found
	})
}

// SampleOfWork returns the ids of what up to eight files became between two commits.
func (c Checkout) SampleOfWork(ctx context.Context, base, commit string) []string {
	const most = 8
	versions, _ := c.fileVersions(ctx, "diff-tree", "-r", "--diff-filter=d", base, commit) // The work can do without a sample.
	return blobsOf(versions[:min(len(versions), most)])
}

// CountReached counts those of blobs that a commit of HEAD's history since base has given to a file.
func (c Checkout) CountReached(ctx context.Context, base string, blobs []string) int {
	if len(blobs) == 0 || !c.IsAncestor(ctx, base, "HEAD") {
		return 0
	}
	reached := blobsOf(c.versionsSince(ctx, base))
	return len(slices.DeleteFunc(slices.Clone(blobs), func(blob string) bool { return !slices.Contains(reached, blob) }))
}

// CountLater counts the commits, other than merges, that were made on top of commit on the way to tip.
func (c Checkout) CountLater(ctx context.Context, commit, tip string) int {
	if !c.IsAncestor(ctx, commit, tip) {
		return 0
	}
	count, _ := c.Git().Line(ctx, "rev-list", "--count", "--first-parent", "--no-merges", commit+".."+tip, "--")
	later, _ := strconv.Atoi(count) // A failure counts none.
	return later
}

// versionsSince returns the fileVersions of HEAD's history since base, or none if git fails.
func (c Checkout) versionsSince(ctx context.Context, base string) []string {
	versions, _ := c.fileVersions(ctx, "log", "--format=", "--no-show-signature", mostSearched, base+"..HEAD")
	return versions
}

func blobsOf(versions []string) []string {
	return lists.Map(versions, func(version string) string {
		blob, _, _ := strings.Cut(version, " ")
		return blob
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
