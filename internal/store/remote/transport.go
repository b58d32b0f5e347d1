package remote

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/store/gitstore"
)

const (
	branchPrefix = "refs/heads/dipper/"
	// incoming holds a ref for each fetch until it is merged. No two fetches
	// share a ref, so the lock that a killed one leaves is in nobody's way.
	incoming = "refs/incoming"
)

const (
	networkHint = "nothing is lost; check the network, then run the command again"
)

// A conn is a remote, for the length of one call on one store.
type conn struct {
	Remote
	store    *gitstore.Store
	git      gitcmd.Git
	tokens   map[string]string // by host
	login    func(args []string) error
	progress func(string)
	// hosted is where on GitHub a push may go, once guard has found that out.
	hosted *[]Repository
}

func (r Remote) dial(store *gitstore.Store) *conn {
	// What arrives is judged by the merge, which can leave out a part; git's
	// own check could only refuse the whole, for ever.
	git := gitcmd.Store(store.Dir()).With(
		"fetch.fsckObjects=false", "fetch.writeCommitGraph=false", "push.negotiate=false", "push.pushOption=", "core.abbrev=40")
	return &conn{Remote: r, store: store, git: git, tokens: map[string]string{}}
}

func basic(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + strings.TrimSpace(token)))
}

// transfer runs a git command on the remote. The token goes in git's
// environment, for that URL alone.
func (c *conn) transfer(ctx context.Context, command []string, refs ...string) (string, error) {
	git := c.git
	if c.WithToken {
		token, err := c.token(ctx, c.GitHub.Host)
		if err != nil {
			return "", err
		}
		header := "http." + c.URL + ".extraHeader"
		git = git.WithHidden([2]string{header, ""}, [2]string{header, "Authorization: Basic " + basic(token)})
	}
	out, err := git.Transfer(ctx, c.progress, slices.Concat(command, []string{"--", c.URL}, refs)...)
	return string(out), err
}

// masked returns s without any credential.
func (c *conn) masked(s string) string {
	for _, token := range c.tokens {
		token = strings.TrimSpace(token)
		if token != "" {
			s = strings.NewReplacer(basic(token), secret.Masked, token, secret.Masked).Replace(s)
		}
	}
	s, _ = secret.Mask(s)
	return s
}

// explain puts a failed transfer into words.
func (c *conn) explain(err error) error {
	if errors.Is(err, gitcmd.ErrStalled) || errors.Is(err, context.DeadlineExceeded) {
		return fault.Environment(fault.CodeTimeout, "%s did not answer in time", c.URL).WithHint("%s", networkHint)
	}
	failure, ok := errors.AsType[*gitcmd.Error](err)
	if !ok {
		return err
	}
	said := text.Line(c.masked(failure.Stderr), 500)
	switch {
	case tellsOfFailedLogin(failure):
		if c.WithToken {
			return fault.Environment(fault.CodeBadToken, "%s does not accept the token (401)", c.GitHub.Host).WithHint("%s", loginHint(c.GitHub.Host))
		}
		return fault.Environment(fault.CodeDenied, "git cannot sign in to %s: %s", c.URL, said).
			WithHint("set up a credential helper or an SSH key, so that `git ls-remote` works on it without a prompt")
	case says(failure, "error: 403"):
		return fault.Environment(fault.CodeForbidden, "%s forbids it (403): %s", c.URL, said).WithHint("ask for write access to the repository")
	case tellsOfNoPermission(failure):
		return fault.Environment(fault.CodeForbidden, "%s denies permission: %s", c.URL, said).
			WithHint("ask for access to the repository, or check which SSH key and user git signs in with")
	case says(failure, "does not appear to be a git repository", "' not found", "epository not found"):
		return fault.Environment(fault.CodeNotFound, "there is no git repository at %s, or you cannot see it", c.URL).
			WithHint("check the name; `dipper connect --create` makes one on GitHub or at a path")
	case tellsOfFullDisk(failure):
		return fault.Environment(fault.CodeDiskFull, "a disk is full, here or at %s: %s", c.URL, said).
			WithHint("nothing is lost; free some space, then run the command again")
	case tellsOfDamage(failure):
		return fault.Environment(fault.CodeDamaged, "git met a damaged object here or at %s: %s", c.URL, said).WithHint("run `dipper doctor`")
	}
	return fault.Environment(fault.CodeUnreachable, "cannot reach %s: %s", c.URL, said).WithHint("%s", networkHint)
}

func tellsOfFailedLogin(e *gitcmd.Error) bool {
	return says(e, "Authentication failed", "could not read Username", "could not read Password", "error: 401",
		"Permission denied (", "Permission denied, please try again", "Too many authentication failures", "Host key verification")
}

// tellsOfNoPermission reports whether the other end answered, and said no. A
// sandbox that forbids the connection itself uses the same words.
func tellsOfNoPermission(e *gitcmd.Error) bool {
	said := strings.ToLower(e.Stderr)
	denied := strings.Contains(said, "permission") && strings.Contains(said, "denied") || strings.Contains(said, "access denied")
	return denied && !says(e, "connect to", "socket:")
}

func tellsOfFullDisk(e *gitcmd.Error) bool {
	return says(e, "No space left on device", "quota exceeded")
}

func tellsOfDamage(e *gitcmd.Error) bool {
	return says(e, "corrupt", "bad object", "bad tree", "unable to read", "did not send all necessary objects")
}

func says(e *gitcmd.Error, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(e.Stderr, p) })
}

// fetch brings refs from the remote, each "from:to".
func (c *conn) fetch(ctx context.Context, refs ...string) error {
	_, err := c.transfer(ctx, []string{
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-maintenance",
	}, refs...)
	return err
}

// fetchRef brings the commits of a remote's ref into the store's objects, and
// returns the latest, or "" if the remote has no such ref.
func (c *conn) fetchRef(ctx context.Context, name string) (string, error) {
	c.forgetFetches()
	ref := incoming + "/" + rand.Text()
	err := c.fetch(ctx, name+":"+ref)
	if failure, ok := errors.AsType[*gitcmd.Error](err); ok && strings.Contains(failure.Stderr, "couldn't find remote ref") {
		return "", nil
	}
	if err != nil {
		return "", c.explain(err)
	}
	if id, err := os.ReadFile(filepath.Join(c.store.Dir(), ref)); err == nil {
		return strings.TrimSpace(string(id)), nil
	}
	return c.git.Line(ctx, "rev-parse", "--verify", ref) // A git alongside has packed it.
}

func (c *conn) forgetFetches() {
	_ = os.RemoveAll(filepath.Join(c.store.Dir(), incoming)) // The next fetch tries again.
}
