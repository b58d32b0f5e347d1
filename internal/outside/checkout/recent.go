package checkout

import (
	"context"
	"fmt"
	"strings"
)

// A Touch is a commit, with those of the files asked about that it changed.
type Touch struct {
	Commit string
	Files  []string
}

// RecentChanges returns, newest first, up to limit commits that changed some files or
// folders. It looks only at the latest so many commits of HEAD, so that a file
// which seldom changes costs no walk through a long history.
func (c Checkout) RecentChanges(ctx context.Context, paths []string, latest, limit int) ([]Touch, error) {
	var commits strings.Builder
	err := c.lines(ctx, "", func(id string) bool {
		commits.WriteString(id + "\n")
		return true
	}, "rev-list", "--no-merges", "--ignore-missing", fmt.Sprint("--max-count=", latest), "HEAD", "--")
	if err != nil || commits.Len() == 0 {
		return nil, err
	}
	var touches []Touch
	err = c.lines(ctx, commits.String(), func(line string) bool {
		// No path starts with a slash.
		if id, opens := strings.CutPrefix(line, "/"); opens {
			touches = append(touches, Touch{Commit: id})
		} else if line != "" && len(touches) > 0 {
			last := &touches[len(touches)-1]
			last.Files = append(last.Files, unquote(line))
		}
		return len(touches) <= limit
	}, append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-renames", "--name-only", "--format=/%H", "--"}, paths...)...)
	return touches[:min(len(touches), limit)], err
}
