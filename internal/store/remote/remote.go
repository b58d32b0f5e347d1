// Package remote exchanges a project's store with a remote, which is any git
// repository. One remote holds many projects, a branch each.
//
// It runs git for every transfer, replaces a branch's history only to erase
// text, and sends nothing to GitHub unless GitHub has just said that the
// repository is private.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// A Remote is where a machine's shared projects go. Its JSON holds no credential and no key.
type Remote struct {
	// URL is what git is given: a URL, or an absolute path.
	URL string `json:"url"`
	// GitHub is zero unless the remote was found to be on GitHub.
	GitHub Repository `json:"github,omitzero"`
	// WithToken is true if git signs in with the GitHub token, and false if it
	// uses the user's own credentials.
	WithToken bool `json:"withToken,omitempty"`
	// Encrypted is true if only parcels go there. Key is then needed for every transfer.
	Encrypted bool `json:"-"`
	Key       Key  `json:"-"`
}

// A Target is a remote as a user names it.
type Target struct {
	// Name is OWNER/REPO on GitHub, a URL, or a path.
	Name string
	// Dir is the folder from which a relative path is taken.
	Dir string
	// Create makes a private repository on GitHub, or a bare one at a path.
	Create bool
	// Login, if it is set, is asked to run a command that signs in to GitHub.
	Login func(args []string) error
	// Admit, if it is set, may refuse the remote before anything is made or asked.
	Admit      func(Remote) error
	Encryption Encryption
}

// Connect returns the remote that a target names, once it has answered, and,
// if it is on GitHub, proved private.
func Connect(ctx context.Context, t Target) (Remote, error) {
	r, err := t.remote()
	if err == nil && t.Admit != nil {
		err = t.Admit(r)
	}
	if err != nil {
		return Remote{}, err
	}
	c, done, err := r.dialScratch()
	if err != nil {
		return Remote{}, err
	}
	defer done()
	c.login = t.Login
	hosted, err := c.repositories(ctx)
	switch {
	case err != nil:
	case len(hosted) > 0:
		err = c.meet(ctx, hosted[0], t.Create)
	case t.Create:
		err = c.createFolder(ctx)
	}
	if err != nil {
		return Remote{}, err
	}
	found, err := c.survey(ctx)
	if err == nil {
		err = c.settleKey(ctx, t.Encryption, found)
	}
	return c.Remote, err
}

// meet makes the repository if asked, and confirms that it is private.
func (c *conn) meet(ctx context.Context, repo Repository, create bool) error {
	c.GitHub = repo
	if create {
		if err := c.create(ctx, repo); err != nil {
			return err
		}
	}
	about, err := c.confirmPrivate(ctx, repo)
	if c.WithToken && strings.HasPrefix(about.CloneURL, "http") {
		c.URL = about.CloneURL
	}
	return err
}

func (c *conn) createFolder(ctx context.Context) error {
	if !filepath.IsAbs(c.URL) {
		return fault.Usage(fault.CodeUsage, "--create makes a repository on GitHub or at a path, and %s is neither", c.URL).
			WithHint("create a private repository on that host, then run `dipper connect` without --create")
	}
	if entries, err := os.ReadDir(c.URL); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Conflict(fault.CodeRemoteExists, "%s already exists", c.URL).WithHint("to use it, leave out --create")
	}
	_, err := gitcmd.Git{}.Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format=sha1", "--shared=0600", "--", c.URL)
	// --shared also forbids the forced push that erasing needs.
	for _, setting := range [][2]string{{"receive.denyNonFastForwards", "false"}, {"dipper.created", "true"}} {
		if err == nil {
			_, err = gitcmd.Store(c.URL).Run(ctx, "config", setting[0], setting[1])
		}
	}
	return err
}

func (t Target) remote() (Remote, error) {
	name := strings.TrimSpace(t.Name)
	a := parseAddress(name)
	switch {
	case a.password || secret.Find(name) != "":
		return Remote{}, fault.Usage(fault.CodeSecret, "the remote's URL holds a credential, which Dipper will not store").
			WithHint("leave it out of the URL, and give it to a git credential helper or to GH_TOKEN")
	case name == "" || name[0] == '-' || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) ||
		strings.HasPrefix(name, "ext::") || strings.HasPrefix(name, "fd::"):
		return Remote{}, fault.Usage(fault.CodeBadRemote, "%q is no remote", name).WithHint("give OWNER/REPO on GitHub, a git URL, or a path")
	case a.scheme != "":
		return Remote{URL: name}, nil
	case filepath.IsAbs(name):
		return Remote{URL: filepath.Clean(name)}, nil
	}

	path := filepath.Join(t.Dir, name)
	if _, err := os.Stat(path); err == nil || name[0] == '.' {
		return Remote{URL: path}, nil
	}
	host, _ := auth.DefaultHost()
	if first, rest, _ := strings.Cut(name, "/"); isGitHub(first) {
		host, name = first, rest
	}
	repo, ok := repositoryAt(host, name)
	if !ok {
		return Remote{URL: path}, nil
	}
	return Remote{URL: fmt.Sprintf("https://%s/%s.git", repo.Host, repo.Name), GitHub: repo, WithToken: true}, nil
}

// Is reports whether location, a URL or an absolute path, plainly names r's
// repository, by whichever protocol.
func (r Remote) Is(location string) bool {
	other := parseAddress(location).identity()
	return other == parseAddress(r.URL).identity() ||
		r.GitHub.Name != "" && other == parseAddress("https://"+r.GitHub.String()).identity()
}

// dialScratch is dial for a question that concerns no store.
func (r Remote) dialScratch() (c *conn, done func(), err error) {
	dir, err := os.MkdirTemp("", "dipper-")
	if err != nil {
		return nil, nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	store, err := gitstore.Init(filepath.Join(dir, "scratch.git"))
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	done = func() {
		store.Close()
		_ = os.RemoveAll(dir) // The system clears it in the end.
	}
	return r.dial(store), done, nil
}

// A Checkup is what asking a remote has shown. A nil error is a pass.
type Checkup struct {
	// OnGitHub is false for a host whose login and privacy cannot be asked after.
	OnGitHub              bool
	Login, Privacy, Reach error
	// Key is what is wrong with this machine's key, or with its having none.
	Key error
	// Exposed lists the projects that lie in plain text on an encrypted remote.
	Exposed []string
}

// Check asks whether r answers, knows the user and is private. It changes nothing.
func (r Remote) Check(ctx context.Context) Checkup {
	c, done, err := r.dialScratch()
	if err != nil {
		return Checkup{Reach: err}
	}
	defer done()
	result := Checkup{Privacy: c.guard(ctx)}
	result.OnGitHub = c.hosted == nil || len(*c.hosted) > 0
	var found survey
	found, result.Reach = c.survey(ctx)
	if result.Reach == nil {
		result.Key = c.checkKey(ctx, found)
		result.Exposed = c.exposed(ctx, found)
	}
	for _, err := range []error{result.Reach, result.Privacy} {
		if fault.Is(err, fault.CodeNoToken) || fault.Is(err, fault.CodeBadToken) || fault.Is(err, fault.CodeGhHangs) || fault.Is(err, fault.CodeDenied) {
			result.Login = err
		}
	}
	return result
}
