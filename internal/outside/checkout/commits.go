package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
)

// Resolve returns the full id of each of revisions. Every one that names no
// commit is reported.
func (c Checkout) Resolve(ctx context.Context, revisions []string) ([]string, error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	// On standard input, a revision cannot be taken for an option.
	var in strings.Builder
	for _, r := range revisions {
		in.WriteString(text.Line(r, 300) + "^{commit}\n")
	}
	out, err := c.Git().Feed(ctx, strings.NewReader(in.String()), "cat-file", "--batch-check=%(objectname)")
	lines := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(out) == 0 && err != nil && len(revisions) > 1 {
		return nil, err
	}

	var ids, problems []string
	for i, r := range revisions {
		if i >= len(lines) || lines[i] == "" || strings.Contains(lines[i], " ") {
			problems = append(problems, fmt.Sprintf("commit %q does not exist in this repository", text.Clip(r, 80)))
		} else if !slices.Contains(ids, lines[i]) {
			ids = append(ids, lines[i])
		}
	}
	if err := fault.Invalid(problems, "find the right one with `git log --oneline`"); err != nil {
		return ids, err
	}
	return ids, nil
}

// Pushed reports whether a remote-tracking branch holds HEAD. It asks no remote.
func (c Checkout) Pushed(ctx context.Context) bool {
	unpushed, err := c.Git().Line(ctx, "rev-list", "--max-count=1", "HEAD", "--not", "--remotes", "--")
	return err == nil && unpushed == ""
}

// RootCommits returns the first commits of HEAD's history. It returns none
// where they are unknown: before the first commit, and in a shallow clone.
func (c Checkout) RootCommits(ctx context.Context) []string {
	if shallow, err := c.Git().Line(ctx, "rev-parse", "--is-shallow-repository"); err != nil || shallow != "false" {
		return nil
	}
	roots, _ := c.Git().Line(ctx, "rev-list", "--max-parents=0", "HEAD", "--")
	return strings.Fields(roots)
}
