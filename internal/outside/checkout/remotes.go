package checkout

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// Locations returns every URL and absolute path at which the repository's code
// lies: its own folders, and its remotes, both as written and as git rewrites them.
func (c Checkout) Locations(ctx context.Context) ([]string, error) {
	common, err := c.Git().Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	written, err := c.Git().Run(ctx, "config", "-z", "--get-regexp", `^remote\..*\.(push)?url$`)
	if err != nil && !gitcmd.Exited(err, 1) {
		return nil, err
	}
	rewritten, err := c.Git().Line(ctx, "remote", "--verbose")
	if err != nil {
		return nil, err
	}

	locations := []string{c.Top, common}
	add := func(location string) {
		if !strings.Contains(location, ":") && !filepath.IsAbs(location) {
			location = filepath.Join(c.Top, location)
		}
		locations = append(locations, location)
	}
	for _, setting := range gitcmd.Fields(written) {
		_, location, _ := strings.Cut(setting, "\n")
		add(location)
	}
	for line := range strings.Lines(rewritten) {
		_, rest, _ := strings.Cut(line, "\t")
		if end := strings.LastIndex(rest, " ("); end > 0 {
			add(rest[:end])
		}
	}
	return locations, nil
}
