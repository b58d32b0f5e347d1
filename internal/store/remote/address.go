package remote

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/proc"
)

// An address is a git remote taken apart. That of a plain path has no scheme.
type address struct {
	scheme, host, port, path string
	password                 bool
}

func parseAddress(s string) address {
	// What follows the name of a remote helper is its address.
	if helper, rest, ok := strings.Cut(s, "::"); ok && !strings.ContainsAny(helper, "/[") {
		a := parseAddress(rest)
		a.scheme = cmp.Or(a.scheme, helper)
		return a
	}
	if scheme, rest, ok := strings.Cut(s, "://"); ok {
		authority, p, _ := strings.Cut(rest, "/")
		at := strings.LastIndex(authority, "@")
		u := url.URL{Host: authority[at+1:]}
		if plain, err := url.PathUnescape(p); err == nil {
			p = plain
		}
		return address{strings.ToLower(scheme), hostName(u.Hostname()), u.Port(), "/" + p, strings.Contains(authority[:at+1], ":")}
	}
	if host, p, ok := strings.Cut(s, ":"); ok && !strings.Contains(host, "/") && filepath.VolumeName(s) == "" {
		return address{scheme: "ssh", host: hostName(host[strings.LastIndex(host, "@")+1:]), path: p}
	}
	return address{path: s}
}

func hostName(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// identity is the same for the usual spellings of one repository.
func (a address) identity() string {
	p := path.Clean("/" + strings.ToLower(a.path))
	if a.host == "" {
		p = filepath.Clean(a.path)
		for _, candidate := range []string{p + ".git", p} {
			if resolved, err := filepath.EvalSymlinks(candidate); err == nil {
				p = resolved
			}
		}
	}
	return auth.NormalizeHostname(a.host) + strings.TrimRight(strings.TrimSuffix(p, ".git"), `/\`)
}

// A Repository is a repository on github.com or on a GitHub Enterprise host.
type Repository struct {
	Host string `json:"host"`
	// Name is OWNER/REPO.
	Name string `json:"name"`
}

func (r Repository) String() string { return r.Host + "/" + r.Name }

func repositoryAt(host, p string) (Repository, bool) {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	name := strings.TrimSuffix(strings.Trim(p, "/"), ".git")
	parts := strings.Split(name, "/")
	odd := func(part string) bool {
		return strings.Trim(part, ".") == "" || strings.Trim(strings.ToLower(part), letters) != ""
	}
	return Repository{auth.NormalizeHostname(host), name}, len(parts) == 2 && !slices.ContainsFunc(parts, odd)
}

// isGitHub reports whether host is GitHub's, or one that gh is set up for.
func isGitHub(host string) bool {
	return host != "" && (!auth.IsEnterprise(host) ||
		slices.ContainsFunc(auth.KnownHosts(), func(known string) bool { return strings.EqualFold(known, host) }))
}

// repositories returns each repository on GitHub that a push may reach: the one
// named, and any that git's insteadOf or an ssh alias leads to.
func (c *conn) repositories(ctx context.Context) ([]Repository, error) {
	listing, err := c.git.With("remote.dipper.url="+c.URL).Line(ctx, "remote", "--verbose")
	if err != nil {
		return nil, err
	}
	locations := []string{c.URL}
	for line := range strings.SplitSeq(listing, "\n") {
		rest, ours := strings.CutPrefix(line, "dipper\t")
		if location, pushes := strings.CutSuffix(rest, " (push)"); ours && pushes && location != c.URL {
			locations = append(locations, location)
		}
	}

	var found []Repository
	if c.GitHub.Name != "" {
		found = append(found, c.GitHub)
	}
	for _, location := range locations {
		a := parseAddress(location)
		host := a.githubHost(ctx)
		if host == "" {
			continue
		}
		repo, ok := repositoryAt(host, a.path)
		if !ok && (location != c.URL || !c.WithToken) {
			return nil, fault.Environment(fault.CodeNotPrivate, "the remote is on %s but is no OWNER/REPO, so it cannot be confirmed private", host).
				WithHint("run `dipper connect OWNER/REPO`")
		}
		if ok && !slices.Contains(found, repo) {
			found = append(found, repo)
		}
	}
	return found, nil
}

// githubHost returns the GitHub host that a leads to, or "".
func (a address) githubHost(ctx context.Context) string {
	switch {
	case a.port != "" && isGitHub(a.host+":"+a.port) && auth.IsEnterprise(a.host):
		return a.host + ":" + a.port
	case isGitHub(a.host):
		return a.host
	case !strings.Contains(a.scheme, "ssh"):
		return ""
	}
	// This prints ssh's settings for the host, and connects to nothing.
	settings := proc.Run(ctx, proc.Command{Args: []string{"ssh", "-G", "--", a.host}, Timeout: 5 * time.Second, Keep: 64 << 10, Apart: true})
	for line := range strings.Lines(settings.Output.String()) {
		if host, ok := strings.CutPrefix(strings.TrimSpace(line), "hostname "); ok && isGitHub(hostName(host)) {
			return hostName(host)
		}
	}
	return ""
}
