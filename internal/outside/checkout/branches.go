package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/rules/journey"
)

// BranchOf returns a branch that holds a commit: the current one if it does,
// else the expected one, else a local one, else a remote one. It is empty if none does.
func (c Checkout) BranchOf(ctx context.Context, id, expected string) (string, error) {
	found := ""
	for _, refs := range []string{"refs/heads", "refs/remotes"} {
		err := c.lines(ctx, "", func(line string) bool {
			name, current := strings.CutPrefix(strings.TrimPrefix(line, " "), "*")
			if current || name == expected || name == "origin/"+expected || found == "" && !strings.HasSuffix(name, "/HEAD") {
				found = name
			}
			return !current
		}, "for-each-ref", "--contains="+id, "--format=%(HEAD)%(refname:lstrip=2)", refs)
		if err != nil || found != "" {
			return found, err
		}
	}
	return "", nil
}

func trunkNames() []string { return []string{"main", "master", "develop", "trunk"} }

// IsTrunk reports whether a branch has one of the usual names of a main line.
func IsTrunk(branch string) bool { return slices.Contains(trunkNames(), branch) }

// SinceTrunk returns the commits that tip, on the given branch, adds to the
// repository's main line, and the commit to which it adds them: what a squash
// merge of the branch would take. It returns none if they are too many for a range.
func (c Checkout) SinceTrunk(ctx context.Context, tip, branch string) (base string, commits []string, err error) {
	trunks := []string{"refs/remotes/origin/HEAD"}
	for _, name := range trunkNames() {
		trunks = append(trunks, "refs/remotes/origin/"+name)
		if name != branch {
			trunks = append(trunks, "refs/heads/"+name)
		}
	}
	var bases []string
	args := append([]string{"rev-list", "--ignore-missing", "--boundary", fmt.Sprint("--max-count=", journey.MostInRange+1), tip, "--not"}, trunks...)
	err = c.lines(ctx, "", func(line string) bool {
		if id, ok := strings.CutPrefix(line, "-"); ok {
			bases = append(bases, id)
		} else {
			commits = append(commits, line)
		}
		return true
	}, append(args, "--")...)
	if err != nil || len(bases) == 0 || len(commits) > journey.MostInRange {
		return "", nil, err
	}
	if len(bases) > 1 {
		// The trunk was merged in along the way, and its latest commit is the base.
		latest, err := c.Git().Line(ctx, append([]string{"merge-base", "--independent"}, bases...)...)
		bases = strings.Fields(latest)
		if err != nil || len(bases) != 1 {
			return "", nil, err
		}
	}
	return bases[0], commits, nil
}
